"""What was learnt while the struct was laid out goes into the run, for the report."""

import re

from relayout import advice, layouts
from relayout.compilers import Compilation
from relayout.heat import is_vectorised
from runner.model import Backend, Loop, Run, Struct, StructField
from runner.races.structs import unmoved
from runner.races.structs.lay_out import LaidOut
from runner.races.structs.subject import AS_WRITTEN, TOPIC, Subject

COLOURS = {
    AS_WRITTEN: 0xBD1F01,
    layouts.REORDERED: 0xFFA90E,
    layouts.HOT_COLD: 0x832DB6,
    layouts.BY_USE: 0x92DADD,
    layouts.SOA: 0x3F90DA,
}
SHAREABLE_FLAG = re.compile(r"-(O|m|f|std)[^/]*")  # a path or a definition may be private
MOST_FUNCTIONS = 6
WORTH_EXPLAINING = 0.05  # a smaller share of the accesses that stayed gets no note
ROUNDING = (
    "The compiler rounds differently in each layout. They agree bit for bit when built with "
    "-fno-fast-math and -ffp-contract=off and run without OpenMP's threads, and were timed with "
    "your flags."
)
WIDE_POINTERS = (
    "The program needs its pointers to lie as far apart as the records did. So finding a record "
    "takes each layout a division, and a loop that moves a pointer may gain more by hand."
)


def add_to(run: Run, laid_out: LaidOut, subject: Subject) -> None:
    record = laid_out.program.record
    compilation = _hottest_compilation(laid_out)
    flags = [flag for flag in compilation.flags if flag not in subject.own_flags]
    run.machine.compiler = compilation.dialect.name
    run.machine.flags = " ".join(flag for flag in flags if SHAREABLE_FLAG.fullmatch(flag))
    run.topics = [subject.topic(record.type_name)]
    for entrant in laid_out.entrants:
        if entrant.name in COLOURS:
            backend = Backend(TOPIC, entrant.name, entrant.summary, change=entrant.summary)
            backend.builds_on = "" if entrant.name == AS_WRITTEN else AS_WRITTEN
            backend.colour = COLOURS[entrant.name]
            run.backends.append(backend)

    heat = laid_out.heat
    hottest = heat.by_function.most_common(MOST_FUNCTIONS)
    run.struct = Struct(
        size=record.size,
        fields=_fields(laid_out),
        declarations={each.name: advice.declarations(record, each) for each in laid_out.layouts},
        notes=subject.notes + _notes(laid_out),
        moved_share=heat.moved_share,
        functions={name: accesses / heat.moved for name, accesses in hottest},
        loops=_loops(laid_out, compilation),
    )
    for layout in laid_out.layouts:
        lines = advice.lines_to_change(laid_out.program, layout, laid_out.counts)
        lines.pop(subject.own_file, None)
        run.struct.lines_to_change[layout.name] = lines


def _hottest_compilation(laid_out: LaidOut) -> Compilation:
    """Files may have different flags. Those of the file that uses the records most are shown."""
    moved = laid_out.counts.moved
    units = [unit for unit in laid_out.program.units if unit.definition]
    hottest = max(units, key=lambda unit: sum(moved[site] for site in unit.all_sites()))
    return hottest.source.compilation


def _fields(laid_out: LaidOut) -> list[StructField]:
    heat = laid_out.heat
    by_field = heat.by_field
    fields = []
    for leaf in laid_out.program.record.whole.leaves:
        field = StructField(
            name=leaf.label,
            offset=leaf.offset,
            size=leaf.size,
            is_read=leaf in heat.read,
            is_written=leaf in heat.written,
            share=by_field[leaf] / heat.moved,
        )
        fields.append(field)
    return fields


def _loops(laid_out: LaidOut, compilation: Compilation) -> list[Loop]:
    # Clang then vectorises while it links, and makes no remarks.
    is_silent = compilation.dialect.is_clang and any("-flto" in flag for flag in compilation.flags)
    heat = laid_out.heat
    loops = []
    for scope in heat.hot_scopes:
        share = heat.by_scope[scope].total() / heat.moved
        loop = Loop(scope.function, str(scope.place), share, is_vectorised={})
        for name, remarks in laid_out.vectorised.items():
            if name != layouts.CONTROL and scope.is_loop and not is_silent:
                loop.is_vectorised[name] = is_vectorised(scope, remarks, laid_out.program)
        loops.append(loop)
    return loops


def _notes(laid_out: LaidOut) -> list[str]:
    notes = []
    if laid_out.rounds_differently:
        notes.append(ROUNDING)
    if laid_out.has_wide_pointers:
        notes.append(WIDE_POINTERS)
    by_field = laid_out.heat.by_field
    for field, site in laid_out.kept_whole.items():
        if any(by_field[leaf] for leaf in field.leaves):
            notes.append(f"{field.label} is not taken apart, as {site.place} needs its address.")
    if laid_out.heat.moved_share < 1 - WORTH_EXPLAINING:
        notes.append(" ".join(unmoved.reasons(laid_out.program, laid_out.heat)))
    if laid_out.counts.sorted:
        notes.append(
            "To sort the records, each layout copies them to an array of structs, calls qsort, and "
            "copies them back. That is part of its time. The comparisons work on that array in "
            "every layout, so they are left out of the shares of the accesses."
        )
    return notes
