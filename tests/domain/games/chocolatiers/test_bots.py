import random

from domain.bots.levels import Level
from domain.games.chocolatiers.commands import Box, EndTurn, PlaceTile, PlaceWild, Swap, Take
from domain.games.chocolatiers.components import TILE, Quadrant
from domain.games.chocolatiers.display import Display
from tests.domain.games.chocolatiers.positions import (
    GAME,
    Position,
    T,
    cards,
    in_bonus,
    placing,
)


def choices(level, position):
    return {GAME.bots[level](GAME.sight(position.state), random.Random(n)) for n in range(8)}


def test_easy_takes_the_card_that_its_nearest_box_needs():
    position = Position(hand="T N", tray="T R M B V V", top="t05")
    assert choices(Level.EASY, position) == {Take(T)}


def test_easy_buys_whatever_it_can():
    position = in_bonus(hand="T T V", top="t26")
    position.state.tops[3] = TILE["t01"]
    assert choices(Level.EASY, position) == {Box(3, cards("T T"))}


def test_medium_saves_its_cards_for_a_better_box():
    position = in_bonus(hand="T T V", top="t26")
    position.state.tops[3] = TILE["t01"]
    assert choices(Level.MEDIUM, position) == {EndTurn()}


def test_medium_swaps_a_useless_card_to_complete_a_box():
    position = Position(hand="T T B", tray="V V R M N N", top="t26")
    assert choices(Level.MEDIUM, position) == {Swap(cards("B")[0], cards("V V"))}


def test_medium_turns_a_tile_to_grow_a_group():
    start = Display().with_tile(TILE["t01"], 0, 0, 0)
    position = placing(start, "t20")
    position.state.players[1].display = Display().with_tile(TILE["t19"], 0, 0, 0)
    for at in choices(Level.MEDIUM, position):
        assert isinstance(at, PlaceTile)
        assert start.with_tile(TILE["t20"], at.row, at.col, at.rotation).largest_groups[T] == 4


def test_on_its_last_turn_medium_spends_a_wild_to_win_a_card():
    position = in_bonus(hand="", display=Display().with_tile(TILE["t06"], 0, 0, 0))
    rival = Display()
    for place, tile in enumerate(["t01", "t02", "t04", "t07", "t11", "t13"]):
        rival = rival.with_tile(TILE[tile], *divmod(place, 3), 0)
    position.state.players[1].display = rival
    position.state.first_card = 1
    assert choices(Level.MEDIUM, position) == {PlaceWild(0, 0, Quadrant.SW)}
