import pytest

from domain.errors import Illegal
from domain.game import TurnStarted
from domain.games.chocolate_bars import events
from domain.games.chocolate_bars.components import Ingredient, Tool
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS
from domain.match.commands import Undo
from domain.pile import Pile
from tests.domain.games.chocolate_bars.positions import Position, ingredients, tools
from tests.domain.tables import LoggedMatch


def refusal(action, *arguments):
    with pytest.raises(Illegal) as refused:
        action(*arguments)
    return refused.value.code, refused.value.detail


def test_a_turn_begins_with_a_draw_that_takes_the_hand_over_the_limit():
    position = Position("almond")
    *_, handover, draw = position.craft("almond")
    assert handover == TurnStarted(1)
    assert (type(draw), draw.seat, draw.count) == (events.IngredientsDrawn, 1, 1)
    assert [player.hand_size for player in position.view().players] == [6, 7]


def test_a_turn_allows_one_tool():
    position = Position("almond")
    position.play("whisk")
    assert refusal(position.play, "wrapper") == (
        "tool_already_played",
        "You have played the Whisk, and a turn allows one tool. Now craft.",
    )


def test_only_a_card_in_hand_can_be_played():
    position = Position("almond")
    assert refusal(position.play, "roaster") == ("tool_not_in_hand", "You hold no Roaster.")
    assert refusal(position.craft, "peanut") == ("ingredient_not_in_hand", "You hold no Peanut.")


def test_a_tool_acts_on_its_own_turn_only():
    position = Position("almond cherry", tools_held="tempering_stone")
    position.play("tempering_stone")
    position.craft("almond")
    assert position.rival_crafts()[0].tool_points == 0
    assert position.craft("cherry", 0)[0].points == 5


def test_a_tool_that_does_nothing_is_discarded_all_the_same():
    position = Position("almond")
    position.play("wrapper")
    assert position.craft("almond")[0].tool_points == 0
    assert position.view().discards == tools("wrapper")
    assert position.me.tools[Tool.WRAPPER] == 0


def test_only_a_craft_ends_the_turn():
    position = Position("almond")
    assert position.play("whisk") == [events.ToolPlayed(0, Tool.WHISK)]
    assert {command.type for command in BARS.legal(position.state)} == {"chocolate_bars.craft"}


def test_an_ingredient_extends_whichever_unfinished_bar_is_named():
    position = Position("almond", mat="cherry | yuzu | raisin")
    position.craft("almond", 1)
    assert position.me.bars == tuple(map(ingredients, ["cherry", "yuzu almond", "raisin"]))


def test_a_craft_tells_which_bar_grew_and_how_far():
    position = Position("almond peanut", mat="cherry")
    assert position.craft("almond")[0] == events.Crafted(0, Ingredient.ALMOND, 1, 1, 2, 0)
    position.rival_crafts()
    assert position.craft("peanut", 0)[0] == events.Crafted(0, Ingredient.PEANUT, 0, 2, 4, 0)


def test_any_number_of_bars_may_be_unfinished():
    table = LoggedMatch(BARS)
    while not table.match.over:
        table.move(next(c for c in table.legal() if getattr(c, "bar", 0) is None))
    assert [len(player.bars) for player in table.match.state.players] == [21, 21]


def test_a_rivals_bar_cannot_be_extended():
    position = Position("almond")
    position.rival.bars = (ingredients("cherry"),)
    assert refusal(position.craft, "almond", 0) == (
        "no_such_bar",
        "Your mat has no bar 0. A bar of null starts a new one.",
    )


def test_bars_are_not_counted_from_the_end():
    assert refusal(Position("almond", mat="cherry").craft, "almond", -1)[0] == "no_such_bar"


def test_a_bar_takes_one_ingredient_of_each_family():
    assert refusal(Position("almond", mat="peanut cherry").craft, "almond", 0) == (
        "family_in_bar",
        "Bar 0 has a nut ingredient already. Extend another bar, or start one.",
    )


def test_a_bar_is_finished_at_four_even_if_the_whisk_repeated_a_family():
    position = Position("almond", mat="cherry yuzu raisin vanilla | sea_salt yuzu peanut")
    assert [bar.finished for bar in position.view().players[0].bars] == [True, False]
    assert refusal(position.craft, "almond", 0) == (
        "bar_finished",
        "Bar 0 is finished. Extend another, or start one.",
    )


def test_not_even_the_whisk_repeats_an_ingredient():
    position = Position("almond", mat="almond")
    position.play("whisk")
    assert refusal(position.craft, "almond", 0) == (
        "ingredient_in_bar",
        "Bar 0 has Almond already, and not even the Whisk adds the same ingredient twice.",
    )


def test_the_example_scores_every_layer_again_as_the_bar_grows():
    position = Position("ruby_chocolate almond raisin vanilla", tools_held="roaster wrapper")
    scored = []
    for tool, ingredient, bar in [
        (None, "ruby_chocolate", None),
        (None, "almond", 0),
        ("roaster", "raisin", 0),
        ("wrapper", "vanilla", 0),
    ]:
        if tool:
            position.play(tool)
        scored.append(position.craft(ingredient, bar)[0].points)
        position.rival_crafts()
    assert scored == [4, 6, 13, 16]
    me = position.view().players[0]
    assert (me.score, me.breakdown.ingredient_points, me.breakdown.tool_points) == (39, 27, 12)
    assert (me.breakdown.finished_bars, me.bars[0].value) == (1, 10)


def test_a_played_tool_is_replaced_from_the_tool_stack():
    position = Position("almond")
    position.play("whisk")
    _, draw, *_ = position.craft("almond")
    assert (type(draw), draw.seat, draw.count) == (events.ToolsDrawn, 0, 1)
    assert (position.me.hand_size, position.view().tools_left) == (6, 19)


def test_a_turn_without_a_tool_leaves_no_gap_to_fill():
    assert events.ToolsDrawn not in map(type, Position("almond").craft("almond"))


def test_an_empty_tool_stack_is_refilled_from_the_discards_and_the_tool_just_played():
    position = Position("almond")
    position.state.tool_stack = Pile([0] * len(Tool))
    position.state.discards[Tool.REFINER] = 2
    position.play("whisk")
    _, shuffle, draw, *_ = position.craft("almond")
    assert shuffle == events.ToolsShuffled()
    assert draw.cards[0] in tools("refiner whisk")
    assert (position.view().tools_left, position.view().discards) == (2, ())


def test_drawing_the_last_tool_shuffles_nothing_yet():
    position = Position("almond")
    position.state.tool_stack = Pile([1] + [0] * (len(Tool) - 1))
    position.play("whisk")
    assert events.ToolsShuffled() not in position.craft("almond")


def test_a_played_tool_cannot_be_taken_back():
    table = LoggedMatch(BARS, first_seat=0)
    table.move(table.legal()[0])
    assert table.match.state.tool_in_play is not None
    assert refusal(table.submit, 0, Undo())[0] == "cannot_undo"


def test_the_first_ingredient_of_the_list_is_remembered_like_any_other():
    position = Position("milk_chocolate")
    position.craft("milk_chocolate")
    assert position.view().last_ingredient is Ingredient.MILK_CHOCOLATE
