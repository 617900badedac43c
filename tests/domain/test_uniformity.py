"""Seeded, so each of these either always passes or always fails."""

import hashlib
from collections import Counter
from itertools import product

import pytest

from domain.chance import SeededChance, mix_entropy
from domain.pile import Pile

SEED = hashlib.sha256(b"uniformity").digest()
DRAWS = 12_000


def fits(outcomes, weights):
    """Pearson's test at the 0.1% level, with Wilson and Hilferty's form of the critical value."""
    seen = Counter(outcomes)
    scale = seen.total() / sum(weights.values())
    statistic = sum((seen[k] - w * scale) ** 2 / (w * scale) for k, w in weights.items())
    freedom = len(weights) - 1
    spread = 2 / (9 * freedom)
    limit = freedom * (1 - spread + 3.09 * spread**0.5) ** 3
    return seen.keys() <= weights.keys() and statistic < limit


def evenly(outcomes):
    return dict.fromkeys(outcomes, 1)


def test_a_slightly_loaded_die_fails_the_test():
    chance = SeededChance(SEED, 1)
    assert not fits((chance.below(32) % 6 for _ in range(DRAWS)), evenly(range(6)))


@pytest.mark.parametrize("bound", [2, 3, 6, 39, 48])
def test_the_draws_of_one_entry_are_uniform(bound):
    chance = SeededChance(SEED, 1)
    assert fits((chance.below(bound) for _ in range(DRAWS)), evenly(range(bound)))


@pytest.mark.parametrize(
    "chance_of",
    [
        pytest.param(lambda n: SeededChance(SEED, n), id="entries"),
        pytest.param(lambda n: SeededChance(n.to_bytes(32), 1), id="seeds"),
        pytest.param(lambda n: SeededChance(SEED, 1, mix_entropy(SEED, str(n))), id="entropy"),
    ],
)
def test_a_die_is_uniform_and_independent_of_its_neighbour_across(chance_of):
    throws = [chance_of(n).below(6) for n in range(DRAWS)]
    assert fits(zip(throws[::2], throws[1::2], strict=True), evenly(product(range(6), repeat=2)))


def test_a_bound_that_does_not_divide_the_word_has_no_modulo_bias():
    chance, third = SeededChance(SEED, 1), 1 << 62
    assert fits((chance.below(3 * third) // third for _ in range(DRAWS)), evenly(range(3)))


def test_each_card_of_a_pile_is_as_likely_to_come_up_and_none_from_underneath():
    chance, pile = SeededChance(SEED, 1), Pile([9, 0, 4, 1, 2], under=[1, 3])
    assert fits((pile.pick(chance) for _ in range(DRAWS)), {0: 9, 2: 4, 3: 1, 4: 2})


def test_dealing_a_pile_out_is_a_fair_shuffle():
    chance, pile = SeededChance(SEED, 1), Pile([1, 1, 1, 1])
    orders = (order for order in product(range(4), repeat=4) if len(set(order)) == 4)
    assert fits((tuple(pile.pick_many(chance, 4)) for _ in range(DRAWS)), evenly(orders))
