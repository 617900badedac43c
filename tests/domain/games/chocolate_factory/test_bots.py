"""The bots' judgement, and their strength."""

import random

import pytest

from domain.bots.levels import Level
from domain.chance import SeededChance
from domain.games.chocolate_factory.commands import (
    DrawCandy,
    GiveCandy,
    ReturnSpare,
    Stay,
    Stop,
    TakeCandy,
)
from domain.match.result import rank
from tests.domain.games.chocolate_factory.positions import ALL, GAME, ROOM, F, Position, T, Z, seat


def at_random(sight, rng):
    return rng.choice(sight.legal)


EASY, MEDIUM = GAME.bots[Level.EASY], GAME.bots[Level.MEDIUM]


def choice(bot, position):
    return bot(GAME.sight(position.state), random.Random(0))


def duels(bots, matches):
    """The first bot's share of wins, and the mean number of rounds."""
    wins = rounds = 0
    for number in range(matches):
        rng, chance = random.Random(number), SeededChance(b"duel", number)
        state = GAME.start(2, number % 2, GAME.options(), chance)
        while not state.over:
            GAME.play(state, bots[state.to_act](GAME.sight(state), rng), chance)
        wins += rank(GAME.score(state)[0]) == (1, 2)
        rounds += state.round
    return wins / matches, rounds / matches


def test_medium_beats_random_play_nine_times_in_ten():
    assert duels((MEDIUM, at_random), 100)[0] >= 0.9


def test_medium_beats_easy_seven_times_in_ten_in_about_nineteen_rounds():
    share, rounds = duels((MEDIUM, EASY), 150)
    assert share >= 0.7
    assert 16 < rounds < 23


def test_easy_is_a_beginner_and_not_noise():
    assert duels((EASY, at_random), 60)[0] >= 0.7


@pytest.mark.parametrize(("top", "wanted"), [("F", DrawCandy()), ("Z", Stop())])
def test_medium_remembers_the_order_of_the_cards_put_under_the_deck(top, wanted):
    position = Position(seat("ZTRCG", at=ROOM), deck=top)
    position.play(Stay())
    assert choice(MEDIUM, position) == wanted


def test_medium_robs_the_rival_who_is_about_to_win():
    position = Position(seat("ZTRC", disks="g"), seat("GF"), seat(ALL, locked="G", at=26))
    assert choice(MEDIUM, position) == TakeCandy(2, F)


def test_medium_bars_a_ready_rival_with_a_spare():
    position = Position(seat("ZZTRCG", disks="g"), seat(ALL, locked="F", at=26))
    assert choice(MEDIUM, position) == GiveCandy(1, Z)


@pytest.mark.parametrize("bot", [EASY, MEDIUM])
def test_a_bot_with_six_kinds_gets_rid_of_its_spare(bot):
    assert choice(bot, Position(seat(ALL + "T", at=26))) == ReturnSpare(T)


def test_medium_accepts_greed_when_nothing_else_would_ever_move_the_deck():
    position = Position(seat("ZTRCG", at=ROOM), seat("ZF", locked="F"), deck="Z")
    assert choice(MEDIUM, position) == Stay()
    position.play(Stay())
    assert choice(MEDIUM, position) == DrawCandy()
