"""A beginner: takes the most points on offer now, never plans, and often forgets the tools."""

import random

from domain.bots.sight import Sight, best
from domain.games.chocolate_bars.commands import Craft, PlayTool
from domain.games.chocolate_bars.view import View
from domain.records import Command

_THINKS_OF_TOOLS = 0.5


def choose(sight: Sight[View], rng: random.Random) -> Command:
    view = sight.view
    points = {Craft(c.ingredient, c.bar): c.points for c in view.craft_previews or ()}
    helpful = [t.tool for t in view.tool_previews or () if t.best_points > max(points.values())]
    if helpful and rng.random() < _THINKS_OF_TOOLS:
        return PlayTool(rng.choice(helpful))
    return best(points, points.__getitem__, rng)
