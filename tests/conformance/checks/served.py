"""What a client is served is enough, and is as documented."""

import re

from domain.codec import encode
from domain.match.entry import decoder_for
from domain.match.narration import narrate
from domain.records import Command, Event
from domain.visibility import Onlooker, conceal
from tests.conformance.mirror import Mirror

WHO = "Seat {}".format


def every_view_event_and_command_survives_the_codec(play):
    game, decoder = play.game, decoder_for(play.game)
    for step in play.started_steps(every=10):
        for command in game.legal(step.after.state):
            assert decoder.one_of(Command, encode(command)) == command
        for viewer in (*play.viewers, Onlooker.ALL_SEEING):
            view = game.show(step.after.state, viewer)
            assert decoder.record(game.view, encode(view)) == view
            for event in step.entry.events:
                assert decoder.one_of(Event, encode(seen := conceal(event, viewer))) == seen


def every_event_has_a_sentence_for_every_viewer(play):
    for step in play.steps():
        for event in step.entry.events:
            for viewer in (*play.viewers, Onlooker.ALL_SEEING):
                sentence = narrate(event, viewer, WHO)
                assert re.fullmatch(r"[A-Z][^_<{\n]+[.]", sentence), f"{sentence!r} is no sentence"
                assert "None" not in sentence, f"{sentence!r} is no sentence"


def a_viewers_own_events_rebuild_their_state(play):
    game = play.game
    viewers = (play.seed % play.seats, Onlooker.SPECTATOR)
    mirrors = {viewer: Mirror(game.id, encode(game.components), viewer) for viewer in viewers}
    for step in play.steps():
        for viewer, mirror in mirrors.items():
            events = [encode(conceal(event, viewer)) for event in step.entry.events]
            mirror.follow(step.entry.version, events)
            if step.after.state is not None:
                served = mirror.facts_in(encode(game.show(step.after.state, viewer)))
                assert mirror.state == served, "the events lead to another state"
