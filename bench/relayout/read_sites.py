"""The site reader walks the syntax of one source, and finds every site in it."""

import re
from dataclasses import dataclass, replace
from typing import TypeVar

from relayout.read_arrays import ArrayReader
from relayout.record import Path, Record, Shape
from relayout.sites import (
    Access,
    Allocation,
    ArrayUse,
    BulkCall,
    Distance,
    Escape,
    Form,
    Gives,
    LibraryName,
    Move,
    Scope,
    Site,
    Use,
)
from relayout.source import Place, Source, Span
from relayout.syntax import Node, Type

# The runtime has a stand-in for each of these functions.
ALLOCATORS = {"malloc", "calloc", "realloc", "reallocarray", "free"}
ALIGNED_ALLOCATORS = {"aligned_alloc", "memalign", "posix_memalign"}
OTHERS = {"qsort", "bsearch", "fread", "fwrite", "read", "write"}
# It has one for these too. With each stands the number of its arguments that are pointers.
BULK = {"memcpy": 2, "memmove": 2, "memcmp": 2, "memset": 1}
LIBRARY = ALLOCATORS | ALIGNED_ALLOCATORS | OTHERS | set(BULK)

LOOPS = ("FOR_STMT", "WHILE_STMT", "DO_STMT")
SIZEOF = "CXX_UNARY_EXPR"  # libclang's name for it, in C too
AFTER_TYPEOF = re.compile(r"\b(__)?typeof(__|_unqual)?\s*$")

AnySite = TypeVar("AnySite", bound=Site)


@dataclass(frozen=True)
class _Target:
    """A target is an expression that names a record or a part of one, taken apart."""

    pointer: Node
    index: Node | None = None
    is_embedded: bool = False
    path: Path = ()
    element: Node | None = None


class SiteReader:
    def __init__(
        self, source: Source, record: Record, identity: int | None, arrays: ArrayReader
    ) -> None:
        """`identity` is that of the struct's declarations, or None if this source lacks it."""
        self.source = source
        self.record = record
        self.identity = identity
        self.arrays = arrays
        self.scope: Scope | None = None
        self.loops: list[Scope] = []
        # These two go by the identity of a variable.
        self.copies: dict[int, Access] = {}  # the access that filled a local copy of a record
        self.held: dict[int, list[Allocation]] = {}  # the calls whose results a `void *` holds
        self.calls: set[tuple[Scope, str]] = set()  # who calls which function
        self.declarations: set[Place] = set()  # of pointers to records, and of arrays of them

    def read(self, declaration: Node) -> list[Site]:
        """Gives the sites in one declaration at the top of the source."""
        self.scope = None
        if declaration.kind == "FUNCTION_DECL" and declaration.is_definition:
            self.scope = self._scope_of(declaration, declaration.name)
            self.arrays.enter_function(declaration)
        return self._visit(declaration)

    def _visit(self, node: Node, use: Use = Use.READ) -> list[Site]:
        """`use` is what the expression round this one does with it."""
        if node.kind == SIZEOF:
            return []
        if node.kind == "PAREN_EXPR":
            return [] if self._is_in_typeof(node) else self._visit(node.children[0], use)
        if node.kind == "CSTYLE_CAST_EXPR" or node.is_implicit_cast:
            return self._cast(node)
        if node.kind in LOOPS:
            return self._loop(node)
        match node.kind:
            case "MEMBER_REF_EXPR" | "ARRAY_SUBSCRIPT_EXPR":
                return self._object(node, use)
            case "UNARY_OPERATOR":
                return self._unary(node, use)
            case "BINARY_OPERATOR" | "COMPOUND_ASSIGNMENT_OPERATOR":
                return self._binary(node)
            case "CALL_EXPR":
                return self._call(node)
            case "DECL_REF_EXPR":
                return self._name(node)
            case "VAR_DECL" | "PARM_DECL" | "FIELD_DECL":
                return self._declaration(node)
            case "COMPOUND_STMT":
                with self.arrays.block(node):
                    return self._visit_all(node.children)
        return self._visit_all(node.children)

    def _visit_all(self, nodes: list[Node]) -> list[Site]:
        """libclang shows some expressions more than once, such as the `a` in `a ?: b`."""
        sites = []
        seen = set()
        for node in nodes:
            if not node.is_expression or node.span not in seen:
                sites += self._visit(node)
            seen.add(node.span)
        return sites

    def _placed(self, site: AnySite) -> list[Site]:
        site.place = self.source.place_at(site.span.start)
        site.scope = self.scope
        return [site]

    def _is_in_typeof(self, node: Node) -> bool:
        before = Span(max(0, node.span.start - 30), node.span.start)
        return bool(AFTER_TYPEOF.search(self.source[before]))

    # Types

    def _is_record(self, kind: Type) -> bool:
        if self.identity is None or not kind.is_record:
            return False
        return kind.declaration.identity == self.identity

    def _points_to_records(self, kind: Type) -> bool:
        """That includes a pointer to rows of them. libclang gives `T p[]` an array's type."""
        if self.identity is None or not (kind.is_pointer or kind.is_array):
            return False
        return self._is_record(kind.pointee.without_arrays)

    # Statements and declarations

    def _scope_of(self, node: Node, function: str) -> Scope:
        first = self.source.place_at(node.span.start)
        last = self.source.place_at(node.span.end - 1)
        return Scope(function, first, last.line, outer=self.scope)

    def _loop(self, node: Node) -> list[Site]:
        outer = self.scope
        if outer:
            self.scope = self._scope_of(node, outer.function)
            self.loops.append(self.scope)
        sites = self._visit_all(node.children)
        self.scope = outer
        return sites

    def _declaration(self, node: Node) -> list[Site]:
        if self._points_to_records(node.type):
            self.declarations.add(self.source.place_at(node.offset))
        if node.kind != "VAR_DECL":
            return []
        scope = self.scope
        if node.storage == "STATIC":
            self.scope = None  # its initialiser must stay a constant
        is_array = node.type.is_array and self._points_to_records(node.type)
        definition = self.arrays.declare(node, self.record, scope is not None) if is_array else None
        expressions = [child for child in node.children if child.is_expression]
        sites = self._visit_all(expressions)
        if expressions:
            sites = self._noting_what_it_holds(node, expressions[-1], sites)
        self.scope = scope
        return sites + self._placed(definition) if definition else sites

    def _noting_what_it_holds(self, variable: Node, value: Node, sites: list[Site]) -> list[Site]:
        """A variable is given a value, which has those sites. What comes later may bear on them."""
        value = value.uncast
        site = sites[0] if len(sites) == 1 and sites[0].span == value.span else None
        is_initialised = variable.span.holds(value.span)
        if isinstance(site, Access) and self._is_record(variable.type) and is_initialised:
            site.needed = set()
            self.copies[variable.identity] = site

        is_from_a_call = value.kind == "CALL_EXPR" and _is_void_pointer(value.type)
        if self.scope and is_from_a_call and _is_void_pointer(variable.type) and not site:
            call = Allocation(
                span=value.span, children=sites, gives=Gives.AS_RESULT, is_likely=False
            )
            self.held.setdefault(variable.identity, []).append(call)
            return self._placed(call)
        return sites

    def _note_use_of_a_copy(self, node: Node, path: Path) -> bool:
        """Gives true if the node names a local copy of a record. That part of it is then needed."""
        variable = _variable_of(node) if self.copies else None
        copy = self.copies.get(variable.identity) if variable else None
        if copy and copy.needed is not None:
            copy.needed.update(self.record.by_path.get(path, self.record.whole).leaves)
        return copy is not None

    def _name(self, node: Node) -> list[Site]:
        self._note_use_of_a_copy(node, ())
        if name := self._library_function(node):
            return self._placed(LibraryName(span=node.span, name=name))
        if self.identity is None or not node.type.is_array or not node.referenced:
            return []
        array = self.arrays.find(node.referenced)
        return self._placed(ArrayUse(span=node.span, array=array)) if array else []

    def _library_function(self, node: Node) -> str:
        """Gives the name of the function that this names, if the runtime stands in for it."""
        name = node.name.removeprefix("__builtin_")
        if node.kind != "DECL_REF_EXPR" or name not in LIBRARY:
            return ""
        function = node.referenced
        if not function or function.kind != "FUNCTION_DECL":
            return ""
        is_own = function.is_definition and not self.source.is_system_at(function.offset)
        return "" if is_own else name

    # Accesses

    def _target(self, node: Node) -> _Target | None:
        """Takes apart an expression that names a record, a field, or one element of a field."""
        node = node.bare
        if self._is_record(node.type):
            return self._whole_record(node)
        if node.kind == "MEMBER_REF_EXPR" and node.children:
            base = node.children[0]
            if base.type.is_pointer or base.type.is_array:
                owner = _Target(base) if self._is_record(base.type.pointee) else None
            else:
                owner = self._target(base)
            if not owner or owner.element or not node.name:  # an anonymous member adds no name
                return None if node.name else owner
            path = (*owner.path, node.name)
            return replace(owner, path=path) if path in self.record.by_path else None
        if node.kind == "ARRAY_SUBSCRIPT_EXPR" and len(node.children) == 2:
            array, element = node.children
            owner = self._target(array) if array.bare.type.is_array else None
            if owner and owner.path and not owner.element:
                return replace(owner, element=element)
        return None

    def _whole_record(self, node: Node) -> _Target | None:
        """A record that is a plain variable is never moved, so it is no target."""
        if node.kind == "ARRAY_SUBSCRIPT_EXPR":
            return _Target(*self._pointer_first(node))
        if node.kind == "UNARY_OPERATOR" and self._operator_of(node) == "*":
            return _Target(node.children[0])
        if node.kind == "MEMBER_REF_EXPR" and self._is_reached_by_pointer(node):
            return _Target(node, is_embedded=True)
        return None

    def _is_reached_by_pointer(self, node: Node) -> bool:
        if node.kind != "MEMBER_REF_EXPR" or not node.children:
            return node.kind in ("ARRAY_SUBSCRIPT_EXPR", "UNARY_OPERATOR")
        base = node.children[0]
        return base.type.is_pointer or self._is_reached_by_pointer(base.bare)

    def _pointer_first(self, node: Node) -> tuple[Node, Node]:
        """C allows `1[p]` and `1 + p`."""
        left, right = node.children
        return (left, right) if self._points_to_records(left.type) else (right, left)

    def _object(self, node: Node, use: Use) -> list[Site]:
        """This is a member, a subscript or a `*`, and may or may not be in a record."""
        target = self._target(node) if self.identity is not None else None
        is_record_itself = target is not None and not target.path
        if target and not (is_record_itself and use is Use.ADDRESS):
            return self._access(node, target, use)

        if node.kind == "ARRAY_SUBSCRIPT_EXPR" and len(node.children) == 2:
            pointer, amount = self._pointer_first(node)
            if self._points_to_records(pointer.type):
                return self._move(node, Form.SUBSCRIPT, pointer, amount)
            base, index = node.children
            if base.bare.type.is_array:  # what is done to an element is done to its array
                return self._visit(base.bare, use) + self._visit(index)
        if node.kind == "MEMBER_REF_EXPR" and node.children and node.children[0].type.is_record:
            is_in_a_copy = use is not Use.ADDRESS and self._note_use_of_a_copy(
                node.children[0], (node.name,)
            )
            return [] if is_in_a_copy else self._visit(node.children[0], use)
        return self._visit_all(node.children)

    def _access(self, node: Node, target: _Target, use: Use) -> list[Site]:
        if target.is_embedded:
            children = self._visit_all(target.pointer.children)
        else:
            children = self._visit(target.pointer)
        for subscript in target.index, target.element:
            if subscript:
                children += self._visit(subscript)

        if not self.scope:
            for child in children:
                self.arrays.keep_those_in(child, "a static initialiser points into its records")
            return children
        member = node.referenced if node.kind == "MEMBER_REF_EXPR" else None
        is_bit_field = member is not None and member.bit_width is not None
        index = target.index.span if target.index else None
        element = target.element.span if target.element else None
        access = Access(
            span=node.span,
            children=children,
            target=node.span,
            pointer=target.pointer.span,
            index=index,
            is_embedded=target.is_embedded,
            field=self.record.by_path[target.path],
            path=target.path,
            element=element,
            is_bit_field=is_bit_field,
            use=use,
        )
        return self._placed(access)

    def _store(self, node: Node, target: Node, value: Node | None, use: Use) -> list[Site]:
        """A struct may lie in parts, and a bit-field has no address. So a store to either is
        rewritten as a whole, and its access grows to hold the operator and the value.
        """
        sites = self._visit(target, use)
        in_value = self._visit(value) if value else []
        if value and use is Use.WRITE and (variable := _variable_of(target)):
            in_value = self._noting_what_it_holds(variable, value, in_value)
        access = sites[0] if sites else None
        if not isinstance(access, Access) or access.span != target.bare.span:
            return sites + in_value
        if not access.is_bit_field and access.field.shape is not Shape.STRUCT:
            return sites + in_value
        access.span = node.span
        access.children += in_value
        access.value = value.span if value else None
        return sites

    # Operators

    def _operator_of(self, node: Node) -> str:
        """Older versions of libclang don't tell, so this reads the text between the operands."""
        first = node.children[0].span
        if len(node.children) == 2:
            return self.source[Span(first.end, node.children[1].span.start)].strip()
        before = self.source[Span(node.span.start, first.start)]
        return (before + self.source[Span(first.end, node.span.end)]).strip()

    def _unary(self, node: Node, use: Use) -> list[Site]:
        if not node.children:
            return []
        operand = node.children[0]
        operator = self._operator_of(node)
        if operator == "&":
            return self._visit(operand, Use.ADDRESS)
        if operator == "*":
            return self._object(node, use)
        if operator not in ("++", "--"):
            return self._visit(operand, use)
        if not self._points_to_records(operand.type):
            return self._store(node, operand, None, Use.UPDATE)
        form = Form.POSTFIX if operand.span.start == node.span.start else Form.UPDATE
        return self._move(node, form, operand, None, is_backwards=operator == "--")

    def _binary(self, node: Node) -> list[Site]:
        if self.identity is None or len(node.children) != 2:
            return self._visit_all(node.children)
        left, right = node.children
        operator = self._operator_of(node)
        if operator == "=":
            return self._store(node, left, right, Use.WRITE)
        if operator in ("+=", "-=") and self._points_to_records(left.type):
            return self._move(node, Form.UPDATE, left, right, is_backwards=operator == "-=")
        if node.kind == "COMPOUND_ASSIGNMENT_OPERATOR":
            return self._store(node, left, right, Use.UPDATE)
        if operator in ("+", "-") and self._points_to_records(node.type):
            pointer, amount = self._pointer_first(node)
            return self._move(node, Form.SUM, pointer, amount, is_backwards=operator == "-")
        if operator == "-" and self._points_to_records(left.type):
            distance = Distance(
                span=node.span,
                children=self._visit_all(node.children),
                pointer=left.span,
                origin=right.span,
                is_of_rows=left.type.pointee.is_array,
            )
            return self._placed(distance)
        return self._visit_all(node.children)

    def _move(
        self, node: Node, form: Form, pointer: Node, amount: Node | None, is_backwards: bool = False
    ) -> list[Site]:
        is_stored = form in (Form.UPDATE, Form.POSTFIX)
        children = self._visit(pointer, Use.UPDATE if is_stored else Use.READ)
        if amount:
            children += self._visit(amount)
        move = Move(
            span=node.span,
            children=children,
            form=form,
            pointer=pointer.span,
            amount=amount.span if amount else None,
            is_backwards=is_backwards,
            is_variable=pointer.bare.kind == "DECL_REF_EXPR",
            is_of_rows=pointer.type.pointee.is_array,
        )
        return self._placed(move)

    # Casts and calls

    def _cast(self, node: Node, callee: str = "") -> list[Site]:
        operand = node.children[-1]
        if node.type.is_pointer and operand.type.is_array and operand.bare.kind != "DECL_REF_EXPR":
            sites = self._visit(operand, Use.ADDRESS)  # an array decays to its address
        elif operand.bare.kind == "CALL_EXPR" and node.type.is_pointer:
            sites = self._call(operand.bare, becomes=node.type)
        else:
            sites = self._visit(operand)

        if self._points_to_records(node.type):
            variable = _variable_of(operand) if self.held else None
            if variable:
                for call in self.held.get(variable.identity, []):
                    call.is_likely = True
            return sites
        if not self.scope or not self._is_an_escape(operand, node.type):
            return sites
        escape = Escape(
            span=operand.span,
            children=sites,
            becomes_a_number=not node.type.is_pointer,
            callee=callee,
        )
        return self._placed(escape)

    def _is_an_escape(self, operand: Node, becomes: Type) -> bool:
        if self._points_to_records(operand.type):
            return becomes.kind not in ("VOID", "BOOL")
        # A `void *` may hold a token too, and its conversion is nearer to where that is misused.
        is_converted = becomes.is_pointer and becomes.pointee.kind != "VOID"
        return is_converted and _is_void_pointer(operand.type) and _variable_of(operand) is not None

    def _call(self, node: Node, becomes: Type | None = None) -> list[Site]:
        """`becomes` is the type of pointer that its result is converted to."""
        callee, *arguments = node.children
        if self.scope and node.name:
            self.calls.add((self.scope, node.name))
        library_name = self._library_function(callee.bare)

        sites = []
        for argument in arguments:
            if library_name and self._points_to_records(argument.uncast.type):
                sites += self._visit(argument.uncast)  # no escape, as the runtime knows tokens
            elif argument.is_implicit_cast:
                sites += self._cast(argument, callee=node.name)
            else:
                sites += self._visit(argument)

        if library_name in BULK and self.scope:
            pointers = [argument.span for argument in arguments[: BULK[library_name]]]
            bulk = BulkCall(
                span=node.span,
                children=sites,
                name=library_name,
                callee=callee.span,
                pointers=pointers,
            )
            return self._placed(bulk)
        sites = self._visit(callee) + sites
        if self.scope and (gives := self._how_it_may_allocate(node, becomes)):
            return self._placed(Allocation(span=node.span, children=sites, gives=gives))
        return sites

    def _how_it_may_allocate(self, call: Node, becomes: Type | None) -> Gives | None:
        """A guess can only cost a little time, since the counting run tests each of them."""
        if self.identity is None:
            return None
        result = call.type
        arguments = call.children[1:]
        if any(self._hides_address_of_pointer(argument) for argument in arguments):
            return Gives.WITHOUT_RESULT if result.kind == "VOID" else Gives.THROUGH_ARGUMENT
        if not result.is_pointer or self._points_to_records(result):
            return None
        if becomes and becomes.pointee.kind != "VOID":
            return Gives.AS_RESULT if self._points_to_records(becomes) else None
        is_sized_by_records = any(self._has_size_of_record(argument) for argument in arguments)
        return Gives.AS_RESULT if result.pointee.kind == "VOID" and is_sized_by_records else None

    def _hides_address_of_pointer(self, argument: Node) -> bool:
        """Tells whether it is like `(void **)&records`."""
        inner = argument.uncast.type
        if not inner.is_pointer or not inner.pointee.is_pointer:
            return False
        is_hidden = argument.type.is_pointer and not self._points_to_records(argument.type.pointee)
        return is_hidden and self._points_to_records(inner.pointee)

    def _has_size_of_record(self, argument: Node) -> bool:
        for node in [argument, *argument.descendants()]:
            if node.kind != SIZEOF or not node.children:
                continue
            # For `sizeof(T *)` libclang shows only the T.
            is_of_pointer = self.source[node.span].rstrip(") ").endswith("*")
            if self._is_record(node.children[-1].type) and not is_of_pointer:
                return True
        return False


def _is_void_pointer(kind: Type) -> bool:
    return kind.is_pointer and kind.pointee.kind == "VOID"


def _variable_of(node: Node) -> Node | None:
    """Gives the declaration of the variable, if the expression is just its name."""
    bare = node.bare
    return bare.referenced if bare.kind == "DECL_REF_EXPR" else None
