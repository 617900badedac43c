"""gunicorn's writer of responses, made cheaper for the usual one."""

import time
from functools import lru_cache
from typing import Any

from gunicorn import util
from gunicorn.http.wsgi import Response

_http_date = lru_cache(maxsize=1)(util.http_date)


class OneWriteResponse(Response):  # type: ignore[misc]
    """A body of known length leaves with its head: one packet, and one wake-up of the client."""

    headers_sent: bool

    def write(self, body: Any) -> None:
        if self.headers_sent or self._omits_body or self.response_length != len(body):
            super().write(body)
            return
        lines = [
            f"HTTP/1.{self.req.version[1]} {self.status}",
            f"Date: {_http_date(int(time.time()))}",
            f"Connection: {'close' if self.should_close() else 'keep-alive'}",
            *map(": ".join, self.headers),
            "\r\n",
        ]
        self.headers_sent, self.sent = True, len(body)
        self.sock.sendall("\r\n".join(lines).encode("latin-1") + body)
