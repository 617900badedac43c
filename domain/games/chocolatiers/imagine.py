"""From what a seat sees back to a whole position."""

from collections.abc import Iterable

from domain.chance import Chance
from domain.games.chocolatiers.components import DECK, TILE, TILE_NUMBER, TILES, count_cards
from domain.games.chocolatiers.display import Display
from domain.games.chocolatiers.state import Phase, Player, State
from domain.games.chocolatiers.view import PlacedTile, View
from domain.pile import Pile


def display_of(tiles: Iterable[PlacedTile]) -> Display:
    display = Display()
    for placed in tiles:
        display = display.with_tile(TILE[placed.tile], placed.row, placed.col, placed.rotation)
        for quadrant in placed.wilds:
            display = display.with_wild(placed.row, placed.col, quadrant)
    return display


def imagine(view: View, seat: int | None, chance: Chance) -> State:
    own = () if seat is None else view.players[seat].hand or ()
    deck = Pile(DECK)
    for card in (*own, *view.tray, *view.discards):
        deck.take(card)
    players = [
        Player(
            count_cards(own if p.seat == seat else (deck.deal(chance) for _ in range(p.hand_size))),
            display_of(p.display),
            p.breakdown.seat_points,
        )
        for p in view.players
    ]
    tops = [stack.top for stack in view.stacks]
    laid = [placed.tile for player in players for placed in player.display.placements]
    unseen_tiles = Pile([1] * len(TILES))
    for tile in filter(None, (*tops, *laid, view.tile_to_place)):
        unseen_tiles.take(TILE_NUMBER[tile.id])
    return State(
        players=players,
        deck=deck,
        tray=count_cards(view.tray),
        discards=count_cards(view.discards),
        unseen_tiles=unseen_tiles,
        tops=tops,
        heights=[stack.height for stack in view.stacks],
        rival_trade=view.rival_trade,
        first_seat=view.first_seat,
        to_act=view.turn,
        phase=view.phase,
        tile_in_hand=view.tile_to_place,
        first_card=view.first_card,
        round=view.round,
        last_tile_round=view.last_tile_round,
        over=view.phase is Phase.OVER,
    )
