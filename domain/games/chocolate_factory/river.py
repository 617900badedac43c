"""Where a throw can take a token."""

from functools import cache

from domain.games.chocolate_factory.components import ELEVATOR, RIVER_LENGTH, ROOMS, SPOTS


def course(space: int, throw: int, ready: bool) -> list[int]:
    """Each space that a token enters on a full move. Only a ready player enters the Elevator."""
    steps = range(space + 1, space + throw + 1)
    if ready:
        return [step for step in steps if step <= ELEVATOR]
    return [(step - 1) % RIVER_LENGTH + 1 for step in steps]


@cache
def reach(space: int, throw: int, ready: bool) -> tuple[int, ...]:
    """The spaces where the move may end, nearest first."""
    *passed, last = course(space, throw, ready)
    return (*(step for step in passed if step in ROOMS or step in SPOTS), last)
