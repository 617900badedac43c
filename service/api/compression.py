"""gzip for large responses.

A response with a token is too small to be compressed, so its size cannot give the token away.
"""

import gzip
from functools import lru_cache
from wsgiref.types import WSGIEnvironment

from flask import Response, request
from werkzeug.http import parse_accept_header

SMALLEST = 1024
LEVEL = 3
"""Higher levels take much longer, and save little more on JSON."""
_TEXT = ("text/", "application/json", "application/x-ndjson", "application/yaml", "image/svg")


def is_accepted(environ: WSGIEnvironment) -> bool:
    return _names_gzip(environ.get("HTTP_ACCEPT_ENCODING", ""))


@lru_cache(maxsize=64)
def _names_gzip(header: str) -> bool:
    return bool(parse_accept_header(header)["gzip"])


def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, LEVEL, mtime=0)


def compressed(response: Response) -> Response:
    # A stream has no length, so it is never held back here.
    if (response.content_length or 0) < SMALLEST or response.status_code not in (200, 201):
        return response
    if response.content_encoding or not (response.mimetype or "").startswith(_TEXT):
        return response
    response.vary.add("Accept-Encoding")
    if not is_accepted(request.environ):
        return response
    response.direct_passthrough = False
    response.set_data(gzipped(response.get_data()))
    response.content_encoding = "gzip"
    if tag := response.get_etag()[0]:
        response.set_etag(tag, weak=True)
    return response
