"""Puts a running Conche under the load of `tables.mjs`."""

import json
import subprocess
import time
from pathlib import Path

from tests.processes import ConcheProcess

RAISED_LIMITS = {"CONCHE_RATE_LIMIT": "1000000", "CONCHE_SIGNUP_LIMIT": "1000000"}
_DRIVER = Path(__file__).with_name("tables.mjs")

Figures = dict[str, float]


def play_tables(conche: ConcheProcess, seconds: float, warmup: float = 2) -> Figures:
    """With the same fields as the peer's harness prints."""
    command = ["node", _DRIVER, str(conche.port), f"--seconds={seconds}", f"--warmup={warmup}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        assert driver.stdout is not None
        driver.stdout.readline()
        began, spent = time.perf_counter(), _cpu_seconds(conche)
        printed = driver.stdout.readline()
        elapsed, spent = time.perf_counter() - began, _cpu_seconds(conche) - spent
    if driver.returncode:
        raise SystemExit(f"The driver failed.\n{conche.stderr}")
    return {**json.loads(printed), "server_cores_used": spent / elapsed}


def _cpu_seconds(conche: ConcheProcess) -> float:
    """Of every process, the store included."""
    return sum(sum(process.cpu_times()[:2]) for process in conche.descendants())
