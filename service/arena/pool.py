"""Spreads matches over the cores."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 32
"""Tasks handed out for each process: enough that one long match leaves no core idle."""


def in_parallel(play: Callable[[T], R], tasks: Iterable[T], processes: int) -> Iterator[R]:
    """In the order of the tasks, so that a run that is cut short does not favor short matches."""
    if processes == 1:
        yield from map(play, tasks)
        return
    # Spawned, since a fork would inherit the locks of the progress bar's thread. Ctrl-C is ignored
    # from the first instant, and is for this process to deal with.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        pool = get_context("spawn").Pool(processes)
    finally:
        signal.signal(signal.SIGINT, handler)
    with pool:
        pending: deque[AsyncResult[R]] = deque()
        for task in tasks:
            pending.append(pool.apply_async(play, (task,)))
            while pending and (pending[0].ready() or len(pending) > _AHEAD * processes):
                yield pending.popleft().get()
        while pending:
            yield pending.popleft().get()
