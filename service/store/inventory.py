"""What the store holds, found by scanning and not by trusting any list."""

from collections import defaultdict
from typing import NamedTuple

from redis import Redis

from service.store import keys
from service.store.connection import primaries

_SCAN_COUNT = 1000


class Place(NamedTuple):
    listing: str
    position: bytes


class Inventory(NamedTuple):
    """Of one partition."""

    places: dict[str, set[Place]]
    """For each match that has a log, a summary or a place in a list."""
    strays: list[Place]
    """Members of lists that name no match of this partition."""
    delivery_logs: list[tuple[str, str]]
    """The owner and the webhook of each."""


def take_inventory(redis: Redis, partition: int) -> Inventory:
    places, strays, delivery_logs = defaultdict[str, set[Place]](set), [], []
    (server,) = (server for server, partitions in primaries(redis) if partition in partitions)
    for key in server.scan_iter(keys.in_partition(partition, "*"), _SCAN_COUNT):
        kind, _, name = key.decode(errors="replace").partition(":")[2].partition(":")
        if kind in ("log", "summary"):
            places.setdefault(name, set())
        elif kind == "deliveries":
            owner, _, webhook_id = name.partition(":")
            delivery_logs.append((owner, webhook_id))
        elif kind == "list":
            for position, _ in redis.zscan_iter(key, count=_SCAN_COUNT):
                match_id = position.decode(errors="replace").partition("-")[2]
                if keys.partition_of(match_id) == partition:
                    places[match_id].add(Place(name, position))
                else:
                    strays.append(Place(name, position))
    return Inventory(dict(places), strays, delivery_logs)


def remove_strays(redis: Redis, partition: int, strays: list[Place]) -> None:
    for name, position in strays:
        redis.zrem(keys.listing(partition, name), position)
