"""Schemas for the domain's records, derived from their declarations."""

import inspect
from collections.abc import Iterable
from enum import Enum
from typing import Any

from marshmallow import Schema, fields, post_load, validate

from domain.catalog import EDITIONS
from domain.game import Breakdown, Components, Options, View
from domain.match.commands import POSTED
from domain.match.entry import SHARED_EVENTS
from domain.match.table import Clock
from domain.records import (
    REQUIRED,
    Command,
    Declaration,
    Event,
    Moment,
    Record,
    declarations,
    is_kind_of,
    item_of,
    optional_of,
    per_class,
)
from service.api.schemas.fields import (
    Field,
    Flag,
    Member,
    Merged,
    Request,
    Response,
    Tag,
    Union,
    Whole,
    about,
)

FAMILIES: dict[type[Record], tuple[str, str, Iterable[type[Record]]]] = {
    Command: (
        "Command",
        "A game's command, or one that every game shares.",
        [*(cls for game in EDITIONS for cls in game.commands), *POSTED],
    ),
    Event: (
        "Event",
        "Something that happened. A client should show the `text` of a type it does not know.",
        [*(cls for game in EDITIONS for cls in game.events), *SHARED_EVENTS],
    ),
    View: ("GameState", "A position, as one viewer may see it.", [g.view for g in EDITIONS]),
    Breakdown: ("Breakdown", "Where final scores came from.", [g.breakdown for g in EDITIONS]),
    Components: (
        "GameComponents",
        "What a client needs to draw a game.",
        [type(game.components) for game in EDITIONS],
    ),
}

_SENT_BY_CLIENTS = (Command, Options, Clock)


def name_of(cls: type) -> str:
    """`chocolatiers.take` is ChocolatiersTake, and that game's `Flavor` is ChocolatiersFlavor."""
    if tag := getattr(cls, "type", ""):
        return _camel(tag)
    package, *inside = cls.__module__.split(".")
    in_a_game = package == "domain" and inside[0] == "games"
    return (_camel(inside[1]) if in_a_game else "") + cls.__name__


def union_of(family: type[Record], **more: Any) -> Union:
    if family is Options:
        members = {game.id: schema_of(game.options) for game in EDITIONS}
        return Merged("GameOptions", "The options of the match's game.", members, False, **more)
    title, summary, classes = FAMILIES[family]
    return Union(title, summary, {cls.type: schema_of(cls) for cls in classes}, **more)


@per_class
def schema_of(cls: Any) -> type[Schema]:
    """Loading with it gives the record."""
    members: dict[str, Any] = {"type": Tag(cls.type)} if cls.type else {}
    members |= {declared.name: _declared_field(declared) for declared in declarations(cls)}
    if issubclass(cls, Event):
        members["text"] = fields.String(**about("The event as a sentence, for this viewer."))

    def build(self: Schema, data: dict[str, Any], **_: Any) -> Any:
        data.pop("type", None)
        return cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in data.items()})

    members |= {"build": post_load(build), "record": cls, "__doc__": inspect.getdoc(cls)}
    kind = Request if issubclass(cls, _SENT_BY_CLIENTS) else Response
    return type(name_of(cls), (kind,), members)


def _declared_field(declared: Declaration) -> Field:
    default = {} if declared.default is REQUIRED else {"load_default": declared.default}
    return _field(declared.hint, declared.least, declared.most, about(declared.doc, **default))


def _field(hint: Any, least: int | None, most: int | None, more: dict[str, Any]) -> Field:
    if inner := optional_of(hint):
        return _field(inner, least, most, {**more, "allow_none": True})
    if inner := item_of(hint):
        length = None if least is None and most is None else validate.Length(least, most)
        return fields.List(_field(inner, None, None, {}), validate=length, **more)
    if hint is Options or hint in FAMILIES:
        return union_of(hint, **more)
    if is_kind_of(hint, Record):
        return fields.Nested(schema_of(hint), **more)
    if is_kind_of(hint, Enum):
        return Member(hint, **more)
    if hint is int:
        return Whole(least, most, **more)
    plain: dict[Any, type[Field]] = {Moment: fields.DateTime, bool: Flag, str: fields.String}
    return plain[hint](**more)


def _camel(words: str) -> str:
    return "".join(word.title() for word in words.replace(".", "_").split("_"))
