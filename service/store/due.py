"""Work that must follow an entry. It is written with the entry, so a crash cannot lose it.

A score in the due set says when the sweeper should next look at that work. Whoever has it in
hand keeps moving that time on, so the work of a killed process comes due again by itself.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from redis import Redis, RedisError
from redis.client import Pipeline

from domain.match.state import Match, Status
from service.store import keys

LEASE_MS = 2000
AT_ONCE = None
HANDED_OVER = -1
"""From a job, in place of a time: something else will finish the work, or set its time."""
LONG_TURN_S = 600


class Work(NamedTuple):
    kind: str
    owner: str
    """The id of the match, or whatever else decides the partition."""
    subject: str

    @classmethod
    def named(cls, name: str) -> "Work":
        return cls(*name.split(":", 2))

    @property
    def name(self) -> str:
        return ":".join(self)

    @property
    def key(self) -> str:
        return keys.due(keys.partition_of(self.owner))


def work_for(match: Match) -> dict[Work, int | None]:
    """All that a match in this state waits for, and when it is due."""
    if match.bot_to_act:
        kind = "search" if match.bot_to_act.searches else "bot"
        # Bots' queues take the tables' creators in turn, and know them by the end of this.
        return {Work(kind, match.table.id, f"{match.turn}-{match.table.creator}"): AT_ONCE}
    if match.deadline is not None:
        due: dict[Work, int | None] = {
            Work("clock", match.table.id, str(match.deadline)): match.deadline
        }
        if time := reminder_time(match):
            due[Work("reminder", match.table.id, str(match.turn))] = time
        return due
    if match.status is Status.OPEN:
        return {Work("expiry", match.table.id, ""): match.table.expires_at}
    return {}


def reminder_time(match: Match) -> int | None:
    """When a quarter of a long turn is left."""
    clock = match.table.clock
    if match.deadline is None or clock is None or clock.turn_seconds < LONG_TURN_S:
        return None
    return match.deadline - 1000 * clock.turn_seconds // 4


class DueWork:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def overdue(self, now: int, most: int) -> list[Work]:
        """Up to `most` from each partition, the longest overdue first."""
        pipeline = self._redis.pipeline(transaction=False)
        for partition in keys.PARTITIONS:
            pipeline.zrangebyscore(keys.due(partition), "-inf", now, 0, most, withscores=True)
        found = sorted((due, name) for page in _answered(pipeline) for name, due in page)
        return [Work.named(name.decode()) for _, name in found]

    def earliest(self) -> int | None:
        pipeline = self._redis.pipeline(transaction=False)
        for partition in keys.PARTITIONS:
            pipeline.zrange(keys.due(partition), 0, 0, withscores=True)
        return min((int(due) for page in pipeline.execute() for _, due in page), default=None)

    def postpone(self, works: Iterable[Work], until: int) -> list[Work]:
        """Returns those that are still to be done."""
        works = list(works)
        pipeline = self._redis.pipeline(transaction=False)
        for work in works:
            pipeline.zadd(work.key, {work.name: until}, xx=True)
            pipeline.zscore(work.key, work.name)
        scores = pipeline.execute()[1::2]
        return [work for work, score in zip(works, scores, strict=True) if score is not None]

    def schedule(self, works: Mapping[Work, int]) -> None:
        for work, due in works.items():
            self._redis.zadd(work.key, {work.name: due})

    def finish(self, work: Work) -> None:
        self._redis.zrem(work.key, work.name)


def _answered(pipeline: Pipeline) -> list[Any]:
    """One primary that is down must not hold up the work of the others."""
    replies = pipeline.execute(raise_on_error=False)
    if answers := [reply for reply in replies if not isinstance(reply, RedisError)]:
        return answers
    raise replies[0]
