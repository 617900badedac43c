"""The steps that offer no choice: the deal, and the draws on either side of a handover."""

from collections.abc import Iterator

from domain.chance import Chance
from domain.game import TurnStarted
from domain.games.chocolate_bars import events
from domain.games.chocolate_bars.components import HAND_LIMIT, INGREDIENTS, TOOLS, TOOLS_DEALT
from domain.games.chocolate_bars.state import State
from domain.records import Event


def set_up(state: State, chance: Chance) -> Iterator[Event]:
    seats = len(state.players)
    for seat in range(seats):
        yield _draw_tools(state, seat, TOOLS_DEALT, chance)
        yield _draw_ingredients(state, seat, HAND_LIMIT[seats] - TOOLS_DEALT, chance)
    yield from _begin_turn(state, state.first_seat, chance)


def end_turn(state: State, chance: Chance) -> Iterator[Event]:
    yield from _refill_hand(state, chance)
    following = (state.to_act + 1) % len(state.players)
    # At every table size the last seat draws the last ingredient, so the final turns are a round.
    if state.final_round and following == state.first_seat:
        yield events.GameEnded()
    else:
        yield from _begin_turn(state, following, chance)


def _begin_turn(state: State, seat: int, chance: Chance) -> Iterator[Event]:
    if not state.ingredient_stack and not state.final_round:
        yield events.FinalRoundBegan()
    yield TurnStarted(seat)
    if not state.final_round:
        yield _draw_ingredients(state, seat, 1, chance)


def _refill_hand(state: State, chance: Chance) -> Iterator[Event]:
    while (gap := HAND_LIMIT[len(state.players)] - state.mover.hand_size) > 0:
        if not state.tool_stack:
            yield events.ToolsShuffled()
        yield _draw_tools(state, state.to_act, min(gap, len(state.tool_stack)), chance)


def _draw_ingredients(state: State, seat: int, count: int, chance: Chance) -> Event:
    kinds = state.ingredient_stack.pick_many(chance, count)
    return events.IngredientsDrawn(seat, count, tuple([INGREDIENTS[kind] for kind in kinds]))


def _draw_tools(state: State, seat: int, count: int, chance: Chance) -> Event:
    kinds = state.tool_stack.pick_many(chance, count)
    return events.ToolsDrawn(seat, count, tuple([TOOLS[kind] for kind in kinds]))
