"""All that a bot is given."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from domain.bots.budget import Budget
from domain.records import Command, Event, Record

V = TypeVar("V", bound=Record)
C = TypeVar("C", bound=Command)


@dataclass(frozen=True, slots=True)
class Sight(Generic[V]):
    """What a person in the same seat is served, and time to think about it."""

    seat: int
    view: V
    legal: Sequence[Command]
    history: Sequence[Event] = ()
    """The game's events from the deal on, as this seat saw them. Empty if it has no memory."""
    budget: Budget = field(default_factory=lambda: Budget(simulations=0), compare=False)
    """For a bot that searches. With none, it plays on its first impression."""

    def within(self, budget: Budget) -> "Sight[V]":
        return replace(self, budget=budget)

    def options(self, kind: type[C]) -> list[C]:
        return [command for command in self.legal if isinstance(command, kind)]


Bot = Callable[[Sight[V], random.Random], Command]


def best(commands: Iterable[C], worth: Callable[[C], float], rng: random.Random) -> C:
    """The command of most worth. Chance breaks ties, so that a bot has no tell."""
    return max(commands, key=lambda command: (worth(command), rng.random()))
