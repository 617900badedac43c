"""Holds responses to openapi.yaml.

The published schemas leave room for new fields. Here they are closed, so that a field that is
served and not described fails.
"""

import re
from functools import cache
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
SPEC = yaml.load((Path(__file__).parents[1] / "openapi.yaml").read_bytes(), _LOADER)


def _inlined(node):
    """References resolved once and for all, and objects closed."""
    if isinstance(node, list):
        return [_inlined(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _named(node["$ref"].rpartition("/")[2])
    if "discriminator" in node:
        members = node["discriminator"]["mapping"]
        return {"type": "object", "byType": {t: _inlined({"$ref": r}) for t, r in members.items()}}
    inlined = {key: _inlined(value) for key, value in node.items() if key != "examples"}
    if node.get("type") == "object":
        inlined.setdefault("additionalProperties", False)
    return inlined


@cache
def _named(name):
    return _inlined(SPEC["components"]["schemas"][name])


def _by_type(validator, members, instance, schema):
    """A tagged union's `oneOf`, without trying every member."""
    if isinstance(instance, dict):
        yield from validator.descend(instance, members.get(instance.get("type"), False))


_Validator = validators.extend(Draft202012Validator, {"byType": _by_type})


@cache
def _validator(name):
    return _Validator(_named(name), format_checker=Draft202012Validator.FORMAT_CHECKER)


def assert_fits(name, value):
    """`name` is that of a schema in openapi.yaml, such as Match, GameState, Event or Command."""
    error = best_match(_validator(name).iter_errors(value))
    assert error is None, f"Not a {name}: at {error.json_path}, {error.message[:300]}"


def operation_for(method, path):
    for template, operations in SPEC["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path):
            return operations.get(method.lower())
    return None


def assert_described(method, path, response):
    """The status, media type and body are ones that the operation promises."""
    operation = operation_for(method, path)
    if response.status_code >= 400:
        assert response.mimetype == "application/problem+json"
        assert_fits("Problem", response.json)
        assert response.json["status"] == response.status_code
    if operation is None:
        return
    described = operation["responses"].get(str(response.status_code))
    assert described, f"{method} {path} does not describe {response.status_code}"
    if "content" not in described:
        assert not response.data
        return
    schema = described["content"][response.mimetype]["schema"]
    if response.is_json:
        assert_fits(schema["$ref"].rpartition("/")[2], response.json)
