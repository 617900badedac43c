"""A link to a store that can lose a reply."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def lossy_link(store):
    """A URL for the store, and a switch that drops the reply to the next append."""
    drop = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            with suppress(OSError), socket.socket(socket.AF_UNIX) as upstream:
                upstream.connect(str(store.folder.socket))
                while ready := select.select([self.request, upstream], [], [], 60)[0]:
                    if not (data := ready[0].recv(1 << 16)):
                        return
                    (self.request if ready[0] is upstream else upstream).sendall(data)
                    if drop.is_set() and b"XADD" in data:
                        drop.clear()
                        upstream.recv(1 << 16)
                        return

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"redis://127.0.0.1:{server.server_address[1]}/0", drop
        finally:
            server.shutdown()
