import pytest

from domain.games.chocolatiers.components import CARD_POINTS, DECK, TILE, TILES
from tests.domain.games.chocolatiers.positions import GAME, B, N, Position, R
from tests.domain.tables import LoggedMatch


def test_the_box_has_39_cards_and_30_tiles():
    assert DECK == (9, 8, 7, 6, 5, 4)
    assert CARD_POINTS == (5, 4, 4, 3, 3, 2)
    assert len({tile.id for tile in TILES}) == 30


def test_a_quarter_turn_moves_the_last_quadrant_to_the_front():
    assert TILE["t11"].turned(0) == (R, B, N, None)
    assert TILE["t11"].turned(1) == (None, R, B, N)
    assert TILE["t11"].turned(3) == (B, N, None, R)


@pytest.mark.parametrize(("players", "height"), [(2, 3), (3, 4), (4, 5)])
def test_the_deal(players, height):
    view = GAME.describe(Position(players).state)
    assert [(len(p.hand), p.wilds_left) for p in view.players] == [(3, 3)] * players
    assert (len(view.tray), view.deck_size, view.discards) == (6, 33 - 3 * players, ())
    assert [stack.height for stack in view.stacks] == [height] * 5
    assert len({stack.top for stack in view.stacks}) == 5


def test_the_table_may_say_who_starts():
    assert {LoggedMatch(GAME, 3, seed=n, first_seat=2).match.to_act for n in range(10)} == {2}


def test_otherwise_the_starter_is_drawn():
    assert {LoggedMatch(GAME, 3, seed=n).match.to_act for n in range(30)} == {0, 1, 2}


@pytest.mark.parametrize(
    ("first_seat", "points"), [(0, [0, 2]), (1, [2, 0]), (2, [1, 2, 0]), (1, [2, 0, 1, 1])]
)
def test_seat_points_go_by_turn_order(first_seat, points):
    table = LoggedMatch(GAME, len(points), first_seat=first_seat, seat_points=True)
    players = GAME.describe(table.match.state).players
    assert [player.score - player.wilds_left for player in players] == points


def test_seat_points_are_off_by_default():
    assert [player.score for player in GAME.describe(Position().state).players] == [3, 3]
