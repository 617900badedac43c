"""A child process that cannot outlive this one."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# `read` returns when the pipe from this process closes, which the kernel sees to even after
# kill -9. Unlike Linux's parent-death signal, this works on macOS and reaches grandchildren.
_TETHER = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0", "conche-tether")


class TetheredProcess:
    """Runs a command in a process group of its own, so that Ctrl-C reaches only its parent."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._tether = subprocess.Popen(
            _TETHER,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.group = self._tether.pid
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, process_group=self.group, **options
            )
        except BaseException:
            self._tether.communicate()
            raise
        self.pid = self._process.pid

    def exit_status(self) -> int | None:
        """None while the process runs; the negated signal number if a signal ended it."""
        return self._process.poll()

    def is_tethered(self) -> bool:
        return self._tether.poll() is None

    def wait(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(max(seconds, 0))
        return None

    def terminate(self) -> None:
        self._process.terminate()

    def stop(self, grace_seconds: float) -> None:
        self.terminate()
        try:
            self.wait(grace_seconds)
        finally:
            self.kill()

    def kill(self) -> None:
        """End the process and everything that it started. Safe to call twice."""
        if self._tether.stdin is None or self._tether.stdin.closed:
            return
        # macOS answers "not permitted" for a group in which only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.group, signal.SIGKILL)
        self._tether.stdin.close()
        self._tether.wait()
        self._process.wait()
        # As a container's first process, this one inherits the group's orphans.
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self.group, 0)
