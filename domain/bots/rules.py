"""A game's own rules, as a search steps through them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from domain.chance import Chance
from domain.game import State
from domain.records import Command, Event

S = TypeVar("S", bound=State)


@dataclass(frozen=True, slots=True)
class Rules(Generic[S]):
    decide: Callable[[S, Command, Chance], Iterator[Event]]
    evolve: Callable[[S, Event], None]

    def play(self, state: S, command: Command, chance: Chance) -> None:
        for event in self.decide(state, command, chance):
            self.evolve(state, event)
