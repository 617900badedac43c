import pytest

from domain.games.chocolate_bars.commands import Craft
from domain.games.chocolate_bars.components import Ingredient
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS
from tests.domain.games.chocolate_bars.positions import Position, ingredients


def points(tool, ingredient, *, onto="", beside="", last=None):
    position = Position(ingredient, tools_held=tool, mat=f"{onto}|{beside}", last=last)
    position.play(tool)
    position.craft(ingredient, 0 if onto else None)
    return position.me.tokens


def test_the_tempering_stone_doubles_only_the_ingredient_placed():
    assert points("tempering_stone", "hazelnut", onto="yuzu") == 4 + 3 * 2


def test_the_refiner_lifts_every_layer_to_three_and_lowers_none():
    assert points("refiner", "peanut", onto="yuzu cinnamon dark_chocolate") == 4 + 3 + 3 + 3


def test_the_roaster_doubles_cocoa_and_nut():
    assert points("roaster", "almond", onto="milk_chocolate yuzu saffron") == (1 + 2) * 2 + 4 + 4


def test_the_infuser_doubles_fruit_and_spice():
    assert points("infuser", "cinnamon", onto="raisin pistachio ruby_chocolate") == 3 * 2 + 4 + 4


def test_the_whisk_repeats_a_family_for_two_more():
    assert points("whisk", "almond", onto="pistachio cherry") == 4 + 3 + 2 + 2


@pytest.mark.parametrize(("onto", "expected"), [("cherry", 5), ("", 2)])
def test_the_whisk_earns_nothing_unless_a_family_is_repeated(onto, expected):
    assert points("whisk", "almond", onto=onto, beside="peanut") == expected


def test_the_whisk_adds_its_placements_to_the_legal_ones():
    position = Position("almond", mat="peanut | almond | cherry | hazelnut yuzu raisin sea_salt")

    def bars():
        legal = BARS.legal(position.state)
        return [bar for bar in (None, 0, 1, 2, 3) if Craft(Ingredient.ALMOND, bar) in legal]

    assert bars() == [None, 2]
    position.play("whisk")
    assert bars() == [None, 0, 2]


def test_gold_leaf_earns_four_for_an_ingredient_new_to_the_mat():
    assert points("gold_leaf", "almond", onto="cherry", beside="peanut") == 3 + 2 + 4


def test_gold_leaf_earns_nothing_for_an_ingredient_in_any_bar_even_a_finished_one():
    finished = "almond raisin sea_salt milk_chocolate"
    assert points("gold_leaf", "almond", onto="cherry", beside=finished) == 3 + 2


def test_gold_leaf_ignores_a_rivals_mat():
    position = Position("almond", tools_held="gold_leaf")
    position.rival.bars = (ingredients("almond"),)
    position.play("gold_leaf")
    assert position.craft("almond")[0].tool_points == 4


def test_the_wrapping_machine_earns_six_only_for_the_fourth_layer():
    assert points("wrapper", "peanut", onto="raisin sea_salt milk_chocolate") == 4 + 6
    assert points("wrapper", "peanut", onto="raisin sea_salt") == 3


@pytest.mark.parametrize(("last", "extra"), [("yuzu", 4), ("milk_chocolate", 1), (None, 0)])
def test_the_tasting_spoon_adds_the_last_ingredient_placed(last, extra):
    assert points("tasting_spoon", "almond", last=last) == 2 + extra


def test_the_tasting_spoon_takes_the_printed_value_whatever_the_rivals_tool_made_of_it():
    position = Position("hazelnut", tools_held="tempering_stone", mat="yuzu")
    position.play("tempering_stone")
    position.craft("hazelnut", 0)
    position.play("tasting_spoon")
    assert position.rival_crafts()[0].tool_points == 3
