from pathlib import Path

import click

from service.cli import options
from service.config import Settings
from service.launcher.roles import run_everything


@click.command("serve")
@options.host
@options.port
@options.data
def command(host: str, port: int, data: Path | None) -> None:
    """Run everything: the store, the API, the workers and the sweeper.

    With CONCHE_REDIS_URL set, that store is used in place of the embedded one.
    """
    run_everything(Settings.from_environment(), host, port, data)
