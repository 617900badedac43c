"""The secrecy filter. Every state and event passes through it on the way out, to bots too."""

import dataclasses
from enum import Enum
from typing import Any

from domain.records import R, Record, declarations, is_kind_of, item_of, optional_of, per_class


class Onlooker(Enum):
    SPECTATOR = "spectator"
    ALL_SEEING = "all"


Viewer = int | Onlooker
"""A seat, or someone without one."""


def conceal(value: R, viewer: Viewer) -> R:
    """The record with None for each field that was not declared visible to this viewer."""
    secrets, parts = _guarded(type(value))
    if viewer is Onlooker.ALL_SEEING or not (secrets or parts):
        return value
    changes: dict[str, Any] = {name: _conceal_part(getattr(value, name), viewer) for name in parts}
    for name, seat_fields in secrets:
        if all(getattr(value, seat_field) != viewer for seat_field in seat_fields):
            changes[name] = None
    return dataclasses.replace(value, **changes) if changes else value  # type: ignore[type-var]


def _conceal_part(part: Any, viewer: Viewer) -> Any:
    if isinstance(part, tuple):
        return tuple(_conceal_part(item, viewer) for item in part)
    return None if part is None else conceal(part, viewer)


@per_class
def _guarded(cls: Any) -> tuple[tuple[tuple[str, tuple[str, ...]], ...], tuple[str, ...]]:
    """The class's secret fields, and its fields that may hold a secret further down."""
    fields = declarations(cls)
    return (
        tuple((field.name, field.seen_by) for field in fields if not field.public),
        tuple(field.name for field in fields if _may_hold_a_secret(field.hint)),
    )


def _may_hold_a_secret(hint: Any) -> bool:
    if inner := optional_of(hint) or item_of(hint):
        return _may_hold_a_secret(inner)
    if not is_kind_of(hint, Record):
        return False
    # A shared class stands for each game's own, whose fields are known only from the value.
    return bool(hint.__subclasses__()) or any(_guarded(hint))
