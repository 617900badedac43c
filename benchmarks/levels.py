"""How often `medium` beats random play and `easy`, and how long two-player matches last.

Run from the checkout: .venv/bin/python -m benchmarks.levels
"""

import argparse
import math
import random
import statistics

from domain.bots.levels import Level
from domain.bots.sight import Bot, Sight
from domain.catalog import GAMES
from domain.chance import SeededChance
from domain.game import AnyGame
from domain.match.result import rank
from domain.records import Command


def at_random(sight: Sight, rng: random.Random) -> Command:
    return rng.choice(sight.legal)


def duel(game: AnyGame, bot: Bot, rival: Bot, number: int) -> tuple[float, int]:
    """The bot's share of the win, and the rounds played. It starts the even-numbered matches."""
    chance, rng = SeededChance(f"levels {number}".encode(), 1), random.Random(number)
    seat = number % 2
    state = game.start(2, 0, game.options(), chance)
    while not state.over:
        choose = bot if state.to_act == seat else rival
        game.play(state, choose(game.sight(state), rng), chance)
    ranks = rank(game.score(state)[0])
    return (ranks[seat] == 1) / ranks.count(1), state.round


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--game", choices=GAMES, action="append", help="default: all")
    given = parser.parse_args()
    for game in map(GAMES.__getitem__, given.game or GAMES):
        medium = game.bots[Level.MEDIUM]
        for name, rival in {
            "random": at_random,
            "easy": game.bots[Level.EASY],
            "medium": medium,
        }.items():
            # Against itself only the rounds are of interest, and fewer matches give those.
            matches = max(2, given.matches // 10 if rival is medium else given.matches)
            wins, rounds = zip(*(duel(game, medium, rival, n) for n in range(matches)), strict=True)
            margin = 1.96 * statistics.stdev(wins) / math.sqrt(matches)
            print(
                f"{game.id}: medium against {name} wins {statistics.mean(wins):.1%} ± {margin:.1%} "
                f"of {matches} matches, in {statistics.mean(rounds):.1f} rounds",
                flush=True,
            )


if __name__ == "__main__":
    main()
