"""Who holds the scoring cards, and what each player would score now."""

from domain import game
from domain.games.chocolatiers.components import CARD_POINTS, FIRST_POINTS, FLAVORS, Flavor
from domain.games.chocolatiers.display import Display
from domain.games.chocolatiers.state import State
from domain.records import Record, public, record


@record
class Groups(Record):
    """The size of a display's largest group of each flavor."""

    truffle: int = public("Truffle.")
    nut_cluster: int = public("Nut Cluster.")
    raspberry: int = public("Raspberry.")
    mint: int = public("Mint.")
    blueberry: int = public("Blueberry.")
    violet: int = public("Violet.")


@record
class Score(Record):
    """One player's points, part by part."""

    total: int = public("The sum of the five kinds of points.")
    tile_points: int = public("From the tiles in the display.")
    flavor_points: int = public("From the flavors' scoring cards.")
    first_points: int = public("From the First card.")
    wild_points: int = public("One for each unplaced wild.")
    seat_points: int = public("From the option `seat_points`.")
    flavor_cards: tuple[Flavor, ...] = public("The flavors in which this player alone leads.")
    largest_groups: Groups = public("What decides the flavors' cards.")


@record
class Breakdown(game.Breakdown):
    """The final scores of Chocolatiers."""

    type = "chocolatiers.breakdown"
    players: tuple[Score, ...] = public("By seat.")


Holdings = tuple[tuple[Display, int, int], ...]
"""Each seat's display, unplaced wilds and seat points."""


def holdings(state: State) -> Holdings:
    return tuple([(p.display, p.wilds_left, p.seat_points) for p in state.players])


def scores(state: State) -> tuple[Score, ...]:
    return scores_of(holdings(state), state.first_card)


def scores_of(players: Holdings, first_card: int | None) -> tuple[Score, ...]:
    groups = [display.largest_groups for display, _, _ in players]
    cards: list[list[Flavor]] = [[] for _ in groups]
    for flavor, sizes in zip(FLAVORS, zip(*groups, strict=True), strict=True):
        largest = max(sizes)
        if sizes.count(largest) == 1:
            cards[sizes.index(largest)].append(flavor)
    found = []
    for seat, (display, wilds_left, seat_points) in enumerate(players):
        parts = (
            display.points,
            sum(CARD_POINTS[flavor] for flavor in cards[seat]),
            FIRST_POINTS if first_card == seat else 0,
            wilds_left,
            seat_points,
        )
        found.append(Score(sum(parts), *parts, tuple(cards[seat]), Groups(*groups[seat])))
    return tuple(found)


def score(state: State) -> tuple[list[game.Standing], Breakdown]:
    found = scores(state)
    standings = [
        game.Standing(s.total, (s.total, len(s.flavor_cards) + (state.first_card == seat)))
        for seat, s in enumerate(found)
    ]
    return standings, Breakdown(found)
