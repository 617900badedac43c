"""Positions of Chocolate Bars, written with the cards' ids."""

from domain.chance import SeededChance
from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.components import INGREDIENTS, Ingredient, Tool
from domain.games.chocolate_bars.game import CHOCOLATE_BARS as BARS


def ingredients(text):
    return tuple(Ingredient[word.upper()] for word in text.split())


def tools(text):
    return tuple(Tool[word.upper()] for word in text.split())


class Position:
    """Two players, and seat 0 has drawn. In `mat`, a `|` parts the bars."""

    def __init__(self, hand, *, tools_held="whisk wrapper", mat="", last=None):
        self.chance = SeededChance(bytes(32), 1)
        self.state = state = BARS.new_state(2, 0, BARS.options())
        state.round = 1
        state.last_ingredient = last and Ingredient[last.upper()]
        self.me, self.rival = state.players
        self.me.bars = tuple(ingredients(bar) for bar in mat.split("|") if bar)
        for card in ingredients(mat.replace("|", " ")):
            state.ingredient_stack.take(card)
        self._deal(self.me, ingredients(hand), 5, tools(tools_held), 2)
        self._deal(self.rival, (), 4, (), 2)

    def _deal(self, player, named, count, named_tools, tool_count):
        """Hands are made up to their usual size with the last kinds in the stacks."""
        for stack, held, cards, size in (
            (self.state.ingredient_stack, player.ingredients, named, count),
            (self.state.tool_stack, player.tools, named_tools, tool_count),
        ):
            for index in range(size):
                spare = max(kind for kind, left in enumerate(stack.shuffled) if left)
                card = cards[index] if index < len(cards) else spare
                stack.take(card)
                held[card] += 1

    def play(self, tool):
        return BARS.play(self.state, PlayTool(Tool[tool.upper()]), self.chance)

    def craft(self, ingredient, bar=None):
        return BARS.play(self.state, Craft(Ingredient[ingredient.upper()], bar), self.chance)

    def rival_crafts(self):
        held = next(card for card in INGREDIENTS if self.rival.ingredients[card])
        return self.craft(held.name)

    def view(self, viewer=0):
        return BARS.show(self.state, viewer)
