"""The rules: what each command needs, and what comes of it."""

from collections.abc import Iterator

from domain.chance import Chance
from domain.codec import wire_name
from domain.errors import Illegal
from domain.games.chocolate_bars import events
from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.components import BAR_SIZE, FAMILY, Ingredient, Tool, name_of
from domain.games.chocolate_bars.crafting import earnings, has_family_of
from domain.games.chocolate_bars.state import State
from domain.games.chocolate_bars.turn import end_turn
from domain.records import Command, Event


def decide(state: State, command: Command, chance: Chance) -> Iterator[Event]:
    if state.over:
        raise Illegal("match_over", "This match is over.")
    if isinstance(command, PlayTool):
        return _play_tool(state, command.tool)
    assert isinstance(command, Craft)
    return _craft(state, command.ingredient, command.bar, chance)


def _play_tool(state: State, tool: Tool) -> Iterator[Event]:
    if state.tool_in_play is not None:
        raise Illegal(
            "tool_already_played",
            f"You have played the {name_of(state.tool_in_play)}, and a turn allows one tool. "
            "Now craft.",
        )
    if not state.mover.tools[tool]:
        raise Illegal("tool_not_in_hand", f"You hold no {name_of(tool)}.")
    yield events.ToolPlayed(state.to_act, tool)


def _craft(
    state: State, ingredient: Ingredient, bar: int | None, chance: Chance
) -> Iterator[Event]:
    mat = state.mover.bars
    if not state.mover.ingredients[ingredient]:
        raise Illegal("ingredient_not_in_hand", f"You hold no {name_of(ingredient)}.")
    if bar is not None:
        _require_room(state, ingredient, bar)
    number, layers = (len(mat), 1) if bar is None else (bar, len(mat[bar]) + 1)
    earned = earnings(mat, ingredient, bar, state.tool_in_play, state.last_ingredient)
    yield events.Crafted(state.to_act, ingredient, number, layers, *earned)
    yield from end_turn(state, chance)


def _require_room(state: State, ingredient: Ingredient, number: int) -> None:
    if number not in range(len(state.mover.bars)):
        raise Illegal(
            "no_such_bar", f"Your mat has no bar {number}. A bar of null starts a new one."
        )
    bar = state.mover.bars[number]
    if len(bar) == BAR_SIZE:
        raise Illegal("bar_finished", f"Bar {number} is finished. Extend another, or start one.")
    if state.tool_in_play is Tool.WHISK:
        if ingredient in bar:
            raise Illegal(
                "ingredient_in_bar",
                f"Bar {number} has {name_of(ingredient)} already, and not even the Whisk adds "
                "the same ingredient twice.",
            )
    elif has_family_of(bar, ingredient):
        raise Illegal(
            "family_in_bar",
            f"Bar {number} has a {wire_name(FAMILY[ingredient])} ingredient already. "
            "Extend another bar, or start one.",
        )
