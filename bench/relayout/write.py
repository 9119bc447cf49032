"""Writing gives the text of each source for one layout, or for the counting build.

A site keeps the lines that it had, so that the compiler's remarks can be traced back.
"""

import bisect
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from relayout import layouts
from relayout.count import AccessCounts, Meets
from relayout.glue import ORIGIN, PRELUDE, Glue, members
from relayout.layouts import Layout
from relayout.read import ParsedProgram, Unit
from relayout.read_record import OUR_TAG
from relayout.sites import (
    Access,
    Allocation,
    Array,
    ArrayDefinition,
    ArrayUse,
    BulkCall,
    Distance,
    Escape,
    Form,
    Gives,
    LibraryName,
    Move,
    Site,
)
from relayout.source import ONE_CHARACTER_A_BYTE, Place, Span, as_identifier

# Tokens lie one byte apart wherever they can, since a pointer is then simply an index, as it would
# be after a conversion by hand. A program that steps through records by bytes needs them as far
# apart as the records were. To find out, the counting build first tries this odd stride, at which
# a token that was moved by bytes stands for no record.
DENSE_STRIDE = 1
PROBING_STRIDE = 65537

# Under this clause the variables that we add would be errors. Without it they are shared.
DEFAULT_NONE = re.compile(r"(?m)^(\s*#\s*pragma\s+omp\b.*)\bdefault\s*\(\s*none\s*\)")
UNIT_NAME = re.compile(r"lb-unit-(\d+)\.c")

Texts = dict[str, bytes]  # by the key of their compilation


def counting_build(program: ParsedProgram, stride: int) -> Texts:
    return _write(program, Glue(program, layouts.control(program.record), stride), counts=None)


def timed_build(program: ParsedProgram, layout: Layout, stride: int, counts: AccessCounts) -> Texts:
    return _write(program, Glue(program, layout, stride), counts)


def place_of(program: ParsedProgram, file: str, line: int) -> Place:
    """Traces back a line that the compiler named, in any build."""
    if unit_name := UNIT_NAME.search(file):
        return program.units[int(unit_name[1])].source.place_of_line(line)
    places = [unit.source.name_of(file) for unit in program.units]
    known = {loop.place.file for loop in program.loops}
    return Place(next((name for name in places if name in known), places[0]), line)


def _write(program: ParsedProgram, glue: Glue, counts: AccessCounts | None) -> Texts:
    texts = {}
    for number, unit in enumerate(program.units):
        if unit.sites or unit.definition:
            writer = _TimedWriter(unit, glue, counts) if counts else _CountingWriter(unit, glue)
            text = writer.text(f"lb-unit-{number}.c")
            texts[unit.source.compilation.key] = text.encode(ONE_CHARACTER_A_BYTE, "replace")
    return texts


@dataclass(eq=False, kw_only=True)
class _Insertion(Site):
    text: str


class _Writer:
    """This has all that the counting build and a timed one share."""

    is_counting = False

    def __init__(self, unit: Unit, glue: Glue) -> None:
        self.unit = unit
        self.source = unit.source
        self.glue = glue
        self.moves_pointers = glue.stride != glue.program.record.size
        edited = unit.cursor_edits if glue.stride == DENSE_STRIDE else {}
        self.edited = sorted(edited, key=lambda span: span.start)

    def text(self, file_name: str) -> str:
        whole = Site(span=Span(0, len(self.source.text)), children=list(self.unit.sites))
        whole.children += self._insertions(file_name)
        body = DEFAULT_NONE.sub(r"\1", self.part(whole, whole.span))
        return f'# 1 "{file_name}"\n{PRELUDE}# 1 "{file_name}"\n{body}\n{self._initial_contents()}'

    def _insertions(self, file_name: str) -> list[Site]:
        definition = self.unit.definition
        if not definition:
            return []
        is_clang = self.source.compilation.dialect.is_clang
        glue = self.glue.declarations(definition.type_name, is_clang, self.is_counting)
        glue += f'# {self.source.line_at(definition.end)} "{file_name}"\n'
        insertions = {definition.end: glue}
        if not definition.tag:
            insertions[definition.opening_brace] = f" {OUR_TAG} "
        return [_Insertion(span=Span(at, at), text=text) for at, text in insertions.items()]

    def _initial_contents(self) -> str:
        """Copies what the static arrays start with into the pool, before the program starts."""
        copies = []
        for site in self.unit.sites:
            if not isinstance(site, ArrayDefinition) or site.array.is_local:
                continue
            if site.has_contents and _moves(site.array):
                name = as_identifier(site.array.name)
                copies.append(f"lb_memcpy({self._token_of(site.array)}, {name}, sizeof {name});")
        if not copies:
            return ""
        opening = "__attribute__((__constructor__(102))) static void lb_fill_arrays(void)"
        return f"{opening} {{ lb_pool_start(); {' '.join(copies)} }}\n"

    def part(self, site: Site, span: Span) -> str:
        """Gives a stretch of a site's text, with the sites that it holds rewritten."""
        pieces = []
        position = span.start
        for child in sorted(site.children, key=lambda child: (child.span.start, child.span.end)):
            if span.holds(child.span) and child.span.start >= position:
                pieces.append(self._between_sites(Span(position, child.span.start)))
                pieces.append(self._on_the_same_lines(child))
                position = child.span.end
        pieces.append(self._between_sites(Span(position, span.end)))
        return "".join(pieces)

    def _between_sites(self, span: Span) -> str:
        """Gives a stretch that holds no site. Only its cursors may change."""
        first = bisect.bisect_left(self.edited, span.start, key=lambda each: each.start)
        after = bisect.bisect_left(self.edited, span.end, key=lambda each: each.start)
        pieces = []
        position = span.start
        for edited in self.edited[first:after]:
            pieces += [self.source[Span(position, edited.start)], self.unit.cursor_edits[edited]]
            position = edited.end
        pieces.append(self.source[Span(position, span.end)])
        return "".join(pieces)

    def _on_the_same_lines(self, site: Site) -> str:
        text = self._rewritten(site)
        if text is None:
            return self.part(site, site.span)
        lost_lines = self.source[site.span].count("\n") - text.count("\n")
        return text + "\n" * lost_lines

    def _rewritten(self, site: Site) -> str | None:
        """Gives None if the site itself stays as it is."""
        match site:
            case _Insertion():
                return site.text
            case LibraryName():
                return f"lb_{site.name}"
            case ArrayUse() if _moves(site.array):
                return f"(*(__typeof__({self.source[site.span]}) *){self._token_of(site.array)})"
            case ArrayDefinition() if _moves(site.array) and site.array.is_local:
                return self._local_home(site)
            case Move() if self.moves_pointers:
                return self._move(site)
            case Distance() if self.moves_pointers:
                return self._distance(site)
            case Access():
                return self.access(site)
            case Allocation() if site.is_likely:
                return self.allocation(site)
            case BulkCall():
                return self.bulk_call(site)
            case Escape():
                return self.escape(site)
        return None

    # Each kind of build has its own form of these.

    def meets(self, site: Site) -> Meets:
        raise NotImplementedError

    def access(self, site: Access) -> str | None:
        raise NotImplementedError

    def allocation(self, site: Allocation) -> str | None:
        raise NotImplementedError

    def bulk_call(self, site: BulkCall) -> str | None:
        raise NotImplementedError

    def escape(self, site: Escape) -> str | None:
        return None

    def watched(self, site: Site, pointer: str) -> str:
        """Gives a pointer that a site is about to work on."""
        return pointer

    # Arrays

    def _token_of(self, array: Array) -> str:
        if array.is_local:
            return f"lb_home_{as_identifier(array.name)}"
        return f"(void *){ORIGIN + array.first_index * self.glue.stride}ul"

    def _local_home(self, site: ArrayDefinition) -> str:
        """Adds a pointer to the array's own declaration. It is released when its block ends."""
        name = as_identifier(site.array.name)
        contents = name if site.has_contents else "0"
        cleanup = "__attribute__((__cleanup__(lb_release_local)))"
        return f", *lb_home_{name} {cleanup} = lb_adopt_local({contents}, sizeof {name})"

    # Arithmetic

    @property
    def _type_name(self) -> str:
        """Arithmetic can stand in the struct's own declaration, before the glue has a typedef."""
        assert self.unit.definition
        return self.unit.definition.type_name

    def _records_in(self, pointer: Span, is_of_rows: bool) -> str:
        """Gives the number of records that one step of the pointer passes."""
        if not is_of_rows:
            return "1"
        return f"(long)(sizeof *({self._as_written(pointer)}) / sizeof({self._type_name}))"

    def _as_written(self, span: Span) -> str:
        """This is for where an expression is not evaluated."""
        return self.source[span].replace("\n", " ")

    def _meets_even_in_a_constant(self, site: Site) -> Meets:
        if site.scope:
            return self.meets(site)
        uses = [each for each in site.with_descendants() if isinstance(each, ArrayUse)]
        return Meets.MOVED if any(_moves(use.array) for use in uses) else Meets.PLAIN

    def _move(self, site: Move) -> str | None:
        meets = self._meets_even_in_a_constant(site)
        if meets is Meets.PLAIN:
            return None
        kind = f"{self._type_name} *"
        if site.is_of_rows:
            kind = f"__typeof__(&*({self._as_written(site.pointer)}))"
        sign = "-" if site.is_backwards else "+"
        amount = self.part(site, site.amount) if site.amount else "1"
        records = f"{sign}(long)({amount}) * {self._records_in(site.pointer, site.is_of_rows)}"

        def moved(pointer: str, by: str) -> str:
            if meets is Meets.MOVED:
                return f"(({kind})((char *)({pointer}) + ({by}) * {self.glue.stride}))"
            return f"(({kind})lb_move({self.watched(site, pointer)}, {by}))"

        pointer = self.part(site, site.pointer)
        if site.form is Form.SUM:
            return moved(pointer, records)
        if site.form is Form.SUBSCRIPT:
            return f"(*{moved(pointer, records)})"
        if site.is_variable:
            updated = f"({pointer} = {moved(pointer, records)})"
        else:  # it may have side effects, so it is named only once
            at = f"lb_at_{site.number}"
            steps = [f"__auto_type {at} = &({pointer})", f"*{at} = {moved(f'*{at}', records)}"]
            updated = statements(steps)
        return moved(updated, f"-({records})") if site.form is Form.POSTFIX else updated

    def _distance(self, site: Distance) -> str | None:
        meets = self._meets_even_in_a_constant(site)
        if meets is Meets.PLAIN:
            return None
        pointer = self.part(site, site.pointer)
        origin = self.part(site, site.origin)
        if meets is Meets.MOVED:
            records = f"((char *)({pointer}) - (char *)({origin})) / {self.glue.stride}"
        else:
            records = f"lb_distance({self.watched(site, pointer)}, {origin})"
        return f"({records} / {self._records_in(site.pointer, site.is_of_rows)})"

    # Parts of accesses and calls

    def index_of(self, site: Access) -> str:
        return f"({self.part(site, site.index)})" if site.index else "0"

    def element_of(self, site: Access) -> str:
        return f"({self.part(site, site.element)})" if site.element else ""

    def in_its_store(self, site: Access, lvalue: str) -> str:
        """Puts the rest of the site, if there is any, round another name for its target."""
        before = self.part(site, Span(site.span.start, site.target.start))
        after = self.part(site, Span(site.target.end, site.span.end))
        return f"{before}{lvalue}{after}"

    def between(self, site: Allocation, before: str, after: str) -> str:
        """Runs a statement on each side of a call. The second finds its result in `lb_result`."""
        call = self.part(site, site.span)
        if site.gives is Gives.WITHOUT_RESULT:
            return statements([before, call, after, "(void)0"])
        return statements([f"__auto_type lb_result = ({before}, {call})", after, "lb_result"])


class _CountingWriter(_Writer):
    """Every site works on records of either kind, and counts which it meets."""

    is_counting = True

    def meets(self, site: Site) -> Meets:
        return Meets.BOTH

    def watched(self, site: Site, pointer: str) -> str:
        return f"lb_count_pointer({site.number}, (const void *)({pointer}))"

    def access(self, site: Access) -> str:
        pointer = self.part(site, site.pointer)
        if site.is_embedded:
            pointer = f"&({pointer})"
        record = f"(*lb_counted({site.number}, ({pointer}), {self.index_of(site)}))"
        subscript = f"[{self.element_of(site)}]" if site.element else ""
        return self.in_its_store(site, f"{record}{members(site.path)}{subscript}")

    def allocation(self, site: Allocation) -> str:
        result = "lb_result" if site.gives is Gives.AS_RESULT else "0"
        after = f"lb_count_got({site.number}, {result})"
        return self.between(site, f"lb_count_want({site.number})", after)

    def bulk_call(self, site: BulkCall) -> str:
        arguments = [self.watched(site, self.part(site, span)) for span in site.pointers]
        rest = self.part(site, Span(site.pointers[-1].end, site.span.end))
        return f"lb_{site.name}({', '.join(arguments)}{rest}"

    def escape(self, site: Escape) -> str:
        return f"lb_count_escape({site.number}, ({self.part(site, site.span)}))"


class _TimedWriter(_Writer):
    """A site that met only one kind of record gets code for that kind alone."""

    def __init__(self, unit: Unit, glue: Glue, counts: AccessCounts) -> None:
        super().__init__(unit, glue)
        self.counts = counts

    @functools.cached_property
    def _functions_of_moved_records(self) -> set[str]:
        """These functions met moved records, and never a plain one through a pointer."""
        met: dict[str, set[Meets]] = {}
        for site in self.unit.all_sites():
            is_embedded = isinstance(site, Access) and site.is_embedded
            if site.scope and isinstance(site, Access | Move) and not is_embedded:
                met.setdefault(site.scope.function, set()).add(self.counts.meets(site))
        return {name for name, kinds in met.items() if kinds - {Meets.NOTHING} == {Meets.MOVED}}

    def meets(self, site: Site) -> Meets:
        """A site that never ran is taken to be like its neighbours, so that it slows no loop.

        If that is wrong in some other run, the program faults, and gives no wrong time.
        """
        meets = self.counts.meets(site)
        if meets is not Meets.NOTHING:
            return meets
        is_among_moved = site.scope and site.scope.function in self._functions_of_moved_records
        return Meets.MOVED if is_among_moved else Meets.BOTH

    def access(self, site: Access) -> str | None:
        meets = self.meets(site)
        if meets is Meets.PLAIN or site.is_embedded:
            return None
        pointer = f"({self.part(site, site.pointer)})"
        index = self.index_of(site)
        if not self.glue.layout.holder_of(site.field):
            return self._copy(site, pointer, index, meets)
        if meets is Meets.BOTH:
            return self._either(site, pointer, index)
        lvalue = self.glue.lvalue(site.field, site.path, pointer, index, self.element_of(site))
        return self.in_its_store(site, lvalue)

    def _copy(self, site: Access, pointer: str, index: str, meets: Meets) -> str:
        """The site reads or assigns a struct whose fields lie apart."""
        number = self.glue.number_of(site.field)
        suffix = f"either_{number}" if meets is Meets.BOTH else str(number)
        if site.value:
            return f"lb_put_{suffix}({pointer}, {index}, ({self.part(site, site.value)}))"
        return f"lb_get_{suffix}({pointer}, {index})"

    def _either(self, site: Access, pointer: str, index: str) -> str:
        p = f"lb_p_{site.number}"
        i = f"lb_i_{site.number}"
        k = f"lb_k_{site.number}" if site.element else ""
        steps = [f"lb_type *{p} = (lb_type *){pointer}", f"long {i} = {index}"]
        if site.element:
            steps.append(f"long {k} = {self.element_of(site)}")
        moved = self.glue.lvalue(site.field, site.path, p, i, k)
        plain = f"{p}[{i}]{members(site.path)}" + (f"[{k}]" if k else "")

        if site.is_bit_field:  # it has no address, so each side does the whole store
            sides = f"({self.in_its_store(site, moved)}) : ({self.in_its_store(site, plain)})"
            return statements([*steps, f"lb_is_token({p}) ? {sides}"])
        address = statements([*steps, f"lb_is_token({p}) ? &{moved} : &{plain}"])
        return self.in_its_store(site, f"(*{address})")

    def allocation(self, site: Allocation) -> str | None:
        if not self.counts.moved[site]:
            return None
        return self.between(site, "lb_want_records()", "lb_stop_wanting()")

    def bulk_call(self, site: BulkCall) -> str | None:
        if self.counts.meets(site) is Meets.PLAIN:
            return None
        return f"lb_{site.name}{self.part(site, Span(site.callee.end, site.span.end))}"


def statements(steps: Iterable[str]) -> str:
    """Makes one expression of several statements. Its value is that of the last."""
    return f"(__extension__({{ {'; '.join(steps)}; }}))"


def _moves(array: Array) -> bool:
    return not array.why_it_stays
