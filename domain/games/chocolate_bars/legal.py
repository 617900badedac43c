"""Every command that the seat to act may give."""

from functools import cache

from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.components import INGREDIENTS, TOOLS, Ingredient, Tool
from domain.games.chocolate_bars.crafting import crafts
from domain.games.chocolate_bars.state import State
from domain.records import Command

_PLAYS = tuple(PlayTool(tool) for tool in TOOLS)
_craft = cache(Craft)


def legal(state: State) -> list[Command]:
    found: list[Command] = [_PLAYS[tool] for tool in playable_tools(state)]
    return found + [_craft(*craft) for craft in possible_crafts(state, state.tool_in_play)]


def playable_tools(state: State) -> list[Tool]:
    if state.over or state.tool_in_play is not None:
        return []
    held = state.mover.tools
    return [tool for tool in TOOLS if held[tool]]


def possible_crafts(state: State, tool: Tool | None) -> list[tuple[Ingredient, int | None]]:
    if state.over:
        return []
    mover = state.mover
    return list(crafts(mover.bars, [card for card in INGREDIENTS if mover.ingredients[card]], tool))
