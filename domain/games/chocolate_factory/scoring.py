"""How the players rank."""

from domain import game
from domain.games.chocolate_factory.components import ELEVATOR
from domain.games.chocolate_factory.state import State
from domain.records import Record, public, record


@record
class Finish(Record):
    """What ranks one player, in order of weight."""

    in_elevator: bool = public("Whether the player reached the Elevator, and so won.")
    kinds: int = public("Kinds of candy held, which is the score. More is better.")
    spares: int = public("Spares held. Fewer is better.")


@record
class Breakdown(game.Breakdown):
    """How the race for the Elevator ended."""

    type = "chocolate_factory.breakdown"
    players: tuple[Finish, ...] = public("By seat.")


def score(state: State) -> tuple[list[game.Standing], Breakdown]:
    finishes = tuple(Finish(p.space == ELEVATOR, p.kinds, p.spares) for p in state.players)
    standings = [game.Standing(f.kinds, (int(f.in_elevator), f.kinds, -f.spares)) for f in finishes]
    return standings, Breakdown(finishes)
