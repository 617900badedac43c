"""Events as sentences, for one viewer."""

from collections.abc import Mapping, Sequence

from domain.codec import wire_name
from domain.match.table import Occupant
from domain.records import Event, Names
from domain.visibility import Viewer, conceal

_YOU = "you"


def seat_names(seats: Sequence[Occupant], names: Mapping[str, str], viewer: Viewer) -> Names:
    """What the viewer calls each seat. Seats that would share a name also get their number."""
    plain = [_name(occupant, names) for occupant in seats]

    def who(seat: int) -> str:
        name = plain[seat]
        if seat == viewer:
            return _YOU
        if name is None:
            return f"Seat {seat}"
        if plain.count(name) > 1 or name.casefold() == _YOU:
            return f"{name} (seat {seat})"
        return name

    return who


def _name(occupant: Occupant, names: Mapping[str, str]) -> str | None:
    if occupant.level:
        return f"{wire_name(occupant.level).title()} bot"
    return names.get(occupant.player or "")


def narrate(event: Event, viewer: Viewer, who: Names) -> str:
    sentence = conceal(event, viewer).tell(who)
    return "Y" + sentence[1:] if sentence.startswith((f"{_YOU} ", f"{_YOU},")) else sentence
