"""A bot's turn: the same view that a person gets, and the same handler."""

import logging
import random
from contextlib import suppress

from domain.bots.levels import Level
from domain.match.state import Match
from domain.records import Command
from service.bootstrap import Services
from service.matches.handler import StaleVersion
from service.store.due import LEASE_MS, Work

logger = logging.getLogger(__name__)


def play_turn(services: Services, work: Work) -> None:
    rng = random.Random()
    snapshot = services.snapshots.latest(work.owner)
    while (level := snapshot.match.bot_to_act) and str(snapshot.match.turn) == work.subject:
        command = _choose(snapshot.match, level, rng)
        # Another worker may have the same job. Whichever is second finds the move made.
        with suppress(StaleVersion):
            services.handler.submit_at(snapshot, snapshot.match.to_act, command)
        services.due.postpone([work], services.now() + LEASE_MS)
        snapshot = services.snapshots.latest(work.owner)


def _choose(match: Match, level: Level, rng: random.Random) -> Command:
    """A faulty bot plays badly, and never stalls a match."""
    sight = match.game.sight(match.state)
    if len(sight.legal) == 1:
        return sight.legal[0]
    try:
        command = match.game.bots[level](sight, rng)
        if command in sight.legal:
            return command
        logger.error("A bot chose an illegal %s in %s", command.type, match.table.id)
    except Exception:
        logger.exception("A bot failed in %s", match.table.id)
    return rng.choice(sight.legal)
