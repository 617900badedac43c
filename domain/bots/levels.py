"""The strengths that a bot can have."""

from enum import Enum, auto


class Level(Enum):
    """How well a bot plays. The catalog lists the levels that each game offers."""

    EASY = auto()
    MEDIUM = auto()
    HARD = auto()

    @property
    def searches(self) -> bool:
        """Whether it uses a budget and the match's history. The others answer at once."""
        return self is Level.HARD


STAND_IN = Level.MEDIUM
"""Plays for a person who has left, or whose time ran out."""
