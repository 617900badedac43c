"""An API process's sign of life, without which no clock runs out."""

import time
from contextlib import suppress
from threading import Thread

from redis import RedisError

from service.clock import Now
from service.store.commit import Committer
from service.store.uptime import PULSE_MS, Uptime


def start_pulse(uptime: Uptime, committer: Committer, now: Now) -> None:
    def beat() -> None:
        while True:
            # While any partition takes no writes, someone cannot move, and the gap will show that.
            with suppress(RedisError):
                committer.probe()
                uptime.pulse(now())
            time.sleep(PULSE_MS / 1000)

    Thread(target=beat, name="pulse", daemon=True).start()
