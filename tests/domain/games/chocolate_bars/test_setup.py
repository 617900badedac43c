from collections import Counter

import pytest

from domain.games.chocolate_bars.components import COMPONENTS, Ingredient, Tool, cards_among
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS
from domain.visibility import Onlooker
from tests.domain.tables import LoggedMatch


def test_there_are_48_ingredients_in_four_families_worth_1_to_4():
    for family in COMPONENTS.families:
        cards = [card for card in COMPONENTS.ingredients if card.family is family]
        assert [(card.points, card.copies) for card in cards] == [(1, 4), (2, 3), (3, 3), (4, 2)]
    assert sum(card.copies for card in COMPONENTS.ingredients) == 48


def test_there_are_three_each_of_eight_tools():
    assert [tool.copies for tool in COMPONENTS.tools] == [3] * 8


def test_the_rules_page_lists_every_card_as_the_components_do():
    page = BARS.rules_text()
    for tool in COMPONENTS.tools:
        assert f"| {tool.name} | {tool.text} |" in page
    for family in COMPONENTS.families:
        names = [card.name for card in COMPONENTS.ingredients if card.family is family]
        assert " | ".join([family.name.title(), *names]) in page


@pytest.mark.parametrize(("seats", "limit"), [(2, 6), (3, 5), (4, 4)])
def test_each_player_starts_with_two_tools_and_ingredients_up_to_the_limit(seats, limit):
    view = BARS.show(LoggedMatch(BARS, seats, first_seat=0).match.state, Onlooker.ALL_SEEING)
    for player in view.players[1:]:
        assert len(cards_among(player.hand, Tool)) == player.tools_held == 2
        assert len(cards_among(player.hand, Ingredient)) == limit - 2
    assert view.ingredients_left == 48 - seats * (limit - 2) - 1
    assert view.tools_left == 24 - 2 * seats


def test_both_stacks_are_shuffled():
    dealt = Counter()
    for seed in range(60):
        dealt.update(BARS.show(LoggedMatch(BARS, seed=seed).match.state, 0).players[0].hand)
    assert len(dealt) == 24


def test_the_table_may_say_who_starts_and_play_goes_in_rising_seat_order():
    table = LoggedMatch(BARS, 3, first_seat=1)
    order = []
    for _ in range(4):
        order.append((table.match.to_act, table.match.state.round))
        table.finish_turn()
    assert order == [(1, 1), (2, 1), (0, 1), (1, 2)]
