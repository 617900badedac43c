"""An API process's sign of life, without which no clock runs out."""

import time
from contextlib import suppress
from threading import Thread

from redis import RedisError

from service.clock import Now
from service.store.uptime import PULSE_MS, Uptime


def start_pulse(uptime: Uptime, now: Now) -> None:
    def beat() -> None:
        while True:
            # A store that takes no writes takes no moves either, and the gap will show that.
            with suppress(RedisError):
                uptime.pulse(now())
            time.sleep(PULSE_MS / 1000)

    Thread(target=beat, name="pulse", daemon=True).start()
