"""This finds the struct that the user named in each source, and reads its fields."""

import re
from dataclasses import dataclass

from relayout.errors import CannotLayOut, OurFailure
from relayout.record import Field, Path, Record, Shape
from relayout.source import Source, Span, as_identifier
from relayout.syntax import Node, Tree, Type

OUR_TAG = "lb_record"  # a struct that has no tag gets this one
LONGEST_SMALL_ARRAY = 32
CHARACTERS = ("CHAR_S", "CHAR_U", "SCHAR", "UCHAR")
NOT_A_VALUE = ("RECORD", "ATOMIC", "UNKNOWN", "UNEXPOSED")
UNNAMED_TYPE = re.compile(r"(struct |union |enum )?[\w:]*\((unnamed|anonymous)\b.* at .*:\d+:\d+\)")


@dataclass(frozen=True)
class Definition:
    """A definition is where one source defines the struct."""

    node: Node
    tag: str  # empty if it has none
    opening_brace: int
    end: int  # of the whole declaration that holds it, which is where our own can follow

    @property
    def type_name(self) -> str:
        """Gives what the rewritten source calls the struct."""
        return f"struct {as_identifier(self.tag) or OUR_TAG}"


def own_structs(source: Source, tree: Tree) -> dict[str, Node]:
    """Gives the structs that the program itself declares, by their tags and typedefs.

    A typedef of a pointer to a struct counts as a name for that struct.
    """
    structs: dict[str, Node] = {}
    for declaration in tree.declarations:
        if source.is_system_at(declaration.offset):
            continue
        if declaration.kind == "TYPEDEF_DECL":
            aliased = declaration.aliased_type
            target = aliased.pointee if aliased.is_pointer else aliased
            if target.is_record and target.declaration.kind == "STRUCT_DECL":
                structs.setdefault(declaration.name, target.declaration)
        elif declaration.kind in ("STRUCT_DECL", "UNION_DECL"):
            for node in [declaration, *declaration.descendants()]:
                if node.kind == "STRUCT_DECL" and (tag := tag_of(node, source)):
                    structs[tag] = node.type.declaration
    return structs


def tag_of(struct: Node, source: Source) -> str:
    """Some versions of libclang give a struct with no tag the name of its typedef."""
    is_unnamed = re.compile(r"struct\b").match(source.text, struct.offset)
    return "" if is_unnamed else struct.name


def definition_of(struct: Node, source: Source, tree: Tree) -> Definition:
    for offset, error in tree.errors().items():
        if struct.span.start <= offset < struct.span.end:
            raise OurFailure(f"libclang can't read this ({error})", source.place_at(offset))
    holders = [each.span.start for each in tree.declarations if each.span.holds(struct.span)]
    return Definition(
        node=struct,
        tag=tag_of(struct, source),
        opening_brace=source.text.index("{", struct.span.start),
        end=source.end_of_declaration(min(holders, default=struct.span.start)),
    )


def read_record(name: str, definition: Definition, source: Source) -> Record:
    place = source.place_at(definition.node.offset)
    kind = definition.node.type
    whole = Field(
        path=(),
        shape=Shape.STRUCT,
        bit_offset=0,
        bits=8 * kind.size,
        alignment=kind.alignment,
        fields=_FieldReader(definition, source).members(kind, (), 0),
    )
    if len(whole.leaves) < 2 and not any(leaf.length for leaf in whole.leaves):
        raise CannotLayOut(f"{name} has fewer than two fields, so it has no other layout", place)
    type_name = f"struct {definition.tag}" if definition.tag else name
    return Record(name, type_name, place, whole)


class _FieldReader:
    def __init__(self, definition: Definition, source: Source) -> None:
        self.definition = definition
        self.source = source

    def members(
        self, owner: Type, path: Path, bit_offset: int, is_in_union: bool = False
    ) -> tuple[Field, ...]:
        """The members of an anonymous struct count as its owner's, unless it is in a union."""
        members: list[Field] = []
        for node in owner.fields:
            at = bit_offset + node.bit_offset
            if node.name:
                members.append(self._named(node, (*path, node.name), at))
            elif node.bit_width is not None:
                continue  # it is only padding
            elif node.type.declaration.kind == "STRUCT_DECL" and not is_in_union:
                members += self.members(node.type, path, at)
            else:
                members.append(self._anonymous(node.type, path, at))
        return tuple(members)

    def _anonymous(self, kind: Type, path: Path, bit_offset: int) -> Field:
        members = self.members(kind, path, bit_offset, is_in_union=True)
        return Field(
            path=path,
            shape=Shape.ANONYMOUS,
            bit_offset=bit_offset,
            bits=8 * kind.size,
            alignment=max([kind.alignment] + [member.alignment for member in members]),
            type_name="union" if kind.declaration.kind == "UNION_DECL" else "struct",
            fields=members,
        )

    def _named(self, node: Node, path: Path, bit_offset: int) -> Field:
        kind = node.type
        if kind.is_array and kind.size <= 0:
            cause = f"`{node.name}` has no fixed size, so the records can't be put into arrays"
            raise CannotLayOut(cause, self.source.place_at(node.offset))
        shape = _shape_of(node)
        type_name = self._type_name(node)
        alignment = max(kind.alignment, self._declared_alignment(node, path))
        bits = node.bit_width or 8 * kind.size
        length = kind.length if shape is Shape.SMALL_ARRAY else 0
        fields = self.members(kind, path, bit_offset) if shape is Shape.STRUCT else ()
        return Field(
            path=path,
            shape=shape,
            bit_offset=bit_offset,
            bits=bits,
            alignment=alignment,
            type_name=type_name,
            has_unnamed_type="{" in type_name,
            is_over_aligned=alignment > kind.alignment,
            is_const=kind.is_const or kind.without_arrays.is_const,
            link_depth=self._link_depth(kind.without_arrays),
            length=length,
            fields=fields,
        )

    def _link_depth(self, kind: Type) -> int:
        depth = 0
        while kind.is_pointer:
            kind = kind.pointee
            depth += 1
        is_the_record = (
            kind.is_record and kind.declaration.identity == self.definition.node.identity
        )
        return depth if is_the_record else 0

    def _type_name(self, node: Node) -> str:
        """A type that has no name is spelt as its whole definition."""
        spelling = node.type.spelling
        if not UNNAMED_TYPE.search(spelling):
            return spelling
        if node.bit_width is not None:
            return node.type.as_integer.spelling
        inner = node.type
        while inner.is_array or inner.is_pointer:
            inner = inner.pointee
        definition = self.source.readable(inner.declaration.span)
        return UNNAMED_TYPE.sub(lambda _: definition, spelling)

    def _declared_alignment(self, node: Node, path: Path) -> int:
        """libclang shows that a field has an `_Alignas`, but only `__alignof__` gives its value."""
        has_attribute = any(child.kind.endswith("_ATTR") for child in node.children)
        if not has_attribute or node.bit_width is not None:
            return 1
        definition = self.definition
        before = self.source[Span(0, definition.opening_brace)]
        after = self.source[Span(definition.opening_brace, definition.end)]
        tag = "" if definition.tag else f" {OUR_TAG} "
        member = ".".join(as_identifier(name) for name in path)
        probe = f"enum {{ lb_alignment = __alignof__((({definition.type_name} *)0)->{member}) }};"
        tree = Tree(self.source, f"{before}{tag}{after}\n{probe}\n")
        return tree.declarations[-1].children[0].enum_value


def _shape_of(field: Node) -> Shape:
    kind = field.type
    if field.bit_width is not None:
        return Shape.BITS
    if kind.is_record and kind.declaration.kind == "STRUCT_DECL" and kind.size > 0:
        return Shape.STRUCT
    if not kind.is_array:
        return Shape.BLOCK if kind.kind in NOT_A_VALUE else Shape.VALUE
    element = kind.pointee
    holds_values = not element.is_array and element.kind not in NOT_A_VALUE + CHARACTERS
    is_small = 1 < kind.length <= LONGEST_SMALL_ARRAY
    return Shape.SMALL_ARRAY if holds_values and is_small else Shape.BLOCK
