"""Reminders, notices and deliveries, as due work."""

from contextlib import suppress

from redis import RedisError

from service.bootstrap import Services
from service.store.due import HANDED_OVER, Work
from service.store.notices import Notice

IN_LINE_MS = 30_000
"""Long, so that a slow receiver's backlog is not put through the queue over and over."""
_STOP_S = 1.5


def remind(services: Services, work: Work) -> int | None:
    return services.reminders.remind(work.owner, int(work.subject))


def fan_out(services: Services, work: Work) -> None:
    """The first attempts begin from this job, which saves each a trip through the queue."""
    deliveries = services.sender.fan_out(Notice.read(work.owner, work.subject))
    if in_line := [delivery for delivery in deliveries if not services.courier.take(delivery)]:
        services.due.postpone(in_line, services.now() + IN_LINE_MS)


def deliver(services: Services, work: Work) -> int:
    """The job ends at once, so that the worker never waits for a receiver."""
    return HANDED_OVER if services.courier.take(work) else services.now() + IN_LINE_MS


def hand_back(services: Services) -> None:
    """On stopping. Deliveries that were never begun are left due for the next worker."""
    with suppress(RedisError):
        services.due.postpone(services.courier.stop(_STOP_S), services.now())
