"""Positions of Chocolatiers, written as the rules page writes them."""

import random

import pytest

from domain.chance import ImaginedChance
from domain.errors import Illegal
from domain.games.chocolatiers.components import FLAVORS, TILE, TILES, Quadrant, Tile, count_cards
from domain.games.chocolatiers.display import Display
from domain.games.chocolatiers.game import CHOCOLATIERS as GAME
from domain.games.chocolatiers.state import Phase

T, N, R, M, B, V = FLAVORS
_LETTERS = {flavor.name[0]: flavor for flavor in FLAVORS}


def cards(letters):
    return tuple(_LETTERS[letter] for letter in letters.split())


def held(letters):
    return count_cards(cards(letters))


def draw(picture):
    """A display of made-up tiles. `*` is a wild, `.` is empty, and blanks are no tile."""
    lines = [line for line in picture.strip("\n").splitlines() if line.strip(" -+")]
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    grid = [[cell.split() for cell in line[margin:].split("|")] for line in lines]
    display = Display()
    for row, (upper, lower) in enumerate(zip(grid[::2], grid[1::2], strict=True)):
        for col, (top, bottom) in enumerate(zip(upper, lower, strict=True)):
            if marks := [*top, *reversed(bottom)]:
                tile = Tile("drawn", tuple(_LETTERS.get(mark) for mark in marks), 0)
                display = display.with_tile(tile, row, col, 0)
                for quadrant in Quadrant:
                    if marks[quadrant] == "*":
                        display = display.with_wild(row, col, quadrant)
    return display


def laid(*cells):
    """A display of real tiles, where only the shape matters."""
    display = Display()
    for tile, (row, col) in zip(TILES, cells, strict=False):
        display = display.with_tile(tile, row, col, 0)
    return display


FIVE_TILES = laid((0, 0), (0, 1), (0, 2), (1, 0), (1, 1))


class Position:
    """A dealt game with seat 0 to act, changed to have what a test names."""

    def __init__(self, players=2, *, hand=None, tray=None, top=None, display=None, **options):
        self.chance = ImaginedChance(random.Random(0))
        phase = options.pop("phase", Phase.ACTION)
        self.state = state = GAME.start(players, 0, GAME.options(**options), self.chance)
        state.phase = phase
        if hand is not None:
            state.mover.hand = held(hand)
        if tray is not None:
            state.tray = held(tray)
        if top is not None:
            state.tops = [TILE[top]] * len(state.tops)
        if display is not None:
            state.mover.display = display

    def play(self, *commands):
        """The last command's events."""
        for command in commands:
            assert command in GAME.legal(self.state)
            events = GAME.play(self.state, command, self.chance)
        return events

    def refuses(self, command, code):
        """The sentence that the player is given."""
        before = GAME.describe(self.state)
        assert command not in GAME.legal(self.state)
        with pytest.raises(Illegal) as refusal:
            GAME.play(self.state, command, self.chance)
        assert refusal.value.code == code
        assert GAME.describe(self.state) == before
        return refusal.value.detail

    def pass_turn(self):
        """A turn in which the seat to act takes a card and no bonus."""
        seat = self.state.to_act
        while self.state.to_act == seat and not self.state.over:
            legal = GAME.legal(self.state)
            self.play(legal[-1] if self.state.phase is Phase.BONUS else legal[0])


def in_bonus(players=2, **details):
    return Position(players, phase=Phase.BONUS, **details)


def placing(display, tile="t30", players=2):
    position = Position(players, display=display, phase=Phase.PLACE_TILE)
    position.state.tile_in_hand = TILE[tile]
    return position
