"""What an entry means to each person. It is written with the entry, so a crash cannot lose it.

Each partition has a short feed of its latest notices, which the API's processes follow. A notice
that some webhook may want is due work as well.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from redis import Redis

from domain.codec import wire_name
from domain.match.state import Match, Status
from domain.match.table import SeatKind
from service.store import keys
from service.store.commit import Committed, IfHeard, Write
from service.store.due import LEASE_MS, Work
from service.store.ids import spell
from service.store.webhooks import OPERATOR

INVITED, STARTED, FINISHED = "match.invited", "match.started", "match.finished"
TURN, REMINDER = "turn.started", "turn.reminder"
TYPES = (INVITED, STARTED, TURN, REMINDER, FINISHED)

FEED_LENGTH = 1000
_BEFORE_ALL = b"0-0"


class Notice(NamedTuple):
    """It holds nothing that a spectator of the match could not know."""

    match: str
    type: str
    player: str
    game: str
    status: str
    version: int
    turn: int
    at: int
    deadline: int
    """0 if no clock is running."""

    @classmethod
    def of(cls, kind: str, match: Match, player: str) -> "Notice":
        return cls(
            match=match.table.id,
            type=kind,
            player=player,
            game=match.game.id,
            status=wire_name(match.status),
            version=match.version,
            turn=match.turn,
            at=match.updated_at,
            deadline=match.deadline or 0,
        )

    @classmethod
    def read(cls, match_id: str, text: str) -> "Notice":
        kind, player, game, status, *numbers = text.split("-")
        return cls(match_id, kind.replace("_", "."), player, game, status, *map(int, numbers))

    @property
    def text(self) -> str:
        """All but the match, in characters that a job's id may have."""
        return "-".join(map(str, self[1:])).replace(".", "_")

    @property
    def work(self) -> Work:
        return Work("notice", self.match, self.text)

    @property
    def id(self) -> str:
        """The same whenever, and wherever, this news is told."""
        named = f"{self.match} {self.type} {self.player} {self.turn}"
        return f"n_{spell(hashlib.sha256(named.encode()).digest())}"


def notices_between(before: Match, after: Match) -> list[Notice]:
    told = []
    if not before.version:
        told += [(INVITED, player) for player in invitees(after)]
    if before.status is Status.OPEN and after.status is Status.ACTIVE:
        told += [(STARTED, player) for player in sorted(after.people)]
    if after.turn != before.turn and (player := after.person_to_act):
        told.append((TURN, player))
    if after.over and not before.over:
        told += [(FINISHED, player) for player in sorted(after.people)]
    return [Notice.of(kind, after, player) for kind, player in told]


def invitees(match: Match) -> list[str]:
    """Those whose answer the match waits for."""
    seats = match.seats if match.status is Status.OPEN else ()
    return [seat.player for seat in seats if seat.player and seat.kind is SeatKind.INVITE]


class Announcement:
    """The writes that tell some notices of one match."""

    def __init__(self, notices: Sequence[Notice]) -> None:
        self._works = [notice.work for notice in notices]
        self.feed_writes: list[Write] = []
        self.if_heard: IfHeard | None = None
        if not notices:
            return
        partition = keys.partition_of(notices[0].match)
        feed, look_at = keys.feed(partition), notices[0].at + LEASE_MS
        self.feed_writes = [
            ("XADD", feed, "MAXLEN", "~", FEED_LENGTH, "*", "notice", f"{n.match}:{n.text}")
            for n in notices
        ]
        self.if_heard = IfHeard(
            keys.listeners(partition),
            [OPERATOR, *{notice.player for notice in notices}],
            [("ZADD", work.key, look_at, work.name) for work in self._works],
        )

    def work_after(self, committed: Committed) -> list[Work]:
        return self._works if committed is Committed.AND_HEARD else []


class FeedPage(NamedTuple):
    notices: list[Notice]
    place: bytes
    whole: bool
    """False if the feed has lost the place that was asked for, so that some may be missing."""


class Feeds:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def ends(self) -> dict[int, bytes]:
        pipeline = self._redis.pipeline(transaction=False)
        for partition in keys.PARTITIONS:
            pipeline.xrevrange(keys.feed(partition), count=1)
        found = zip(keys.PARTITIONS, pipeline.execute(), strict=True)
        return {partition: last[0][0] if last else _BEFORE_ALL for partition, last in found}

    def after(self, places: Mapping[int, bytes]) -> dict[int, FeedPage]:
        pipeline = self._redis.pipeline(transaction=False)
        for partition, place in places.items():
            pipeline.xrange(keys.feed(partition), place)
        found = zip(places.items(), pipeline.execute(), strict=True)
        return {partition: _page(place, rows) for (partition, place), rows in found}


def _page(place: bytes, rows: list[Any]) -> FeedPage:
    whole = len(rows) < FEED_LENGTH if place == _BEFORE_ALL else bool(rows) and rows[0][0] == place
    texts = [fields[b"notice"].decode() for row, fields in rows if row != place]
    notices = [Notice.read(*text.split(":")) for text in texts]
    return FeedPage(notices, rows[-1][0] if rows else _BEFORE_ALL, whole)
