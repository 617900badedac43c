"""The table as text."""

from collections.abc import Iterable, Iterator

from domain.codec import wire_name
from domain.games.chocolate_bars.components import (
    FAMILY,
    POINTS,
    Ingredient,
    Tool,
    cards_among,
    name_of,
    text_of,
)
from domain.games.chocolate_bars.view import Player, View
from domain.phrases import counted
from domain.records import Names


def draw(view: View, who: Names) -> str:
    lines = [
        f"Round {view.round} of {view.rounds}",
        f"Stacks: {counted(view.ingredients_left, 'ingredient')}, "
        f"{counted(view.tools_left, 'tool')}   Discards: {counted(len(view.discards), 'tool')}",
    ]
    if view.last_ingredient is not None:
        lines.append(f"Last placed: {_ingredients((view.last_ingredient,))}")
    if view.tool_in_play is not None:
        lines.append(f"In play: {_tool(view.tool_in_play)}")
    for player in view.players:
        lines += ["", f"{who(player.seat)}: {counted(player.score, 'point')}"]
        lines += ["  " + line for line in _holdings(player)]
    return "\n".join(lines)


def _holdings(player: Player) -> Iterator[str]:
    for number, bar in enumerate(player.bars):
        yield f"Bar {number}{', finished' if bar.finished else ''}: {_ingredients(bar.layers)}"
    if player.hand is None:
        ingredients = counted(player.hand_size - player.tools_held, "ingredient")
        yield f"Hand: {ingredients}, {counted(player.tools_held, 'tool')}"
    else:
        yield f"Hand: {_ingredients(cards_among(player.hand, Ingredient))}"
        yield from (f"Tool: {_tool(tool)}" for tool in cards_among(player.hand, Tool))


def _ingredients(cards: Iterable[Ingredient]) -> str:
    return ", ".join(f"{name_of(c)} ({wire_name(FAMILY[c])} {POINTS[c]})" for c in cards)


def _tool(tool: Tool) -> str:
    return f"{name_of(tool)}. {text_of(tool)}"
