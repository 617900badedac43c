import pytest

from domain.errors import Illegal
from domain.game import TurnStarted
from domain.games.chocolate_bars import events
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS
from domain.match.result import rank
from domain.pile import Pile
from tests.domain.games.chocolate_bars.positions import Position, ingredients
from tests.domain.tables import LoggedMatch


def played_out(seats, first_seat=1):
    table = LoggedMatch(BARS, seats, first_seat=first_seat)
    table.play_out()
    return table, [event for entry in table.entries for event in entry.events]


@pytest.mark.parametrize(("seats", "rounds"), [(2, 21), (3, 14), (4, 11)])
def test_everyone_has_the_same_number_of_turns(seats, rounds):
    table, log = played_out(seats)
    crafters = [event.seat for event in log if isinstance(event, events.Crafted)]
    assert [crafters.count(seat) for seat in range(seats)] == [rounds] * seats
    view = BARS.show(table.match.state, 0)
    assert (view.round, view.rounds) == (rounds, rounds)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_after_the_last_ingredient_everyone_has_a_turn_without_a_draw_its_drawer_last(seats):
    _, log = played_out(seats)
    last = max(n for n, event in enumerate(log) if isinstance(event, events.IngredientsDrawn))
    drawer = log[last].seat
    final = [(drawer + step) % seats for step in range(1, seats + 1)]
    assert [e.seat for e in log[last:] if isinstance(e, events.Crafted)] == [drawer, *final]
    assert log.count(events.FinalRoundBegan()) == 1
    assert log[log.index(events.FinalRoundBegan()) :].count(TurnStarted(final[0])) == 1


def test_the_final_turn_refills_the_hand_too_shuffling_midway_if_it_must():
    position = Position("almond")
    position.state.final_round = True
    position.me.ingredients[-1] -= 1
    position.state.tool_stack = Pile([1, 0, 0, 0, 0, 0, 0, 0])
    position.play("whisk")
    kinds = list(map(type, position.craft("almond")))
    assert kinds[1:] == [events.ToolsDrawn, events.ToolsShuffled, events.ToolsDrawn, TurnStarted]
    assert position.me.hand_size == 6


def test_nothing_can_be_played_once_it_is_over():
    position = Position("almond")
    position.state.over = True
    assert BARS.legal(position.state) == []
    with pytest.raises(Illegal) as refused:
        position.craft("almond")
    assert refused.value.code == "match_over"


@pytest.mark.parametrize(
    ("tokens", "mats", "ranks"),
    [
        pytest.param((9, 10), ("almond cherry", "yuzu"), (2, 1), id="the most tokens wins"),
        pytest.param((9, 9), ("almond cherry", "yuzu"), (1, 2), id="then the most different"),
        pytest.param((9, 9), ("almond almond", "yuzu"), (1, 1), id="else it is shared"),
    ],
)
def test_the_ranking(tokens, mats, ranks):
    state = Position("almond").state
    for player, count, mat in zip(state.players, tokens, mats, strict=True):
        player.tokens, player.bars = count, tuple((card,) for card in ingredients(mat))
    assert rank(BARS.score(state)[0]) == ranks


def test_cards_in_hand_and_unfinished_bars_neither_gain_nor_lose():
    table, log = played_out(3)
    crafts = [event for event in log if isinstance(event, events.Crafted)]
    earned = tuple(sum(c.points for c in crafts if c.seat == seat) for seat in range(3))
    assert table.match.result.scores == earned
