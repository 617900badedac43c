from domain.games.chocolatiers.commands import Box, Discard, EndTurn, PlaceTile, Take
from domain.games.chocolatiers.components import TILE
from domain.games.chocolatiers.events import DiscardsShuffled, Ending, GameEnded, TrayFilled
from domain.games.chocolatiers.state import Phase
from domain.pile import Pile
from tests.domain.games.chocolatiers.positions import (
    FIVE_TILES,
    M,
    Position,
    T,
    V,
    cards,
    held,
    in_bonus,
    placing,
)


def test_a_seventh_card_is_discarded_before_the_tray_is_refilled():
    position = Position(hand="T T N N R R", tray="M M M B B B")
    position.play(Take(M), EndTurn())
    assert (position.state.to_act, sum(position.state.tray)) == (0, 5)
    position.refuses(EndTurn(), "must_discard")
    position.refuses(Discard(V), "card_not_in_hand")
    position.play(Discard(T))
    assert (position.state.to_act, sum(position.state.tray)) == (1, 6)
    assert position.state.discards == held("T")


def test_six_cards_may_be_kept():
    position = in_bonus(hand="T T N N R R")
    position.play(EndTurn())
    assert position.state.to_act == 1


def test_a_seventh_card_may_be_spent_first():
    position = Position(hand="T T N N R R", tray="M M M B B B", top="t03")
    position.play(Take(M), Box(0, cards("T M")), PlaceTile(0, 0, 0))
    assert position.state.to_act == 1


def test_the_discards_are_shuffled_only_when_a_draw_finds_the_deck_empty():
    position = in_bonus(tray="T T T T")
    position.state.deck, position.state.discards = Pile(held("V")), held("M M M")
    events = position.play(EndTurn())
    assert events[1:4] == [TrayFilled((V,)), DiscardsShuffled(), TrayFilled((M,))]
    assert (len(position.state.deck), position.state.discards) == (2, held(""))

    position = in_bonus(tray="T T T T T")
    position.state.deck, position.state.discards = Pile(held("V")), held("M M M")
    assert DiscardsShuffled() not in position.play(EndTurn())


def test_after_a_sixth_tile_every_other_player_has_one_more_turn():
    position = placing(FIVE_TILES, players=3)
    position.play(PlaceTile(1, 2, 0))
    assert position.state.first_card == 0
    for seat in (1, 2):
        assert (position.state.to_act, position.state.over) == (seat, False)
        position.pass_turn()
    assert position.state.over


def test_the_last_turns_go_on_past_the_starter():
    position = placing(FIVE_TILES, players=3)
    position.state.first_seat = 2
    position.play(PlaceTile(1, 2, 0))
    position.pass_turn()
    assert (position.state.to_act, position.state.over) == (2, False)


def test_a_second_sixth_tile_does_not_take_the_first_card():
    position = placing(FIVE_TILES)
    position.play(PlaceTile(1, 2, 0))
    state = position.state
    state.mover.display, state.tile_in_hand, state.phase = FIVE_TILES, TILE["t29"], Phase.PLACE_TILE
    assert position.play(PlaceTile(1, 2, 0))[-1] == GameEnded(Ending.SIXTH_TILE)
    assert state.first_card == 0


def turns_to_the_end(position):
    turns = 0
    while not position.state.over:
        position.pass_turn()
        turns += 1
    return turns


def test_twenty_rounds_without_a_tile_end_the_match_without_first():
    position = Position(3)
    assert turns_to_the_end(position) == 60
    assert position.state.first_card is None


def test_taking_a_tile_starts_the_twenty_rounds_afresh():
    position = Position(top="t01")
    for _ in range(10):
        position.pass_turn()
    position.state.mover.hand, position.state.phase = held("T T"), Phase.BONUS
    position.play(Box(0, cards("T T")), PlaceTile(0, 0, 0))
    assert turns_to_the_end(position) == 1 + 40
