"""The one RQ job: do a piece of due work. Every kind is safe to do twice."""

import logging
from collections.abc import Callable
from contextvars import ContextVar

from redis import RedisError

from domain.errors import NotFound
from service.bootstrap import Services
from service.store.due import LEASE_MS, Work
from workers.bot_turn import play_turn

RETRY_AFTER_FAULT_MS = 10_000

current_services: ContextVar[Services] = ContextVar("current_services")
"""RQ calls a job by name with JSON arguments, so the worker leaves the services here."""

_DOERS: dict[str, Callable[[Services, Work], None]] = {"bot": play_turn}

logger = logging.getLogger(__name__)


def run(name: str) -> None:
    try:
        perform(current_services.get(), Work.named(name))
    except RedisError as error:
        logger.warning("Left %s to the sweeper, as the store is unavailable: %s", name, error)


def perform(services: Services, work: Work) -> None:
    if not services.due.postpone([work], services.now() + LEASE_MS):
        return
    try:
        _DOERS[work.kind](services, work)
    except RedisError:
        raise
    except NotFound:
        logger.warning("Dropped %s: the store has no such match", work.name)
    except Exception:
        # The work stays due, but not so soon that one broken match could crowd out the others.
        logger.exception("Could not do %s", work.name)
        services.due.postpone([work], services.now() + RETRY_AFTER_FAULT_MS)
        return
    services.due.finish(work)
