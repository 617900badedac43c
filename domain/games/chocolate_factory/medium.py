"""A steady player: counts the deck, gathers disks, and keeps them for the kinds that come last."""

import random

from domain.bots.sight import Sight, best
from domain.games.chocolate_factory import commands
from domain.games.chocolate_factory.components import CANDIES, DISK_LIMIT, ROOMS, SPOTS, Candy, Disk
from domain.games.chocolate_factory.view import Player, View
from domain.records import Command

# Worths are in turns saved.
_NEW_KIND = (2.0, 2.0, 2.5, 3.0, 4.0, 6.0)
"""By the number of kinds held: the last ones are the hardest to draw."""
_GREED = 2.5
_SPARE = 1.0
_DISK = 3.0
_STEP = 0.15
_ROLL = 1.2
_HARM = 1.0


def choose(sight: Sight[View], rng: random.Random) -> Command:
    view, me = sight.view, sight.view.players[sight.seat]
    return best(sight.legal, lambda command: _worth(view, me, command), rng)


def _worth(view: View, me: Player, command: Command) -> float:
    """A disk does not use up the turn, so one that is worth playing outranks every action."""
    match command:
        case commands.TakeCandy(rival, candy):
            return _first_or_never(_take(view, me, view.players[rival], candy))
        case commands.GiveCandy(rival, candy):
            return _first_or_never(_give(view, me, view.players[rival], candy))
        case commands.LockCandy(candy):
            return _first_or_never(_lock(view, me, candy))
        case commands.DrawCandy() | commands.Stay():
            return _draw(view, me)
        case commands.Roll():
            return _ROLL
        case commands.Move(space):
            return _arrival(view, me, space)
        case commands.ReturnSpare():
            return _ROLL + (1 if me.score == len(CANDIES) else -1)
        case commands.ReturnDisk(disk):
            return disk is Disk.LOCK
    return 0.0


def _first_or_never(gain: float) -> float:
    return 100 + gain if gain > 0 else -100


def _draw(view: View, me: Player) -> float:
    upcoming = view.deck_shuffled or view.deck_under[:1]
    if all(candy in me.candies for candy in view.deck_shuffled + view.deck_under):
        return _ROLL + 0.1
    total = 0.0
    for candy in upcoming:
        if candy not in me.candies:
            total += _NEW_KIND[me.score]
        elif candy not in me.locked:
            total -= _GREED
    return total / len(upcoming) + 0.01


def _arrival(view: View, me: Player, space: int) -> float:
    worth = _STEP * view.reach.index(space)
    if me.score == len(CANDIES):
        return worth
    if space in ROOMS:
        return worth + max(0.0, _draw(view, me))
    return worth + _DISK * (space in SPOTS and me.hand_size < DISK_LIMIT)


def _take(view: View, me: Player, rival: Player, candy: Candy) -> float:
    return _NEW_KIND[me.score] + _HARM * (candy not in rival.spares) * rival.score


def _give(view: View, me: Player, rival: Player, candy: Candy) -> float:
    return (candy in me.spares and candy in rival.candies and me.score == len(CANDIES)) * 1.0


def _lock(view: View, me: Player, candy: Candy) -> float:
    return 1 + 0.1 * view.deck_shuffled.count(candy)
