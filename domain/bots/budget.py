"""How much thought a turn may have. The domain has no clock, so the caller lends one."""

import math
from collections.abc import Callable


class Budget:
    """One turn's thought, shared by all the decisions in that turn."""

    def __init__(
        self,
        *,
        seconds: float = math.inf,
        clock: Callable[[], float] = lambda: 0.0,
        simulations: float = math.inf,
    ) -> None:
        self._clock = clock
        self._deadline = clock() + seconds
        self._most = simulations
        self.simulations = 0
        """How many have been run."""

    def portion(self, share: float) -> Callable[[], bool]:
        """A share of what is left. Ask it before each simulation: a yes counts as one."""
        now = self._clock()
        deadline = now + share * (self._deadline - now)
        most = self.simulations + share * (self._most - self.simulations)

        def allows_another() -> bool:
            if self.simulations >= most or self._clock() >= deadline:
                return False
            self.simulations += 1
            return True

        return allows_another
