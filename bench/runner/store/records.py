"""Dataclasses become JSON and come back from it here, guided by their annotations."""

import dataclasses
import functools
import json
import typing
from enum import Enum
from typing import Any

from runner.model import INLINE, NOT_STORED, STORED_NAMES

# Every other number is a count, a size or a time, and can't be negative.
SIGNED = {"seed", "value", "waiting_seconds"}
LARGEST_NUMBER = 2**64
LONGEST_QUOTE = 40

# For each plain annotation, the types that JSON may give, and what a message calls them.
PLAIN: dict[object, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    list: ((list,), "a list"),
    dict: ((dict,), "an object"),
}


class Damaged(Exception):
    """A stored run is not as it should be. The message names the place and the cause."""


@dataclasses.dataclass(frozen=True)
class Member:
    """A member says how one field of a dataclass is stored."""

    attribute: str
    key: str
    annotation: Any
    is_inline: bool
    is_required: bool


@functools.cache
def _members(kind: Any) -> list[Member]:
    annotations = typing.get_type_hints(kind)
    members = []
    for field in dataclasses.fields(kind):
        if field.metadata == NOT_STORED:
            continue
        has_value = field.default is not dataclasses.MISSING
        has_factory = field.default_factory is not dataclasses.MISSING
        member = Member(
            attribute=field.name,
            key=STORED_NAMES.get(field.name, field.name),
            annotation=annotations[field.name],
            is_inline=field.metadata == INLINE,
            is_required=not has_value and not has_factory,
        )
        members.append(member)
    return members


def encode(record: Any) -> dict[str, Any]:
    """Gives the members of a record's JSON object. Those with no value are left out."""
    kind: Any = type(record)
    encoded = {}
    for member in _members(kind):
        value = getattr(record, member.attribute)
        if member.is_inline:
            encoded.update(encode(value))
        elif value is not None:
            encoded[member.key] = value
    return encoded


def decode(kind: Any, value: Any, place: str = "") -> Any:
    """Builds a `kind` from parsed JSON. `place` says where the value stands, for a message."""
    arguments = typing.get_args(kind)
    if type(None) in arguments:
        return None if value is None else decode(arguments[0], value, place)

    origin = typing.get_origin(kind) or kind
    if issubclass(origin, Enum):
        return _decode_enum(origin, value, place)
    types, expected = PLAIN.get(origin, PLAIN[dict])
    require(type(value) in types, expected, value, place)
    if origin is list:
        return [decode(arguments[0], item, f"{place}[{i}]") for i, item in enumerate(value)]
    if origin is dict:
        return {key: decode(arguments[1], value[key], f"{place}[{describe(key)}]") for key in value}
    if kind in (int, float):
        _check_number(kind, value, place)
    if kind in PLAIN:
        return kind(value)
    return _decode_record(kind, value, place)


def _decode_enum(kind: type[Enum], value: Any, place: str) -> Enum:
    words = [member.value for member in kind]
    require(value in words, "one of " + ", ".join(words), value, place)
    return kind(value)


def _check_number(kind: type, value: float, place: str) -> None:
    _, expected = PLAIN[kind]
    name = place.rpartition(".")[2]
    if name not in SIGNED:
        require(0 <= value <= LARGEST_NUMBER, f"{expected} from 0 to 2^64", value, place)
    elif kind is float:
        require(abs(value) <= LARGEST_NUMBER, expected, value, place)


def _decode_record(kind: Any, value: dict[str, Any], place: str) -> Any:
    """Unknown members are ignored, so that adding a field needs no new format_version."""
    fields = {}
    for member in _members(kind):
        inner_place = f"{place}.{member.key}" if place else member.key
        if member.is_inline:
            fields[member.attribute] = _decode_record(member.annotation, value, place)
        elif member.key in value:
            fields[member.attribute] = decode(member.annotation, value[member.key], inner_place)
        elif member.is_required:
            raise Damaged(f"{inner_place}: missing")
    return kind(**fields)


def require(holds: bool, expected: str, value: object, place: str) -> None:
    if not holds:
        raise Damaged(f"{place}: expected {expected}, found {describe(value)}")


def describe(value: object) -> str:
    """Quotes a value briefly, for a message."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    text = json.dumps(value)
    if len(text) > LONGEST_QUOTE:
        return text[: LONGEST_QUOTE - 3] + "..."
    return text
