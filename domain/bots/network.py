"""A small neural network that judges a position from whole-number readings of it.

Each value of each reading has a row of weights, one for every lane of the hidden layer. A row is
packed into one long integer, so that adding rows adds all lanes at once: in plain Python that is
several times faster than a list. The first lane is linear, and the others count by their size.
"""

import json
import struct
from collections.abc import Sequence
from functools import cache
from importlib import resources
from operator import getitem, mul

Readings = tuple[int, ...]
"""Each from 0 to 99. One that is past the last row of its weights counts as that row."""

_READING_LIMIT = 100
_LANE_BITS = 32


class Network:
    def __init__(self, rows: Sequence[Sequence[Sequence[int]]], outputs: Sequence[float]) -> None:
        """Rows are by reading, then value, then lane. Outputs are by lane."""
        packed = [[_packed(row) for row in table] for table in rows]
        self._tables = [table + table[-1:] * (_READING_LIMIT - len(table)) for table in packed]
        self._linear = outputs[0]
        self._outputs = (0.0, *outputs[1:])
        # Starting each lane from its middle keeps a negative one from borrowing from the next.
        self._middle = _packed([1 << _LANE_BITS - 1] * len(outputs))
        self._lanes = struct.Struct(f"<{len(outputs)}i")

    def __call__(self, readings: Readings) -> float:
        total = sum(map(getitem, self._tables, readings), self._middle) ^ self._middle
        lanes = self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))
        return float(self._linear * lanes[0] + sum(map(mul, self._outputs, map(abs, lanes))))


@cache
def stored(package: str, name: str) -> Network:
    """Weights from benchmarks/tuning. They are read on first use, so start-up does not pay."""
    weights = json.loads(resources.files(package).joinpath(f"{name}.json").read_bytes())
    return Network(list(weights["rows"].values()), weights["outputs"])


def _packed(row: Sequence[int]) -> int:
    return sum(weight << _LANE_BITS * lane for lane, weight in enumerate(row))
