"""Who is ahead, and why."""

from domain import game
from domain.games.chocolate_bars.components import BAR_SIZE
from domain.games.chocolate_bars.state import Player, State
from domain.records import Record, public, record


@record
class Score(Record):
    """One player's tokens, and what breaks a tie."""

    total: int = public("The tokens taken: the sum of the two kinds of points.")
    ingredient_points: int = public("From the printed values of ingredients.")
    tool_points: int = public("What tools added.")
    finished_bars: int = public("Bars of four ingredients. They earn nothing more.")
    different_ingredients: int = public("Different ingredients on the mat. The most wins a tie.")


@record
class Breakdown(game.Breakdown):
    """The final scores of Chocolate Bars."""

    type = "chocolate_bars.breakdown"
    players: tuple[Score, ...] = public("By seat.")


def score_of(player: Player) -> Score:
    return Score(
        total=player.tokens,
        ingredient_points=player.tokens - player.tool_points,
        tool_points=player.tool_points,
        finished_bars=sum(len(bar) == BAR_SIZE for bar in player.bars),
        different_ingredients=len({layer for bar in player.bars for layer in bar}),
    )


def score(state: State) -> tuple[list[game.Standing], Breakdown]:
    found = tuple(map(score_of, state.players))
    standings = [game.Standing(s.total, (s.total, s.different_ingredients)) for s in found]
    return standings, Breakdown(found)
