"""One reminder in each long turn."""

from contextlib import suppress

from service.clock import Now
from service.matches.snapshots import Snapshots
from service.store import keys
from service.store.commit import AlreadyDone, Committer, Guard, Receipt, RequestKey
from service.store.due import reminder_time
from service.store.notices import REMINDER, Announcement, Notice
from service.store.queues import Queues


class Reminders:
    def __init__(
        self, snapshots: Snapshots, committer: Committer, queues: Queues, now: Now
    ) -> None:
        self._snapshots = snapshots
        self._committer = committer
        self._queues = queues
        self._now = now

    def remind(self, match_id: str, turn: int) -> int | None:
        """Returns the time to try again, unless that is all for this turn."""
        snapshot, now = self._snapshots.latest(match_id), self._now()
        match = snapshot.match
        due, player = reminder_time(match), match.person_to_act
        if match.turn != turn or due is None or player is None or now >= (match.deadline or 0):
            return None
        if now < due:
            return due
        news = Announcement([Notice.of(REMINDER, match, player)._replace(at=now)])
        # An extended deadline or a rebuild makes this work due again. The receipt keeps it to one.
        once = Receipt(RequestKey.of("server", REMINDER, str(turn), b""), keys.receipts(match_id))
        with suppress(AlreadyDone):
            result = self._committer.attempt(
                news.feed_writes,
                guard=Guard.at_head(match_id, snapshot.head),
                receipt=once,
                publish=(keys.MOVED_CHANNEL, f"{match_id}:{match.version}"),
                if_heard=news.if_heard,
            )
            if not result:
                return now
            self._queues.offer(news.work_after(result))
        return None
