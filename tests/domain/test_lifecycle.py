from dataclasses import replace

import pytest

from domain.bots.levels import STAND_IN, Level
from domain.errors import Refusal
from domain.game import Standing
from domain.games.chocolatiers.commands import EndTurn, Swap, Trade
from domain.games.chocolatiers.game import CHOCOLATIERS as GAME
from domain.match import commands, events
from domain.match.evolve import fold
from domain.match.result import EndReason, rank
from domain.match.state import Status
from domain.match.table import Clock, Occupant, SeatKind
from tests.domain.tables import DAY, LoggedMatch, person

OPEN = Occupant(SeatKind.OPEN)
BOT = Occupant(SeatKind.BOT, level=Level.EASY)


def invited(number):
    return Occupant(SeatKind.INVITE, f"p{number}")


def refused(table, seat, command):
    with pytest.raises(Refusal) as refusal:
        table.propose(seat, command)
    return refusal.value.code


def started(players=2, **details):
    return LoggedMatch(GAME, players, first_seat=0, **details)


def test_filling_the_last_seat_starts_the_match_in_the_same_entry():
    table = LoggedMatch(GAME, [person(0), OPEN, OPEN])
    table.submit(1, commands.Join("p1"))
    assert (table.match.status, table.match.state) == (Status.OPEN, None)
    assert isinstance(table.submit(2, commands.Join("p2")).events[1], events.Started)
    assert table.match.status is Status.ACTIVE
    assert refused(table, None, commands.Join("p3")) == "match_full"


def test_an_invitation_reserves_its_seat_until_it_is_declined():
    table = LoggedMatch(GAME, [person(0), invited(1)])
    assert refused(table, 1, commands.Join("p2")) == "match_full"
    assert refused(table, 0, commands.Decline()) == "not_invited"
    table.submit(1, commands.Decline())
    table.submit(1, commands.Join("p2"))
    assert table.match.seats == (person(0), person(2))


def test_an_invited_player_gets_their_own_seat_and_not_the_first():
    table = LoggedMatch(GAME, [OPEN, invited(1), person(0)])
    assert refused(table, 0, commands.Join("p1")) == "wrong_seat"
    table.submit(1, commands.Join("p1"))
    assert refused(table, 0, commands.Join("p1")) == "already_seated"


def test_leaving_an_open_table_frees_the_seat_unless_it_is_the_creators():
    table = LoggedMatch(GAME, [person(0), person(1), OPEN])
    table.submit(1, commands.Leave())
    assert table.match.seats == (person(0), OPEN, OPEN)
    table.submit(0, commands.Leave())
    assert table.match.status is Status.ABORTED
    assert refused(table, 1, commands.Join("p1")) == "match_over"


def test_a_started_match_is_left_by_resigning_and_an_open_one_is_not():
    assert refused(started(), 1, commands.Leave()) == "match_started"
    waiting = LoggedMatch(GAME, [person(0), OPEN])
    assert refused(waiting, 0, commands.Resign()) == "match_not_started"


def test_only_its_creator_calls_off_an_open_table():
    table = LoggedMatch(GAME, [person(0), person(1), OPEN])
    assert refused(table, 1, commands.Abort()) == "not_creator"
    table.submit(0, commands.Abort())
    assert (table.match.status, table.match.result) == (Status.ABORTED, None)


def test_abort_works_only_before_every_player_has_had_a_turn():
    table = started(3)
    for _ in range(3):
        assert isinstance(table.propose(1, commands.Abort()).events[0], events.Aborted)
        table.finish_turn()
    assert refused(table, 1, commands.Abort()) == "too_late_to_abort"


def test_a_creator_without_a_seat_can_abort_bots_but_not_people():
    assert LoggedMatch(GAME, [BOT, BOT]).propose(None, commands.Abort())
    assert refused(LoggedMatch(GAME, [person(1), BOT]), None, commands.Abort()) == "not_seated"


def test_those_who_leave_rank_last_in_the_order_they_left():
    table = started(4)
    table.submit(0, commands.Resign())
    assert table.match.bot_to_act is STAND_IN
    assert refused(table, 0, commands.Resign()) == "already_left"
    table.submit(3, commands.Resign())
    assert table.match.status is Status.ACTIVE
    table.submit(1, commands.Resign())
    assert table.match.result.reason is EndReason.RESIGNED
    assert table.match.result.ranks == (4, 2, 1, 3)


def test_a_leaver_ranks_last_whatever_the_score_and_ties_share_a_rank():
    standings = [Standing(score, (score,)) for score in (99, 5, 5, 0)]
    assert rank(standings) == (1, 2, 2, 4)
    assert rank(standings, leavers=[0]) == (4, 1, 1, 3)


def test_undo_appends_an_entry_and_restores_the_position():
    table = started()
    before = GAME.describe(table.match.state)
    table.move(table.legal()[0])
    assert refused(table, 1, commands.Undo()) == "not_your_turn"
    assert table.submit(0, commands.Undo()).events == (events.Undone(0, restored_version=1),)
    assert (GAME.describe(table.match.state), table.match.version) == (before, 3)
    assert GAME.describe(fold(GAME, table.entries).state) == before
    assert refused(table, 0, commands.Undo()) == "cannot_undo"


@pytest.mark.parametrize("kind", [Swap, Trade])
def test_what_drew_or_revealed_cannot_be_undone(kind):
    table = started(rival_trade=True)
    table.move(next(command for command in table.legal() if isinstance(command, kind)))
    assert refused(table, 0, commands.Undo()) == "cannot_undo"


def test_undo_does_not_reach_back_into_an_earlier_turn():
    table = started()
    table.move(table.legal()[0])
    table.move(EndTurn())
    assert refused(table, 1, commands.Undo()) == "cannot_undo"


def test_the_server_cannot_call_time_or_expire_a_table_early():
    table = started(clock=Clock(60))
    table.now += 59_999
    assert refused(table, None, commands.TimeOut()) == "time_remains"
    assert refused(table, None, commands.ExtendClock(table.now)) == "cannot_extend"
    table.now += DAY
    assert refused(table, None, commands.Expire()) == "not_expired"
    assert refused(table, 1, commands.TimeOut()) == "wrong_game"
    assert refused(LoggedMatch(GAME, [person(0), OPEN]), None, commands.Expire()) == "not_expired"


def test_deciding_changes_nothing():
    table = started()
    before = GAME.describe(table.match.state), replace(table.match, state=None)
    table.propose(0, table.legal()[0])
    table.propose(0, commands.Resign())
    assert (GAME.describe(table.match.state), replace(table.match, state=None)) == before


def test_entropy_changes_its_own_draws_and_every_later_one():
    def deal(first, second):
        table = LoggedMatch(GAME, [person(0), OPEN, OPEN])
        table.submit(1, commands.Join("p1"), first)
        return table.submit(2, commands.Join("p2"), second).events

    deals = [deal(None, None), deal("a", None), deal("b", None), deal("a", "b"), deal(None, "ab")]
    assert len(set(deals)) == len(deals)
    assert deal("a", "b") == deals[3]
