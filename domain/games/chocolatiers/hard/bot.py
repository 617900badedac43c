"""Plays for the widest margin over its rivals, and above all for the win."""

import random

from domain.bots.network import Network, stored
from domain.bots.race import Race, worth_of
from domain.bots.rules import Rules
from domain.bots.sight import Sight
from domain.chance import ImaginedChance
from domain.game import shares_of_win
from domain.games.chocolatiers.decide import decide
from domain.games.chocolatiers.evolve import evolve
from domain.games.chocolatiers.hard.memory import Memory
from domain.games.chocolatiers.hard.planner import Planner
from domain.games.chocolatiers.scoring import score
from domain.games.chocolatiers.state import State
from domain.games.chocolatiers.view import View
from domain.records import Command

_WIN = 10.0
"""The points that winning is worth, besides the margin."""
_SAFE_LEAD = 15.0


def choose(sight: Sight[View], rng: random.Random) -> Command:
    search = race(stored(__package__, "outlook"), stored(__package__, "flavors"))
    return search.choose(Memory(sight, ImaginedChance(rng)).deal, sight.budget, rng)


def race(outlook: Network, flavors: Network) -> Race[State]:
    return Race(
        rules=Rules(decide, evolve),
        plans=lambda state: Planner(outlook, flavors, state, breadth=4).plans(),
        reply=lambda state: max(Planner(outlook, flavors, state, 2).plans(), key=worth_of).commands,
        result=_result,
        as_good_as_won=lambda state, plan: plan.worth > _SAFE_LEAD,
        entrants=5,
        horizon=1,
        noise=2.0,
        trust=2,
        indifference=0.3,
    )


def _result(state: State, seat: int) -> float:
    standings, _ = score(state)
    scores = [standing.score for standing in standings]
    margin = scores.pop(seat) - sum(scores) / len(scores)
    return margin + _WIN * (shares_of_win(standings)[seat] - 1 / len(standings))
