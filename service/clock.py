"""The time, for everything that needs it."""

import time
from collections.abc import Callable

from domain.records import Moment

Now = Callable[[], Moment]


def wall_clock() -> Moment:
    return Moment(time.time_ns() // 1_000_000)
