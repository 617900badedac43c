"""Each match's stream: one entry for each accepted command, never trimmed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import orjson
from redis import Redis

from domain.codec import Json
from domain.match.entry import Entry
from domain.match.evolve import evolve
from domain.match.state import Match
from service.store import chain, keys, projections
from service.store.codec import encode_entry
from service.store.commit import Argument, Committer, Guard, Receipt, Write
from service.store.due import AT_ONCE, LEASE_MS, Work, work_for
from service.store.inventory import Place
from service.store.notices import Announcement, notices_between
from service.store.packing import body_of, pack


@dataclass(frozen=True, slots=True)
class Stored:
    """An entry as the stream holds it. Only the first has the seed."""

    body: bytes
    hash: str
    seed: bytes | None

    @property
    def data(self) -> Json:
        return cast(Json, orjson.loads(self.body))


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A match folded up to one entry. It is shared between requests, so it is never changed."""

    match: Match
    head: str
    seed: bytes

    def __repr__(self) -> str:
        return f"<{self.match.table.id} at version {self.match.version}>"

    def after(self, entry: Entry, head: str) -> "Snapshot":
        match = self.match.copy()
        evolve(match, entry)
        return Snapshot(match, head, self.seed)


class MatchLog:
    def __init__(self, redis: Redis, committer: Committer) -> None:
        self._redis = redis
        self._committer = committer

    def read(self, match_id: str, first: int = 1, last: int | None = None) -> list[Stored]:
        end = "+" if last is None else f"{last}-0"
        rows: Any = self._redis.xrange(keys.log(match_id), f"{first}-0", end)
        return [
            Stored(
                body_of(fields),
                fields[b"hash"].hex(),
                bytes.fromhex(fields[b"seed"].decode()) if b"seed" in fields else None,
            )
            for _, fields in rows
        ]

    def append(
        self, before: Snapshot, entry: Entry, receipt: Receipt | None = None
    ) -> tuple[Snapshot, list[Work]] | None:
        """Writes the entry with all that follows from it, unless the head has moved.

        Returns the match after it, and the work that is due at once.
        """
        match_id = before.match.table.id
        after, entry_write = _linked(before, entry)
        earlier = before.match if before.match.version else None
        due_writes, urgent = _due_writes(earlier, after.match)
        news = Announcement(notices_between(before.match, after.match))
        appended = self._committer.attempt(
            [
                entry_write,
                *_projection_writes(earlier, after.match),
                *due_writes,
                *news.feed_writes,
            ],
            guard=Guard.at_head(match_id, before.head),
            receipt=receipt,
            note=match_id if entry.version == 1 else str(entry.version),
            publish=(keys.MOVED_CHANNEL, f"{match_id}:{entry.version}"),
            if_heard=news.if_heard,
        )
        return (after, urgent + news.work_after(appended)) if appended else None

    def load(self, before: Snapshot, entries: Sequence[Entry]) -> bool:
        """Appends history in one step, unless the head has moved. Nobody is notified of it."""
        match_id, after, writes = before.match.table.id, before, []
        for entry in entries:
            after, entry_write = _linked(after, entry)
            writes.append(entry_write)
        earlier = before.match if before.match.version else None
        writes += _projection_writes(earlier, after.match) + _due_writes(earlier, after.match)[0]
        return self._committer.commit(
            writes,
            guard=Guard.at_head(match_id, before.head),
            publish=(keys.MOVED_CHANNEL, f"{match_id}:{after.match.version}"),
        )

    def derive(self, match_id: str, latest: Snapshot | None, places: Iterable[Place]) -> bool:
        """Writes all that follows from a log afresh, in one step, unless the head has moved.

        `places` is where lists were seen to have the match. With no log, nothing follows.
        """
        partition = keys.partition_of(match_id)
        removals: list[Write] = [("ZREM", keys.listing(partition, n), at) for n, at in places]
        if latest:
            summary, *listings = _projection_writes(None, latest.match)
            writes = [summary, *removals, *listings, *_due_writes(None, latest.match)[0]]
        else:
            writes = [("DEL", keys.summary(match_id)), *removals]
        head = latest.head if latest else chain.NO_HEAD
        return self._committer.commit(writes, guard=Guard.at_head(match_id, head))


def _linked(before: Snapshot, entry: Entry) -> tuple[Snapshot, Write]:
    body = chain.canonical(encode_entry(entry))
    after = before.after(entry, chain.link(before.head, before.seed, entry.version, body))
    # The script reads the hash by its place, as the first field.
    fields: list[Argument] = ["hash", bytes.fromhex(after.head)]
    if entry.version == 1:
        # In the clear, so that any release can read which format the rest has.
        fields += ("entry", body, "seed", before.seed.hex())
    else:
        fields += ("packed", pack(body))
    return after, cast(
        Write, ("XADD", keys.log(after.match.table.id), f"{entry.version}-0", *fields)
    )


def _projection_writes(before: Match | None, after: Match) -> list[Write]:
    partition, position = keys.partition_of(after.table.id), projections.position_of(after)
    left, entered = projections.changes_between(before, after)
    writes: list[Write] = [
        ("SET", keys.summary(after.table.id), orjson.dumps(projections.summary_of(after)))
    ]
    writes += [("ZREM", keys.listing(partition, name), position) for name in left]
    writes += [("ZADD", keys.listing(partition, name), 0, position) for name in entered]
    return writes


def _due_writes(before: Match | None, after: Match) -> tuple[list[Write], list[Work]]:
    was_due = work_for(before) if before else {}
    is_due = work_for(after)
    writes: list[Write] = [("ZREM", work.key, work.name) for work in was_due if work not in is_due]
    urgent = []
    for work, time in is_due.items() - was_due.items():
        if time is AT_ONCE:
            # The caller enqueues it, so the sweeper need only look if that came to nothing.
            urgent.append(work)
        due = after.updated_at + LEASE_MS if time is None else time
        writes.append(("ZADD", work.key, due, work.name))
    return writes, urgent
