"""The steps that offer no choice: the deal, and the end of a turn."""

from collections.abc import Iterator

from domain.chance import Chance
from domain.game import TurnStarted
from domain.games.chocolatiers import events
from domain.games.chocolatiers.components import (
    FLAVORS,
    HAND_DEALT,
    HAND_LIMIT,
    IDLE_ROUNDS,
    STACKS,
    TILES,
    TRAY_SIZE,
    Flavor,
)
from domain.games.chocolatiers.payments import price
from domain.games.chocolatiers.state import State
from domain.records import Event


def set_up(state: State, chance: Chance) -> Iterator[Event]:
    for seat in range(len(state.players)):
        yield events.HandDealt(seat, HAND_DEALT, _pick_cards(state, HAND_DEALT, chance))
    yield from _fill_tray(state, chance)
    for stack in range(STACKS):
        yield reveal_tile(state, stack, chance)
    yield TurnStarted(state.first_seat)


def reveal_tile(state: State, stack: int, chance: Chance) -> Event:
    return events.TileRevealed(stack, TILES[state.unseen_tiles.pick(chance)].id)


def after_action(state: State, chance: Chance) -> Iterator[Event]:
    """Skips the bonus only if the whole table can see that there is none.

    So it looks at the size of the hand, and never at its cards.
    """
    mover = state.mover
    if mover.wilds_left and mover.display.placements:
        return
    hand_size = sum(mover.hand)
    if all(hand_size < sum(price(tile.id)) for tile in state.tops if tile):
        yield events.BonusSkipped(state.to_act)
        yield from after_bonus(state, chance)


def after_bonus(state: State, chance: Chance) -> Iterator[Event]:
    if sum(state.mover.hand) > HAND_LIMIT:
        return
    yield from _fill_tray(state, chance)
    following = (state.to_act + 1) % len(state.players)
    if following == state.first_card:
        yield events.GameEnded(events.Ending.SIXTH_TILE)
    elif following == state.first_seat and state.round - state.last_tile_round >= IDLE_ROUNDS:
        yield events.GameEnded(events.Ending.NO_TILES_TAKEN)
    else:
        yield TurnStarted(following)


def _fill_tray(state: State, chance: Chance) -> Iterator[Event]:
    while gaps := TRAY_SIZE - sum(state.tray):
        if not state.deck:
            yield events.DiscardsShuffled()
        yield events.TrayFilled(_pick_cards(state, min(gaps, len(state.deck)), chance))


def _pick_cards(state: State, count: int, chance: Chance) -> tuple[Flavor, ...]:
    return tuple(FLAVORS[kind] for kind in state.deck.pick_many(chance, count))
