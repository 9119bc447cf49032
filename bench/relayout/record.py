"""The record is the struct that is being laid out. This describes it, apart from any one source."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from relayout.source import Place

Path = tuple[str, ...]  # the names that lead to a field, as in ("position", "x")


class Shape(Enum):
    VALUE = auto()  # a number, a pointer or an enum, which can simply be assigned
    BITS = auto()
    SMALL_ARRAY = auto()  # of a few values, such as `double position[3]`; it can be split
    STRUCT = auto()  # it can be taken apart
    BLOCK = auto()  # anything else that stays whole: a union, a string, a large array
    ANONYMOUS = auto()  # a union with no name, or a struct with none inside such a union


@dataclass(frozen=True, eq=False, kw_only=True)
class Field:
    """A field is any part of the record, at any depth. The record itself is one, with no path."""

    path: Path  # an anonymous one has that of its owner
    shape: Shape
    bit_offset: int  # from the start of the record
    bits: int
    alignment: int  # in bytes, and never less than its type's own
    type_name: str = ""  # as it is spelt in a cast; for an anonymous one, "union" or "struct"
    has_unnamed_type: bool = False  # then `type_name` is the type's whole definition
    is_over_aligned: bool = False
    is_const: bool = False
    link_depth: int = 0  # 1 if it points to a record, and 2 if it points to such pointers
    length: int = 0  # of a small array
    fields: tuple[Field, ...] = ()  # of a struct, or of an anonymous one

    @property
    def offset(self) -> int:
        return self.bit_offset // 8

    @property
    def size(self) -> int:
        """Gives the bytes that it touches, which a bit-field may share."""
        return (self.bit_offset + self.bits + 7) // 8 - self.offset

    @property
    def paths(self) -> list[Path]:
        """Gives what the code can name: the field itself, or the members of an anonymous one."""
        if self.shape is Shape.ANONYMOUS:
            return [path for member in self.fields for path in member.paths]
        return [self.path]

    @property
    def label(self) -> str:
        return " / ".join(".".join(path) for path in self.paths)

    @functools.cached_property
    def leaves(self) -> list[Field]:
        """Gives the fields that are left once every struct is taken apart."""
        if self.shape is not Shape.STRUCT:
            return [self]
        return [leaf for field in self.fields for leaf in field.leaves]

    def parts(self) -> Iterator[Field]:
        """Gives the field itself and all that it can be taken apart into."""
        yield self
        if self.shape is Shape.STRUCT:
            for field in self.fields:
                yield from field.parts()

    @property
    def is_array(self) -> bool:
        return self.type_name.endswith("]")

    @property
    def has_padding(self) -> bool:
        return sum(leaf.bits for leaf in self.leaves) < self.bits


@dataclass(frozen=True)
class Record:
    name: str  # as the user gave it
    type_name: str  # as the user's code can spell it, such as "struct particle"
    place: Place
    whole: Field

    @property
    def size(self) -> int:
        return self.whole.size

    @functools.cached_property
    def by_path(self) -> dict[Path, Field]:
        return {path: part for part in self.whole.parts() for path in part.paths}

    @property
    def outline(self) -> list[tuple[str, int, int]]:
        """Two definitions are of the same struct if this is the same."""
        return [(part.label, part.bit_offset, part.bits) for part in self.whole.parts()]
