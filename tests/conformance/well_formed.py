"""Commands that fit their schemas, whether or not the rules allow them."""

import dataclasses
from enum import Enum

from domain.records import declarations, is_kind_of, item_of, optional_of

_FAR = 1000


def commands_to_try(game, legal, rng, count=12):
    """Some of every type, and near misses: legal commands with one field changed."""
    for cls in game.commands:
        for _ in range(3):
            yield cls(*(_value(field.hint, field, rng) for field in declarations(cls)))
    for command in rng.choices(legal, k=count) if legal else ():
        if fields := declarations(type(command)):
            field = rng.choice(fields)
            changed = _near(getattr(command, field.name), field, rng)
            yield dataclasses.replace(command, **{field.name: changed})


def _near(value, field, rng):
    if type(value) is int:
        return _clamped(value + rng.choice((-2, -1, 1, 2)), field)
    if type(value) is tuple and value:
        items = list(value)
        items.pop(rng.randrange(len(items)))
        size = _clamped(len(value) + rng.choice((-1, 0, 1)), field)
        items += [_value(item_of(field.hint), None, rng) for _ in range(size - len(items))]
        return tuple(items)
    return _value(field.hint, field, rng)


def _value(hint, field, rng):
    if inner := optional_of(hint):
        return None if rng.random() < 0.25 else _value(inner, field, rng)
    if inner := item_of(hint):
        return tuple(_value(inner, None, rng) for _ in range(_clamped(rng.randrange(7), field)))
    if is_kind_of(hint, Enum):
        return rng.choice(list(hint))
    if hint is bool:
        return rng.random() < 0.5
    assert hint is int, f"say here how to make up a {hint}"
    return _clamped(rng.choice((*range(-3, 7), -_FAR, _FAR)), field)


def _clamped(number, field):
    if field and field.least is not None:
        number = max(number, field.least)
    return number if not field or field.most is None else min(number, field.most)
