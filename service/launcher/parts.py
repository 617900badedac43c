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
    return _part("API", store_url, settings, *arguments, inherits=(descriptor,))


def crew_part(store_url: str, settings: Settings) -> Part:
    return _part("crew of workers", store_url, settings, "crew")


def _part(
    name: str, store_url: str, settings: Settings, *arguments: str, inherits: tuple[int, ...] = ()
) -> Part:
    # The URL travels in the environment: any user can read a command line.
    launch = partial(
        TetheredProcess,
        python_command("service.launcher.child", *arguments),
        env={
            **python_environment(),
            "CONCHE_REDIS_URL": store_url,
            "CONCHE_PUBLIC_URL": settings.public_url or "",
        },
        pass_fds=inherits,
    )
    return Part(name, launch, _GRACE_SECONDS)
