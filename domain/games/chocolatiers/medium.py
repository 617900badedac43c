"""A planner: saves for the boxes that are worth most to its display, and fights for groups.

Everything is weighed in points. A card stands for a turn's income, so it has a price, and a group
is worth its scoring card times the odds of still leading at the end.
"""

import math
import random
from collections.abc import Iterable, Sequence
from functools import cached_property

from domain.bots.sight import Sight, best
from domain.games.chocolatiers.commands import (
    Box,
    Discard,
    EndTurn,
    PlaceTile,
    PlaceWild,
    Swap,
    Take,
)
from domain.games.chocolatiers.components import (
    CARD_POINTS,
    FIRST_POINTS,
    TILES_TO_FINISH,
    Flavor,
    Tile,
    changed,
    count_cards,
)
from domain.games.chocolatiers.display import Display, open_cells
from domain.games.chocolatiers.imagine import display_of
from domain.games.chocolatiers.payments import payments, price, shortfall
from domain.games.chocolatiers.view import View
from domain.records import Command

_CARD_PRICE = 1.2
_PATIENCE = 0.7
"""The share of a box's profit that is left for each card still to be found."""
_WILD_MARGIN = 0.3
"""What a wild must gain beyond its own point, for each box to come: better spots may open."""


def choose(sight: Sight[View], rng: random.Random) -> Command:
    plan = _Plan(sight.view, sight.seat)
    commands = [command for command in sight.legal if isinstance(command, _WEIGHED)]
    return best(commands, plan.worth, rng)


# A trade brings no new card and cannot be aimed, so it is never the best action.
_WEIGHED = (Take, Swap, Box, PlaceTile, PlaceWild, EndTurn, Discard)


class _Plan:
    def __init__(self, view: View, seat: int) -> None:
        me = view.players[seat]
        rivals = [display_of(p.display) for p in view.players if p.seat != seat]
        self.view = view
        self.hand = tuple(count_cards(me.hand or ()))
        self.display = display_of(me.display)
        self.to_beat = list(map(max, zip(*(r.largest_groups for r in rivals), strict=True)))
        self.last_turn = view.first_card is not None
        self.finishing = len(me.display) == TILES_TO_FINISH - 1
        self.boxes_to_come = TILES_TO_FINISH - max(len(p.display) for p in view.players)
        self._prospects: dict[tuple[tuple[int, ...], int | None], float] = {}

    def worth(self, command: Command) -> float:
        match command:
            case Take(flavor):
                return self._after_action(self._hand(plus=(flavor,)))
            case Swap(give, take):
                # Between equals, the plain take shows rivals less.
                return self._after_action(self._hand(plus=take, minus=(give,))) - 0.01
            case Box(stack, pay):
                return self._after_box(self.hand, stack, pay)
            case PlaceTile(row, col, rotation) if self.view.tile_to_place:
                tile = self.view.tile_to_place
                return self._groups(self.display.with_tile(tile, row, col, rotation))
            case PlaceWild(row, col, quadrant):
                gain = self._groups(self.display.with_wild(row, col, quadrant)) - self._groups_now
                return self._prospect(self.hand) + gain - 1 - _WILD_MARGIN * self.boxes_to_come
            case Discard(flavor):
                return self._prospect(self._hand(minus=(flavor,)))
        return self._prospect(self.hand)

    def _hand(self, plus: Iterable[Flavor] = (), minus: Iterable[Flavor] = ()) -> tuple[int, ...]:
        return changed(self.hand, plus, minus)

    def _groups(self, display: Display) -> float:
        doubt = 0.15 + 0.3 * self.boxes_to_come
        return sum(
            points / (1 + math.exp((rival + 0.5 - size) / doubt))
            for points, size, rival in zip(
                CARD_POINTS, display.largest_groups, self.to_beat, strict=True
            )
        )

    @cached_property
    def _groups_now(self) -> float:
        return self._groups(self.display)

    @cached_property
    def _offers(self) -> dict[int, tuple[Tile, float]]:
        """Each stack's top tile, with what it would add in its best place."""
        first = FIRST_POINTS if self.finishing and not self.last_turn else 0
        offers = {}
        for number, stack in enumerate(self.view.stacks):
            if stack.top:
                groups = max(
                    (
                        self._groups(self.display.with_tile(stack.top, row, col, rotation))
                        for row, col in open_cells(self.display.cells)
                        for rotation in range(4)
                    ),
                    default=self._groups_now,
                )
                offers[number] = (stack.top, stack.top.points + groups - self._groups_now + first)
        return offers

    def _after_action(self, hand: tuple[int, ...]) -> float:
        boxes = (
            self._after_box(hand, stack, pay)
            for stack, (tile, _) in self._offers.items()
            for pay in payments(tile.id, hand)
        )
        return max((self._prospect(hand), *boxes))

    def _after_box(self, hand: tuple[int, ...], stack: int, pay: Sequence[Flavor]) -> float:
        gain = self._offers[stack][1]
        if self.finishing:
            # No turn follows a sixth box, so the cards kept count only against waiting.
            return gain + (0 if self.last_turn else _CARD_PRICE * (sum(hand) - len(pay)))
        return gain + self._prospect(changed(hand, (), pay), without=stack)

    def _prospect(self, hand: tuple[int, ...], without: int | None = None) -> float:
        """What a hand is worth on later turns."""
        if self.last_turn:
            return 0.0
        if (hand, without) not in self._prospects:
            profits = sorted(
                self._profit(tile, gain, hand)
                for stack, (tile, gain) in self._offers.items()
                if stack != without
            )
            # A second string counts for a little: a rival may take the first.
            hope = sum(p * share for p, share in zip(profits[::-1], (1, 0.15), strict=False))
            self._prospects[hand, without] = _CARD_PRICE * min(sum(hand), 6) + hope
        return self._prospects[hand, without]

    def _profit(self, tile: Tile, gain: float, hand: tuple[int, ...]) -> float:
        unmatched, short = shortfall(tile, hand)
        cards = sum(price(tile.id)) + len(unmatched) - short
        return max(0.1, gain - _CARD_PRICE * cards) * _PATIENCE ** (short + 1)
