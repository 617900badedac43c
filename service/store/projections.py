"""Lists of matches, and a summary of each. All of it can be made again from the streams.

A list is a sorted set in every partition, holding that partition's matches. So the append keeps
it up to date in the same script, and a reader merges the partitions.
"""

import heapq
from itertools import islice

import orjson
from redis import Redis

from domain.codec import Json, encode, wire_name, write_moment
from domain.match.state import Match
from domain.match.table import Visibility
from service.store import keys

ANY = "any"
POSITION = r"[0-9]{13}-m_[a-z2-7]{20}"
"""A match's place in every list: its time of creation, then its id."""


def lobby(status: str = ANY, game: str = ANY) -> str:
    return f"lobby:{status}:{game}"


def matches_of(player: str, status: str = ANY) -> str:
    return f"player:{player}:{status}"


def waiting_for(player: str) -> str:
    return f"turn:{player}"


def lists_of(match: Match) -> set[str]:
    statuses = (ANY, wire_name(match.status))
    names = {matches_of(player, status) for player in match.people for status in statuses}
    if match.table.visibility is Visibility.PUBLIC:
        names.update(lobby(status, game) for status in statuses for game in (ANY, match.game.id))
    if player := match.person_to_act:
        names.add(waiting_for(player))
    return names


def position_of(match: Match) -> str:
    return f"{match.created_at:013}-{match.table.id}"


def summary_of(match: Match) -> Json:
    """What every viewer of the match may know. It holds ids, and no names."""
    table = match.table
    return {
        "id": table.id,
        "game": table.game,
        "rules_version": table.rules_version,
        "status": wire_name(match.status),
        "version": match.version,
        "visibility": wire_name(table.visibility),
        "creator": table.creator,
        "options": encode(table.options),
        "clock": table.clock and encode(table.clock),
        "rematch_of": table.rematch_of,
        "created_at": write_moment(match.created_at),
        "updated_at": write_moment(match.updated_at),
        "seats": [_seat(match, seat) for seat in range(len(match.seats))],
        "to_act": [] if match.to_act is None else [match.to_act],
        "deadline": match.deadline and write_moment(match.deadline),
        "result": match.result and encode(match.result),
    }


def _seat(match: Match, seat: int) -> Json:
    found = {"seat": seat, **encode(match.seats[seat])}
    if reason := match.why_left(seat):
        found["left"] = wire_name(reason)
    return {name: value for name, value in found.items() if value is not None}


class Projections:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def page(self, name: str, limit: int, cursor: str | None) -> tuple[list[Json], str | None]:
        """Summaries, newest first, and the cursor for the next page."""
        pipeline = self._redis.pipeline(transaction=False)
        start = f"({cursor}" if cursor else "+"
        for partition in keys.PARTITIONS:
            pipeline.zrevrangebylex(keys.listing(partition, name), start, "-", 0, limit + 1)
        merged = heapq.merge(*pipeline.execute(), reverse=True)
        positions = [position.decode() for position in islice(merged, limit + 1)]
        for position in positions[:limit]:
            pipeline.get(keys.summary(position.partition("-")[2]))
        summaries = [orjson.loads(summary) for summary in pipeline.execute() if summary]
        return summaries, positions[limit - 1] if len(positions) > limit else None
