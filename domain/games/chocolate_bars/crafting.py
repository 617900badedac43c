"""Where an ingredient may go, and what it scores there."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from domain.games.chocolate_bars.components import (
    BAR_SIZE,
    FAMILY,
    POINTS,
    Family,
    Ingredient,
    Layers,
    Tool,
)

_REFINED_VALUE = 3
_WHISK_POINTS = 2
_GOLD_LEAF_POINTS = 4
_WRAPPER_POINTS = 6
_DOUBLED = {Tool.ROASTER: (Family.COCOA, Family.NUT), Tool.INFUSER: (Family.FRUIT, Family.SPICE)}


@lru_cache(maxsize=1 << 13)
def has_family_of(bar: Layers, ingredient: Ingredient) -> bool:
    return FAMILY[ingredient] in [FAMILY[layer] for layer in bar]


def crafts(
    mat: Sequence[Layers], held: Iterable[Ingredient], tool: Tool | None
) -> Iterator[tuple[Ingredient, int | None]]:
    """Each ingredient with each bar that would take it. None is a new bar."""
    unfinished = [(number, bar) for number, bar in enumerate(mat) if len(bar) < BAR_SIZE]
    for ingredient in held:
        yield ingredient, None
        for number, bar in unfinished:
            if not (ingredient in bar if tool is Tool.WHISK else has_family_of(bar, ingredient)):
                yield ingredient, number


@lru_cache(maxsize=1 << 13)
def value_of(bar: Layers) -> int:
    return sum([POINTS[layer] for layer in bar])


def extended(mat: tuple[Layers, ...], ingredient: Ingredient, bar: int) -> tuple[Layers, ...]:
    """The mat after a craft. The number after the last bar's starts a new one."""
    below = mat[bar] if bar < len(mat) else ()
    return (*mat[:bar], (*below, ingredient), *mat[bar + 1 :])


def earnings(
    mat: Sequence[Layers],
    ingredient: Ingredient,
    bar: int | None,
    tool: Tool | None,
    last_ingredient: Ingredient | None,
) -> tuple[int, int]:
    """What a craft would score in all, and how much of that the tool would earn."""
    below = () if bar is None else mat[bar]
    layers = (*below, ingredient)
    extra = 0
    match tool:
        case Tool.TEMPERING_STONE:
            extra = POINTS[ingredient]
        case Tool.REFINER:
            extra = sum([max(0, _REFINED_VALUE - POINTS[layer]) for layer in layers])
        case Tool.ROASTER | Tool.INFUSER:
            extra = sum([POINTS[layer] for layer in layers if FAMILY[layer] in _DOUBLED[tool]])
        case Tool.WHISK if has_family_of(below, ingredient):
            extra = _WHISK_POINTS
        case Tool.GOLD_LEAF if all(ingredient not in other for other in mat):
            extra = _GOLD_LEAF_POINTS
        case Tool.WRAPPER if len(layers) == BAR_SIZE:
            extra = _WRAPPER_POINTS
        case Tool.TASTING_SPOON if last_ingredient is not None:
            extra = POINTS[last_ingredient]
    return value_of(layers) + extra, extra
