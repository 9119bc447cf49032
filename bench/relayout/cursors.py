"""A cursor is a local pointer that a loop moves through the records. Old Clangs need help with it.

A cursor moves by one byte for each record. Before version 15, Clang vectorises a loop only if its
pointer moves by whole elements of its own type. So for those we keep each cursor in a `void *`.
"""

import re
from collections.abc import Iterator

from relayout.sites import Move, Site
from relayout.source import Source, Span, as_identifier
from relayout.syntax import Node

OPENMP = re.compile(r"#\s*pragma\s+omp\b")
INFERRED_TYPE = re.compile(r"\b(__auto_type|auto)\b")

Edits = dict[Span, str]  # new text for some stretches of a source


def edits_in(function: Node, sites: list[Site], source: Source) -> Edits:
    """`sites` are those of the function."""
    moved = _pointers_moved_in_loops(sites)
    # The `void *` is declared for the whole function, so OpenMP's threads would share it.
    if not moved or OPENMP.search(source[function.span]):
        return {}

    body = function.children[-1]
    names = [node for node in body.descendants() if node.kind == "DECL_REF_EXPR"]
    cursors = {}
    for name in names:
        variable = name.referenced
        is_moved = any(pointer.holds(name.span) for pointer in moved)  # it may be in brackets
        if is_moved and variable and _can_be_kept_apart(variable, function, source):
            cursors[variable.identity] = variable

    edits = {}
    declarations = ""
    for number, cursor in enumerate(cursors.values()):
        home = f"lb_cursor_{number}"
        own_name = as_identifier(cursor.name)
        declarations += f" void *{home} = (void *){own_name if cursor.kind == 'PARM_DECL' else 0};"
        if initialiser := _initialiser_of(cursor):
            equals = source.text.rindex("=", cursor.offset, initialiser.span.start)
            edits[Span(equals, equals + 1)] = f"= {home} ="
        for use in _uses_of(cursor, names):
            edits[use.span] = f"(*(__typeof__({own_name}) *)&{home})"
    edits[Span(body.span.start, body.span.start + 1)] = "{" + declarations
    return edits


def _pointers_moved_in_loops(sites: list[Site]) -> set[Span]:
    pointers = set()
    for outermost in sites:
        for site in outermost.with_descendants():
            if isinstance(site, Move) and site.is_variable and site.scope and site.scope.is_loop:
                pointers.add(site.pointer)
    return pointers


def _can_be_kept_apart(variable: Node, function: Node, source: Source) -> bool:
    """It must be a plain local pointer or a parameter, which an `=` can give its first value."""
    if variable.kind == "PARM_DECL":
        return True
    is_local = function.span.holds(variable.span) and variable.storage in ("NONE", "REGISTER")
    if not is_local or not variable.type.is_pointer:
        return False
    initialiser = _initialiser_of(variable)
    has_braces = initialiser is not None and initialiser.kind == "INIT_LIST_EXPR"
    type_name = source[Span(variable.span.start, variable.offset)]
    return not has_braces and not INFERRED_TYPE.search(type_name)


def _initialiser_of(variable: Node) -> Node | None:
    """Any other expression in a declaration is part of its type."""
    last = variable.children[-1] if variable.kind == "VAR_DECL" and variable.children else None
    is_at_the_end = last is not None and last.span.end == variable.span.end
    return last if last and last.is_expression and is_at_the_end else None


def _uses_of(variable: Node, names: list[Node]) -> Iterator[Node]:
    for name in names:
        if name.referenced and name.referenced.identity == variable.identity:
            yield name
