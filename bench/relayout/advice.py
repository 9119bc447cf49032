"""The advice says how to make a layout by hand: what to declare, and which lines must change.

It gives the compiler the same knowledge as the timed build had, so that it runs as fast.
"""

import re
from collections import Counter

from relayout.count import AccessCounts, Meets
from relayout.layouts import REORDERED, FieldGroup, Layout
from relayout.read import ParsedProgram
from relayout.record import Field, Record, Shape
from relayout.sites import Access, Allocation, ArrayDefinition, BulkCall, Distance, Move

# The name goes here in a type's spelling: "int (*HERE)(void)", "char HERE[4]" or "int HERE".
NAME_PLACE = re.compile(r"(?<=\*)(?=\)[^{}]*$)|(?=\[[^{}]*$)|$")

INCLUDES = """#include <stdlib.h>
void *aligned_alloc(size_t alignment, size_t size); /* which it declares only from C11 on */
"""
ALLOCATION = """
/* Like malloc, this leaves the records unset. Release them with free(items.{block}). */
static inline struct {tag}_arrays {tag}_arrays_new(size_t count) {{
    /* The spare room keeps the arrays from starting at the same place in a cache. */
    size_t room = (count / 128 + 1) * 128 + 64;
    struct {tag}_arrays items = {{0}};
    size_t bytes = 0;
{sums}
    char *next = items.{block} = aligned_alloc({alignment}, room * bytes);
    if (!next) return items;
{carving}
    return items;
}}
"""


def declarations(record: Record, layout: Layout) -> str:
    """Gives C that is ready to paste."""
    if layout.name == REORDERED:
        return _reordered(record, layout.groups[0])
    tag = record.name
    parts = [_how_to_convert(record, layout), INCLUDES]
    parts += [_group(record, group) for group in layout.groups]

    block = "block"
    while any(group.name == block for group in layout.groups):
        block += "_"
    pointers = [f"struct {tag}_{group.name} *{_declarator(group)};" for group in layout.groups]
    parts.append("\n" + _struct(f"{tag}_arrays", [*pointers, f"void *{block};"]))

    sums = [f"    bytes += {_bytes_of(group)};" for group in layout.groups]
    alignments = [group.alignment for group in layout.groups]
    carvings = [_carving(group) for group in layout.groups]
    allocation = ALLOCATION.format(
        tag=tag,
        block=block,
        sums="\n".join(sums),
        alignment=max(64, *alignments),
        carving="\n".join(carvings),
    )
    return "\n".join(parts) + "\n" + allocation


def lines_to_change(program: ParsedProgram, layout: Layout, counts: AccessCounts) -> dict[str, int]:
    """Counts the lines in each file that would have to change, with the most first."""
    places = {program.record.place}
    if layout.name != REORDERED:
        places |= program.declarations
        for site in program.sites:
            if isinstance(site, Access | Move | Distance):
                must_change = counts.meets(site) is not Meets.PLAIN
            else:
                is_about_records = isinstance(site, Allocation | BulkCall) and counts.moved[site]
                must_change = bool(is_about_records) or isinstance(site, ArrayDefinition)
            if must_change:
                places.add(site.place)
    return dict(Counter(place.file for place in sorted(places)).most_common())


def _reordered(record: Record, group: FieldGroup) -> str:
    lines = [_member(field, field.type_name, _name_in_group(field)) for field in group.fields]
    comment = (
        "/* Only the order changes, so check any initialiser that relies on it. Keep any typedef,\n"
        " * and any type that is defined within the struct. */\n"
    )
    if record.type_name.startswith("struct "):
        return comment + _struct(record.type_name.removeprefix("struct "), lines) + "\n"
    return comment + "typedef " + _struct("", lines).removesuffix(";") + f" {record.name};\n"


def _how_to_convert(record: Record, layout: Layout) -> str:
    group = layout.groups[0]
    field = group.fields[0]
    path = field.paths[0]
    before = "items[i]." + ".".join(path)
    name = path[-1] if field.shape is Shape.ANONYMOUS else _name_in_group(field)
    after = f"items.{group.name}[i].{name}"
    if group.is_split:
        before += "[k]"
        after = f"items.{group.name}[k][i].{name}"
    lines = [
        f"{before} becomes {after}, and a pointer to a record becomes its index.",
        "Each array has a type of its own, which tells the compiler that they never overlap.",
        f"Keep {record.type_name} for single records, such as local copies.",
    ]
    return "/* " + "\n * ".join(lines) + " */"


def _group(record: Record, group: FieldGroup) -> str:
    lines = []
    for field in group.fields:
        type_name = field.type_name
        if field.has_unnamed_type:  # it can't be defined a second time
            type_name = f"__typeof__((({record.type_name} *)0)->{'.'.join(field.path)})"
        if field.link_depth:
            lengths = "".join(re.findall(r"\[\d+\]", field.type_name))
            type_name = "size_t " + "*" * (field.link_depth - 1) + lengths
        if group.is_split:
            type_name = _element_type(record, field, type_name)
        line = _member(field, type_name, _name_in_group(field), keeps_alignment=not group.is_split)
        lines.append(f"{line} /* by index */" if field.link_depth else line)
    tag = f"{record.name}_{group.name}"
    return f"struct {tag} {{ {lines[0]} }};" if len(lines) == 1 else _struct(tag, lines)


def _element_type(record: Record, field: Field, array_type: str) -> str:
    length = f"[{field.length}]"
    if array_type.endswith(length):
        return array_type.removesuffix(length).rstrip()
    return f"__typeof__((({record.type_name} *)0)->{'.'.join(field.path)}[0])"


def _name_in_group(field: Field) -> str:
    return "" if field.shape is Shape.ANONYMOUS else "_".join(field.path)


def _member(field: Field, type_name: str, name: str, keeps_alignment: bool = True) -> str:
    if field.shape is Shape.ANONYMOUS:
        inner = []
        for member in field.fields:
            own_name = "" if member.shape is Shape.ANONYMOUS else member.path[-1]
            inner.append(_member(member, member.type_name, own_name))
        return f"{field.type_name} {{ {' '.join(inner)} }};"
    if field.shape is Shape.BITS:
        return f"{type_name} {name} : {field.bits};"

    before, after = NAME_PLACE.split(type_name, maxsplit=1)
    if type_name.startswith("__typeof__"):
        before, after = type_name, ""
    space = "" if before.endswith(("*", " ")) else " "
    alignment = f"_Alignas({field.alignment}) " if field.is_over_aligned and keeps_alignment else ""
    return f"{alignment}{before}{space}{name}{after};"


def _struct(tag: str, lines: list[str]) -> str:
    opening = f"struct {tag} {{" if tag else "struct {"
    return "\n    ".join([opening, *lines]) + "\n};"


def _declarator(group: FieldGroup) -> str:
    return f"{group.name}[{group.array_count}]" if group.is_split else group.name


def _bytes_of(group: FieldGroup) -> str:
    if group.is_split:
        return f"{group.array_count} * sizeof **items.{group.name}"
    return f"sizeof *items.{group.name}"


def _carving(group: FieldGroup) -> str:
    """Gives the statements that cut a group's arrays from the block."""
    if not group.is_split:
        array = f"items.{group.name}"
        return f"    {array} = (void *)next;\n    next += room * sizeof *{array};"
    array = f"items.{group.name}[k]"
    return (
        f"    for (int k = 0; k < {group.array_count}; k++) {{\n"
        f"        {array} = (void *)next;\n"
        f"        next += room * sizeof *{array};\n"
        "    }"
    )
