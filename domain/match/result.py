"""How a match came out."""

from collections.abc import Sequence
from enum import Enum, auto

from domain.game import Breakdown, Standing
from domain.records import Record, public, record


class EndReason(Enum):
    """Played to the end, or cut short because the last rival resigned or ran out of time."""

    COMPLETED = auto()
    RESIGNED = auto()
    TIMEOUT = auto()


@record
class Result(Record):
    """The outcome of a finished match."""

    reason: EndReason = public("Why the match ended.")
    ranks: tuple[int, ...] = public("By seat: 1 is the winner. Tied seats share a rank.")
    scores: tuple[int, ...] = public("By seat.")
    breakdown: Breakdown = public("Where the scores came from.")


def rank(standings: Sequence[Standing], leavers: Sequence[int] = ()) -> tuple[int, ...]:
    """Whoever left ranks below all who were still there at the time, whatever the score."""
    merits = [
        (leavers.index(seat),) if seat in leavers else (len(leavers), *standing.merit)
        for seat, standing in enumerate(standings)
    ]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
