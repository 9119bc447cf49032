"""This writes the part of `main` that knows the user's struct.

It is ordinary C that is compiled after the user's file, and so is rewritten for each layout like
the rest. driver.c calls it, and its hashes are what the layouts are compared by.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from relayout import read_record
from relayout.errors import CannotLayOut
from relayout.source import Place, Source, as_identifier
from relayout.syntax import Node, Tree, Type

NAME = "layoutbench-main.c"
SIGNATURES = "void fill(T *items, size_t count) and step(T *items, size_t count), for a struct T"
FUNCTIONS = ("FUNCTIONPROTO", "FUNCTIONNOPROTO")

TEMPLATE = """
typedef {record} lb_item;
typedef __SIZE_TYPE__ lb_count;
void *aligned_alloc(lb_count, lb_count);
void lb_mix(__UINT64_TYPE__ value);
void lb_mix_bytes(const volatile void *bytes, lb_count size);
void lb_mix_block(const volatile void *block);

static lb_item *lb_items;
static lb_count lb_item_count;
static union {{ lb_item record; char bytes[sizeof(lb_item)]; }} lb_copy;

lb_count lb_record_size(void) {{
    return sizeof(lb_item);
}}

void lb_use_block(void *block, lb_count count) {{
    lb_items = block;
    lb_item_count = count;
}}

int lb_allocate(lb_count count) {{
    lb_count alignment = __alignof__(lb_item) > 64 ? __alignof__(lb_item) : 64;
    lb_item_count = count;
    lb_items = aligned_alloc(alignment, count * sizeof(lb_item));
    return lb_items != 0;
}}

void lb_fill(void) {{
    __builtin_memset(lb_items, 0, lb_item_count * sizeof(lb_item));
    fill(lb_items, lb_item_count);
}}

__attribute__((__noinline__)) __UINT64_TYPE__ lb_step(void) {{
    __UINT64_TYPE__ bits = 0;
    {step}
    return bits;
}}

/* Addresses differ between layouts. A pointer to one of the items counts as its index. */
static void lb_mix_link(const lb_item *link) {{
    int is_an_item = link >= lb_items && link <= lb_items + lb_item_count;
    lb_mix(is_an_item ? 2 + (link - lb_items) : link != 0);
}}

/* It works on a copy, because taking a field's address would keep that field whole. */
static void lb_mix_record(const lb_item *record) {{
    __builtin_memcpy(lb_copy.bytes, record, sizeof(lb_item));
    {fields}
}}

void lb_mix_items(void) {{
    lb_count i;
    for (i = 0; i < lb_item_count; i++) lb_mix_record(&lb_items[i]);
}}

void lb_mix_globals(void) {{
    {globals}
}}
"""
STEP_WITH_RESULT = """__auto_type result = step(lb_items, lb_item_count);
    __builtin_memcpy(&bits, &result, sizeof result < sizeof bits ? sizeof result : sizeof bits);"""
STEP_WITHOUT_RESULT = "step(lb_items, lb_item_count);"


@dataclass(frozen=True)
class Interface:
    """This is what the user's file offers."""

    struct_name: str
    record_size: int
    step: Place
    text: str


def write(source: Source, folder: Path) -> Interface:
    tree = Tree(source)
    fill = _function("fill", source, tree)
    step = _function("step", source, tree)
    record = fill.parameters[0].type.pointee
    if step.parameters[0].type.pointee.declaration.identity != record.declaration.identity:
        raise CannotLayOut(f"expected {SIGNATURES}", source.place_at(step.offset))
    if record.size <= 0:
        cause = "its struct has no fields that this file can see"
        raise CannotLayOut(cause, source.place_at(fill.offset))

    name, spelling = _names_of(record, source, tree)
    hasher = _Hasher(record)
    text = TEMPLATE.format(
        record=spelling,
        step=STEP_WITHOUT_RESULT if step.result_type.kind == "VOID" else STEP_WITH_RESULT,
        fields="\n    ".join(hasher.members("lb_copy.record", record, depth=0)),
        globals="\n    ".join(hasher.globals(source, tree)),
    )
    (folder / NAME).write_text(text)
    return Interface(name, record.size, source.place_at(step.offset), source.text)


def _function(name: str, source: Source, tree: Tree) -> Node:
    for node in tree.declarations:
        if node.kind == "FUNCTION_DECL" and node.name == name and node.is_definition:
            if not _has_the_signature(node):
                cause = f"expected {SIGNATURES}; step may return a number"
                raise CannotLayOut(cause, source.place_at(node.offset))
            return node
    raise CannotLayOut(f"the file does not define `{name}`; it needs {SIGNATURES}")


def _has_the_signature(function: Node) -> bool:
    if len(function.parameters) != 2:
        return False
    items, count = (parameter.type for parameter in function.parameters)
    result = function.result_type
    if count.is_pointer or result.is_pointer or result.is_record:
        return False
    if not (items.is_pointer or items.is_array) or not items.pointee.is_record:
        return False
    return items.pointee.declaration.kind == "STRUCT_DECL"


def _names_of(record: Type, source: Source, tree: Tree) -> tuple[str, str]:
    """Gives the struct's name, and how C spells its type."""
    struct = record.declaration
    if tag := read_record.tag_of(struct, source):
        return tag, f"struct {as_identifier(tag)}"
    for node in tree.declarations:
        if node.kind != "TYPEDEF_DECL":
            continue
        aliased = node.aliased_type
        target = aliased.pointee if aliased.is_pointer else aliased
        if target.is_record and target.declaration.identity == struct.identity:
            name = as_identifier(node.name)
            return node.name, f"__typeof__(*({name})0)" if aliased.is_pointer else name
    raise CannotLayOut("this struct needs a tag or a typedef", source.place_at(struct.offset))


class _Hasher:
    """This writes the statements that hash any value, without its padding or addresses."""

    def __init__(self, record: Type) -> None:
        self.identity = record.declaration.identity

    def globals(self, source: Source, tree: Tree) -> Iterator[str]:
        variables = {}
        for node in tree.declarations:
            is_defined_here = node.kind == "VAR_DECL" and node.storage != "EXTERN"
            if is_defined_here and not source.is_system_at(node.offset):
                variables[node.name] = node.type
        for name, kind in variables.items():
            if kind.size > 0 and not kind.is_const and not kind.without_arrays.is_const:
                yield from self.value(as_identifier(name), kind, depth=1)

    def members(self, owner: str, kind: Type, depth: int) -> Iterator[str]:
        """Of a union that may hold an address, only that is looked at."""
        fields = kind.fields
        if kind.declaration.kind == "UNION_DECL" and _holds_a_pointer(kind):
            fields = [field for field in fields if field.type.is_pointer]
        for field in fields:
            member = f"{owner}.{as_identifier(field.name)}"
            if field.bit_width is not None:
                if field.name:
                    yield f"lb_mix({member});"
            elif field.name:
                yield from self.value(member, field.type, depth)
            else:
                yield from self.members(owner, field.type, depth)

    def value(self, expression: str, kind: Type, depth: int) -> Iterator[str]:
        """`depth` is 0 within a record. It grows with each loop, to name the loop's variable."""
        if _is_only_bytes(kind.without_arrays):
            yield f"lb_mix_bytes(&{expression}, sizeof {expression});"
        elif kind.is_array:
            yield from self._elements(expression, kind, depth)
        elif self._is_the_record(kind):
            yield f"lb_mix_record(&{expression});"
        elif kind.is_record:
            yield from self.members(expression, kind, depth)
        elif not kind.is_pointer:  # a long double, which has padding of its own
            yield f"{{ double lb_value = {expression}; lb_mix_bytes(&lb_value, sizeof lb_value); }}"
        elif self._is_the_record(kind.pointee):
            yield f"lb_mix_link({expression});"
        elif _is_only_bytes(kind.pointee.without_arrays) and not expression.startswith("lb_copy."):
            yield f"lb_mix_block({expression});"
        elif kind.pointee.kind not in FUNCTIONS:
            yield f"lb_mix({expression} != 0);"

    def _elements(self, expression: str, kind: Type, depth: int) -> Iterator[str]:
        i = f"lb_i{depth}"
        body = " ".join(self.value(f"{expression}[{i}]", kind.pointee, depth + 1))
        if body and kind.size > 0:
            yield f"{{ lb_count {i}; for ({i} = 0; {i} < {kind.length}; {i}++) {{ {body} }} }}"

    def _is_the_record(self, kind: Type) -> bool:
        return kind.is_record and kind.declaration.identity == self.identity


def _is_only_bytes(kind: Type) -> bool:
    """Tells whether every byte of such a value counts, and is the same in every layout."""
    if kind.kind == "ATOMIC" and "*" in kind.spelling:
        return False
    return kind.kind not in ("POINTER", "RECORD", "LONGDOUBLE", "VOID", *FUNCTIONS)


def _holds_a_pointer(kind: Type) -> bool:
    kind = kind.without_arrays
    if kind.is_record:
        return any(_holds_a_pointer(field.type) for field in kind.fields)
    return kind.is_pointer
