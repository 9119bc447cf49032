"""Works out what each pointer of the user's code points to, which is its target:

    "record"           one of the records, which move with the layout
    "record.position"  a nested struct that the layout takes apart; it points to the record instead
    "field"            any other field of a record
    "other"            anything else, such as a local or a global, which stays as it is

A variable has the target of the first pointer put into it. A null pointer has none, and suits any.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from runner.races.structs.layouts import Layout, Path
from runner.races.structs.source import Kind, Node, Source, is_array, is_pointer, pointee, span

Target = str | None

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


def stands_in(target: Target) -> bool:
    """Such a pointer can't be followed, since what it points to lies in several arrays."""
    return bool(target and target.startswith("record"))


def path_of(target: Target) -> Path:
    return tuple((target or "").split(".")[1:])


class Pointers:
    def __init__(self, source: Source, layout: Layout, result_of: Callable[[Node], Target]) -> None:
        self.source, self.layout, self.result_of = source, layout, result_of  # a call's target
        self.known: dict[tuple[str, int, int], Target] = {}  # by scope, declaration and type
        self.scope = ""  # the function that is being read, and the targets of its arguments
        self.escaped: set[Path] = set()  # the nested structs whose true address is needed

    def operator(self, node: Node) -> str:
        """As in "+=", or "*x" for a prefix and "x++" for a postfix. Old libclang can't tell us."""
        if node.kind not in OPERATORS:
            return ""
        (start, end), (first, *second) = span(node), map(span, parts(node))
        if second:
            return self.source.text[first[1] : second[0][0]].strip()
        return self.source.text[start : first[0]].strip() + "x" + self.source.text[first[1] : end]

    def place(self, node: Node) -> Place | None:
        node = bare(node)
        if node.kind == Kind.MEMBER_REF_EXPR:
            (base,) = parts(node)
            outer = self._place_at(base) if is_address(base) else self.place(base)
            return replace(outer, path=(*outer.path, node.spelling)) if outer else None
        is_followed = node.kind == Kind.ARRAY_SUBSCRIPT_EXPR or self.operator(node) == "*x"
        return self._place_at(*pointer_first(node)) if is_followed else None

    def _place_at(self, pointer: Node, index: Node = None) -> Place | None:
        target = self.target(pointer)
        return Place(pointer, index, path_of(target)) if stands_in(target) else None

    def target(self, pointer: Node) -> Target:
        node = bare(pointer)
        operator, operands = self.operator(node), parts(node)
        if not is_address(node):
            return None
        if operator == "&x":
            if not (place := self.place(operands[0])):
                return "other"
            return "field" if self.layout.find(place.path) else ".".join(["record", *place.path])
        if operator in (",", "=") or node.kind == Kind.CSTYLE_CAST_EXPR:
            return self.target(operands[-1])
        if operator and operator != "*x":
            return self.target(pointer_first(node)[0])
        if node.kind == Kind.CONDITIONAL_OPERATOR:
            return self._either(node, *map(self.target, operands[1:]))
        if node.kind == Kind.CALL_EXPR:
            return self.result_of(node)
        # A parameter that is declared as an array is a pointer all the same.
        is_parameter = node.kind == Kind.DECL_REF_EXPR and node.referenced.kind == Kind.PARM_DECL
        return self.held(holder(node), node) if is_pointer(node.type) or is_parameter else "other"

    def _either(self, node: Node, first: Target, second: Target) -> Target:
        if first and second and first != second:
            if "record" in (first, second):
                raise self.source.refusal(node, MIXED)
            self.escape(first, second)
        return first or second

    def escape(self, *targets: Target) -> None:
        self.escaped.update(filter(None, map(path_of, targets)))

    def usual(self, pointer: Node) -> Target:
        """What we take a pointer for if we never saw it set."""
        return "record" if self.source.points_to_record(pointer.type) else "other"

    def held(self, holder: Node, value: Node, given: Target = None) -> Target:
        """The target of what is kept there, once it has been given this one."""
        owners = (each.kind for each in (holder, holder.semantic_parent) if each)
        scope, kind = self.scope * (Kind.FUNCTION_DECL in owners), pointee(value.type)
        key = scope, holder.canonical.location.offset, kind.get_declaration().hash
        return self._either(value, self.known.setdefault(key, given or self.usual(value)), given)

    def assign(self, holder: Node, value: Node) -> Target:
        return (given := self.target(value)) and self.held(holder, value, given)
