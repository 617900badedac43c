"""A position as it is served."""

from domain import game
from domain.games.chocolate_bars.components import (
    BAR_SIZE,
    INGREDIENTS,
    ROUNDS,
    TOOLS,
    Card,
    Ingredient,
    Tool,
)
from domain.games.chocolate_bars.crafting import earnings, value_of
from domain.games.chocolate_bars.legal import playable_tools, possible_crafts
from domain.games.chocolate_bars.scoring import Score, score_of
from domain.games.chocolate_bars.state import State
from domain.pile import spread
from domain.records import Record, public, record, seen_by


@record
class Bar(Record):
    """A bar on a mat."""

    layers: tuple[Ingredient, ...] = public("Its ingredients, in the order they were placed.")
    value: int = public("The sum of their printed values.")
    finished: bool = public("Whether it has all four layers.")


@record
class Player(Record):
    """What one seat has."""

    seat: int = public("The seat.")
    hand: tuple[Card, ...] | None = seen_by(
        "seat", doc="The ingredients, then the tools. Null for other viewers."
    )
    hand_size: int = public("How many cards, of both kinds.")
    tools_held: int = public("How many of them are tools.")
    bars: tuple[Bar, ...] = public("The mat, in the order the bars were started.")
    score: int = public("The tokens taken so far.")
    breakdown: Score = public("Where that score comes from.")


@record
class CraftPreview(Record):
    """What one of the legal crafts would score."""

    ingredient: Ingredient = public("The ingredient, as in the command.")
    bar: int | None = public("The bar, as in the command. Null is a new bar.")
    points: int = public("The tokens that it would earn, `tool_points` included.")
    tool_points: int = public("How many of them the tool in play would earn.")


@record
class ToolPreview(Record):
    """What a tool in hand could do on this turn."""

    tool: Tool = public("The tool.")
    best_points: int = public("The most that any craft would score once it is played.")


@record
class View(game.View):
    """A position of Chocolate Bars."""

    type = "chocolate_bars.state"
    round: int = public("The round, counted from 1.")
    rounds: int = public("How many rounds the match has.")
    turn: int = public("The seat whose turn it is, or was last.")
    first_seat: int = public("The seat that starts each round.")
    final_round: bool = public("Whether the final turns have begun.")
    over: bool = public("Whether the final turns have all been played.")
    ingredients_left: int = public("Cards in the ingredient stack.")
    tools_left: int = public("Cards in the tool stack.")
    discards: tuple[Tool, ...] = public("The discarded tools, sorted by kind.")
    tool_in_play: Tool | None = public("The tool played on this turn.")
    last_ingredient: Ingredient | None = public("The ingredient placed most recently, by anyone.")
    players: tuple[Player, ...] = public("By seat.")
    craft_previews: tuple[CraftPreview, ...] | None = seen_by(
        "turn", doc="One for each legal craft. Null for all but the seat to act."
    )
    tool_previews: tuple[ToolPreview, ...] | None = seen_by(
        "turn", doc="One for each tool that can be played. Null for all but the seat to act."
    )


def describe(state: State) -> View:
    return View(
        round=state.round,
        rounds=ROUNDS[len(state.players)],
        turn=state.to_act,
        first_seat=state.first_seat,
        final_round=state.final_round,
        over=state.over,
        ingredients_left=len(state.ingredient_stack),
        tools_left=len(state.tool_stack),
        discards=spread(TOOLS, state.discards),
        tool_in_play=state.tool_in_play,
        last_ingredient=state.last_ingredient,
        players=tuple(_player(state, seat) for seat in range(len(state.players))),
        craft_previews=tuple(
            CraftPreview(*craft, *earned)
            for craft, earned in _prospects(state, state.tool_in_play).items()
        ),
        tool_previews=tuple(
            ToolPreview(tool, max(_prospects(state, tool).values())[0])
            for tool in playable_tools(state)
        ),
    )


def _player(state: State, seat: int) -> Player:
    player = state.players[seat]
    tools = spread(TOOLS, player.tools)
    hand = tuple([Card[card.name] for card in (*spread(INGREDIENTS, player.ingredients), *tools)])
    bars = tuple([Bar(bar, value_of(bar), len(bar) == BAR_SIZE) for bar in player.bars])
    return Player(seat, hand, len(hand), len(tools), bars, player.tokens, score_of(player))


def _prospects(
    state: State, tool: Tool | None
) -> dict[tuple[Ingredient, int | None], tuple[int, int]]:
    return {
        craft: earnings(state.mover.bars, *craft, tool, state.last_ingredient)
        for craft in possible_crafts(state, tool)
    }
