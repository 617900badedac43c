"""A route, declared once for both Flask and openapi.yaml."""

import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import orjson
from flask import Response, request
from marshmallow import Schema

from domain.codec import Json
from service.accounts.caller import NOBODY, Caller, token_required
from service.api import reading
from service.api.schemas.fields import Request
from service.bootstrap import Services
from service.store.commit import RequestKey

PREFIX = "/v1"
EVENT_STREAM = "text/event-stream"


class Token(Enum):
    IGNORED = auto()
    OPTIONAL = auto()
    REQUIRED = auto()


@dataclass(frozen=True, slots=True)
class Call:
    """A request that has passed its checks."""

    services: Services
    caller: Caller
    query: Json
    body: Json
    key: RequestKey | None


@dataclass(frozen=True, slots=True)
class Reply:
    """For a route that has more to say than its body."""

    body: Json
    replayed: bool = False
    location: str | None = None


Route = Callable[..., Json | Reply | Response | None]


@dataclass(frozen=True, kw_only=True)
class Operation:
    """The route's name is its operation id, and its docstring is its description."""

    method: str
    path: str
    tag: str
    route: Route
    token: Token = Token.REQUIRED
    query: type[Schema] = Request
    body: type[Schema] | None = None
    status: int = 200
    responds: type[Schema] | None = None
    media_types: tuple[str, ...] = ()
    """Those on offer for a body that is text other than JSON. The route returns a `Response`."""
    streams: type[Schema] | None = None
    """What each server-sent event's `data` holds."""
    ends: str | None = None
    """When a stream answers 204."""
    headers: type[Schema] | None = None
    """Those that the route reads for itself."""
    refusals: Mapping[int, str] = field(default_factory=dict)
    """By status, beyond those that any route can give."""
    etag: bool = False
    grants_token: bool = False
    """A retry can be given the same new token only if it is made with the same old one."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.route) or ""

    def serve(self, services: Services, **path_values: str) -> Response:
        token = None if self.token is Token.IGNORED else reading.bearer_token()
        caller = NOBODY if token is None else services.accounts.identify(token)
        if token is None and self.token is Token.REQUIRED:
            raise token_required()
        query = reading.checked(self._query, reading.query_values())
        sent = None if self._body is None else reading.json_body()
        body = {} if self._body is None else reading.checked(self._body, sent)
        call = Call(services, caller, query, body, self._key(caller, sent))
        return self._render(self.route(call, **path_values))

    @cached_property
    def _query(self) -> Schema:
        return self.query()

    @cached_property
    def _body(self) -> Schema | None:
        return self.body() if self.body else None

    def _key(self, caller: Caller, sent: Any) -> RequestKey | None:
        key = reading.idempotency_key() if self.method == "POST" and caller.token else None
        if key is None:
            return None
        # A client may serialise its retry differently, so the same body means the same JSON value.
        body = orjson.dumps(sent, option=orjson.OPT_SORT_KEYS)
        if self.grants_token:
            body += (caller.token_id or "").encode()
        return RequestKey.of(caller.player_id or "operator", request.path, key, body)

    def _render(self, result: Json | Reply | Response | None) -> Response:
        if isinstance(result, Response):
            return result
        if result is None:
            response = Response(status=self.status)
            del response.headers["Content-Type"]
            return response
        reply = result if isinstance(result, Reply) else Reply(result)
        content = orjson.dumps(reply.body)
        response = Response(content, self.status, content_type="application/json")
        if reply.replayed:
            response.headers["Idempotent-Replayed"] = "true"
        if reply.location:
            response.headers["Location"] = PREFIX + reply.location
        if self.etag:
            # Of the body and not the version: it differs between viewers, and after a rename.
            tag = hashlib.blake2b(content, digest_size=16).hexdigest()
            if request.if_none_match.contains_weak(tag):
                response = Response(status=304)
            response.set_etag(tag)
            response.headers["Cache-Control"] = "private, no-cache"
            response.vary.add("Authorization")
        return response


class Routes:
    """One module's operations."""

    def __init__(self, tag: str, summary: str, prefix: str = PREFIX) -> None:
        self.prefix = prefix
        self.tag = tag
        self.summary = summary
        self.operations: list[Operation] = []

    def __call__(self, method: str, path: str, **details: Any) -> Callable[[Route], Route]:
        def declare(route: Route) -> Route:
            self.operations.append(
                Operation(
                    method=method, path=self.prefix + path, tag=self.tag, route=route, **details
                )
            )
            return route

        return declare


def by_creation(item: Json) -> str:
    return "".join(filter(str.isdigit, item["created_at"])) + f"-{item['id']}"


def paged(items: Sequence[Json], position: Callable[[Json], str], query: Json) -> Json:
    """One page of a short list, in the order of its items' positions."""
    rest = sorted((i for i in items if position(i) > query.get("cursor", "")), key=position)
    page = rest[: query["limit"]]
    return {"items": page, "next": position(page[-1]) if len(rest) > len(page) else None}
