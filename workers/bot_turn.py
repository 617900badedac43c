"""A bot's turn: the same view that a person gets, and the same handler."""

import logging
import random
from contextlib import suppress
from time import monotonic

from domain.bots.budget import Budget
from domain.bots.levels import STAND_IN, Level
from domain.codec import wire_name
from domain.match.history import history
from domain.match.state import Match
from domain.records import Command
from service.bootstrap import Services
from service.matches.handler import StaleVersion
from service.monitoring.series import BOT_TIME
from service.store.due import LEASE_MS, Work
from service.store.log import Snapshot
from workers.lease import lease_kept

_SHARE_OF_CLOCK = 0.25
"""No clock runs for a bot, but a table that chose a fast one wants a fast match."""

logger = logging.getLogger(__name__)


def play_turn(services: Services, work: Work) -> None:
    rng = random.Random()
    snapshot = services.snapshots.latest(work.owner)
    budget = Budget(seconds=_seconds_to_think(services, snapshot.match), clock=monotonic)
    turn, began, played = int(work.subject.partition("-")[0]), monotonic(), None
    while (level := snapshot.match.bot_to_act) and snapshot.match.turn == turn:
        played = level
        command = _choose(services, snapshot, level, budget, rng)
        # Another worker may have the same job. Whichever is second finds the move made.
        with suppress(StaleVersion):
            services.handler.submit_at(snapshot, snapshot.match.to_act, command)
        services.due.postpone([work], services.now() + LEASE_MS)
        snapshot = services.snapshots.latest(work.owner)
    if played:
        services.meter.time(BOT_TIME, wire_name(played), monotonic() - began)


def play_long_turn(services: Services, work: Work) -> None:
    with lease_kept(services, work):
        play_turn(services, work)


def _seconds_to_think(services: Services, match: Match) -> float:
    seconds, clock = services.settings.bot_think_ms / 1000, match.table.clock
    return min(seconds, _SHARE_OF_CLOCK * clock.turn_seconds) if clock else seconds


def _choose(
    services: Services, snapshot: Snapshot, level: Level, budget: Budget, rng: random.Random
) -> Command:
    """A faulty bot plays less well, and never stalls a match."""
    match, game = snapshot.match, snapshot.match.game
    legal = game.legal(match.state)
    if len(legal) == 1:
        return legal[0]
    entries = services.snapshots.entries(snapshot, 1, match.version) if level.searches else ()
    sight = game.sight(match.state, history(game, (entry for entry, _ in entries))).within(budget)
    for attempt in (level, STAND_IN) if level.searches else (level,):
        try:
            command = game.bots[attempt](sight, rng)
            if command in legal:
                return command
            logger.error("A bot chose an illegal %s in %s", command.type, match.table.id)
        except Exception:
            logger.exception("A bot failed in %s", match.table.id)
    return rng.choice(legal)
