"""Works out what each pointer of the user's code points to.

A `T *` may point to one of the records, which move with the layout, or to a local or a global of
the same type, which stays as it is. A variable has the target of the first pointer put into it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from runner.structs.layouts import Path
from runner.structs.source import Kind, Node, Source, is_array, is_pointer, span

# "field" is a single field of a record. None is a null pointer, which suits any.
Target = Literal["record", "field", "other"] | None

OPERATORS = Kind.UNARY_OPERATOR, Kind.BINARY_OPERATOR, Kind.COMPOUND_ASSIGNMENT_OPERATOR
MIXED = "this pointer holds both a record and another struct; give each a pointer of its own"


@dataclass(frozen=True)
class Place:
    """A record or a part of one: pointer[index].path"""

    pointer: Node
    index: Node = None
    path: Path = ()


def parts(node: Node) -> list[Node]:
    return [child for child in node.get_children() if child.kind.is_expression()]


def bare(node: Node) -> Node:
    """Without brackets and implicit conversions."""
    while node.kind in (Kind.PAREN_EXPR, Kind.UNEXPOSED_EXPR) and len(parts(node)) == 1:
        (node,) = parts(node)
    return node


def is_address(node: Node) -> bool:
    return is_pointer(node.type) or is_array(node.type)


def pointer_first(node: Node) -> list[Node]:
    """The operands of p[i] or p + i, which C allows in either order."""
    return sorted(parts(node), key=is_address, reverse=True)


def holder(node: Node) -> Node:
    """The declaration of the variable, field or array that a pointer is kept in."""
    while not bare(node).referenced and parts(bare(node)):
        node = pointer_first(bare(node))[0]
    return bare(node).referenced or node


class Pointers:
    def __init__(self, source: Source, result_of: Callable[[Node], Target]) -> None:
        self.source, self.result_of = source, result_of  # which gives the target of a call
        self.known: dict[tuple[str, int], Target] = {}  # by scope and the place of the declaration
        self.scope = ""  # the function that is being read, and the targets of its arguments

    def operator(self, node: Node) -> str:
        """As in "+=", or "*x" for a prefix and "x++" for a postfix. Old libclang can't tell us."""
        if node.kind not in OPERATORS:
            return ""
        (start, end), (first, *second) = span(node), map(span, parts(node))
        if second:
            return self.source.text[first[1] : second[0][0]].strip()
        return self.source.text[start : first[0]].strip() + "x" + self.source.text[first[1] : end]

    def is_record(self, pointer: Node) -> bool:
        return self.source.points_to_record(pointer.type) and self.target(pointer) == "record"

    def place(self, node: Node) -> Place | None:
        node = bare(node)
        if node.kind == Kind.MEMBER_REF_EXPR:
            (base,) = parts(node)
            outer = self.is_record(base) and Place(base) if is_address(base) else self.place(base)
            return replace(outer, path=(*outer.path, node.spelling)) if outer else None
        if node.kind == Kind.ARRAY_SUBSCRIPT_EXPR or self.operator(node) == "*x":
            place = Place(*pointer_first(node))
            return place if self.is_record(place.pointer) else None
        return None

    def target(self, pointer: Node) -> Target:
        node = bare(pointer)
        operator, operands = self.operator(node), parts(node)
        if not is_address(node):
            return None
        if operator == "&x":
            place = self.place(operands[0])
            return "other" if not place else "field" if place.path else "record"
        if operator in (",", "=") or node.kind == Kind.CSTYLE_CAST_EXPR:
            return self.target(operands[-1])
        if operator and operator != "*x":
            return self.target(pointer_first(node)[0])
        if node.kind == Kind.CONDITIONAL_OPERATOR:
            first, second = map(self.target, operands[1:])
            if first and second and (first == "record") != (second == "record"):
                raise self.source.refusal(node, MIXED)
            return first or second
        if node.kind == Kind.CALL_EXPR:
            return self.result_of(node)
        # A parameter that is declared as an array is a pointer all the same.
        is_parameter = node.kind == Kind.DECL_REF_EXPR and node.referenced.kind == Kind.PARM_DECL
        return self.held(holder(node), node) if is_pointer(node.type) or is_parameter else "other"

    def held(self, holder: Node, value: Node, given: Target = None) -> Target:
        """The target of what is kept there. A `T *` that we never saw set is taken for a record."""
        owners = (each.kind for each in (holder, holder.semantic_parent) if each)
        key = self.scope * (Kind.FUNCTION_DECL in owners), holder.canonical.location.offset
        if not self.source.points_to_record(value.type):
            if given == "field":
                self.known[key] = given
            return "field" if self.known.get(key) == "field" else "other"
        found = self.known.setdefault(key, given or "record")
        if given and given != found:
            raise self.source.refusal(value, MIXED)
        return found

    def assign(self, holder: Node, value: Node) -> None:
        if given := self.target(value):
            self.held(holder, value, given)
