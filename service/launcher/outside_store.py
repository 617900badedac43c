"""What Conche needs to know about a store that someone else runs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import redis

from service.config import SetupError, seed_urls
from service.launcher.valkey import OLDEST_MAJOR_VERSION

_TIMEOUT_SECONDS = 2


class UnreachableError(Exception):
    pass


def printable_url(url: str) -> str:
    """The URL without its user and query, either of which may hold a password."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def connect(setting: str, url: str) -> redis.Redis:
    """A client that has been answered, by the first of the URL's nodes that would.

    Raises `UnreachableError` for what may pass, and `SetupError` for what will not.
    """
    *others, last = seed_urls(url)
    for node in others:
        with suppress(UnreachableError):
            return _connect(setting, node)
    return _connect(setting, last)


def is_cluster(client: redis.Redis) -> bool:
    return bool(_if_allowed(lambda: client.info("cluster")).get("cluster_enabled"))


def _connect(setting: str, url: str) -> redis.Redis:
    try:
        client = redis.Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            decode_responses=True,
        )
        client.ping()
    except (redis.AuthenticationError, redis.exceptions.NoPermissionError) as error:
        raise SetupError(
            f"The store at {printable_url(url)} refused the login; check the user and the "
            f"password in {setting}."
        ) from error
    except redis.RedisError as error:
        if "DB index" in str(error) or "SELECT is not allowed" in str(error):
            raise SetupError(
                f"The store at {printable_url(url)} has no such database; use 0 in {setting}."
            ) from error
        raise UnreachableError(_cause(error)) from error
    except (TypeError, ValueError) as error:
        raise SetupError(
            f"{setting} has an option that the Redis client does not accept; check what follows "
            "the question mark."
        ) from error
    return client


def find_risks(client: redis.Redis, replicas: int = 0) -> Iterator[str]:
    """Each way in which the store could lose a move, as the end of a sentence with its cure."""
    info = _if_allowed(client.info)
    config = _if_allowed(lambda: client.config_get("append*"))
    config |= _if_allowed(lambda: client.config_get("maxmemory-policy"))

    version = str(info.get("redis_version", OLDEST_MAJOR_VERSION))
    if int(version.partition(".")[0]) < OLDEST_MAJOR_VERSION:
        yield f"is version {version}; upgrade it to {OLDEST_MAJOR_VERSION} or later."

    if info.get("role") == "master" and (found := info.get("connected_slaves", 0)) < replicas:
        yield (
            f"has {found} replicas, so every write will get 503; "
            "add one, or lower CONCHE_WAIT_FOR_REPLICAS."
        )

    fsync = config.get("appendfsync")
    if config.get("appendonly") == "no" or info.get("aof_enabled") == 0:
        yield (
            "is not durable: a restart loses moves that were acknowledged; "
            "set appendonly yes and appendfsync always."
        )
    elif fsync is None:
        yield (
            "does not allow CONFIG GET, so it may not be durable; "
            "make sure that it has appendonly yes and appendfsync always."
        )
    elif fsync != "always":
        yield (
            f"is not fully durable: with appendfsync {fsync}, a crash can lose the latest moves; "
            "set appendfsync always."
        )

    policy = config.get("maxmemory-policy") or info.get("maxmemory_policy")
    if policy is None:
        yield (
            "does not say whether it may evict keys; "
            "make sure that it has maxmemory-policy noeviction."
        )
    elif policy != "noeviction":
        yield f"may evict keys under maxmemory-policy {policy}; set it to noeviction."


def _if_allowed(ask: Callable[[], Any]) -> dict[str, Any]:
    # Hosted stores often rename or forbid CONFIG, and some INFO too.
    try:
        return dict(ask())
    except redis.ResponseError:
        return {}
    except redis.RedisError as error:
        raise UnreachableError(_cause(error)) from error


def _cause(error: redis.RedisError) -> str:
    # A server that does not know a command quotes its arguments back, a password among them.
    if isinstance(error, redis.ResponseError):
        return f"it refused the greeting; is it version {OLDEST_MAJOR_VERSION} or later?"
    return " ".join(str(error).split()).rstrip(".")
