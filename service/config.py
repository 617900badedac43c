"""The settings, read once from the environment."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

DEFAULT_PUBLIC_URL = "http://127.0.0.1:8000"


class SetupError(Exception):
    """Something that the operator must put right. The message names the cause and the cure."""


def cores() -> int:
    found = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return found or 1


def _default_processes() -> int:
    # Capped, because a container sees all of its host's cores whatever its share of them.
    return min(cores(), 4)


@dataclass(frozen=True, slots=True)
class Settings:
    redis_url: str | None = field(default=None, repr=False)
    queue_url: str | None = field(default=None, repr=False)
    admin_token: str | None = field(default=None, repr=False)
    public_url: str | None = None
    cached_matches: int = 2000
    store_timeout_ms: int = 3000
    bot_think_ms: int = 1000
    api_processes: int = field(default_factory=_default_processes)
    bot_workers: int = field(default_factory=_default_processes)
    webhook_workers: int = 1
    webhook_allow_private: bool = False

    @classmethod
    def from_environment(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        defaults = cls()
        return cls(
            redis_url=_store_url(environ, "CONCHE_REDIS_URL"),
            queue_url=_store_url(environ, "CONCHE_QUEUE_URL"),
            admin_token=_token(environ, "CONCHE_ADMIN_TOKEN"),
            public_url=_public_url(environ, "CONCHE_PUBLIC_URL"),
            cached_matches=_number(
                environ, "CONCHE_CACHED_MATCHES", defaults.cached_matches, 1, 10_000_000
            ),
            store_timeout_ms=_number(
                environ, "CONCHE_STORE_TIMEOUT_MS", defaults.store_timeout_ms, 100, 60_000
            ),
            api_processes=_number(environ, "CONCHE_API_PROCESSES", defaults.api_processes, 1, 256),
            bot_think_ms=_number(environ, "CONCHE_BOT_THINK_MS", defaults.bot_think_ms, 1, 60_000),
            bot_workers=_number(environ, "CONCHE_BOT_WORKERS", defaults.bot_workers, 1, 256),
            webhook_workers=_number(
                environ, "CONCHE_WEBHOOK_WORKERS", defaults.webhook_workers, 1, 256
            ),
            webhook_allow_private=bool(_number(environ, "CONCHE_WEBHOOK_ALLOW_PRIVATE", 0, 0, 1)),
        )


def _number(environ: Mapping[str, str], name: str, default: int, least: int, most: int) -> int:
    text = environ.get(name, "").strip()
    if not text:
        return default
    if text.isascii() and text.isdigit() and len(text) < 19 and least <= int(text) <= most:
        return int(text)
    raise SetupError(f"{name} is {text!r}; set it to a whole number from {least} to {most}.")


def _store_url(environ: Mapping[str, str], name: str) -> str | None:
    url = environ.get(name, "").strip()
    if not url:
        return None
    # Slow to import, and the commands that work offline have no use for it.
    from redis.connection import parse_url

    try:
        parts = parse_url(url)  # type: ignore[no-untyped-call]
        # redis-py would quietly use database 0 for a path that is not a number.
        sound = "path" in parts or (
            "host" in parts and (urlsplit(url).path.strip("/") or "0").isdigit()
        )
    except ValueError:
        sound = False
    if not sound:
        # The value is not echoed: it may hold a password.
        raise SetupError(
            f"{name} is not a Redis URL; write it as redis://host:6379/0, "
            "rediss://host:6379/0 or unix:///path/to/socket."
        )
    return url


def _public_url(environ: Mapping[str, str], name: str) -> str | None:
    url = environ.get(name, "").strip().rstrip("/")
    host = r"([\w.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?"
    if url and not re.fullmatch(rf"https?://{host}(/[\w.~%-]+)*", url, re.ASCII | re.IGNORECASE):
        raise SetupError(
            f"{name} is not an address to put in links; write it as https://conche.example, in "
            "ASCII, with no password, query or fragment."
        )
    return url or None


def _token(environ: Mapping[str, str], name: str) -> str | None:
    token = environ.get(name, "").strip()
    if not all("!" <= character <= "~" for character in token):
        raise SetupError(f"{name} cannot be sent in a header; use ASCII without spaces.")
    return token or None
