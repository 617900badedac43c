"""The one RQ job: do a piece of due work. Every kind is safe to do twice."""

import logging
from collections.abc import Callable
from contextvars import ContextVar

from redis import RedisError

from domain.errors import NotFound
from service.bootstrap import Services
from service.logs import request_id
from service.store.due import HANDED_OVER, LEASE_MS, Work
from workers.bot_turn import play_long_turn, play_turn
from workers.clocks import call_time, expire_table
from workers.notifications import deliver, fan_out, remind

RETRY_AFTER_FAULT_MS = 10_000

current_services: ContextVar[Services] = ContextVar("current_services")
"""RQ calls a job by name with JSON arguments, so the worker leaves the services here."""

_DOERS: dict[str, Callable[[Services, Work], int | None]] = {
    "bot": play_turn,
    "search": play_long_turn,
    "erase": lambda services, work: services.erasure.withdraw(work.owner),
    "clock": call_time,
    "expiry": expire_table,
    "reminder": remind,
    "notice": fan_out,
    "delivery": deliver,
}
"""Each returns None when the work is done, or else the time to try again."""

logger = logging.getLogger(__name__)


def run(name: str) -> None:
    request_id.set(name)
    try:
        perform(current_services.get(), Work.named(name))
    except RedisError as error:
        logger.warning("Left %s to the sweeper, as the store is unavailable: %s", name, error)
    finally:
        request_id.set(None)


def perform(services: Services, work: Work) -> None:
    if not services.due.postpone([work], services.now() + LEASE_MS):
        return
    try:
        again_at = _DOERS[work.kind](services, work)
    except RedisError:
        raise
    except NotFound:
        logger.warning("Dropped %s: the store has no such match", work.name)
        again_at = None
    except Exception:
        # The work stays due, but not so soon that one broken match could crowd out the others.
        logger.exception("Could not do %s", work.name)
        again_at = services.now() + RETRY_AFTER_FAULT_MS
    if again_at is None:
        services.due.finish(work)
    elif again_at != HANDED_OVER:
        services.due.postpone([work], again_at)
