import click

from service.config import Settings
from service.launcher.roles import run_workers


@click.command("worker")
def command() -> None:
    """Run the workers and a sweeper, against CONCHE_REDIS_URL."""
    run_workers(Settings.from_environment())
