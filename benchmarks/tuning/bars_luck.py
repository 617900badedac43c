"""How lucky a draw in Chocolate Bars was: the card's rough worth, less that of the average draw.

Whatever the worths, luck averages nothing, so poor ones would slow the fit and not bend it. These
are from a regression of the network's surprises on the cards drawn.
"""

from domain.games.chocolate_bars.components import BAR_SIZE, FAMILY, INGREDIENTS, POINTS
from domain.games.chocolate_bars.crafting import has_family_of, value_of
from domain.games.chocolate_bars.events import IngredientsDrawn, ToolsDrawn

_TOOL_WORTH = (-0.1, -0.9, 1.2, 1.2, -0.5, 0.3, -0.5, -0.3)


def luck_of(state, event) -> float:
    """Of a draw that is about to be applied to the state. Any other event has none."""
    if isinstance(event, ToolsDrawn):
        worths, stack = _TOOL_WORTH, state.tool_stack.shuffled
    elif isinstance(event, IngredientsDrawn):
        worths, stack = _ingredient_worths(state.mover), state.ingredient_stack.shuffled
    else:
        return 0.0
    average = sum(worth * count for worth, count in zip(worths, stack, strict=True)) / sum(stack)
    return sum(worths[card] - average for card in event.cards)


def _ingredient_worths(player) -> list[float]:
    bar = max((bar for bar in player.bars if len(bar) < BAR_SIZE), key=value_of, default=())
    richest = {FAMILY[card]: POINTS[card] for card in INGREDIENTS if player.ingredients[card]}
    placed = set().union(*player.bars)
    worths = []
    for card in INGREDIENTS:
        points, held = POINTS[card], richest.get(FAMILY[card], 0)
        worth = 0.8 * points + 1.4 * (points == 4) + 0.4 * max(0, points - held)
        if bar and not has_family_of(bar, card):
            worth += 0.4 * max(0, points - held) + (0 if held else 0.18 * value_of(bar) - 0.7)
        worths.append(worth + 0.4 * (card not in placed))
    return worths
