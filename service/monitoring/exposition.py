"""The whole deployment's metrics, in Prometheus's text format."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from redis import RedisError

from service.clock import Now
from service.monitoring.meter import REPORT_S, STREAMS_REPORT_MS, Meter
from service.monitoring.series import BOUNDS_S, COUNTERS, HISTOGRAMS, RESPONSES, SUM
from service.store.due import DueWork
from service.store.queues import Queues
from service.store.totals import Totals

_BUCKETS = [*map(str, BOUNDS_S), "+Inf"]


class Exposition:
    def __init__(
        self, meter: Meter, totals: Totals, due: DueWork, queues: Queues, now: Now
    ) -> None:
        self._meter = meter
        self._totals = totals
        self._due = due
        self._queues = queues
        self._now = now

    def text(self) -> bytes:
        # Long enough for every other process to report what it did before this was asked for.
        time.sleep(1.5 * REPORT_S)
        self._meter.report()
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        """A store that is down shows as that, since a scrape matters most just then."""
        up = GaugeMetricFamily("conche_up", "Whether it answered this scrape.", labels=["part"])
        parts: dict[str, Callable[[], Iterator[Metric]]] = {
            "store": self._of_the_store,
            "queues": self._of_the_queues,
        }
        for part, read in parts.items():
            try:
                yield from list(read())
                up.add_metric([part], 1)
            except RedisError:
                up.add_metric([part], 0)
        yield up

    def _of_the_store(self) -> Iterator[Metric]:
        # The sweeper keeps putting off work that is in a queue, so that has its age from there.
        times = [self._due.earliest(), self._queues.earliest()]
        yield GaugeMetricFamily(
            "conche_oldest_due_work_seconds",
            "How long the oldest work has waited, for the sweeper or in a queue.",
            max([0, *(self._now() - at for at in times if at is not None)]) / 1000,
        )

    def _of_the_queues(self) -> Iterator[Metric]:
        depths = GaugeMetricFamily("conche_queue_depth", "Jobs that wait.", labels=["queue"])
        for queue, depth in self._queues.depths().items():
            depths.add_metric([queue], depth)
        yield depths
        streams = self._totals.streams(since=self._now() - 3 * STREAMS_REPORT_MS)
        yield GaugeMetricFamily("conche_open_streams", "Streams and long polls.", streams)
        yield from _counted(self._totals.counts())


def _counted(counts: dict[str, int]) -> Iterator[Metric]:
    found = defaultdict[str, dict[str, dict[str, int]]](lambda: defaultdict(dict))
    # A series that is missing until its first fault would hide that fault from `increase`.
    faults = {f"{RESPONSES.name} {status} ": 0 for status in (500, 503)}
    for series, count in sorted((faults | counts).items()):
        name, value, part = series.split(" ")
        found[name][value][part] = count
    for name, label, meaning in COUNTERS:
        counter = CounterMetricFamily(name, meaning, labels=[label])
        for value, parts in found[name].items():
            counter.add_metric([value], parts[""])
        yield counter
    for name, label, meaning in HISTOGRAMS:
        histogram = HistogramMetricFamily(name, meaning, labels=[label])
        for value, parts in found[name].items():
            within = accumulate(parts.get(str(bucket), 0) for bucket in range(len(_BUCKETS)))
            histogram.add_metric([value], [*zip(_BUCKETS, within, strict=True)], parts[SUM] / 1e6)
        yield histogram
