"""Rewrites the code that `fill` and `step` reach, so that it finds each field in a layout's arrays.

No type changes. A pointer to a record is still a `T *`, but it is never followed: its arithmetic
goes through LB_MOVE, and `p->x` becomes LB_GROUP_n(p).x. build.py defines those.
"""

from collections.abc import Iterable

from runner.structs.layouts import Layout, Path
from runner.structs.pointers import Place, Pointers, Target, bare, holder, parts, pointer_first
from runner.structs.source import Kind, Node, Source, is_array, is_kind, is_pointer, pointee, span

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
    def __init__(self, source: Source, layout: Layout, lends: bool) -> None:
        """If it `lends`, f(&p->position) gives f a copy, so that the struct can be taken apart."""
        super().__init__(source, self._result_of)
        self.layout, self.lends = layout, lends
        self.uses: dict[str, set[Path]] = {}  # what `step` reads, and what it writes
        self.copied: set[Path] = set()  # the structs that are copied whole, though taken apart
        self.addressed: set[Path] = set()  # those that can't be taken apart
        self.changes: dict[int, Edit] = {}  # by the place of the function
        self.clones: dict[str, str] = {}  # of functions, for a `T *` that is not a record
        self.prototypes = ""  # of the clones that the function being read calls
        self.function = None
        for entry in source.fill, source.step:
            self.visited: set[str] = set()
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
        strays = [self.source.points_to_record(each.type) and to == "other" for each, to in given]
        name = definition.spelling + "".join(f"_lb{i}" for i, stray in enumerate(strays) if stray)
        scope = f"{name} {[target == 'field' for _, target in given]}"
        if scope not in self.visited:
            self.visited.add(scope)
            self.source.require_understood(definition)
            outer = self.scope, self.function, self.prototypes
            self.scope, self.function, self.prototypes = scope, definition, ""
            for parameter, argument in zip(definition.get_arguments(), given, strict=False):
                self.held(parameter, *argument)
            edits, at = self.edits(definition), definition.location.offset
            renaming = at, at + len(definition.spelling), name
            text = self.prototypes + self._spliced(*span(definition), [renaming, *edits])
            if any(strays):
                self.clones[name] = text
            elif edits:
                self.changes[at] = *span(definition), text
            self.scope, self.function, self.prototypes = outer
        return name, self.known.get((scope, definition.canonical.location.offset))

    def _definition(self, node: Node, *kinds: object) -> Node:
        """Of the user's function or global that a node names, if it names one."""
        found = bare(node).kind == Kind.DECL_REF_EXPR and bare(node).referenced.get_definition()
        is_global = found and found.semantic_parent.kind == Kind.TRANSLATION_UNIT
        return is_global and found.kind in kinds and not self.source.is_system(found) and found

    def _result_of(self, call: Node) -> Target:
        callee, *arguments = parts(call)
        if definition := self._definition(callee, Kind.FUNCTION_DECL):
            return self.visit(definition, arguments)[1]
        is_ours = is_pointer(bare(callee).type) and self.source.points_to_record(call.type)
        return "record" if is_ours else "other"

    def edits(self, node: Node, use: str = READ) -> list[Edit]:
        """`use` is what becomes of the node, if it is an lvalue."""
        if node.kind == Kind.CXX_UNARY_EXPR:  # sizeof evaluates nothing
            return []
        self._follow(node)
        if text := self._replacement(node, use):
            return [(*span(node), text)]
        uses = [self._use_of_operand(node, use), READ]
        children = enumerate(node.get_children())
        return [edit for i, child in children for edit in self.edits(child, uses[i > 0])]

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
        elif node.kind in (Kind.VAR_DECL, Kind.RETURN_STMT) and operands:
            self.assign(node if node.kind == Kind.VAR_DECL else self.function, operands[-1])
        elif definition := self._definition(node, Kind.FUNCTION_DECL, Kind.VAR_DECL):
            self.visit(definition)
        if node.kind in (Kind.CSTYLE_CAST_EXPR, Kind.UNEXPOSED_EXPR) and len(operands) == 1:
            is_kept = is_kind(node.type, "BOOL", "VOID") or self.source.points_to_record(node.type)
            if not is_kept and self.is_record(operands[0]):
                raise self.source.refusal(node, BYTES)
        elif node.kind == Kind.ARRAY_SUBSCRIPT_EXPR or operator in MOVES:
            pointer, *offset = pointer_first(node)
            if self.target(pointer) == "field" and [*map(self.source.slice, offset)] != ["0"]:
                raise self.source.refusal(node, WALK)

    def _replacement(self, node: Node, use: str) -> str | None:
        operator, operands = self.operator(node), parts(node)
        if node.kind == Kind.CALL_EXPR:
            return self._call(node)
        if operator in ("&x", "=") and (place := self._scattered(operands[0])):
            if operator == "=":
                value = self.text(operands[1])
                return f"{self._copier(place, WRITE)}({self._pointer(place)}, {value})"
            self.addressed.add(place.path)
            return self._pointer(place)
        if bare(node) == node and (place := self.place(node)):
            if not (found := self.layout.find(place.path)):
                return f"{self._copier(place, READ)}({self._pointer(place)})"
            for each in READ if use == LOOK else use:
                self.uses[each].add(place.path)
            return f"LB_GROUP_{found[0]}({self._pointer(place)}).{found[1]}"
        if operator in MOVES and any(map(self.is_record, operands)):
            return self._arithmetic(operator, *pointer_first(node))
        return None

    def _scattered(self, node: Node) -> Place | None:
        """If the node is a record, or a nested struct that the layout takes apart."""
        place = self.place(node)
        return place if place and not self.layout.find(place.path) else None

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
            return f"(LB_INDEX({self.text(pointer)}) - LB_INDEX({amount}))"
        amount = amount if "+" in operator else f"-(long){amount}"
        if operator in ("+", "-"):
            return f"LB_MOVE({self.text(pointer)}, {amount})"
        moved = f"LB_ADVANCE({self.text(pointer, READ + WRITE)}, {amount})"
        return f"LB_MOVE({moved}, -({amount}))" if operator.startswith("x") else moved

    def _call(self, call: Node) -> str | None:
        callee, *arguments = parts(call)
        if not (definition := self._definition(callee, Kind.FUNCTION_DECL)):
            is_library = bare(callee).referenced and not is_pointer(bare(callee).type)
            if is_library and any(self.is_record(bare(each)) for each in arguments):
                advice = (text for names, text in ADVICE.items() if call.spelling in names.split())
                hint = next(advice, "#include its source, or pass it the fields")
                cause = f"`{call.spelling}` needs the bytes of a record; {hint}"
                raise self.source.refusal(call, cause)
            return None
        name, _ = self.visit(definition, arguments)
        if name != definition.spelling:
            self.prototypes += f"static __typeof__({definition.spelling}) {name};\n"
        before, texts, after = "", [], ""
        for each in arguments:
            place = self.operator(bare(each)) == "&x" and self._scattered(parts(bare(each))[0])
            if not (self.lends and place and place.path):
                texts.append(self.text(each))
                continue
            at, copy = (f"lb_{what}_{each.location.offset}" for what in ("at", "copy"))
            before += f"const lb_record *{at} = {self._pointer(place)}; "
            before += f"__auto_type {copy} = {self._copier(place, READ)}({at}); "
            texts.append(f"&{copy}")
            if not pointee(each.type).is_const_qualified():
                after += f"{self._copier(place, WRITE)}({at}, {copy}); "
        text = f"{name}({', '.join(texts)})"
        if after and not is_kind(call.type, "VOID"):
            text, after = f"__auto_type lb_result = {text}", f"{after}lb_result;"
        return f"({{ {before}{text}; {after} }})" if before else text
