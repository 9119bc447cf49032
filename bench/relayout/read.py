"""Reading parses the files that a build compiled, and finds the record and all its sites."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from relayout import cursors, read_record
from relayout.compilers import Compilation
from relayout.errors import CannotLayOut
from relayout.read_arrays import ArrayReader
from relayout.read_record import Definition
from relayout.read_sites import LIBRARY, SiteReader
from relayout.record import Record
from relayout.sites import Array, Scope, Site
from relayout.source import Place, Source
from relayout.syntax import Node, Tree

DEEPEST_SYNTAX = 20_000  # a long chain of `else if` is as deep as it is long
LIBRARY_NAMES = re.compile("|".join(sorted(LIBRARY)))
LINE = 64  # each static array starts on a cache line of every array in the pool


class NotFound(Exception):
    """No file of the build defines a struct of that name."""

    def __init__(self, seen: list[str]) -> None:
        self.seen = seen  # the names of the structs that they do define


@dataclass
class Unit:
    """A unit is one source with its sites. One that lacks the struct may still allocate or copy."""

    source: Source
    definition: Definition | None
    sites: list[Site] = field(default_factory=list)
    cursor_edits: cursors.Edits = field(default_factory=dict)

    def all_sites(self) -> Iterator[Site]:
        for site in self.sites:
            yield from site.with_descendants()


@dataclass
class ParsedProgram:
    record: Record
    units: list[Unit] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)  # of all units, in the order of their numbers
    arrays: list[Array] = field(default_factory=list)
    static_records: int = 0  # the part of the pool that the static arrays take
    functions: set[str] = field(default_factory=set)  # those that it defines
    loops: set[Scope] = field(default_factory=set)
    calls: set[tuple[Scope, str]] = field(default_factory=set)
    declarations: set[Place] = field(default_factory=set)  # of pointers to records
    unread: dict[Place, str] = field(default_factory=dict)  # what libclang made no sense of

    @property
    def main_unit(self) -> Unit:
        """Gives a unit that defines the struct."""
        return next(unit for unit in self.units if unit.definition)


def read(
    compilations: list[Compilation], root: Path, name: str, on_progress: Callable[[str], None]
) -> ParsedProgram:
    """`name` is the struct's tag or typedef. `on_progress` is told of each step, and may raise."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_SYNTAX))
    trees = {}
    for number, compilation in enumerate(compilations, start=1):
        on_progress(f"Reading file {number} of {len(compilations)}")
        source = Source(compilation, root)
        trees[source] = Tree(source)

    definitions = _definitions(trees, name)
    program = ParsedProgram(_the_one_record(definitions, name))
    external: dict[str, Array] = {}
    for number, (source, tree) in enumerate(trees.items(), start=1):
        on_progress(f"Finding the uses of {name} in file {number} of {len(trees)}")
        unit = Unit(source, definitions.get(source))
        _read_unit(unit, tree, program, ArrayReader(source, external))
    _place_arrays(program)
    return program


def _definitions(trees: dict[Source, Tree], name: str) -> dict[Source, Definition]:
    structs = {source: read_record.own_structs(source, tree) for source, tree in trees.items()}
    # One file may know the struct only by a typedef, and the file that defines it only by its tag.
    names = [name]
    for source, known in structs.items():
        if name in known:
            names.append(read_record.tag_of(known[name], source))

    definitions = {}
    seen = set()
    for source, known in structs.items():
        defined = {each: node for each, node in known.items() if node.is_definition}
        seen |= set(defined)
        if found := [defined[each] for each in names if each in defined]:
            definitions[source] = read_record.definition_of(found[0], source, trees[source])
    if not definitions:
        _refuse_a_union(trees, name)
        raise NotFound(sorted(seen))
    return definitions


def _refuse_a_union(trees: dict[Source, Tree], name: str) -> None:
    for source, tree in trees.items():
        for node in tree.declarations:
            is_named_so = node.name == name and node.kind in ("UNION_DECL", "TYPEDEF_DECL")
            if is_named_so and node.type.is_record and node.type.declaration.kind == "UNION_DECL":
                cause = f"{name} is a union, whose fields share their bytes; only a struct can be"
                raise CannotLayOut(f"{cause} laid out", source.place_at(node.offset))


def _the_one_record(definitions: dict[Source, Definition], name: str) -> Record:
    records = [read_record.read_record(name, each, source) for source, each in definitions.items()]
    for other in records[1:]:
        if other.outline != records[0].outline:
            cause = f"this {name} differs from the one at {records[0].place}"
            raise CannotLayOut(
                f"{cause}; rename one, or build only the program to race", other.place
            )
    return records[0]


def _read_unit(unit: Unit, tree: Tree, program: ParsedProgram, arrays: ArrayReader) -> None:
    source = unit.source
    identity = unit.definition.node.identity if unit.definition else None
    reader = SiteReader(source, program.record, identity, arrays)
    errors = tree.errors()
    for declaration in tree.declarations:
        if declaration.kind == "FUNCTION_DECL" and declaration.is_definition:
            program.functions.add(declaration.name)
        if not _is_worth_reading(declaration, unit):
            continue
        sites = reader.read(declaration)
        unit.sites += sites
        if source.compilation.dialect.needs_help_with_cursors:
            unit.cursor_edits |= cursors.edits_in(declaration, sites, source)
        for offset, error in errors.items():
            if unit.definition and declaration.span.start <= offset < declaration.span.end:
                program.unread[source.place_at(offset)] = error

    for site in unit.all_sites():
        program.sites.append(site)
        site.number = len(program.sites)
    program.units.append(unit)
    program.loops.update(reader.loops)
    program.calls |= reader.calls
    program.declarations |= reader.declarations
    program.arrays += [each for each in arrays.known.values() if each not in program.arrays]


def _is_worth_reading(declaration: Node, unit: Unit) -> bool:
    """Walking the syntax is slow, and most of it is the system's headers."""
    source = unit.source
    if source.is_system_at(declaration.offset):
        return False
    if declaration.kind == "VAR_DECL" and declaration.type.is_array:
        element = declaration.type.without_arrays
        if not element.is_record and not element.is_pointer:  # a table of numbers may be huge
            return False
    return bool(unit.definition or LIBRARY_NAMES.search(source[declaration.span]))


def _place_arrays(program: ParsedProgram) -> None:
    """Gives each static array that moves its place at the start of the pool."""
    for array in program.arrays:
        if not array.is_defined:
            array.why_it_stays = "the build did not compile its definition"
        if not array.is_local and not array.why_it_stays:
            array.first_index = (program.static_records // LINE + 2) * LINE
            program.static_records = array.first_index + array.count
