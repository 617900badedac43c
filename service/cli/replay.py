import sys

import click

from domain.visibility import Onlooker, Viewer
from service.audit import report
from service.audit.findings import Finding, Unsound
from service.audit.story import tell
from service.audit.verifier import Audit
from service.cli import export_files
from service.cli.terminal import say


def _viewer(_: click.Context, __: click.Parameter, text: str) -> Viewer:
    try:
        return int(text) if text.isdigit() else Onlooker(text.lower())
    except ValueError:
        raise click.BadParameter("Give a seat's number, `spectator` or `all`.") from None


@click.command("replay")
@click.argument("path", metavar="FILE|-")
@click.option(
    "--at",
    type=click.IntRange(1),
    metavar="VERSION",
    help="Stop here, and draw the board as it then was.  [default: the end]",
)
@click.option(
    "--as",
    "viewer",
    default="all",
    show_default=True,
    callback=_viewer,
    metavar="SEAT|spectator|all",
    help="Show only what this viewer could see. Seats start at 0.",
)
@click.option("--boards", is_flag=True, help="Draw the board after every entry.")
@export_files.max_size
def command(path: str, at: int | None, viewer: Viewer, boards: bool, max_size: int) -> int:
    """Tell an exported match as a story, and draw its board.

    The story stops before the first entry that `conche verify` would fail, and the exit status is
    the same as that command's.
    """
    audit, finding = Audit(), None
    try:
        audit.check(export_files.objects_in(path, max_size))
    except Finding as found:
        finding = found
    if audit.entries:
        match = audit.match
        if isinstance(viewer, int) and viewer >= len(match.seats):
            raise click.BadParameter(
                f"The seats are 0 to {len(match.seats) - 1}.", None, None, "--as"
            )
        if at and at > len(audit.entries) and not finding:
            raise click.BadParameter(
                f"The versions are 1 to {len(audit.entries)}.", None, None, "--at"
            )
        for line in tell(match.game, audit.entries[:at], viewer, boards):
            say(line)
    if finding is None:
        return 0
    for line in report.in_words(report.failure(path, finding)):
        say(line, sys.stderr)
    return 1 if isinstance(finding, Unsound) else 2
