"""The Python processes of a running Conche."""

import socket
from functools import partial

from service.config import Settings
from service.launcher.interpreter import python_command, python_environment
from service.launcher.supervisor import Part
from service.launcher.tether import TetheredProcess

# With the store's second after it, a stop stays under 5 s.
_GRACE_SECONDS = 3.0


def api_part(store_url: str, settings: Settings, listener: socket.socket) -> Part:
    descriptor = listener.fileno()
    arguments = ("api", str(descriptor), str(settings.api_processes))
    return _part("API", store_url, *arguments, inherits=(descriptor,))


def crew_part(store_url: str) -> Part:
    return _part("crew of workers", store_url, "crew")


def _part(name: str, store_url: str, *arguments: str, inherits: tuple[int, ...] = ()) -> Part:
    # The URL travels in the environment: any user can read a command line.
    launch = partial(
        TetheredProcess,
        python_command("service.launcher.child", *arguments),
        env={**python_environment(), "CONCHE_REDIS_URL": store_url},
        pass_fds=inherits,
    )
    return Part(name, launch, _GRACE_SECONDS)
