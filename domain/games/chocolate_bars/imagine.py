"""From what a seat sees back to a whole position."""

from collections.abc import Iterable, Sequence

from domain.chance import Chance
from domain.games.chocolate_bars.components import (
    INGREDIENT_STACK,
    TOOL_STACK,
    TOOLS,
    Ingredient,
    Tool,
    cards_among,
)
from domain.games.chocolate_bars.state import Player, State
from domain.games.chocolate_bars.view import View
from domain.pile import Pile, tally


def imagine(view: View, seat: int | None, chance: Chance) -> State:
    own = None if seat is None else view.players[seat].hand
    own_ingredients, own_tools = cards_among(own, Ingredient), cards_among(own, Tool)
    placed = [layer for player in view.players for bar in player.bars for layer in bar.layers]
    in_play = () if view.tool_in_play is None else (view.tool_in_play,)
    ingredients = _without(INGREDIENT_STACK, (*own_ingredients, *placed))
    tools = _without(TOOL_STACK, (*own_tools, *view.discards, *in_play))

    def held(stack: Pile, count: int, known: Sequence[int], is_own: bool) -> list[int]:
        cards = known if is_own else [stack.deal(chance) for _ in range(count)]
        return tally(range(len(stack.shuffled)), cards)

    players = [
        Player(
            held(ingredients, p.hand_size - p.tools_held, own_ingredients, p.seat == seat),
            held(tools, p.tools_held, own_tools, p.seat == seat),
            tuple(bar.layers for bar in p.bars),
            p.score,
            p.breakdown.tool_points,
        )
        for p in view.players
    ]
    return State(
        players=players,
        ingredient_stack=ingredients,
        tool_stack=tools,
        discards=tally(TOOLS, view.discards),
        first_seat=view.first_seat,
        to_act=view.turn,
        tool_in_play=view.tool_in_play,
        last_ingredient=view.last_ingredient,
        round=view.round,
        final_round=view.final_round,
        over=view.over,
    )


def _without(full: Sequence[int], seen: Iterable[int]) -> Pile:
    stack = Pile(full)
    for card in seen:
        stack.take(card)
    return stack
