"""Clients for the store."""

from redis import BlockingConnectionPool, Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

_MAX_CONNECTIONS = 64


def connect(url: str, timeout_s: float | None) -> Redis:
    """A client that never resends: a write whose reply was lost may well have happened.

    It opens no connection until it is used.
    """
    pool = BlockingConnectionPool.from_url(
        url,
        protocol=2,
        max_connections=_MAX_CONNECTIONS,
        timeout=timeout_s,
        socket_timeout=timeout_s,
        socket_connect_timeout=timeout_s or 5,
        retry=Retry(NoBackoff(), 0),
    )
    return Redis(connection_pool=pool)
