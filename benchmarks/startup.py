"""How soon `conche serve` is ready, and how soon `medium` answers a handover.

Run from the checkout: .venv/bin/python -m benchmarks.startup
"""

import argparse
import statistics
import tempfile
import time
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from service.launcher.valkey import find_server
from tests.launcher.whole_match import Table
from tests.processes import running_serve

PERSON, BOT = 0, 1


def time_a_start_and_stop(data: Path) -> tuple[float, float]:
    began = time.perf_counter()
    with running_serve(data) as conche:
        ready = time.perf_counter()
        conche.press_ctrl_c()
        conche.wait()
        return ready - began, time.perf_counter() - ready


def time_handovers(data: Path, matches: int) -> list[float]:
    """From the log's own times: a person's last entry of a turn, to the bot's first."""
    waits = []
    with running_serve(data) as conche:
        for _ in range(matches):
            table = Table(conche)
            table.play_to_the_end()
            waits += [
                (datetime.fromisoformat(reply["at"]) - datetime.fromisoformat(handover["at"]))
                for handover, reply in pairwise(table.entries())
                if (handover["seat"], reply["seat"]) == (PERSON, BOT)
            ]
    return [wait.total_seconds() for wait in waits]


def report(measure: str, seconds: list[float], target_ms: int) -> None:
    print(
        f"{measure:<30} median {statistics.median(seconds) * 1000:6.0f} ms   "
        f"worst {max(seconds) * 1000:6.0f} ms   target {target_ms:5} ms   n={len(seconds)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=10)
    parser.add_argument("--matches", type=int, default=10)
    options = parser.parse_args()

    # Fetching the store is part of installing, not of starting.
    find_server()
    with tempfile.TemporaryDirectory() as scratch:
        runs = [time_a_start_and_stop(Path(scratch)) for _ in range(options.starts)]
        report("Start to API and workers ready", [start for start, _ in runs], 3000)
        report("Ctrl-C to exit", [stop for _, stop in runs], 5000)
        report("Handover to medium's move", time_handovers(Path(scratch), options.matches), 100)


if __name__ == "__main__":
    main()
