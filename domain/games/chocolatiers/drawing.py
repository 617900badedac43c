"""The table as text."""

from collections.abc import Iterable, Sequence

from domain.games.chocolatiers.components import FLAVORS, Flavor, Quadrant, Tile
from domain.games.chocolatiers.view import PlacedTile, Player, View
from domain.phrases import counted, title
from domain.records import Names

_HALVES = ((Quadrant.NW, Quadrant.NE), (Quadrant.SW, Quadrant.SE))


def draw(view: View, who: Names) -> str:
    lines = [
        f"Round {view.round}",
        f"Tray: {_letters(view.tray)}   Deck: {view.deck_size}   "
        f"Discards: {_letters(view.discards)}",
        *(
            f"Stack {number}: {_tile(stack.top)}, {stack.height} left"
            if stack.top
            else f"Stack {number}: empty"
            for number, stack in enumerate(view.stacks)
        ),
    ]
    if view.tile_to_place:
        lines.append(f"To place: {_tile(view.tile_to_place)}")
    for player in view.players:
        lines += ["", _heading(view, player, who)]
        lines += ["  " + line for line in draw_display(player.display)]
    key = ", ".join(f"{_letter(flavor)} {title(flavor)}" for flavor in FLAVORS)
    return "\n".join([*lines, "", f"{key}, * wild"])


def draw_display(tiles: Sequence[PlacedTile]) -> list[str]:
    if not tiles:
        return []
    at = {(tile.row, tile.col): tile for tile in tiles}
    rows, cols = (range(min(axis), max(axis) + 1) for axis in zip(*at, strict=True))
    lines: list[str] = []
    for row in rows:
        if lines:
            lines.append("-+-".join("---" for _ in cols))
        for half in _HALVES:
            lines.append(" | ".join(_half(at.get((row, col)), half) for col in cols).rstrip())
    return lines


def _heading(view: View, player: Player, who: Names) -> str:
    hand = counted(player.hand_size, "card") if player.hand is None else _letters(player.hand)
    cards = [title(flavor) for flavor in player.breakdown.flavor_cards]
    cards += ["First"] if view.first_card == player.seat else []
    return (
        f"{who(player.seat)}: {counted(player.score, 'point')}   Hand: {hand}   "
        f"Wilds: {player.wilds_left}   Scoring cards: {', '.join(cards) or '-'}"
    )


def _half(tile: PlacedTile | None, quadrants: Iterable[Quadrant]) -> str:
    if tile is None:
        return "   "
    return " ".join("*" if q in tile.wilds else _letter(tile.quadrants[q]) for q in quadrants)


def _tile(tile: Tile) -> str:
    return f"[{_letters(tile.quadrants)}] {counted(tile.points, 'point')}"


def _letters(flavors: Iterable[Flavor | None]) -> str:
    return " ".join(map(_letter, flavors)) or "-"


def _letter(flavor: Flavor | None) -> str:
    return "." if flavor is None else flavor.name[0]
