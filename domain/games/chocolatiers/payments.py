"""Which cards pay for a tile: each chocolate by its own card, or by any two identical ones."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product

from domain.games.chocolatiers.components import (
    FLAVORS,
    HAND_LIMIT,
    TILE,
    Flavor,
    Tile,
    count_cards,
    list_cards,
)

Payment = tuple[Flavor, ...]
_TOP_BITS = int.from_bytes(b"\x80" * len(FLAVORS))


@cache
def price(tile_id: str) -> tuple[int, ...]:
    """The tile's chocolates, counted by flavor."""
    return tuple(count_cards(f for f in TILE[tile_id].quadrants if f is not None))


@cache
def _every_payment(tile_id: str) -> dict[Payment, int]:
    """Each payment that a hand could hold, smallest first, with its counts packed."""
    ways = [[(flavor,), *((f, f) for f in FLAVORS)] for flavor in list_cards(price(tile_id))]
    found = {tuple(sorted(card for part in parts for card in part)) for parts in product(*ways)}
    ordered = sorted(found, key=lambda cards: (len(cards), cards))
    return {cards: _packed(count_cards(cards)) for cards in ordered if len(cards) <= HAND_LIMIT + 1}


def pays(cards: Payment, tile: Tile) -> bool:
    """Whether these sorted cards pay exactly, with none left over."""
    return cards in _every_payment(tile.id)


@lru_cache(maxsize=1 << 16)
def payments(tile_id: str, hand: tuple[int, ...]) -> tuple[Payment, ...]:
    # One subtraction compares every flavor: a byte loses its top bit if the hand has too few.
    held, every = _packed(hand) | _TOP_BITS, _every_payment(tile_id).items()
    return tuple([cards for cards, counts in every if (held - counts) & _TOP_BITS == _TOP_BITS])


def _packed(counts: Sequence[int]) -> int:
    return int.from_bytes(bytes(counts))


def shortfall(tile: Tile, cards: Sequence[int]) -> tuple[Payment, int]:
    """The chocolates that have no card of their own, and how many of them pairs cannot cover."""
    needs = price(tile.id)
    unmatched = list_cards([max(0, need - held) for need, held in zip(needs, cards, strict=True)])
    pairs = sum(max(0, held - need) // 2 for need, held in zip(needs, cards, strict=True))
    return unmatched, max(0, len(unmatched) - pairs)
