"""The contest for each flavor's card: how a display stands in it, and what that is worth."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from domain.bots.network import Network, Readings
from domain.games.chocolatiers.commands import PlaceTile, PlaceWild
from domain.games.chocolatiers.components import CARD_POINTS, FLAVORS, TILE, WILDS_EACH
from domain.games.chocolatiers.display import Cell, Display, area, around, groups, open_cells
from domain.games.chocolatiers.state import State
from domain.records import Command

_SIDE = {
    "largest group": 9,
    "gain from one wild": 5,
    "open edges of that group": 4,
    "largest open group": 7,
    "chocolates": 8,
    "open edges of wilds": 3,
    "tiles": 7,
    "wilds left": 4,
}

SIZES = {
    **{f"own {name}": size for name, size in _SIDE.items()},
    **{f"best rival's {name}": size for name, size in _SIDE.items()},
    "lead": 11,
    "lead after a wild each": 11,
    "flavor": 6,
    "seats": 3,
    "most tiles of any rival": 7,
    "best rival's turns are over": 2,
    "own turns are over": 2,
}
"""The readings in order, each with how many values the network tells apart."""

Sides = tuple[Readings, ...]
"""How one display stands, by flavor."""


class Layout(NamedTuple):
    command: Command
    sides: Sides


class Contests:
    """As they will stand when the turn of the seat to act is over."""

    def __init__(self, network: Network, state: State) -> None:
        count, seat = len(state.players), state.to_act
        rivals = [(seat + step) % count for step in range(1, count)]
        done = rivals[rivals.index(state.first_card) :] if state.first_card in rivals else []
        sides = [(sides_of(state.players[r].display), r in done) for r in rivals]
        tiles = max(len(state.players[rival].display.placements) for rival in rivals)
        self._network = network
        self._last_lap = state.first_card is not None
        self._fields = []
        for flavor in range(len(FLAVORS)):
            rival, over = max([(side[flavor], over) for side, over in sides])
            self._fields.append((rival, (flavor, count - 2, tiles, over)))

    def worth(self, sides: Sides) -> float:
        """The points that the cards should bring, less a rival's share of those that they lose."""
        network, last_lap = self._network, self._last_lap
        return sum(
            [
                points * _odds(network, side, field, last_lap)
                for points, side, field in zip(CARD_POINTS, sides, self._fields, strict=True)
            ]
        )

    def growth(self, sides: Sides) -> list[float]:
        """By flavor, what one more chocolate in the largest group would add."""
        found = []
        for points, side, field in zip(CARD_POINTS, sides, self._fields, strict=True):
            grown = (side[0] + 1, *side[1:3], side[3] + 1, side[4] + 1, *side[5:])
            before, after = (_odds(self._network, s, field, False) for s in (side, grown))
            found.append(max(0.0, points * (after - before)))
        return found

    def readings(self, sides: Sides) -> list[Readings]:
        return [
            _read(s, field, self._last_lap) for s, field in zip(sides, self._fields, strict=True)
        ]


def sides_of(display: Display) -> Sides:
    cells, wilds = display.cells, display.wild_bits
    return tuple([_side(bits, wilds, cells) for bits in display.chocolate_bits])


def layouts(display: Display, tile_id: str | None) -> Sequence[Layout]:
    """Each place for the tile, or with none for a wild, less those that come to the same."""
    return _layouts(_Shape(display), tile_id)


class _Shape:
    """Stands for a display in a cache, where only its chocolates, wilds and cells matter."""

    __slots__ = ("_key", "display")

    def __init__(self, display: Display) -> None:
        self.display = display
        self._key = (display.chocolate_bits, display.wild_bits, display.cells)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shape) and self._key == other._key


@lru_cache(maxsize=1 << 9)
def _layouts(shape: _Shape, tile_id: str | None) -> Sequence[Layout]:
    display = shape.display
    found: dict[Sides, Command] = {}
    if tile_id is None:
        for spot in display.wild_spots:
            found[sides_of(display.with_wild(*spot))] = PlaceWild(*spot)
    else:
        for cell in open_cells(display.cells):
            cells = display.cells | {cell}
            for rotation in range(4):
                added = zip(display.chocolate_bits, _bits(tile_id, cell, rotation), strict=True)
                sides = tuple([_side(old | new, display.wild_bits, cells) for old, new in added])
                found[sides] = _place(*cell, rotation)
    return [Layout(command, sides) for sides, command in found.items()]


_place = cache(PlaceTile)


@cache
def _bits(tile_id: str, cell: Cell, rotation: int) -> tuple[int, ...]:
    return Display().with_tile(TILE[tile_id], *cell, rotation).chocolate_bits


@cache
def _areas(cells: frozenset[Cell]) -> tuple[int, int]:
    """The quadrants that have a tile, and those that the next tile could cover."""
    return area(cells), area(open_cells(cells))


@lru_cache(maxsize=1 << 14)
def _side(chocolates: int, wilds: int, cells: frozenset[Cell]) -> Readings:
    tiled, vacant = _areas(cells)
    wilds_left = WILDS_EACH - wilds.bit_count()
    found = sorted([(g.bit_count(), around(g)) for g in groups(chocolates, wilds)], reverse=True)
    largest, border = found[0] if found else (0, 0)
    gain = 0
    if wilds_left and found:
        gain = 1
        for number, (size, edge) in enumerate(found, 1):
            for other_size, other_edge in found[number:]:
                if edge & other_edge & tiled:
                    gain = max(gain, size + other_size + 1 - largest)
    return (
        largest,
        gain,
        (border & vacant).bit_count(),
        next((size for size, edge in found if edge & vacant), 0),
        chocolates.bit_count(),
        (around(wilds) & vacant).bit_count(),
        len(cells),
        wilds_left,
    )


def _read(side: Readings, field: tuple[Readings, Readings], last_lap: bool) -> Readings:
    rival, table = field
    lead = side[0] - rival[0]
    leads = max(0, 5 + lead), max(0, 5 + lead + side[1] - rival[1])
    return (*side, *rival, *leads, *table, last_lap)


@lru_cache(maxsize=1 << 14)
def _odds(
    network: Network, side: Readings, field: tuple[Readings, Readings], last_lap: bool
) -> float:
    return network(_read(side, field, last_lap))
