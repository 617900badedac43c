import click

from service.cli import options
from service.config import Settings
from service.launcher.roles import run_api


@click.command("api")
@options.host
@options.port
def command(host: str, port: int) -> None:
    """Run the API alone, against CONCHE_REDIS_URL."""
    run_api(Settings.from_environment(), host, port)
