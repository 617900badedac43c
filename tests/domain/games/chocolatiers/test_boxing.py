import pytest

from domain.games.chocolatiers.commands import Box, EndTurn, PlaceTile, PlaceWild
from domain.games.chocolatiers.components import TILE, Quadrant
from domain.games.chocolatiers.display import Display
from tests.domain.games.chocolatiers.positions import (
    GAME,
    T,
    cards,
    draw,
    held,
    in_bonus,
    laid,
    placing,
)


def pays(hand, tile):
    position = in_bonus(hand=hand, top=tile)
    position.play(Box(0, cards(hand)))
    assert position.state.discards == held(hand)
    assert not any(position.state.mover.hand)
    return position.state.tile_in_hand == TILE[tile]


def test_two_violets_and_two_truffles_pay_for_t26():
    assert pays("V V T T", "t26")


def test_two_matching_cards_stand_in_for_any_one_chocolate():
    assert pays("R N T T", "t11")


def test_pairs_may_stand_in_as_often_as_you_like():
    assert pays("T T T T M M", "t11")


def test_the_player_chooses_the_payment_and_may_use_a_pair_while_holding_the_card():
    legal = GAME.legal(in_bonus(hand="T M B B", top="t03").state)
    offered = {command.pay for command in legal if isinstance(command, Box)}
    assert offered == {cards("T M"), cards("T B B"), cards("M B B")}


@pytest.mark.parametrize(
    ("offered", "needs"),
    [
        ("R N", "one more Blueberry, or two matching cards in its place"),
        ("R N T M", "one more Blueberry, or two matching cards in its place"),
        ("R T T", "one more Nut Cluster or Blueberry, or two matching cards in its place"),
        ("R", "Nut Cluster and Blueberry as well, or two matching cards in place of each"),
    ],
)
def test_a_short_payment_is_told_what_it_lacks(offered, needs):
    position = in_bonus(hand="R N T T M", top="t11")
    assert position.refuses(Box(0, cards(offered)), "cannot_pay") == f"This box needs {needs}."


def test_no_card_is_thrown_in_for_nothing():
    in_bonus(hand="R N B T", top="t11").refuses(Box(0, cards("R N B T")), "overpaid")


def test_only_cards_in_hand_pay():
    detail = in_bonus(hand="T N", top="t01").refuses(Box(0, cards("T T")), "card_not_in_hand")
    assert detail == "You hold only 1 Truffle."


def test_taking_a_tile_shows_the_next_and_an_empty_stack_stays_empty():
    position = in_bonus(hand="T T", top="t01")
    position.play(Box(2, cards("T T")))
    assert position.state.heights == [3, 3, 2, 3, 3]
    assert position.state.tops[2] is not None

    position = in_bonus(hand="T T", top="t01")
    position.state.heights[2] = 1
    position.play(Box(2, cards("T T")), PlaceTile(0, 0, 0))
    position.play(GAME.legal(position.state)[0])
    assert position.state.tops[2] is None
    position.refuses(Box(2, ()), "stack_empty")
    position.refuses(Box(5, ()), "no_such_stack")


def test_a_tile_is_placed_at_once_and_that_ends_the_bonus():
    position = in_bonus(hand="T T T T", top="t01")
    position.play(Box(0, cards("T T")))
    position.refuses(EndTurn(), "tile_to_place")
    position.refuses(Box(1, cards("T T")), "tile_to_place")
    position.play(PlaceTile(0, 0, 1))
    assert position.state.to_act == 1
    assert GAME.describe(position.state).players[0].display[0].quadrants == (None, T, T, None)


def test_the_first_tile_lies_at_the_origin_in_any_rotation():
    position = placing(Display())
    assert GAME.legal(position.state) == [PlaceTile(0, 0, rotation) for rotation in range(4)]
    position.refuses(PlaceTile(1, 0, 0), "first_tile_at_origin")
    position.refuses(PlaceTile(0, 0, 4), "no_such_rotation")


def cells_open_to(*cells):
    return {(command.row, command.col) for command in GAME.legal(placing(laid(*cells)).state)}


def test_a_later_tile_shares_an_edge_in_any_direction():
    assert cells_open_to((0, 0)) == {(-1, 0), (1, 0), (0, -1), (0, 1)}
    position = placing(laid((0, 0)))
    position.refuses(PlaceTile(1, 1, 0), "not_adjacent")
    position.refuses(PlaceTile(0, 0, 0), "cell_taken")


def test_the_display_fits_inside_three_by_two_either_way_up():
    assert cells_open_to((0, 0), (0, -1), (0, -2), (1, 0)) == {(1, -1), (1, -2)}
    assert cells_open_to((0, 0), (-1, 0), (-2, 0), (0, 1)) == {(-1, 1), (-2, 1)}
    placing(laid((0, 0), (0, 1), (0, 2))).refuses(PlaceTile(0, 3, 0), "display_too_large")
    placing(laid((0, 0), (0, 1), (0, 2), (1, 0))).refuses(PlaceTile(2, 0, 0), "display_too_large")


def test_a_wild_goes_on_any_free_quadrant_of_your_own_tiles():
    position = in_bonus(display=draw("T *\n. M"))
    position.refuses(PlaceWild(0, 0, Quadrant.NE), "quadrant_has_wild")
    position.refuses(PlaceWild(0, 1, Quadrant.NE), "no_tile_there")
    free = {c.quadrant for c in GAME.legal(position.state) if isinstance(c, PlaceWild)}
    assert free == {Quadrant.NW, Quadrant.SE, Quadrant.SW}
    position.play(PlaceWild(0, 0, Quadrant.SW))
    assert (position.state.players[0].wilds_left, position.state.to_act) == (1, 1)


def test_a_wild_needs_a_tile_and_an_unplaced_wild():
    in_bonus().refuses(PlaceWild(0, 0, Quadrant.NW), "no_tile_there")
    in_bonus(display=draw("T *\n* *")).refuses(PlaceWild(0, 0, Quadrant.NW), "no_wilds_left")
