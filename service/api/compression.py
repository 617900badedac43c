"""gzip for large responses.

A response with a token is too small to be compressed, so its size cannot give the token away.
"""

import gzip

from flask import Response, request

SMALLEST = 1024
LEVEL = 3
"""Higher levels take much longer, and save little more on JSON."""
_TEXT = ("text/", "application/json", "application/x-ndjson", "application/yaml", "image/svg")


def compressed(response: Response) -> Response:
    # A stream has no length, so it is never held back here.
    if (response.content_length or 0) < SMALLEST or response.status_code not in (200, 201):
        return response
    if not (response.mimetype or "").startswith(_TEXT):
        return response
    response.vary.add("Accept-Encoding")
    if not request.accept_encodings["gzip"]:
        return response
    response.direct_passthrough = False
    response.set_data(gzip.compress(response.get_data(), LEVEL, mtime=0))
    response.content_encoding = "gzip"
    if tag := response.get_etag()[0]:
        response.set_etag(tag, weak=True)
    return response
