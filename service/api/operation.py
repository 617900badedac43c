"""A route, declared once for both Flask and openapi.yaml."""

import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple
from wsgiref.types import WSGIEnvironment

import orjson
from flask import Response
from marshmallow import Schema
from werkzeug.http import parse_etags

from domain.codec import Json
from service.accounts.caller import NOBODY, Caller, token_required
from service.api import edge, reading
from service.api.admission import address_of, admit
from service.api.answer import Answer
from service.api.schemas.fields import Request
from service.bootstrap import Services
from service.store.commit import RequestKey

PREFIX = "/v1"
EVENT_STREAM = "text/event-stream"


class Token(Enum):
    IGNORED = auto()
    OPTIONAL = auto()
    REQUIRED = auto()
    ITS_OWN = auto()
    """The route checks it."""


_UNCHECKED = (Token.IGNORED, Token.ITS_OWN)


class Call(NamedTuple):
    """A request that has passed its checks."""

    services: Services
    environ: WSGIEnvironment
    caller: Caller
    query: Json
    body: Json
    key: RequestKey | None

    @property
    def address(self) -> str:
        return address_of(self.services, self.environ)


class Reply(NamedTuple):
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
    hot: bool = False
    """It serves one match, often enough for the `Shortcut`. Its route must not use Flask."""
    grants_token: bool = False
    """A retry can be given the same new token only if it is made with the same old one."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.route) or ""

    def serve(
        self, services: Services, environ: WSGIEnvironment, **path_values: str
    ) -> Answer | Response:
        environ[edge.OPERATION] = self.route.__name__
        company = services.queries.likely_seated(path_values["match_id"]) if self.hot else ()
        caller = NOBODY if self.token in _UNCHECKED else admit(services, environ, company)
        environ[edge.PLAYER] = caller.player_id
        if self.token is Token.REQUIRED and not caller.token:
            raise token_required()
        values = reading.query_values(environ)
        query = reading.checked(self._query, values) if values else {**self._plain_query}
        sent = None if self._body is None else reading.json_body(environ)
        body = {} if self._body is None else reading.checked(self._body, sent)
        call = Call(services, environ, caller, query, body, self._key(environ, caller, sent))
        return self._render(environ, self.route(call, **path_values))

    @cached_property
    def _query(self) -> Schema:
        return self.query()

    @cached_property
    def _plain_query(self) -> Json:
        return dict(reading.checked(self._query, {}))

    @cached_property
    def _body(self) -> Schema | None:
        return self.body() if self.body else None

    def _key(self, environ: WSGIEnvironment, caller: Caller, sent: Any) -> RequestKey | None:
        key = reading.idempotency_key(environ) if self.method == "POST" and caller.token else None
        if key is None:
            return None
        # A client may serialise its retry differently, so the same body means the same JSON value.
        body = orjson.dumps(sent, option=orjson.OPT_SORT_KEYS)
        if self.grants_token:
            body += (caller.token_id or "").encode()
        return RequestKey.of(caller.player_id or "operator", environ["PATH_INFO"], key, body)

    def _render(
        self, environ: WSGIEnvironment, result: Json | Reply | Response | None
    ) -> Answer | Response:
        if isinstance(result, Response):
            return result
        headers = {"Cache-Control": "private, no-cache" if self.etag else "no-store"}
        if isinstance(result, Reply):
            if result.replayed:
                environ[edge.OUTCOME] = "replayed"
                headers["Idempotent-Replayed"] = "true"
            if result.location:
                headers["Location"] = PREFIX + result.location
            result = result.body
        content = None if result is None else orjson.dumps(result)
        if self.etag and content:
            # Of the body and not the version: it differs between viewers, and after a rename.
            tag = hashlib.sha256(content).hexdigest()[:32]
            headers |= {"ETag": f'"{tag}"', "Vary": "Authorization"}
            if (held := environ.get("HTTP_IF_NONE_MATCH")) and parse_etags(held).contains_weak(tag):
                return Answer(304, None, headers)
        return Answer(self.status, content, headers)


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
