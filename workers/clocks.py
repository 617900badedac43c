"""Calling time on a turn, and on a table that never filled."""

from collections.abc import Iterable
from contextlib import suppress

from domain.errors import Illegal
from domain.match.commands import Expire, ExtendClock, TimeOut
from domain.match.state import Match, Status
from domain.records import Command, Moment
from service.bootstrap import Services
from service.store.due import Work
from service.store.log import Snapshot
from service.store.uptime import PULSE_MS

LONGEST_GRACE_MS = 60_000
"""After an outage a player needs a while to find that the service is back."""


def call_time(services: Services, work: Work) -> int | None:
    deadline = int(work.subject)
    match = services.snapshots.latest(work.owner).match
    if match.deadline != deadline:
        return None
    # The pulse is read first: every outage before it has been noted by then.
    seen_up = min(services.uptime.last_pulse(), services.now())
    if seen_up < deadline:
        return max(deadline, services.now() + PULSE_MS // 5)
    fair = fair_deadline(match, services.uptime.outages(match.clock_set_at))
    command: Command = TimeOut() if fair <= seen_up else ExtendClock(fair)

    def admit(current: Snapshot) -> None:
        if current.match.deadline != deadline:
            raise Illegal("time_remains", "The turn ended in time.")

    with suppress(Illegal):
        services.handler.submit(work.owner, command, admit)
    return None


def fair_deadline(match: Match, outages: Iterable[tuple[int, int]]) -> Moment:
    """The deadline, had the clock stood still during each outage."""
    assert match.deadline is not None
    assert match.table.clock is not None
    grace = min(1000 * match.table.clock.turn_seconds, LONGEST_GRACE_MS)
    deadline: int = match.deadline
    for start, end in outages:
        if start < deadline:
            deadline = end + max(deadline - max(start, match.clock_set_at), grace)
    return Moment(deadline)


def expire_table(services: Services, work: Work) -> int | None:
    match = services.snapshots.latest(work.owner).match
    if match.status is Status.OPEN and services.now() < match.table.expires_at:
        return match.table.expires_at
    with suppress(Illegal):
        services.handler.submit(work.owner, Expire(), lambda snapshot: None)
    return None
