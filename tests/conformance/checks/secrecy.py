"""What a viewer is served depends on nothing that is hidden from them.

A twin is a position with all that one viewer cannot see dealt again.
"""

import json
import random

from domain.chance import ImaginedChance
from domain.codec import encode
from domain.errors import Illegal
from domain.match.narration import narrate
from domain.visibility import Onlooker, conceal
from tests.conformance.well_formed import commands_to_try

WHO = "Seat {}".format


def twin_of(play, state, viewer):
    seat = viewer if isinstance(viewer, int) else None
    return play.game.imagine(play.game.show(state, viewer), seat, ImaginedChance(play.rng))


def a_hand_is_shown_to_its_holder_alone(play):
    for step in play.started_steps(every=10):
        for viewer in play.viewers:
            for seat, player in enumerate(play.game.show(step.after.state, viewer).players):
                assert player.seat == seat
                if seat == viewer:
                    assert len(player.hand) == player.hand_size, "a hand is not of its size"
                else:
                    assert player.hand is None, f"{viewer} sees the hand of seat {seat}"


def dealing_the_unseen_again_changes_nothing_served_or_chosen(play):
    game = play.game
    for step in play.started_steps(every=20):
        state = step.after.state
        for viewer in play.viewers:
            twin = twin_of(play, state, viewer)
            assert game.census(twin) == game.census(state), "imagine made or lost a component"
            view, other = game.show(state, viewer), game.show(twin, viewer)
            assert view == other, f"the view of {viewer} depends on what they cannot see"
            assert game.draw(view, WHO) == game.draw(other, WHO), "the drawing differs"
            if viewer == step.after.to_act:
                _require_same_choices(play, state, twin)


def _require_same_choices(play, state, twin):
    game, legal = play.game, play.game.legal(state)
    assert legal == game.legal(twin), "the legal commands depend on what the seat cannot see"
    for command in commands_to_try(game, legal, play.rng):
        if command not in legal:
            reason = _reason(game, state, command)
            assert reason == _reason(game, twin, command), f"a refusal tells a secret: {reason}"
    seed = play.rng.random()
    for level, bot in game.bots.items():
        choices = {bot(game.sight(position), random.Random(seed)) for position in (state, twin)}
        assert len(choices) == 1, f"{level} chooses by more than its seat can see"


def _reason(game, state, command):
    try:
        game.play(state.copy(), command, ImaginedChance(random.Random(0)))
    except Illegal as refusal:
        return refusal.code, refusal.detail
    return None


def events_tell_no_more_than_the_view_shows(play):
    """Each entry is played again with one draw changed, and again on each viewer's twin."""
    game = play.game
    for step in play.started_steps(every=8):
        if step.before.state is None:
            start = game.new_state(play.seats, step.after.first_seat, step.after.table.options)
            _vary_each_draw(play, step, start, game.set_up)
        elif step.is_move:
            start, command = step.before.state, step.entry.command

            def act(state, chance, command=command):
                return game.decide(state, command, chance)

            _vary_each_draw(play, step, start, act)
            real = _run(game, start, act, step.chance())
            for viewer in play.viewers:
                twin = twin_of(play, start, viewer)
                if command in game.legal(twin):
                    other = _run(game, twin, act, step.chance())
                    _require_same_steps(real, other, viewer)
                    _require_no_tell(game, real, other, viewer)


def _vary_each_draw(play, step, start, act):
    chance = step.chance()
    real = _run(play.game, start, act, chance)
    for draw in range(chance.draws):
        other = _run(play.game, start, act, _Nudged(step.chance(), draw, play.rng))
        for viewer in play.viewers:
            _require_no_tell(play.game, real, other, viewer)


class _Nudged:
    """The same draws as `chance`, but for one."""

    def __init__(self, chance, draw, rng):
        self.chance, self.draw, self.rng = chance, draw, rng

    def below(self, bound):
        nudged = self.chance.draws == self.draw
        outcome = self.chance.below(bound)
        return self.rng.randrange(bound) if nudged else outcome


def _run(game, start, act, chance):
    state, events = start.copy(), []
    for event in act(state, chance):
        game.evolve(state, event)
        events.append(event)
    return state, events


def _require_same_steps(real, other, viewer):
    """Until a reveal parts the two, the server must take the same steps by itself."""
    for one, another in zip([*real[1], None], [*other[1], None], strict=False):
        assert type(one) is type(another), f"whether {one or another} happens tells a secret"
        if one is None or conceal(one, viewer) != conceal(another, viewer):
            return


def _require_no_tell(game, real, other, viewer):
    told = [[conceal(event, viewer) for event in events] for _, events in (real, other)]
    if told[0] == told[1]:
        said = [[narrate(event, viewer, WHO) for event in events] for _, events in (real, other)]
        assert said[0] == said[1], f"a sentence tells {viewer} a secret: {said}"
    elif _gist(told[0]) != _gist(told[1]):
        shown = game.show(real[0], viewer) != game.show(other[0], viewer)
        assert shown, f"an event tells {viewer} what their view hides: {told}"


def _gist(events):
    """The values alone: a view need not keep the order in which cards came up."""
    values = []
    for event in events:
        for value in encode(event).values():
            values += value if isinstance(value, list) else [value]
    return sorted(map(json.dumps, values))


def a_reversible_entry_draws_nothing_and_reveals_nothing(play):
    game = play.game
    for step in play.started_steps():
        if not all(event.reversible for event in step.entry.events):
            continue
        command, events = step.entry.command, list(step.entry.events)
        twin, chance = twin_of(play, step.before.state, Onlooker.SPECTATOR), step.chance()
        game.play(step.before.state.copy(), command, chance)
        assert not chance.draws, f"the reversible {events} drew"
        assert command in game.legal(twin), f"the reversible {command} shows what a hand holds"
        assert game.play(twin, command, chance) == events, f"the reversible {events} reveal"
