"""The die, the river and the Elevator."""

import pytest

from domain.game import TurnStarted
from domain.games.chocolate_factory import events
from domain.games.chocolate_factory.commands import (
    CallWonka,
    DrawCandy,
    LockCandy,
    Move,
    ReturnSpare,
    Roll,
    Stay,
    Stop,
    TakeCandy,
)
from domain.games.chocolate_factory.components import ELEVATOR
from tests.domain.games.chocolate_factory.positions import (
    ALL,
    ROOM,
    F,
    Position,
    R,
    T,
    Z,
    cards,
    seat,
)


@pytest.mark.parametrize("die", range(1, 7))
def test_a_token_may_move_the_whole_throw(die):
    position = Position(seat(at=ROOM))
    assert position.roll(die)[0].reach[-1] == ROOM + die


def test_the_server_makes_a_move_that_has_only_one_end_and_plain_river_ends_the_turn():
    position = Position()
    assert position.roll(3) == [
        events.DieRolled(0, 3, (3,)),
        events.TokenMoved(0, 3),
        TurnStarted(1),
    ]
    assert (position.me.space, position.view().die, position.view().reach) == (3, 3, ())


def test_the_server_never_rolls_for_a_player():
    position = Position()
    position.roll(1)
    assert (position.turn, position.legal()) == (1, [Roll()])


def test_a_move_may_stop_short_in_any_room_or_on_any_spot_on_the_way():
    position = Position(seat(at=4))
    position.roll(6)
    assert position.view().reach == (5, 8, 10)
    assert position.legal() == [Move(5), Move(8), Move(10)]
    position.play(Move(8))
    assert position.me.space == 8


def test_a_move_may_not_stop_short_on_plain_river():
    position = Position(seat(at=4))
    position.roll(6)
    assert position.refuses(Move(6), "cannot_stop_there").endswith("Move to space 5, 8 or 10.")


@pytest.mark.parametrize("space", [3, 4, 11, 99])
def test_a_move_goes_forward_and_no_further_than_the_throw(space):
    position = Position(seat(at=4))
    position.roll(6)
    position.refuses(Move(space), "out_of_reach")


def test_a_move_needs_a_roll_and_a_roll_needs_its_move():
    position = Position(seat("ZZ", at=ROOM))
    position.refuses(Move(6), "roll_first")
    position.roll(4)
    for command in (Roll(), Stay(), ReturnSpare(Z), DrawCandy(), Stop(), CallWonka()):
        position.refuses(command, "must_move")


def test_tokens_may_share_a_space():
    position = Position(seat(), seat(at=2))
    position.roll(2)
    assert position.me.space == position.rival.space == 2


@pytest.mark.parametrize("held", ["", "ZTRCG", "ZZTRCG", ALL + "F"])
def test_the_river_loops_for_anyone_without_exactly_one_of_each_candy(held):
    position = Position(seat(held, at=28))
    position.roll(1)
    assert (position.me.space, position.state.over) == (1, False)


def test_a_move_round_the_loop_may_stop_in_the_first_room():
    position = Position(seat(at=28))
    assert position.roll(6)[0].reach == (5, 6)


@pytest.mark.parametrize("die", [2, 6])
def test_the_elevator_needs_no_exact_throw_and_wins_at_once(die):
    position = Position(seat(ALL, at=27))
    assert position.roll(die)[1:] == [
        events.TokenMoved(0, ELEVATOR),
        events.GameEnded(events.Ending.ELEVATOR),
    ]
    assert (position.state.over, position.legal()) == (True, [])
    position.refuses(Roll(), "match_over")
    position.refuses(LockCandy(Z), "match_over")


def test_the_last_space_of_the_river_is_not_the_elevator():
    position = Position(seat(ALL, at=27))
    position.roll(1)
    assert (position.me.space, position.state.over) == (28, False)


def test_the_elevator_looks_at_the_cards_held_at_that_moment():
    position = Position(seat("ZTRCG", disks="g", at=28), seat("F"))
    position.play(TakeCandy(1, F))
    assert position.view().players[0].ready
    position.roll(1)
    assert position.state.over


def test_returning_a_spare_spends_the_turn_and_puts_it_under_the_deck():
    position = Position(seat("ZZZTT", at=3))
    position.play(ReturnSpare(Z))
    assert (cards(position.me), position.me.space, position.turn) == ("ZZTT", 3, 1)
    assert position.view(1).deck_under == (Z,)


@pytest.mark.parametrize("candy", [T, R])
def test_only_a_spare_can_be_returned(candy):
    Position(seat("ZZT")).refuses(ReturnSpare(candy), "not_a_spare")


def test_a_returned_spare_no_longer_bars_the_elevator():
    position = Position(seat(ALL + "Z", at=28))
    position.play(ReturnSpare(Z), Roll(), Roll())
    assert position.me.space == ELEVATOR
