"""The table as text."""

from collections.abc import Iterable

from domain.games.chocolate_factory.components import (
    ALLOWANCE,
    ELEVATOR,
    PENALTY_ROOMS,
    SPACES,
    START,
    Space,
    SpaceKind,
)
from domain.games.chocolate_factory.events import DISK_NAMES
from domain.games.chocolate_factory.view import Player, View
from domain.phrases import counted, listed, title
from domain.records import Names

_MARKS = {
    SpaceKind.START: "S",
    SpaceKind.RIVER: "~",
    SpaceKind.ROOM: "R",
    SpaceKind.SPOT: "o",
    SpaceKind.ELEVATOR: "E",
}
_KEY = "S Start, R candy room, o Oompa-Loompa spot, E Elevator, ! in the penalty room"


def draw(view: View, who: Names) -> str:
    half = len(SPACES) // 2
    lines = [f"Round {view.round}", *_bank(view, SPACES[:half]), *_bank(view, SPACES[half:])]
    lines += ["", f"Deck: {view.deck_size}   Disks: {view.disk_stack_size}"]
    if view.deck_under:
        under = ", ".join(map(title, view.deck_under))
        lines.append(f"After {counted(len(view.deck_shuffled), 'shuffled card')}: {under}")
    if not view.pieces_shuffled:
        pieces = (str(ALLOWANCE[piece] or "portrait") for piece in view.pieces_under)
        lines.append(f"Next Wonka pieces: {', '.join(pieces)}")
    if view.reach:
        lines.append(f"Rolled {view.die}: move to {listed(map(str, view.reach), 'or')}")
    if view.draws_left:
        lines.append(f"Collecting: up to {counted(view.draws_left, 'more card')}")
    for player in view.players:
        lines += ["", f"{who(player.seat)} (token {_token(player)}): {_whereabouts(player)}"]
        lines += _holdings(player)
    return "\n".join([*lines, "", _KEY])


def _bank(view: View, spaces: Iterable[Space]) -> list[str]:
    columns = [
        (
            str(space.space),
            _MARKS[space.kind],
            *(_token(player) if player.space == space.space else "" for player in view.players),
        )
        for space in spaces
    ]
    rows = ("".join(cell.ljust(4) for cell in row).rstrip() for row in zip(*columns, strict=True))
    return ["", *filter(None, rows)]


def _token(player: Player) -> str:
    return "ABCD"[player.seat] + "!" * player.in_penalty_room


def _whereabouts(player: Player) -> str:
    if player.in_penalty_room:
        return f"{PENALTY_ROOMS[player.space]}, {counted(player.turns_to_lose, 'turn')} to lose"
    number = None if player.space in (START, ELEVATOR) else f"space {player.space}"
    return ", ".join(filter(None, (number, SPACES[player.space].name)))


def _holdings(player: Player) -> list[str]:
    candies = (title(candy) + " (locked)" * (candy in player.locked) for candy in player.candies)
    disks = ", ".join(DISK_NAMES[disk] for disk in player.hand or ()) or player.hand_size
    spares = ", ".join(map(title, player.spares))
    return [
        f"  {counted(player.score, 'kind')}: {', '.join(candies) or '-'}",
        f"  Spares: {spares or '-'}   Disks: {disks}",
    ]
