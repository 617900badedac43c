"""gunicorn's gevent worker, with a prompt stop and errors in the API's own format."""

import os
import socket
import time
from contextlib import suppress
from functools import partial
from typing import Any

import gevent
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn import util
from gunicorn.http import wsgi
from gunicorn.workers.ggevent import GeventWorker

from service.launcher.http_errors import linger, write_problem
from service.launcher.http_response import OneWriteResponse

DRAIN_SECONDS = 2
_TICK_SECONDS = 0.1


class HttpWorker(GeventWorker):  # type: ignore[misc]
    _requests_under_way = 0

    def init_process(self) -> None:
        # gunicorn has no hook for its error page, or for how it writes a response.
        util.write_error = write_problem
        wsgi.Response = OneWriteResponse
        # It reads a dozen settings for each request, by a slow `__getattr__`.
        self.cfg.__dict__.update({name: getattr(self.cfg, name) for name in self.cfg.settings})
        super().init_process()

    def run(self) -> None:
        """Serve until told to stop, then wait for the requests under way.

        The stock loop also waits for idle keep-alive connections, and so nearly always sits out
        its whole timeout.
        """
        (listener,) = self.sockets
        listener.setblocking(True)
        server = StreamServer(
            listener, handle=partial(self.handle, listener), spawn=Pool(self.worker_connections)
        )
        if self.cfg.workers > 1:
            # One at a time, so that a burst of connections is shared among the processes.
            server.max_accept = 1
        server.start()
        while self.alive:
            self.notify()
            gevent.sleep(_TICK_SECONDS)
        server.close()
        self.wsgi.extensions["end_streams"]()
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._requests_under_way and time.monotonic() < deadline:
            gevent.sleep(_TICK_SECONDS)
        with gevent.Timeout(_TICK_SECONDS, False):
            self.wsgi.extensions["report_metrics"]()
        # Tearing down a greenlet for each idle connection would take seconds, and save nothing.
        os._exit(0)

    def handle_request(self, listener: Any, request: Any, client: socket.socket, peer: Any) -> None:
        self._requests_under_way += 1
        try:
            super().handle_request(listener, request, client, peer)
        except StopIteration:
            # gunicorn is about to close, and the body may still be arriving, as after a 413.
            # A chunked body has no length to tell by.
            if getattr(request.body.reader, "length", True):
                linger(client)
            raise
        except TimeoutError:
            # A stream's reader has stalled. It can resume, and gunicorn need not log it.
            raise StopIteration from None
        finally:
            # A stream sets a timeout, which must not reach the connection's next request.
            with suppress(OSError):
                client.settimeout(None)
            self._requests_under_way -= 1
