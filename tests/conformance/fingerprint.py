"""A mutable state as a value that can be kept and compared."""

import dataclasses
from operator import attrgetter


class _Takers(dict):
    """How to take the fingerprint of each class. None is for a value that never changes."""

    def __missing__(self, cls):
        frozen = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen
        self[cls] = None
        if not frozen and getattr(cls, "__slots__", ()):
            parts = attrgetter("__class__", *cls.__slots__)
            self[cls] = lambda value: _of_each(parts(value))
        return self[cls]


def _of_each(items):
    return [item if (take := _TAKERS[type(item)]) is None else take(item) for item in items]


_TAKERS = _Takers(
    {
        list: lambda items: items[:] if items and type(items[0]) is int else _of_each(items),
        tuple: _of_each,
        set: frozenset,
        dict: lambda items: dict(zip(items, _of_each(items.values()), strict=True)),
    }
)


def fingerprint(value):
    return _of_each((value,))
