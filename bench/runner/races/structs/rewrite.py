"""Rewrites the code that `fill` and `step` reach, so that it finds each field in a layout's arrays.

No type changes. A pointer to a record is still a `T *`, but it is never followed: its arithmetic
goes through LB_MOVE, and `p->x` becomes LB_GROUP_n(p).x. build.py defines those.
"""

import re
from collections.abc import Iterable

from runner.races.structs.layouts import Layout, Path
from runner.races.structs.pointers import (
    Place,
    Pointers,
    Target,
    bare,
    holder,
    parts,
    pointer_first,
)
from runner.races.structs.source import (
    Kind,
    Node,
    Source,
    is_array,
    is_kind,
    is_pointer,
    pointee,
    span,
)

Edit = tuple[int, int, str]  # a slice of the source, and what takes its place

READ, WRITE = "r", "w"
LOOK = "look"  # an address that is only read through
MOVES = {"+", "-", "+=", "-=", "++x", "--x", "x++", "x--"}
BYTES = "this uses the bytes of a record; keep the pointer's type, and name the fields"
WALK = "this walks from one field into the next; name each field, or make them one array field"
ADVICE = {
    "memcpy memmove": "assign the records one by one, as in a[i] = b[i]",
    "memset bzero": "records arrive zeroed, and a[i] = (T){0} clears one",
    "qsort bsearch": "write the loop yourself, or sort an array of indices",
}


class Rewriter(Pointers):
    def __init__(self, source: Source, layout: Layout) -> None:
        super().__init__(source, layout, self._result_of)
        self.uses: dict[str, set[Path]] = {}  # what `step` reads, and what it writes
        self.copied: set[Path] = set()  # the structs that are copied whole, though taken apart
        self.changes: dict[int, Edit] = {}  # by the place of the function
        self.clones: dict[str, str] = {}  # of functions, for arguments with unusual targets
        self.prototypes = ""  # of the clones that the function being read calls
        self.moved: set[tuple[str, int]] = set()  # the variables that walk over the records
        self.named: list[Node] = []  # the globals, and the functions whose address is taken
        self.function = None
        for entry in source.fill, source.step:
            self.results: dict[str, Target] = {}  # of each scope that has been read
            self.uses = {READ: set(), WRITE: set()}
            self.visit(entry)

    def rewritten(self, glue: Edit) -> str:
        whole = self._spliced(0, len(self.source.text), [glue, *self.changes.values()])
        return "\n".join([whole, *self.clones.values()])

    def _spliced(self, start: int, end: int, edits: Iterable[Edit]) -> str:
        pieces = []
        for first, last, text in sorted(edits):
            if first >= start:  # libclang shows a few nodes twice
                pieces += [self.source.text[start:first], text]
                start = last
        return "".join(pieces) + self.source.text[start:end]

    def text(self, node: Node, use: str = READ) -> str:
        return f"({self._spliced(*span(node), self.edits(node, use))})"

    def visit(self, definition: Node, arguments: Iterable[Node] = ()) -> tuple[str, Target]:
        """Reads a function or a global. Gives its name for these arguments, and what it returns."""
        given = [(each, self.target(each)) for each in arguments]
        ends = (f"_lb{i}_{to}" for i, (at, to) in enumerate(given) if to and to != self.usual(at))
        scope = definition.spelling + "".join(ends).replace(".", "__")
        name = re.sub(r"_lb\d+_field", "", scope)  # a field's address needs no other code
        if scope not in self.results:
            self.results[scope] = None
            self.source.require_understood(definition)
            outer = self.scope, self.function, self.prototypes
            self.scope, self.function, self.prototypes = scope, definition, ""
            for parameter, argument in zip(definition.get_arguments(), given, strict=False):
                self.held(parameter, *argument)
            self.edits(definition)  # to learn which variables move
            edits, at = self.edits(definition), definition.location.offset
            renaming = at, at + len(definition.spelling), name
            text = self.prototypes + self._spliced(*span(definition), [renaming, *edits])
            if name != definition.spelling:
                self.clones[name] = text
            elif edits:
                self.changes[at] = *span(definition), text
            self.scope, self.function, self.prototypes = outer
        return name, self.results[scope]

    def _definition(self, node: Node, *kinds: object) -> Node:
        """Of the user's function or global that a node names, if it names one."""
        found = bare(node).kind == Kind.DECL_REF_EXPR and bare(node).referenced.get_definition()
        is_global = found and found.semantic_parent.kind == Kind.TRANSLATION_UNIT
        return is_global and found.kind in kinds and not self.source.is_system(found) and found

    def _result_of(self, call: Node) -> Target:
        callee, *arguments = parts(call)
        if definition := self._definition(callee, Kind.FUNCTION_DECL):
            return self.visit(definition, arguments)[1]
        return self.usual(call) if is_pointer(bare(callee).type) else "other"

    def edits(self, node: Node, use: str = READ) -> list[Edit]:
        """`use` is what becomes of the node, if it is an lvalue."""
        if node.kind == Kind.CXX_UNARY_EXPR:  # sizeof evaluates nothing
            return []
        self._follow(node)
        if text := self._replacement(node, use):
            return [(*span(node), text)]
        uses = [self._use_of_operand(node, use), READ]
        children = enumerate(node.get_children())
        inner = [edit for i, child in children for edit in self.edits(child, uses[i > 0])]
        return inner + self._fresh_starts(node)

    def _fresh_starts(self, node: Node) -> list[Edit]:
        """Clang 14 vectorises over a moving pointer only if it first saw it with its new type."""
        if node.kind == Kind.FUNCTION_DECL and node.is_definition():
            moved = (p.spelling for p in node.get_arguments() if (self.scope, p.hash) in self.moved)
            at = span(list(node.get_children())[-1])[0] + 1
            return [(at, at, f"{name} = LB_FRESH({name});") for name in moved]
        variable = holder(parts(node)[0]) if self.operator(node) == "=" else node
        if (self.scope, variable.hash) in self.moved and any(map(self.target, parts(node)[-1:])):
            start, end = span(parts(node)[-1])
            return [(start, start, "LB_FRESH(("), (end, end, "))")]
        return []

    def _use_of_operand(self, node: Node, use: str) -> str:
        """What a node does to its first operand. An address that is passed on may be written to."""
        operator, is_implicit = self.operator(node), node.kind == Kind.UNEXPOSED_EXPR
        if operator == "=":
            return WRITE
        if node.kind == Kind.COMPOUND_ASSIGNMENT_OPERATOR or operator.strip("x") in ("++", "--"):
            return READ + WRITE
        is_decay = is_implicit and any(is_array(each.type) for each in parts(node))
        if operator == "&x" or is_decay:
            return {LOOK: READ, READ: READ + WRITE}.get(use, use)
        if is_implicit and is_pointer(node.type):
            return LOOK if pointee(node.type).is_const_qualified() else READ
        if node.kind == Kind.ARRAY_SUBSCRIPT_EXPR:
            return LOOK if use == READ else use
        return use if is_implicit or node.kind in (Kind.PAREN_EXPR, Kind.MEMBER_REF_EXPR) else READ

    def _follow(self, node: Node) -> None:
        """Keeps track of pointers, and refuses what depends on the layout."""
        operator, operands = self.operator(node), parts(node)
        if operator == "=":
            self.assign(holder(operands[0]), operands[1])
        elif node.kind == Kind.VAR_DECL and operands:
            self.assign(node, operands[-1])
        elif node.kind == Kind.RETURN_STMT and operands and self.target(*operands):
            self.results[self.scope] = self.assign(self.function, *operands)
        elif definition := self._definition(node, Kind.FUNCTION_DECL, Kind.VAR_DECL):
            self.named += [definition] * (definition not in self.named)
            self.visit(definition)

        is_comparison = operator in ("==", "!=") and all(map(self.target, operands))
        if node.kind in (Kind.CSTYLE_CAST_EXPR, Kind.UNEXPOSED_EXPR) and len(operands) == 1:
            before, after = (
                pointee(each.type).get_declaration().hash for each in (*operands, node)
            )
            if before != after and not is_kind(node.type, "BOOL", "VOID"):
                if (target := self.target(*operands)) == "record":
                    raise self.source.refusal(node, BYTES)
                self.escape(target)
        elif node.kind == Kind.ARRAY_SUBSCRIPT_EXPR or operator in MOVES:
            is_in_a_record = set(map(self.target, operands)) - {None, "record", "other"}
            if is_in_a_record and "0" not in map(self.source.slice, operands):
                raise self.source.refusal(node, WALK)
        elif node.kind == Kind.INIT_LIST_EXPR or is_comparison:
            self.escape(*map(self.target, operands))

    def _replacement(self, node: Node, use: str) -> str | None:
        operator, operands = self.operator(node), parts(node)
        if node.kind == Kind.CALL_EXPR:
            return self._call(node)
        place = self.place(operands[0] if operator in ("&x", "=") else node)
        found = place and self.layout.find(place.path)
        if place and not found:
            if operator == "&x":
                return f"(({type_of(place.path)} *){self._pointer(place)})"
            if operator == "=":
                value = self.text(operands[1])
                return f"{self._copier(place, WRITE)}({self._pointer(place)}, {value})"
            return f"{self._copier(place, READ)}({self._pointer(place)})"
        if place and found and operator not in ("&x", "=") and bare(node) == node:
            for each in READ if use == LOOK else use:
                self.uses[each].add(place.path)
            return f"LB_GROUP_{found[0]}({self._pointer(place)}).{found[1]}"
        if operator in MOVES and "record" in map(self.target, operands):
            return self._arithmetic(operator, *pointer_first(node))
        return None

    def _pointer(self, place: Place) -> str:
        pointer = self.text(place.pointer)
        return f"LB_MOVE({pointer}, {self.text(place.index)})" if place.index else pointer

    def _copier(self, place: Place, use: str) -> str:
        self.copied.add(place.path)
        self.uses[use].add(place.path)
        return "__".join(["lb_get" if use == READ else "lb_put", *place.path])

    def _arithmetic(self, operator: str, pointer: Node, other: Node = None) -> str:
        amount = self.text(other) if other else "1"
        if other and self.source.points_to_record(other.type):
            return f"((lb_unit *){self.text(pointer)} - (lb_unit *){amount})"
        amount = amount if "+" in operator else f"-(long){amount}"
        if operator in ("+", "-"):
            return f"LB_MOVE({self.text(pointer)}, {amount})"
        self.moved.add((self.scope, holder(pointer).hash))
        moved = f"LB_ADVANCE({self.text(pointer, READ + WRITE)}, {amount})"
        return f"LB_MOVE({moved}, -({amount}))" if operator.startswith("x") else moved

    def _call(self, call: Node) -> str | None:
        callee, *arguments = parts(call)
        if definition := self._definition(callee, Kind.FUNCTION_DECL):
            name, _ = self.visit(definition, arguments)
            if name != definition.spelling:
                self.prototypes += f"static __typeof__({definition.spelling}) {name};\n"
            return f"{name}({', '.join(map(self.text, arguments))})"
        targets = list(map(self.target, arguments))
        self.escape(*targets)
        if is_pointer(bare(callee).type) or not bare(callee).referenced:
            for each in self.named:  # it may be any of them, even one that only `fill` names
                self.visit(each)
        elif "record" in targets:
            advice = (text for names, text in ADVICE.items() if call.spelling in names.split())
            hint = next(advice, "#include its source, or pass it the fields")
            cause = f"`{call.spelling}` needs the bytes of a record; {hint}"
            raise self.source.refusal(call, cause)
        return None


def type_of(path: Path) -> str:
    return f"__typeof__({'.'.join(['(*(lb_record *)0)', *path])})"
