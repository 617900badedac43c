"""Monte Carlo search for games in which a turn has many ways to go and chance has many outcomes.

The most promising plans for the turn are each played forward in the same imagined deal, with the
same luck, again and again. A plan drops out once it is too far behind to be the best.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, NamedTuple

from domain.bots.budget import Budget
from domain.bots.network import Readings
from domain.bots.rules import Rules, S
from domain.chance import Chance, ImaginedChance
from domain.records import Command

_SHARE = 0.85
"""Of the time left in the turn. Its later decisions mostly follow from the first."""
_CONFIDENCE = 1.5
"""How many standard errors behind a plan must be to drop out."""


class Plan(NamedTuple):
    """One way to play the rest of a turn."""

    worth: float
    """The final result that it should lead to, in points: `banked` and the network's verdict."""
    commands: tuple[Command, ...]
    banked: float
    readings: Readings


worth_of = attrgetter("worth")


@dataclass(frozen=True, kw_only=True)
class Race(Generic[S]):
    rules: Rules[S]
    plans: Callable[[S], Sequence[Plan]]
    """For the seat to act."""
    reply: Callable[[S], Sequence[Command]]
    """How a rival is taken to play a turn."""
    result: Callable[[S, int], float]
    """What a finished game is worth to a seat, on the scale of a plan's worth."""
    as_good_as_won: Callable[[S, Plan], bool]
    """Whether the best plan leaves so wide a lead that more thought would be wasted."""
    entrants: int
    horizon: int
    """How many more of its own turns the seat looks ahead."""
    noise: float
    """The usual gap between two equal plans in a single simulation."""
    trust: float
    """How many simulations a plan's own worth counts for."""
    indifference: float
    """A gap too small to spend time on."""

    def choose(self, deal: Callable[[Chance], S], budget: Budget, rng: random.Random) -> Command:
        allows_another = budget.portion(_SHARE)
        dealer = ImaginedChance(rng)
        world = deal(dealer)
        plans = sorted(self.plans(world), key=lambda plan: (-plan.worth, rng.random()))
        if self.as_good_as_won(world, plans[0]):
            return plans[0].commands[0]
        totals = {plan.commands: self.trust * plan.worth for plan in plans[: self.entrants]}
        weight = self.trust
        while True:
            leader = max(totals, key=totals.__getitem__)
            doubt = _CONFIDENCE * self.noise * math.sqrt(weight) - self.indifference * weight
            totals = {plan: t for plan, t in totals.items() if totals[leader] - t < doubt}
            if all(plan[0] == leader[0] for plan in totals):
                return leader[0]
            world, luck = deal(dealer), rng.getrandbits(48)
            for plan in totals:
                if not allows_another():
                    return leader[0]
                totals[plan] += self._simulate(world.copy(), plan, luck)
            weight += 1

    def follow(self, state: S, commands: Sequence[Command], chance: Chance) -> None:
        """Plays a plan, less any last step that the rules take by themselves."""
        seat = state.to_act
        for command in commands:
            if state.to_act == seat and not state.over:
                self.rules.play(state, command, chance)

    def _simulate(self, state: S, commands: Sequence[Command], luck: int) -> float:
        seat, turns_ahead = state.to_act, 0
        while True:
            # Each turn has luck of its own, so that one draw more does not shift all later ones.
            luck += 1
            self.follow(state, commands, ImaginedChance(random.Random(luck)))
            if state.over:
                return self.result(state, seat)
            if state.to_act != seat:
                commands = self.reply(state)
                continue
            plan = max(self.plans(state), key=worth_of)
            turns_ahead += 1
            if turns_ahead == self.horizon:
                return plan.worth
            commands = plan.commands
