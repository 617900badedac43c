"""All that a bot is given."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from domain.records import Command, Record

V = TypeVar("V", bound=Record)
C = TypeVar("C", bound=Command)


@dataclass(frozen=True, slots=True)
class Sight(Generic[V]):
    """What a person in the same seat is served, and nothing more."""

    seat: int
    view: V
    legal: Sequence[Command]

    def options(self, kind: type[C]) -> list[C]:
        return [command for command in self.legal if isinstance(command, kind)]


Bot = Callable[[Sight[V], random.Random], Command]


def best(commands: Iterable[C], worth: Callable[[C], float], rng: random.Random) -> C:
    """The command of most worth. Chance breaks ties, so that a bot has no tell."""
    return max(commands, key=lambda command: (worth(command), rng.random()))
