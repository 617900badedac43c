from collections import Counter

from domain.games.chocolatiers.commands import Box, Discard, EndTurn, PlaceTile, Swap, Take, Trade
from domain.games.chocolatiers.events import CardsTraded
from domain.games.chocolatiers.state import Phase
from domain.visibility import Onlooker, conceal
from tests.domain.games.chocolatiers.positions import B, M, N, Position, R, T, V, cards, held, laid


def test_take_moves_one_card_from_the_tray_to_the_hand():
    position = Position(hand="T T N", tray="M M R R B T")
    position.play(Take(M))
    assert position.state.mover.hand == held("T T N M")
    assert position.state.tray == held("M R R B T")


def test_only_a_card_on_the_tray_can_be_taken():
    detail = Position(tray="M M R R B T").refuses(Take(V), "card_not_on_tray")
    assert detail == "The tray has no Violet."


def test_a_swap_puts_one_card_down_and_takes_two():
    position = Position(hand="T T N", tray="M M R R B V")
    position.play(Swap(N, cards("V M")))
    assert position.state.mover.hand == held("T T M V")
    assert position.state.tray == held("M R R B N")


def test_a_swap_may_take_back_the_card_put_down():
    position = Position(hand="T T V", tray="M M R R B V")
    position.play(Swap(V, cards("V V")))
    assert position.state.mover.hand == held("T T V V")


def test_a_swap_needs_all_three_of_its_cards():
    position = Position(hand="T T N", tray="M M R R B V")
    assert position.refuses(Swap(V, cards("M M")), "card_not_in_hand") == "You hold no Violet."
    assert "only 1 Blueberry" in position.refuses(Swap(T, cards("B B")), "card_not_on_tray")
    position.refuses(Swap(T, cards("M M R")), "swap_takes_two")


def test_trading_needs_the_option():
    Position(hand="T T N").refuses(Trade(1, T), "trade_not_allowed")


def test_a_trade_draws_from_the_hand_that_the_rival_held_before_the_gift():
    position = Position(hand="V", rival_trade=True)
    got = Counter()
    for _ in range(300):
        position.state.phase, position.state.to_act = Phase.ACTION, 0
        position.state.players[0].hand, position.state.players[1].hand = held("V"), held("M M B")
        trade = position.play(Trade(1, V))[0]
        got[trade.got] += 1
        assert position.state.players[0].hand[trade.got] == position.state.players[1].hand[V] == 1
    assert got.keys() == {M, B}
    assert 170 < got[M] < 230


def test_a_trade_needs_a_rival_with_a_card():
    position = Position(3, hand="T", rival_trade=True)
    position.state.players[2].hand = held("")
    position.refuses(Trade(2, T), "rival_has_no_cards")
    position.refuses(Trade(1, R), "card_not_in_hand")
    for nobody in (0, 3, -1):
        position.refuses(Trade(nobody, T), "no_such_rival")


def test_only_the_two_traders_see_the_cards():
    trade = CardsTraded(seat=0, rival=2, gave=T, got=M)
    assert conceal(trade, 0) == conceal(trade, 2) == trade
    assert conceal(trade, 1) == conceal(trade, Onlooker.SPECTATOR) == CardsTraded(0, 2, None, None)


def test_a_turn_has_exactly_one_action_and_it_comes_first():
    position = Position(hand="T T N", tray="M M R R B T", top="t01")
    position.refuses(EndTurn(), "action_first")
    position.refuses(Box(0, cards("T T")), "action_first")
    position.play(Take(M))
    position.refuses(Take(M), "action_done")
    position.refuses(Discard(T), "nothing_to_discard")
    position.refuses(PlaceTile(0, 0, 0), "no_tile_to_place")


def test_the_bonus_is_skipped_when_all_can_see_that_there_is_none():
    position = Position(hand="T", tray="M M R R B T", top="t05")
    position.play(Take(T))
    assert position.state.to_act == 1


def test_a_hand_that_cannot_pay_is_not_given_away_by_a_skipped_bonus():
    position = Position(hand="V B", tray="M M R R B T", top="t05")
    position.play(Take(M))
    assert (position.state.to_act, position.state.phase) == (0, Phase.BONUS)


def test_the_bonus_is_not_skipped_while_a_wild_can_be_placed():
    position = Position(hand="", tray="M M R R B T", top="t05", display=laid((0, 0)))
    position.play(Take(M))
    assert (position.state.to_act, position.state.phase) == (0, Phase.BONUS)
