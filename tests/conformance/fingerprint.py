"""A mutable state as a value that can be kept and compared."""

import dataclasses
from functools import cache
from operator import attrgetter


def fingerprint(value):
    return _taker(type(value))(value)


@cache
def _taker(cls):
    if cls in (list, tuple):
        return lambda items: [item if type(item) is int else fingerprint(item) for item in items]
    if issubclass(cls, dict):
        return lambda items: {key: fingerprint(item) for key, item in items.items()}
    if cls is set:
        return frozenset
    frozen = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen
    if not frozen and getattr(cls, "__slots__", ()):
        parts = attrgetter("__class__", *cls.__slots__)
        return lambda value: fingerprint(parts(value))
    return lambda value: value
