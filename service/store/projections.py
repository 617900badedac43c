"""Lists of matches, and a summary of each. All of it can be made again from the streams.

A list is a sorted set in every partition, holding that partition's matches. So the append keeps
it up to date in the same script, and a reader merges the partitions.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

import orjson
from redis import Redis

from domain.codec import Json, encode, read_moment, wire_name, write_moment
from domain.match.state import Match
from domain.match.table import SeatKind, Visibility
from service.store import keys

ANY = "any"
POSITION = r"[0-9]{13}-m_[a-z2-7]{20}"
"""A match's place in every list: its time of creation, then its id."""

_LAST_MOMENT = 10**13 - 1
_BATCH = 200


def everything(status: str = ANY, game: str = ANY) -> str:
    return f"all:{status}:{game}"


def lobby(status: str = ANY, game: str = ANY) -> str:
    return f"lobby:{status}:{game}"


def matches_of(player: str, status: str = ANY) -> str:
    return f"player:{player}:{status}"


def waiting_for(player: str) -> str:
    return f"turn:{player}"


def unfinished_of(player: str) -> str:
    """Those that they created or still play in. Others' invitations do not count against them."""
    return f"unfinished:{player}"


def changes_between(before: Match | None, after: Match) -> tuple[set[str], set[str]]:
    """The lists that the match leaves, and those that it enters."""
    if before and _standing(before) == _standing(after):
        was_in, is_in = _turn_lists(before), _turn_lists(after)
    else:
        was_in, is_in = lists_of(before) if before else set(), lists_of(after)
    return was_in - is_in, is_in - was_in


def lists_of(match: Match) -> set[str]:
    statuses = (ANY, wire_name(match.status))
    names = {matches_of(player, status) for player in match.people for status in statuses}
    kinds = [(status, game) for status in statuses for game in (ANY, match.game.id)]
    names.update(everything(*kind) for kind in kinds)
    if match.table.visibility is Visibility.PUBLIC:
        names.update(lobby(*kind) for kind in kinds)
    if not match.over:
        staying = (
            occupant.player
            for seat, occupant in enumerate(match.seats)
            if occupant.kind is SeatKind.PLAYER and not match.why_left(seat)
        )
        names.update(unfinished_of(player) for player in (match.table.creator, *staying) if player)
    return names | _turn_lists(match)


_standing = attrgetter("status", "seats", "leavers")
"""All that can change and that decides a match's lists, but for whose turn it is."""


def _turn_lists(match: Match) -> set[str]:
    return {waiting_for(player)} if (player := match.person_to_act) else set()


def position_of(match: Match) -> str:
    return _position(match.created_at, match.table.id)


def _position(created_at: int, match_id: str) -> str:
    return f"{created_at:013}-{match_id}"


def _first_position_at(moment: int) -> str:
    return _position(min(max(moment, 0), _LAST_MOMENT), "")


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


@dataclass(frozen=True, slots=True)
class Search:
    """Among all matches. The times are of creation: from `since`, and before `until`."""

    status: str = ANY
    game: str = ANY
    player: str | None = None
    since: int = 0
    until: int = _LAST_MOMENT


class Projections:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def search(
        self, search: Search, limit: int, cursor: str | None
    ) -> tuple[list[Json], str | None]:
        since, until = _first_position_at(search.since), _first_position_at(search.until)
        cursor = min(cursor or until, until)
        if search.player is None:
            return self.page(everything(search.status, search.game), limit, cursor, since)
        theirs = self.walk(matches_of(search.player, search.status), cursor, since)
        found = list(islice((s for s in theirs if search.game in (ANY, s["game"])), limit + 1))
        if len(found) <= limit:
            return found, None
        last = found[limit - 1]
        return found[:limit], _position(read_moment(last["created_at"]), last["id"])

    def walk(self, name: str, cursor: str | None = None, since: str = "") -> Iterator[Json]:
        """Every page's summaries."""
        while True:
            summaries, cursor = self.page(name, _BATCH, cursor, since)
            yield from summaries
            if cursor is None:
                return

    def page(
        self, name: str, limit: int, cursor: str | None, since: str = ""
    ) -> tuple[list[Json], str | None]:
        """Summaries, newest first, and the cursor for the next page."""
        pipeline = self._redis.pipeline(transaction=False)
        start, end = f"({cursor}" if cursor else "+", f"[{since}" if since else "-"
        for partition in keys.PARTITIONS:
            pipeline.zrevrangebylex(keys.listing(partition, name), start, end, 0, limit + 1)
        merged = heapq.merge(*pipeline.execute(), reverse=True)
        positions = [position.decode() for position in islice(merged, limit + 1)]
        for position in positions[:limit]:
            pipeline.get(keys.summary(position.partition("-")[2]))
        summaries = [orjson.loads(summary) for summary in pipeline.execute() if summary]
        return summaries, positions[limit - 1] if len(positions) > limit else None
