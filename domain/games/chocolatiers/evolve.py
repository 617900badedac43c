"""Applying events to a position."""

from collections.abc import Callable, Iterable
from typing import Any

from domain.game import TurnStarted
from domain.games.chocolatiers import events
from domain.games.chocolatiers.components import TILE, TILE_NUMBER, Flavor, count_cards, list_cards
from domain.games.chocolatiers.state import Phase, State
from domain.records import Event


def evolve(state: State, event: Event) -> None:
    _STEPS[type(event)](state, event)


def _move(cards: Iterable[Flavor], source: list[int], target: list[int]) -> None:
    for card in cards:
        source[card] -= 1
        target[card] += 1


def _draw(state: State, cards: Iterable[Flavor], target: list[int]) -> None:
    for card in cards:
        state.deck.take(card)
        target[card] += 1


def _hand_dealt(state: State, event: events.HandDealt) -> None:
    assert event.cards is not None
    _draw(state, event.cards, state.players[event.seat].hand)


def _tray_filled(state: State, event: events.TrayFilled) -> None:
    _draw(state, event.cards, state.tray)


def _discards_shuffled(state: State, event: events.DiscardsShuffled) -> None:
    state.deck.shuffle_in(list_cards(state.discards))
    state.discards = count_cards(())


def _tile_revealed(state: State, event: events.TileRevealed) -> None:
    state.unseen_tiles.take(TILE_NUMBER[event.tile])
    state.tops[event.stack] = TILE[event.tile]


def _turn_started(state: State, event: TurnStarted) -> None:
    state.to_act = event.seat
    state.phase = Phase.ACTION
    if event.seat == state.first_seat:
        state.round += 1


def _card_taken(state: State, event: events.CardTaken) -> None:
    _move((event.flavor,), state.tray, state.mover.hand)
    state.phase = Phase.BONUS


def _cards_swapped(state: State, event: events.CardsSwapped) -> None:
    _move((event.gave,), state.mover.hand, state.tray)
    _move(event.took, state.tray, state.mover.hand)
    state.phase = Phase.BONUS


def _cards_traded(state: State, event: events.CardsTraded) -> None:
    assert event.gave is not None
    assert event.got is not None
    rival = state.players[event.rival]
    _move((event.gave,), state.mover.hand, rival.hand)
    _move((event.got,), rival.hand, state.mover.hand)
    state.phase = Phase.BONUS


def _box_taken(state: State, event: events.BoxTaken) -> None:
    _move(event.paid, state.mover.hand, state.discards)
    state.tile_in_hand = TILE[event.tile]
    state.tops[event.stack] = None
    state.heights[event.stack] -= 1
    state.last_tile_round = state.round
    state.phase = Phase.PLACE_TILE


def _tile_placed(state: State, event: events.TilePlaced) -> None:
    mover = state.mover
    mover.display = mover.display.with_tile(TILE[event.tile], event.row, event.col, event.rotation)
    state.tile_in_hand = None
    state.phase = Phase.DISCARD


def _first_card_taken(state: State, event: events.FirstCardTaken) -> None:
    state.first_card = event.seat


def _wild_placed(state: State, event: events.WildPlaced) -> None:
    state.mover.display = state.mover.display.with_wild(event.row, event.col, event.quadrant)
    state.phase = Phase.DISCARD


def _bonus_skipped(state: State, event: events.BonusSkipped) -> None:
    state.phase = Phase.DISCARD


def _card_discarded(state: State, event: events.CardDiscarded) -> None:
    _move((event.flavor,), state.mover.hand, state.discards)


def _game_ended(state: State, event: events.GameEnded) -> None:
    state.phase = Phase.OVER
    state.over = True


_STEPS: dict[type[Event], Callable[[State, Any], None]] = {
    events.HandDealt: _hand_dealt,
    events.TrayFilled: _tray_filled,
    events.DiscardsShuffled: _discards_shuffled,
    events.TileRevealed: _tile_revealed,
    TurnStarted: _turn_started,
    events.CardTaken: _card_taken,
    events.CardsSwapped: _cards_swapped,
    events.CardsTraded: _cards_traded,
    events.BoxTaken: _box_taken,
    events.TilePlaced: _tile_placed,
    events.FirstCardTaken: _first_card_taken,
    events.WildPlaced: _wild_placed,
    events.BonusSkipped: _bonus_skipped,
    events.CardDiscarded: _card_discarded,
    events.GameEnded: _game_ended,
}
