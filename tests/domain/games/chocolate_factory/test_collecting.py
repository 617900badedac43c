"""The candy rooms: Wonka pieces, draws and greed."""

import pytest

from domain.chance import SeededChance
from domain.game import TurnStarted
from domain.games.chocolate_factory import events
from domain.games.chocolate_factory.commands import DrawCandy, Move, Roll, Stay, Stop
from domain.games.chocolate_factory.components import Piece
from domain.visibility import Onlooker, conceal
from tests.domain.games.chocolate_factory.positions import (
    ALL,
    ROOM,
    F,
    Loaded,
    Position,
    R,
    T,
    Z,
    cards,
    kinds_of,
    seat,
)


def collecting(held="", *rivals, locked="", **stacks):
    position = Position(seat(held, locked=locked, at=ROOM), *rivals, **stacks)
    position.play(Stay())
    return position


@pytest.mark.parametrize("room", [5, 11, 17, 23])
def test_ending_in_a_room_starts_collecting_in_the_same_turn(room):
    position = Position(seat(at=room - 1), pieces="2")
    assert position.roll(1)[2:] == [events.CollectingStarted(0, Piece.TWO, 2)]
    assert (position.turn, position.legal()) == (0, [DrawCandy(), Stop()])
    for command in (Roll(), Stay(), Move(room + 1)):
        position.refuses(command, "still_collecting")


@pytest.mark.parametrize("command", [DrawCandy(), Stop()])
def test_being_in_a_room_is_not_yet_collecting(command):
    Position(seat(at=ROOM)).refuses(command, "not_collecting")


def test_a_player_may_stay_and_collect_for_as_many_turns_as_they_like():
    position = Position(seat(at=ROOM), pieces="1111", deck="ZTRC")
    for _ in range(4):
        position.play(Stay(), DrawCandy(), Roll())
    assert (cards(position.me), position.me.space) == ("ZTRC", ROOM)


def test_a_player_can_stay_only_in_a_candy_room():
    Position(seat(at=4)).refuses(Stay(), "not_in_candy_room")


@pytest.mark.parametrize("held", [ALL, ALL + "Z"])
def test_a_player_with_all_six_kinds_can_neither_stay_nor_start_collecting(held):
    position = Position(seat(held, at=ROOM))
    position.refuses(Stay(), "nothing_to_collect")
    position.roll(6)
    assert position.play(Move(11)) == [events.TokenMoved(0, 11), TurnStarted(1)]


@pytest.mark.parametrize(("piece", "drawn"), [("1", "Z"), ("2", "ZT"), ("3", "ZTR"), ("W", ALL)])
def test_the_piece_allows_its_number_of_cards_and_the_portrait_any_number(piece, drawn):
    position = collecting(pieces=piece, deck=ALL)
    while position.turn == 0:
        position.play(DrawCandy())
    assert cards(position.me) == drawn
    assert position.view().draws_left == 0


def test_a_drawn_piece_is_shown_to_all_and_goes_to_the_bottom_of_its_stack():
    position = Position(seat(at=ROOM))
    started = position.play(Stay(), chance=Loaded(11))[1]
    assert conceal(started, Onlooker.SPECTATOR).piece is Piece.PORTRAIT
    view = position.view(Onlooker.SPECTATOR)
    assert (len(view.pieces_shuffled), view.pieces_under) == (11, (Piece.PORTRAIT,))


def test_used_pieces_come_up_again_in_the_order_that_they_were_used():
    position, chance = Position(seat(at=ROOM), seat(at=ROOM)), SeededChance(b"pieces", 1)
    drawn = []
    for _ in range(24):
        drawn.append(position.play(Stay(), chance=chance)[1].piece)
        position.play(Stop())
    assert drawn[:12] == drawn[12:] != sorted(drawn[:12])


def test_a_kind_that_you_lack_is_drawn_face_up_and_kept_in_public():
    position = collecting(pieces="2", deck="R")
    (drawn,) = position.play(DrawCandy())
    assert conceal(drawn, Onlooker.SPECTATOR) == events.CandyDrawn(0, R, events.Fate.KEPT)
    assert position.view(Onlooker.SPECTATOR).players[0].candies == (R,)


@pytest.mark.parametrize("draws", [0, 1, 2])
def test_stopping_ends_the_turn_whenever_you_like(draws):
    position = collecting(pieces="3", deck=ALL)
    happened = position.play(*[DrawCandy()] * draws, Stop())
    assert happened == [events.CollectingStopped(0), TurnStarted(1)]
    assert (cards(position.me), position.turn) == (ALL[:draws], 1)


def test_collecting_ends_with_the_sixth_kind_even_beside_a_spare():
    position = collecting("ZZTRCG", pieces="3", deck="F")
    assert kinds_of(position.play(DrawCandy())) == [events.CandyDrawn, TurnStarted]


@pytest.mark.parametrize("held", ["Z", "ZZ"])
def test_a_locked_kind_goes_under_the_deck_with_no_penalty_and_uses_up_a_draw(held):
    position = collecting(held, locked="Z", pieces="2", deck="ZT")
    position.play(DrawCandy())
    assert (cards(position.me), position.me.in_penalty_room) == (held, False)
    assert (position.view().deck_under[-1], position.view().draws_left) == (Z, 1)


def test_greed_keeps_the_card_as_a_spare_ends_the_turn_and_sends_the_token_aside():
    position = collecting("ZT", locked="T", pieces="3", deck="RZ")
    assert position.play(DrawCandy(), DrawCandy()) == [
        events.CandyDrawn(0, Z, events.Fate.SPARE),
        events.PenaltyStarted(0, ROOM, 3),
        TurnStarted(1),
    ]
    me = position.view().players[0]
    assert (me.candies, me.spares, me.space, me.in_penalty_room) == ((Z, T, R), (Z,), ROOM, True)


def test_everyones_spares_are_shuffled_into_a_deck_that_holds_no_kind_you_lack():
    position = Position(seat("ZZTRCG", at=ROOM), seat("FFF", locked="F"), deck="T", pieces="W")
    assert position.play(Stay())[1:] == [
        events.SparesShuffled(),
        events.CollectingStarted(0, Piece.PORTRAIT, 12),
    ]
    assert list(map(cards, position.players)) == ["ZTRCG", "F"]
    view = position.view()
    assert (view.deck_shuffled.count(F), view.deck_under, view.players[1].locked) == (2, (), (F,))


def test_spares_stay_where_they_are_while_the_deck_holds_one_kind_you_lack():
    position = collecting("ZZTRC", seat("FFFGG"), deck="T")
    assert list(map(cards, position.players)) == ["ZZTRC", "GGFFF"]


def test_a_turns_draws_never_exceed_the_cards_that_the_deck_began_with():
    position = collecting("ZT", seat("ZTTRRRCCCGGGFF"), locked="Z", pieces="W", deck="ZF")
    assert position.view().draws_left == 2
    position.play(DrawCandy(), DrawCandy())
    assert (position.turn, position.view().deck_under) == (1, (Z,))


def test_a_numbered_piece_is_also_cut_down_to_the_deck():
    position = collecting("ZZZTTTRRR", seat("CCCGGGFF"), pieces="3")
    assert position.view().draws_left == 1
