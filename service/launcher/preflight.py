"""Checks the outside stores when a role starts, and warns of what it finds."""

import logging
import time

from service.config import Settings, SetupError
from service.launcher.outside_store import (
    UnreachableError,
    connect,
    find_risks,
    is_cluster,
    printable_url,
)

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.25


class Preflight:
    def __init__(self, settings: Settings) -> None:
        urls = {"CONCHE_REDIS_URL": settings.redis_url, "CONCHE_QUEUE_URL": settings.queue_url}
        self._unchecked = {setting: url for setting, url in urls.items() if url is not None}
        self._queue_setting = "CONCHE_QUEUE_URL" if settings.queue_url else "CONCHE_REDIS_URL"
        self._replicas = settings.wait_for_replicas
        self._reported_down: set[str] = set()

    def attempt(self) -> None:
        """Check each store that answers. One that is down is left for later: it may be starting."""
        for setting, url in list(self._unchecked.items()):
            try:
                with connect(setting, url) as client:
                    if setting == self._queue_setting and is_cluster(client):
                        raise SetupError(
                            f"The store at {printable_url(url)} is a cluster, which the queues "
                            "cannot use; set CONCHE_QUEUE_URL to a single Redis or Valkey."
                        )
                    # The queues hold nothing that cannot be rebuilt.
                    risks = (
                        list(find_risks(client, self._replicas))
                        if setting == "CONCHE_REDIS_URL"
                        else []
                    )
            except UnreachableError as cause:
                if setting not in self._reported_down:
                    self._reported_down.add(setting)
                    log.warning(
                        "The store at %s does not answer (%s). Waiting for it; start it, or "
                        "correct %s.",
                        printable_url(url),
                        cause,
                        setting,
                    )
                continue
            del self._unchecked[setting]
            for risk in risks:
                log.warning("The store at %s %s", printable_url(url), risk)

    def finish(self) -> None:
        while self._unchecked:
            time.sleep(_RETRY_SECONDS)
            self.attempt()
