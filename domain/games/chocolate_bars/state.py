"""A position. Cards in hands and piles are held as a count of each kind."""

from collections import Counter
from dataclasses import dataclass

from domain import game
from domain.games.chocolate_bars.components import (
    INGREDIENT_STACK,
    INGREDIENTS,
    TOOL_STACK,
    TOOLS,
    Ingredient,
    Layers,
    Tool,
)
from domain.pile import Pile
from domain.records import record


@record
class Options(game.Options):
    """What a table of Chocolate Bars may choose."""


@dataclass(slots=True)
class Player:
    ingredients: list[int]
    tools: list[int]
    bars: tuple[Layers, ...] = ()
    """Immutable, so that copies of a state share it."""
    tokens: int = 0
    tool_points: int = 0

    @property
    def hand_size(self) -> int:
        return sum(self.ingredients) + sum(self.tools)


@dataclass(slots=True)
class State:
    players: list[Player]
    ingredient_stack: Pile
    tool_stack: Pile
    discards: list[int]
    first_seat: int
    to_act: int
    tool_in_play: Tool | None = None
    last_ingredient: Ingredient | None = None
    round: int = 0
    final_round: bool = False
    over: bool = False

    def copy(self) -> "State":
        return State(
            [
                Player(p.ingredients[:], p.tools[:], p.bars, p.tokens, p.tool_points)
                for p in self.players
            ],
            self.ingredient_stack.copy(),
            self.tool_stack.copy(),
            self.discards[:],
            self.first_seat,
            self.to_act,
            self.tool_in_play,
            self.last_ingredient,
            self.round,
            self.final_round,
            self.over,
        )

    @property
    def mover(self) -> Player:
        return self.players[self.to_act]


def new_state(seats: int, first_seat: int, options: game.Options) -> State:
    return State(
        players=[Player([0] * len(INGREDIENTS), [0] * len(TOOLS)) for _ in range(seats)],
        ingredient_stack=Pile(INGREDIENT_STACK),
        tool_stack=Pile(TOOL_STACK),
        discards=[0] * len(TOOLS),
        first_seat=first_seat,
        to_act=first_seat,
    )


def census(state: State) -> Counter[str]:
    # abs() keeps a card that was played without being held from cancelling out.
    found: Counter[str] = Counter()
    for ingredient in INGREDIENTS:
        held = sum(abs(player.ingredients[ingredient]) for player in state.players)
        found[ingredient.name] = held + state.ingredient_stack.count(ingredient)
    for tool in TOOLS:
        held = sum(abs(player.tools[tool]) for player in state.players)
        in_sight = state.discards[tool] + (state.tool_in_play is tool)
        found[tool.name] = held + in_sight + state.tool_stack.count(tool)
    found.update(layer.name for player in state.players for bar in player.bars for layer in bar)
    return found
