"""Which disks rivals may hold, given all that a seat has seen."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import comb, prod

from domain.bots.forks import ForkingPile
from domain.bots.sight import Sight
from domain.chance import Chance
from domain.game import TurnStarted
from domain.games.chocolate_factory import events
from domain.games.chocolate_factory.components import DISK_COUNTS, DISK_LIMIT, DISKS, Disk
from domain.games.chocolate_factory.imagine import imagine
from domain.games.chocolate_factory.state import State
from domain.games.chocolate_factory.view import View
from domain.pile import Pile

_KEEPS_A_LOCK = 0.3
"""How often a player who could lock a card lets a turn go by without doing so."""
_MOST_WORLDS = 3


def worlds(sight: Sight[View], chance: Chance) -> list[tuple[float, State]]:
    """The likeliest ways that the rivals' disks may lie, with odds that add up to 1."""
    memory = _Memory(sight)
    state = imagine(replace(sight.view, disks_under=memory.under), sight.seat, chance)
    state.deck = ForkingPile(state.deck.shuffled, state.deck.under)
    state.pieces = ForkingPile(state.pieces.shuffled, state.pieces.under)
    found = sorted(_arrangements(state, memory, chance), key=lambda world: -world[0])
    total = sum(weight for weight, _ in found[:_MOST_WORLDS])
    return [(weight / total, world) for weight, world in found[:_MOST_WORLDS]]


class _Memory:
    def __init__(self, sight: Sight[View]) -> None:
        self.held = [[0] * len(DISKS) for _ in sight.view.players]
        """The disks that each seat is sure to hold."""
        self.fresh = [False] * len(self.held)
        """Whether the seat has drawn a disk since it last could play one."""
        under: deque[Disk | None] = deque()
        shuffled = sum(DISK_COUNTS)
        for event in sight.history:
            match event:
                case TurnStarted(seat):
                    self.fresh[seat] = False
                case events.DiskDrawn(seat):
                    self.fresh[seat] = True
                    if shuffled:
                        shuffled -= 1
                    elif (disk := under.popleft()) is not None:
                        self.held[seat][disk] += 1
                case events.CandyTaken(seat) | events.CandyGiven(seat):
                    self._forget(seat, [Disk.GIVE_TAKE])
                    under.append(Disk.GIVE_TAKE)
                case events.CandyLocked(seat):
                    self._forget(seat, [Disk.LOCK])
                case events.DiskReturned(seat, disk):
                    # A hand that is known to be all of one kind gives away what left it.
                    if disk is None and sum(self.held[seat]) == max(self.held[seat]) == DISK_LIMIT:
                        disk = DISKS[self.held[seat].index(DISK_LIMIT)]
                    self._forget(seat, DISKS if disk is None else [disk])
                    under.append(disk)
        self.under = tuple(under) if sight.history else sight.view.disks_under

    def _forget(self, seat: int, disks: Sequence[Disk]) -> None:
        for disk in disks:
            self.held[seat][disk] = max(0, self.held[seat][disk] - 1)


def _arrangements(state: State, memory: _Memory, chance: Chance) -> Iterator[tuple[float, State]]:
    rivals = [seat for seat in range(len(state.players)) if seat != state.to_act]
    unseen = Pile(state.disks.shuffled)
    unseen.shuffle_in(
        d for d, seen in zip(state.disks.under, memory.under, strict=True) if seen is None
    )
    elsewhere = len(unseen)
    for seat, disk in product(rivals, DISKS):
        unseen.shuffled[disk] += state.players[seat].hand[disk] - memory.held[seat][disk]
    unknown = [sum(state.players[seat].hand) - sum(memory.held[seat]) for seat in rivals]
    for locks in product(*(range(count + 1) for count in unknown)):
        locks_left = unseen.shuffled[Disk.LOCK] - sum(locks)
        if not 0 <= locks_left <= elsewhere:
            continue
        weight: float = comb(elsewhere, locks_left) * prod(map(comb, unknown, locks))
        world = state.copy()
        for seat, count, locked in zip(rivals, unknown, locks, strict=True):
            rival, sure = world.players[seat], memory.held[seat]
            rival.hand = [sure[Disk.GIVE_TAKE] + count - locked, sure[Disk.LOCK] + locked]
            if rival.kinds > len(rival.locked):
                weight *= _KEEPS_A_LOCK ** max(0, locked - memory.fresh[seat])
        rest = Pile([elsewhere - locks_left, locks_left])
        under = [rest.deal(chance) if disk is None else disk for disk in memory.under]
        world.disks = ForkingPile(rest.shuffled, under)
        yield weight, world
