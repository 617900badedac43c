"""The Lua scripts that lie beside this file."""

from importlib import resources


def lua(name: str) -> str:
    return resources.files(__package__).joinpath(f"{name}.lua").read_text(encoding="utf-8")
