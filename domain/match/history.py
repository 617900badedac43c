"""What has happened in a match's game, for a bot that remembers."""

from collections.abc import Iterable

from domain.game import AnyGame, TurnStarted
from domain.match.entry import Entry
from domain.match.events import Undone
from domain.records import Event


def history(game: AnyGame, entries: Iterable[Entry]) -> list[Event]:
    """The game's own events, less those that were taken back. Their secrets are still in them."""
    standing: list[Entry] = []
    for entry in entries:
        standing.append(entry)
        for event in entry.events:
            if isinstance(event, Undone):
                standing = [kept for kept in standing if kept.version <= event.restored_version]
    kinds = {*game.events, TurnStarted}
    return [event for entry in standing for event in entry.events if type(event) in kinds]
