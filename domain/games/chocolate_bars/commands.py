"""What a player can ask for."""

from domain.games.chocolate_bars.components import Ingredient, Tool
from domain.records import Command, argument, record


@record
class PlayTool(Command):
    """Before you craft, play one tool. It acts on this turn only."""

    type = "chocolate_bars.play_tool"
    tool: Tool = argument("The tool to play.")


@record
class Craft(Command):
    """Place one ingredient on your mat and score its bar. This ends your turn."""

    type = "chocolate_bars.craft"
    ingredient: Ingredient = argument("The ingredient to place.")
    bar: int | None = argument(
        "The bar to extend, counted from 0 along your mat. Null starts a new bar.",
        default=None,
        least=0,
    )
