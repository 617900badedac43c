"""English for refusals and logs."""

from collections.abc import Iterable
from enum import Enum


def title(member: Enum) -> str:
    """NUT_CLUSTER is "Nut Cluster"."""
    return member.name.replace("_", " ").title()


def listed(words: Iterable[str], last: str = "and") -> str:
    *most, final = words
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
