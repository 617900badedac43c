"""A player's tiles, and the groups that their chocolates form.

Chocolates are bits on a grid of quadrants, so that a group is found with a few shifts. The first
tile lies at row 0, column 0, and no other can be more than two tiles from it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from domain.games.chocolatiers.components import FLAVORS, QUADRANTS, Quadrant, Tile

REACH = 2
Cell = tuple[int, int]
Spot = tuple[int, int, Quadrant]

# One column more than the grid needs, so that a shift never wraps into the next row.
_STRIDE = 2 * (2 * REACH + 1) + 1
_OFFSET = (0, 1, _STRIDE + 1, _STRIDE)


class Placement(NamedTuple):
    tile: Tile
    row: int
    col: int
    rotation: int


@dataclass(frozen=True)
class Display:
    """Immutable, so that copies of a state share it, and its groups are counted once."""

    placements: tuple[Placement, ...] = ()
    wilds: tuple[Spot, ...] = ()
    chocolate_bits: tuple[int, ...] = (0,) * len(FLAVORS)
    wild_bits: int = 0

    def __hash__(self) -> int:
        return hash((self.chocolate_bits, self.wild_bits))

    def with_tile(self, tile: Tile, row: int, col: int, rotation: int) -> "Display":
        chocolates = list(self.chocolate_bits)
        for quadrant, flavor in enumerate(tile.turned(rotation)):
            if flavor is not None:
                chocolates[flavor] |= _bit(row, col, quadrant)
        placements = (*self.placements, Placement(tile, row, col, rotation))
        return Display(placements, self.wilds, tuple(chocolates), self.wild_bits)

    def with_wild(self, row: int, col: int, quadrant: Quadrant) -> "Display":
        bit = _bit(row, col, quadrant)
        uncovered = tuple(bits & ~bit for bits in self.chocolate_bits)
        wilds = (*self.wilds, (row, col, quadrant))
        return Display(self.placements, wilds, uncovered, self.wild_bits | bit)

    @cached_property
    def cells(self) -> frozenset[Cell]:
        return frozenset((placed.row, placed.col) for placed in self.placements)

    @cached_property
    def wild_spots(self) -> tuple[Spot, ...]:
        """Where a wild could go."""
        spots = ((row, col, q) for row, col in sorted(self.cells) for q in QUADRANTS)
        return tuple(spot for spot in spots if spot not in self.wilds)

    @cached_property
    def largest_groups(self) -> tuple[int, ...]:
        """By flavor."""
        return tuple(_largest_group(bits, self.wild_bits) for bits in self.chocolate_bits)

    @cached_property
    def largest_group_quadrants(self) -> tuple[tuple[int, ...], ...]:
        """By flavor. Quadrants are numbered four to a tile, in the order of `placements`."""
        bits = [_bit(placed.row, placed.col, q) for placed in self.placements for q in QUADRANTS]
        largest = (
            max(groups(chocolates, self.wild_bits), key=int.bit_count, default=0)
            for chocolates in self.chocolate_bits
        )
        return tuple([tuple([n for n, bit in enumerate(bits) if bit & group]) for group in largest])

    @cached_property
    def points(self) -> int:
        return sum(placed.tile.points for placed in self.placements)


def touches(cells: frozenset[Cell], row: int, col: int) -> bool:
    return any(abs(row - r) + abs(col - c) == 1 for r, c in cells)


def fits(cells: frozenset[Cell], row: int, col: int) -> bool:
    """Whether the display would still lie inside 3 by 2 or 2 by 3 tiles."""
    rows, cols = {row, *(r for r, _ in cells)}, {col, *(c for _, c in cells)}
    short, long = sorted((max(rows) - min(rows) + 1, max(cols) - min(cols) + 1))
    return short <= 2 and long <= 3


@cache
def open_cells(cells: frozenset[Cell]) -> tuple[Cell, ...]:
    """Where the next tile could go."""
    if not cells:
        return ((0, 0),)
    span = range(-REACH, REACH + 1)
    return tuple(
        (row, col)
        for row in span
        for col in span
        if (row, col) not in cells and touches(cells, row, col) and fits(cells, row, col)
    )


def _bit(row: int, col: int, quadrant: int) -> int:
    return 1 << (2 * (row + REACH) * _STRIDE + 2 * (col + REACH) + _OFFSET[quadrant])


def area(cells: Iterable[Cell]) -> int:
    """The bits of every quadrant in these cells."""
    return sum(_bit(row, col, quadrant) for row, col in cells for quadrant in QUADRANTS)


def around(bits: int) -> int:
    """These quadrants, and those that share an edge with one."""
    return bits | bits << 1 | bits >> 1 | bits << _STRIDE | bits >> _STRIDE


def groups(chocolates: int, wilds: int) -> list[int]:
    """The bits of each group of one flavor."""
    # Each search starts from a real chocolate, so wilds alone are never a group.
    passable = chocolates | wilds
    found = []
    while chocolates:
        group, grown = 0, chocolates & -chocolates
        while grown != group:
            group, grown = grown, passable & around(grown)
        found.append(group)
        chocolates &= ~group
    return found


def _largest_group(chocolates: int, wilds: int) -> int:
    return max(map(int.bit_count, groups(chocolates, wilds)), default=0)
