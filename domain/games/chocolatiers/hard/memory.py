"""Dealing the hidden cards to fit all that a seat has seen. Most came off the tray in the open."""

from collections.abc import Iterable

from domain.bots.sight import Sight
from domain.chance import Chance
from domain.games.chocolatiers import events
from domain.games.chocolatiers.components import DECK, FLAVORS, Flavor, count_cards, list_cards
from domain.games.chocolatiers.imagine import imagine
from domain.games.chocolatiers.state import State
from domain.games.chocolatiers.view import View
from domain.pile import Pile
from domain.records import Event


class Memory:
    def __init__(self, sight: Sight[View], chance: Chance) -> None:
        self._seat = sight.seat
        self._table = imagine(sight.view, sight.seat, chance)
        self._held = [count_cards(()) for _ in sight.view.players]
        """The cards that each seat is sure to hold."""
        self._traders: set[int] = set()
        self._traded = count_cards(())
        """Cards that are sure to be with one of the seats that have traded out of sight."""
        self._discards = count_cards(())
        self._deck: list[int] | None = None
        """Known exactly once the discards have become the deck."""
        for event in sight.history:
            self._recall(event)

    def deal(self, chance: Chance) -> State:
        state = self._table.copy()
        rivals = [seat for seat in range(len(state.players)) if seat != self._seat]
        placed = (state.players[self._seat].hand, state.tray, state.discards, self._traded)
        known = (*placed, *(self._held[seat] for seat in rivals), self._deck or count_cards(()))
        unseen = Pile(DECK[flavor] - sum([cards[flavor] for cards in known]) for flavor in FLAVORS)
        gaps = Pile([0] * len(state.players))
        for seat in rivals:
            gaps.shuffled[seat] = sum(state.players[seat].hand) - sum(self._held[seat])
            state.players[seat].hand = self._held[seat][:]
        for card in list_cards(self._traded):
            room = Pile(gap * (seat in self._traders) for seat, gap in enumerate(gaps.shuffled))
            gaps.take(seat := room.pick(chance))
            state.players[seat].hand[card] += 1
        for seat in rivals:
            for _ in range(gaps.shuffled[seat]):
                state.players[seat].hand[unseen.deal(chance)] += 1
        state.deck = unseen if self._deck is None else Pile(self._deck)
        return state

    def _recall(self, event: Event) -> None:
        match event:
            case events.CardTaken(seat, flavor):
                self._held[seat][flavor] += 1
            case events.CardsSwapped(seat, gave, took):
                self._lose(seat, gave)
                for flavor in took:
                    self._held[seat][flavor] += 1
            case events.CardsTraded(seat, rival, gave, got) if gave is not None and got is not None:
                self._lose(seat, gave)
                self._lose(rival, got)
                self._held[seat][got] += 1
                self._held[rival][gave] += 1
            case events.CardsTraded(seat, rival):
                self._blur(seat)
                self._blur(rival)
            case events.BoxTaken(seat, paid=paid):
                self._discard(seat, paid)
            case events.CardDiscarded(seat, flavor):
                self._discard(seat, [flavor])
            case events.DiscardsShuffled():
                self._deck, self._discards = self._discards, count_cards(())
            case events.TrayFilled(cards) if self._deck is not None:
                for flavor in cards:
                    self._deck[flavor] -= 1

    def _lose(self, seat: int, flavor: Flavor) -> None:
        if self._held[seat][flavor]:
            self._held[seat][flavor] -= 1
        elif seat in self._traders and self._traded[flavor]:
            self._traded[flavor] -= 1

    def _discard(self, seat: int, cards: Iterable[Flavor]) -> None:
        for flavor in cards:
            self._lose(seat, flavor)
            self._discards[flavor] += 1

    def _blur(self, seat: int) -> None:
        """Any one card may have changed hands."""
        self._traders.add(seat)
        for flavor in FLAVORS:
            if self._held[seat][flavor]:
                self._held[seat][flavor] -= 1
                self._traded[flavor] += 1
