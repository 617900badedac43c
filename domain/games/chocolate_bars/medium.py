"""A planner: lays rich ingredients early, where they score again, and finishes its bars.

A craft is worth its points, plus what the unfinished bars should pay over the turns that are left,
plus what the ingredients kept in hand should earn later.
"""

import random
from collections.abc import Sequence

from domain.bots.sight import Sight, best
from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.components import (
    BAR_SIZE,
    FAMILY,
    POINTS,
    Ingredient,
    Layers,
    Tool,
    cards_among,
)
from domain.games.chocolate_bars.crafting import crafts, earnings, extended, value_of
from domain.games.chocolate_bars.view import View
from domain.records import Command

_USUAL_LAYER = 2.2
_USUAL_TURN = 4.0
"""What a turn earns, tools aside, if no bar is waiting."""
_ODDS_OF_DRAWING = 0.7
"""The share of a layer's gain that counts while its family is not in hand."""
_CARD_PRICE = 1.8
"""What each printed point would earn if the card were kept."""
_FRESH_TOOL = 0.5
"""Spending a tool draws another, which pays better than waiting for the old one's moment."""


def choose(sight: Sight[View], rng: random.Random) -> Command:
    view, me = sight.view, sight.view.players[sight.seat]
    mat = tuple(bar.layers for bar in me.bars)
    hand = cards_among(me.hand, Ingredient)
    turns_left = view.rounds - view.round

    def worth(ingredient: Ingredient, bar: int | None, tool: Tool | None) -> float:
        points, _ = earnings(mat, ingredient, bar, tool, view.last_ingredient)
        kept = hand[:]
        kept.remove(ingredient)
        after = extended(mat, ingredient, len(mat) if bar is None else bar)
        richest = sorted((POINTS[card] for card in kept), reverse=True)[:turns_left]
        reserve = _CARD_PRICE * sum(richest) * min(1, turns_left / BAR_SIZE)
        return points + _promise(after, kept, turns_left) + reserve

    def weigh(command: Command) -> float:
        if isinstance(command, Craft):
            return worth(command.ingredient, command.bar, view.tool_in_play)
        assert isinstance(command, PlayTool)
        tool = command.tool
        return max(worth(*craft, tool) for craft in crafts(mat, set(hand), tool)) + _FRESH_TOOL

    return best(sight.legal, weigh, rng)


def _promise(mat: Sequence[Layers], hand: Sequence[Ingredient], turns: int) -> float:
    """What the unfinished bars should earn beyond the usual, if the richest grow first."""
    families = [FAMILY[card] for card in hand]
    total = 0.0
    for bar in sorted((bar for bar in mat if len(bar) < BAR_SIZE), key=value_of, reverse=True):
        fitting = set(families).difference(FAMILY[layer] for layer in bar)
        odds = 1.0
        for step in range(min(BAR_SIZE - len(bar), turns)):
            if fitting:
                families.remove(family := min(fitting))
                fitting.remove(family)
            else:
                odds *= _ODDS_OF_DRAWING
            total += odds * (value_of(bar) + _USUAL_LAYER * (step + 1) - _USUAL_TURN)
            turns -= 1
    return total
