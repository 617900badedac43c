"""The RQ queues. They hold nothing that the sweeper cannot put back from the due sets."""

import logging
from collections.abc import Iterable

from redis import Redis, RedisError
from redis.client import Pipeline
from rq import Queue
from rq.serializers import JSONSerializer

from service.store.due import Work
from service.store.scripts import lua

QUEUE_OF_KIND = {
    "bot": "bots",
    "search": "searches",
    "clock": "clocks",
    "expiry": "clocks",
    "reminder": "clocks",
    "notice": "webhooks",
    "delivery": "webhooks",
    "erase": "clocks",
}
QUEUES = tuple(dict.fromkeys(QUEUE_OF_KIND.values()))

_TAKEN_IN_TURN = ("bots", "searches")
_TAKE_TURNS = lua("take_turns")

_JOB = "workers.jobs.run"
_JOB_TIMEOUT_S = 120
_FAILURE_TTL_S = 3600

logger = logging.getLogger(__name__)


class _FairQueue(Queue):
    """However many tables of bots a player has, another's bot waits for only one of them."""

    def push_job_id(
        self, job_id: str, pipeline: Pipeline | None = None, at_front: bool = False
    ) -> None:
        (self.connection if pipeline is None else pipeline).eval(_TAKE_TURNS, 1, self.key, job_id)


class Queues:
    def __init__(self, redis: Redis) -> None:
        self._queues = {
            name: (_FairQueue if name in _TAKEN_IN_TURN else Queue)(
                name, connection=redis, serializer=JSONSerializer
            )
            for name in QUEUES
        }

    def depths(self) -> dict[str, int]:
        return {name: queue.count for name, queue in self._queues.items()}

    def earliest(self) -> int | None:
        """When the job that has waited longest at the front of a queue was put in it."""
        jobs = (job for queue in self._queues.values() for job in queue.get_jobs(0, 1))
        times = [job.enqueued_at.timestamp() for job in jobs if job.enqueued_at]
        return int(1000 * min(times)) if times else None

    def enqueue(self, work: Work) -> None:
        self._queues[QUEUE_OF_KIND[work.kind]].enqueue_call(
            _JOB,
            (work.name,),
            job_id=_job_id(work),
            description=work.name,
            timeout=_JOB_TIMEOUT_S,
            result_ttl=0,
            failure_ttl=_FAILURE_TTL_S,
        )

    def offer(self, works: Iterable[Work]) -> None:
        """Enqueues if it can. The work is in a due set already, so a failure only delays it."""
        try:
            for work in works:
                self.enqueue(work)
        except RedisError as error:
            logger.warning("Left work to the sweeper, as the queue is unavailable: %s", error)

    def not_waiting(self, works: Iterable[Work]) -> list[Work]:
        """Those that are in no queue, so that a backlog is not queued over and over."""
        waiting = {job for queue in self._queues.values() for job in queue.get_job_ids()}
        # A kind that only a later release knows is left for that release's sweeper.
        return [w for w in works if w.kind in QUEUE_OF_KIND and _job_id(w) not in waiting]


def _job_id(work: Work) -> str:
    return work.name.replace(":", "-")
