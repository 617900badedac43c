import random

from domain.bots.levels import Level
from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.components import Ingredient, Tool
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS
from tests.domain.games.chocolate_bars.positions import Position


def choices(level, position):
    sight = BARS.sight(position.state)
    return {BARS.bots[level](sight, random.Random(seed)) for seed in range(20)}


def test_easy_grabs_the_most_points_and_only_sometimes_thinks_of_a_tool_that_helps():
    position = Position("peanut pistachio raisin raisin raisin", tools_held="roaster wrapper")
    assert choices(Level.EASY, position) == {Craft(Ingredient.PISTACHIO), PlayTool(Tool.ROASTER)}


def test_medium_finishes_a_bar_with_a_poor_ingredient_and_keeps_the_rich_one_for_a_base():
    position = Position("peanut pistachio raisin raisin raisin", mat="yuzu vanilla dark_chocolate")
    assert choices(Level.MEDIUM, position) == {PlayTool(Tool.WRAPPER)}
    position.play("wrapper")
    assert choices(Level.MEDIUM, position) == {Craft(Ingredient.PEANUT, 0)}


def test_medium_keeps_nothing_back_on_its_final_turn():
    position = Position("peanut pistachio raisin raisin raisin", mat="yuzu vanilla dark_chocolate")
    position.state.round = 21
    position.play("wrapper")
    assert choices(Level.MEDIUM, position) == {Craft(Ingredient.PISTACHIO, 0)}
