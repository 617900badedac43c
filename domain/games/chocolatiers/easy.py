"""A beginner: collects for the nearest box, buys it at once, and pays little heed to groups."""

import random

from domain.bots.sight import Sight, best
from domain.games.chocolatiers.commands import Box, Discard, EndTurn, PlaceTile, PlaceWild, Take
from domain.games.chocolatiers.components import Flavor, count_cards
from domain.games.chocolatiers.imagine import display_of
from domain.games.chocolatiers.payments import shortfall
from domain.games.chocolatiers.view import View
from domain.records import Command

_PLACEMENTS_TRIED = 3
_WILD_URGE = 0.15


def choose(sight: Sight[View], rng: random.Random) -> Command:
    view = sight.view
    me = view.players[sight.seat]
    display = display_of(me.display)

    def nearness(flavor: Flavor, change: int) -> float:
        hand = count_cards(me.hand or ())
        hand[flavor] += change
        return -min(shortfall(stack.top, hand)[1] for stack in view.stacks if stack.top)

    if takes := sight.options(Take):
        return best(takes, lambda take: nearness(take.flavor, +1), rng)
    if discards := sight.options(Discard):
        return best(discards, lambda discard: nearness(discard.flavor, -1), rng)
    if boxes := sight.options(Box):
        return best(boxes, lambda box: -len(box.pay), rng)
    if tile := view.tile_to_place:
        return best(
            rng.sample(sight.options(PlaceTile), _PLACEMENTS_TRIED),
            lambda at: max(display.with_tile(tile, at.row, at.col, at.rotation).largest_groups),
            rng,
        )
    if (wilds := sight.options(PlaceWild)) and rng.random() < _WILD_URGE:
        return best(
            wilds,
            lambda at: max(display.with_wild(at.row, at.col, at.quadrant).largest_groups),
            rng,
        )
    return EndTurn()
