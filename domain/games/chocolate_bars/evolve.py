"""Applying events to a position."""

from collections.abc import Callable, Iterable
from typing import Any

from domain.game import TurnStarted
from domain.games.chocolate_bars import events
from domain.games.chocolate_bars.components import TOOLS
from domain.games.chocolate_bars.crafting import extended
from domain.games.chocolate_bars.state import State
from domain.pile import Pile, spread
from domain.records import Event


def evolve(state: State, event: Event) -> None:
    _STEPS[type(event)](state, event)


def _draw(cards: Iterable[int] | None, stack: Pile, held: list[int]) -> None:
    assert cards is not None
    for card in cards:
        stack.take(card)
        held[card] += 1


def _ingredients_drawn(state: State, event: events.IngredientsDrawn) -> None:
    _draw(event.cards, state.ingredient_stack, state.players[event.seat].ingredients)


def _tools_drawn(state: State, event: events.ToolsDrawn) -> None:
    _draw(event.cards, state.tool_stack, state.players[event.seat].tools)


def _turn_started(state: State, event: TurnStarted) -> None:
    state.to_act = event.seat
    state.round += event.seat == state.first_seat


def _tool_played(state: State, event: events.ToolPlayed) -> None:
    state.mover.tools[event.tool] -= 1
    state.tool_in_play = event.tool


def _crafted(state: State, event: events.Crafted) -> None:
    mover = state.mover
    mover.ingredients[event.ingredient] -= 1
    mover.bars = extended(mover.bars, event.ingredient, event.bar)
    mover.tokens += event.points
    mover.tool_points += event.tool_points
    state.last_ingredient = event.ingredient
    if state.tool_in_play is not None:
        state.discards[state.tool_in_play] += 1
        state.tool_in_play = None


def _tools_shuffled(state: State, event: events.ToolsShuffled) -> None:
    state.tool_stack.shuffle_in(spread(TOOLS, state.discards))
    state.discards = [0] * len(TOOLS)


def _final_round_began(state: State, event: events.FinalRoundBegan) -> None:
    state.final_round = True


def _game_ended(state: State, event: events.GameEnded) -> None:
    state.over = True


_STEPS: dict[type[Event], Callable[[State, Any], None]] = {
    events.IngredientsDrawn: _ingredients_drawn,
    events.ToolsDrawn: _tools_drawn,
    TurnStarted: _turn_started,
    events.ToolPlayed: _tool_played,
    events.Crafted: _crafted,
    events.ToolsShuffled: _tools_shuffled,
    events.FinalRoundBegan: _final_round_began,
    events.GameEnded: _game_ended,
}
