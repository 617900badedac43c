"""What the network is told of a seat's mat and hand at the end of its turn."""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from operator import mul
from typing import NamedTuple

from domain.bots.network import Readings
from domain.games.chocolate_bars.components import (
    BAR_SIZE,
    FAMILY,
    INGREDIENTS,
    POINTS,
    TOOLS,
    TOOLS_DEALT,
    Family,
    Ingredient,
    Layers,
    Tool,
)
from domain.games.chocolate_bars.crafting import earnings, value_of
from domain.games.chocolate_bars.state import State

_FAMILIES = tuple(map(int, Family))
_BAR = {"value": 13, "layers": 4, "roasted": 9, "infused": 9, "refined": 7}

SIZES = {
    **{f"best bar: {name}": size for name, size in _BAR.items()},
    **{f"second bar: {name}": size for name, size in _BAR.items()},
    "third bar: value": 9,
    "unfinished bars": 5,
    **{f"card {n} for the best bar": 5 for n in (1, 2, 3)},
    **{f"card {n} for the second bar": 5 for n in (1, 2, 3)},
    **{f"card {n} for a new bar": 5 for n in (1, 2, 3, 4)},
    **{f"card {n} in hand": 5 for n in (1, 2, 3, 4)},
    "families that the best bar waits for": 4,
    "odds of drawing one": 13,
    "cocoa and nut in hand": 9,
    "fruit and spice in hand": 9,
    "cards in hand that are new to the mat": 4,
    "different ingredients on the mat": 15,
    "turns left": 21,
    "turns to spare, by whole bars": 7,
    "richness of the unseen cards": 13,
    "seats": 3,
    "earnings from the best bar with the cards in hand": 36,
    "gain next turn from a held tool": 10,
    "gain later from the held tools": 14,
    "gain next turn from a fresh tool": 12,
    **{tool.name.lower(): 3 for tool in TOOLS},
}
"""The readings in order, each with how many values the network tells apart."""


class Supply(NamedTuple):
    """The ingredients that the seat to act has not seen."""

    odds: Sequence[float]
    """By family."""
    richness: int
    seats: int


def supply_of(state: State) -> Supply:
    hands = [player.ingredients for player in state.players if player is not state.mover]
    unseen = list(map(sum, zip(state.ingredient_stack.shuffled, *hands, strict=True)))
    size, odds, points = sum(unseen), [0.0] * len(_FAMILIES), 0
    for card, count in enumerate(unseen):
        odds[FAMILY[card]] += count / size
        points += POINTS[card] * count
    return Supply(odds, max(0, round(8 * points / size) - 11), len(state.players))


class Bench(NamedTuple):
    """A mat and the ingredients in hand, read once for all the tools that might be kept."""

    readings: Readings
    soon: Sequence[int]
    """By tool, roughly what it would earn next turn."""
    later: Sequence[int]
    """The same, by the time that the best bar is finished."""

    def with_tools(self, counts: Sequence[int]) -> Readings:
        soon = max(compress(self.soon, counts), default=0)
        later = sum(map(mul, self.later, counts))
        fresh = sum(self.soon) // 3 if sum(counts) < TOOLS_DEALT else 0
        return (*self.readings, soon, later, fresh, *counts)


def bench(mat: Sequence[Layers], hand: Sequence[Ingredient], turns: int, supply: Supply) -> Bench:
    """The hand comes richest card first."""
    bars = sorted([_bar(bar) for bar in mat if len(bar) < BAR_SIZE], reverse=True)
    (best, lacking), (second, second_lacking), (third, _), *_ = *bars, _NO_BAR, _NO_BAR, _NO_BAR
    tops, seconds = [0, 0, 0, 0], [0, 0, 0, 0]
    for card in reversed(hand):
        family: int = FAMILY[card]
        seconds[family], tops[family] = tops[family], POINTS[card]
    fits, left, awaited = [0, 0, 0, 0], tops[:], []
    for family in lacking:
        fits[family], left[family] = tops[family], seconds[family]
        if not tops[family]:
            awaited.append(supply.odds[family])
    for_best = sorted(fits, reverse=True)
    for_second = sorted([left[family] for family in second_lacking], reverse=True)
    placed = set().union(*mat)
    novel, slots = len(set(hand) - placed), len(lacking)
    value, _, roasted, infused, refined = best
    stream = 0
    for points in for_best[:turns]:
        value += points
        stream += value if points else 0
    readings = (
        *best,
        *second,
        third[0],
        len(bars),
        *for_best[:3],
        *(*for_second, 0, 0, 0)[:3],
        *sorted(left, reverse=True),
        *([POINTS[card] for card in hand] + [0, 0, 0, 0])[:4],
        len(awaited),
        round(12 * sum(awaited)),
        tops[0] + tops[1],
        tops[2] + tops[3],
        novel,
        len(placed),
        turns,
        (turns - slots) % BAR_SIZE if turns >= slots else BAR_SIZE - 1 + slots - turns,
        supply.richness,
        supply.seats - 2,
        stream,
    )
    if not for_best[0]:
        # Nothing in hand goes on the best bar, so the next craft is likely to start one.
        fits, roasted, infused, refined = tops, roasted // 2, infused // 2, refined // 2
    richest, whisked, gilded = max(fits), 2 * bool(bars), 4 * bool(novel)
    wrapped = 6 if slots == 1 and for_best[0] else 0
    roast, infusion = fits[:2], fits[2:]
    soon = (
        richest,
        refined,
        roasted + max(roast),
        infused + max(infusion),
        whisked,
        gilded,
        wrapped,
        2,
    )
    wrapped = 7 - slots if 0 < slots <= turns else 0
    later = (
        max(tops),
        refined,
        roasted + sum(roast),
        infused + sum(infusion),
        whisked,
        gilded,
        wrapped,
        2,
    )
    return Bench(readings, soon, later)


RICHEST_FIRST = sorted(INGREDIENTS, key=lambda card: -POINTS[card])
_NO_BAR: tuple[Readings, tuple[int, ...]] = ((0,) * len(_BAR), ())


@cache
def _bar(bar: Layers) -> tuple[Readings, tuple[int, ...]]:
    """Its readings, and the families that it lacks."""
    gains = (
        earnings([bar[:-1]], bar[-1], 0, tool, None)[1]
        for tool in (Tool.ROASTER, Tool.INFUSER, Tool.REFINER)
    )
    held = {FAMILY[layer] for layer in bar}
    return (value_of(bar), len(bar), *gains), tuple(f for f in _FAMILIES if f not in held)
