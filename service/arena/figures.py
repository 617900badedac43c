"""What many matches say of one entrant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from service.arena.bout import Showing

_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Figures:
    wins: float
    win_rate: float
    interval: tuple[float, float]
    mean_score: float
    mean_rounds: float
    ms_per_turn: float
    cpu_ms_per_turn: float
    simulations_per_second: float


def figures_of(showings: Sequence[Showing]) -> Figures:
    wins = sum(showing.win for showing in showings)
    turns = sum(showing.turns for showing in showings) or 1
    cpu_seconds = sum(showing.cpu_seconds for showing in showings)
    simulations = sum(showing.simulations for showing in showings)
    return Figures(
        wins=wins,
        win_rate=wins / len(showings),
        interval=wilson_interval(wins, len(showings)),
        mean_score=sum(showing.score for showing in showings) / len(showings),
        mean_rounds=sum(showing.rounds for showing in showings) / len(showings),
        ms_per_turn=1000 * sum(showing.seconds for showing in showings) / turns,
        cpu_ms_per_turn=1000 * cpu_seconds / turns,
        simulations_per_second=simulations / cpu_seconds if cpu_seconds else 0.0,
    )


def wilson_interval(wins: float, matches: int) -> tuple[float, float]:
    """At 95%. Unlike the normal approximation, it holds near 0 and 1, and for few matches."""
    square = _Z_95**2
    middle = (wins + square / 2) / (matches + square)
    half = _Z_95 * math.sqrt(wins * (matches - wins) / matches + square / 4) / (matches + square)
    return max(0.0, middle - half), min(1.0, middle + half)
