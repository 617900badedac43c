"""gunicorn, configured for Conche."""

import os
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from service.launcher.http_worker import DRAIN_SECONDS
from service.launcher.open_files import raise_open_file_limit

_MOST_CONNECTIONS = 100_000
# Longer than a proxy's usual 60 s and a player's usual think, so a phone seldom reconnects.
_KEEP_ALIVE_SECONDS = 120


class HttpServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: int, processes: int) -> None:
        open_files = raise_open_file_limit()
        # A full process must still be able to reach the store.
        reserved_files = min(open_files // 4, 1000)
        self._options = {
            "bind": f"fd://{listener}",
            "workers": processes,
            "worker_class": "service.launcher.http_worker.HttpWorker",
            "worker_connections": min(open_files - reserved_files, _MOST_CONNECTIONS),
            "keepalive": _KEEP_ALIVE_SECONDS,
            "graceful_timeout": DRAIN_SECONDS + 1,
            "control_socket_disable": True,
            # Otherwise a local client's SCRIPT_NAME header is obeyed, and a wrong one is a 500.
            "forwarder_headers": "",
            # Its warnings quote malformed requests, which may hold tokens.
            "loglevel": "error",
            # The heartbeat file must not wait behind the store's writes to disk.
            "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        # Imported here, in the worker, once gevent has patched sockets, locks and TLS.
        from service.api.app import create_app
        from service.bootstrap import bootstrap
        from service.config import Settings
        from service.matches.pulse import start_pulse

        services = bootstrap(Settings.from_environment())
        app = create_app(services)
        start_pulse(services.uptime, services.now)
        app.extensions["end_streams"] = services.hub.close
        return app
