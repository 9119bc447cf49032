"""A layout deals a struct's fields into groups, and each group is an array of small structs."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from runner.races.structs.source import Kind, Node, Source, Type, is_array

Path = tuple[str, ...]  # the names that lead to a field, as in ("position", "x")

# Where the name goes in a type's spelling: "int (*HERE)(void)", "char HERE[4]" or "int HERE".
NAME_PLACE = re.compile(r"(?<=\*)(?=\))|(?=\[)|$")


@dataclass(eq=False)
class Field:
    path: Path
    type: Type
    offset: int  # in bits, as is its width
    width: int
    node: Node = None  # the record itself has none

    @property
    def name(self) -> str:
        """In its group."""
        return "_".join(self.path) or "whole"

    @property
    def is_anonymous(self) -> bool:
        return bool(self.node) and not self.node.spelling.isidentifier()

    @property
    def inner(self) -> Iterator[Field]:
        """The fields of a struct or union. A bit-field with no name is only padding."""
        for node in self.type.get_canonical().get_fields():
            width = node.get_bitfield_width() if node.is_bitfield() else 8 * node.type.get_size()
            path = (*self.path, node.spelling) if node.spelling.isidentifier() else self.path
            if node.spelling or not node.is_bitfield():
                yield Field(path, node.type, self.offset + node.get_field_offsetof(), width, node)

    @property
    def members(self) -> list[Field]:
        """What the code can name: itself, or the members of an anonymous union or struct."""
        return [each for f in self.inner for each in f.members] if self.is_anonymous else [self]

    def pieces(self, splits: Callable[[Field], bool] = bool) -> list[Field]:
        """Its fields, with those nested structs taken apart that `splits` asks for."""
        is_struct = self.type.get_canonical().get_declaration().kind == Kind.STRUCT_DECL
        can_split = is_struct and not any(each.is_anonymous for each in [self, *self.inner])
        if self.node and not (can_split and splits(self)):
            return [self]
        return [piece for each in self.inner for piece in each.pieces(splits)]

    def overlaps(self, paths: Collection[Path]) -> bool:
        return any(m.path[: len(p)] == p[: len(m.path)] for m in self.members for p in paths)

    def declaration(self, source: Source, as_pointer: bool = False) -> str:
        spelling, name = self.type.spelling, self.name
        if self.is_anonymous:
            spelling = " ".join(source.slice(self.type.get_declaration()).split())
            return spelling + f" *restrict {self.members[0].name}" * as_pointer + ";"
        if re.search(r"\((unnamed|anonymous)", spelling):
            spelling = f"__typeof__((({source.record_name} *)0)->{'.'.join(self.path)})"
        if as_pointer:
            name = f"(*restrict {name})" if spelling.endswith("]") else f"*restrict {name}"
        elif self.node and self.node.is_bitfield():
            name += f" : {self.width}"
        before, after = NAME_PLACE.split(spelling, maxsplit=1)
        return f"{before}{' ' * (before[-1] != '*')}{name}{after};"


@dataclass
class Layout:
    name: str
    change: str  # to follow its name in a sentence
    groups: dict[str, list[Field]]  # by the end of their struct's name

    def find(self, path: Path) -> tuple[int, str] | None:
        """The group that holds a field, and its name there. None if the field is taken apart."""
        for number, member in self.members():
            if path[: len(member.path)] == member.path:
                return number, ".".join([member.name, *path[len(member.path) :]])
        return None

    def members(self) -> Iterator[tuple[int, Field]]:
        for number, group in enumerate(self.groups.values()):
            yield from ((number, member) for field in group for member in field.members)

    def declarations(self, source: Source) -> str:
        """As a user would write them."""
        tag, groups = source.record_name.split()[-1], self.groups
        if self.name == "soa":
            arrays = [field.declaration(source, True) for (field,) in groups.values()]
            return "/* items[i].f becomes items.f[i]. */\n" + struct(f"{tag}_arrays", arrays)
        each = (struct(tag + end, [f.declaration(source) for f in groups[end]]) for end in groups)
        return "/* An array of each, in the same order. */\n" * (len(groups) > 1) + "\n".join(each)


def struct(tag: str, lines: list[str]) -> str:
    return f"struct {tag} {{\n" + "".join(f"    {line}\n" for line in lines) + "};\n"


def record_of(source: Source) -> Field:
    record = Field((), source.record, 0, 8 * source.record.get_size())
    for field in (each for each in record.pieces() if is_array(each.type) and each.width <= 0):
        raise source.refusal(field.node, "records in an array can't have this; give it a size")
    return record


def layouts_of(record: Field, used: Collection[Path], whole: Collection[Path]) -> Iterator[Layout]:
    """`used` is what `step` reads or writes. The nested structs in `whole` are not taken apart."""

    def pieces(splits: Callable[[Field], bool]) -> list[Field]:
        return record.pieces(lambda field: field.path not in whole and splits(field))

    def tight(fields: list[Field]) -> list[Field]:
        """Widest alignment first leaves no padding between fields."""
        return sorted(fields, key=lambda f: (f.node.is_bitfield(), -f.type.get_align()))

    yield Layout("aos", "keeps the struct as it is written", {"": [record]})

    packed = tight(pieces(lambda field: sum(f.width for f in field.pieces()) < field.width))
    alignment = 8 * max(field.type.get_align() for field in packed)
    if sum(field.width for field in packed) <= record.width - alignment:
        yield Layout("reordered", "orders the fields to leave out padding", {"": packed})

    parts = tight(pieces(lambda field: len({f.overlaps(used) for f in field.pieces()}) > 1))
    hot = [field for field in parts if field.overlaps(used)]
    if 0 < len(hot) < len(parts):
        groups = {"_hot": hot, "_cold": [field for field in parts if field not in hot]}
        yield Layout("hot-cold", "keeps the fields that step uses apart from the rest", groups)

    arrays = {str(number): [field] for number, field in enumerate(pieces(bool))}
    yield Layout("soa", "gives each field an array of its own", arrays)
