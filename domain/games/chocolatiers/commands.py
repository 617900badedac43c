"""What a player can ask for."""

from domain.games.chocolatiers.components import HAND_LIMIT, STACKS, Flavor, Quadrant
from domain.records import Command, argument, record

_ROW = "The tile's row. The first tile is in row 0, and rows count downwards."
_COL = "The tile's column. The first tile is in column 0, and columns count to the right."


@record
class Take(Command):
    """Action: take one card from the tray."""

    type = "chocolatiers.take"
    flavor: Flavor = argument("The card to take.")


@record
class Swap(Command):
    """Action: put one card on the tray, then take two from it."""

    type = "chocolatiers.swap"
    give: Flavor = argument("The card to put down.")
    take: tuple[Flavor, ...] = argument("The two cards to take, in any order.", least=2, most=2)

    def __post_init__(self) -> None:
        object.__setattr__(self, "take", tuple(sorted(self.take)))


@record
class Trade(Command):
    """Action, with the option `rival_trade`: give a rival a card, and get one picked by chance."""

    type = "chocolatiers.trade"
    rival: int = argument("The rival's seat.")
    give: Flavor = argument("The card to give.")


@record
class Box(Command):
    """Bonus: discard cards to take the top tile of a stack. Placing it comes next."""

    type = "chocolatiers.box"
    stack: int = argument("The stack, counted from 0.", least=0, most=STACKS - 1)
    pay: tuple[Flavor, ...] = argument("The cards to discard, in any order.", most=HAND_LIMIT + 2)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pay", tuple(sorted(self.pay)))


@record
class PlaceTile(Command):
    """Lay the tile that you have just taken in your display."""

    type = "chocolatiers.place_tile"
    row: int = argument(_ROW)
    col: int = argument(_COL)
    rotation: int = argument("Quarter turns clockwise.", least=0, most=3)


@record
class PlaceWild(Command):
    """Bonus: put a wild on a quadrant of your display."""

    type = "chocolatiers.place_wild"
    row: int = argument(_ROW)
    col: int = argument(_COL)
    quadrant: Quadrant = argument("The corner of that tile, as it lies.")


@record
class EndTurn(Command):
    """Skip the bonus."""

    type = "chocolatiers.end_turn"


@record
class Discard(Command):
    """Discard a card, when you end your turn with more than six."""

    type = "chocolatiers.discard"
    flavor: Flavor = argument("The card to discard.")
