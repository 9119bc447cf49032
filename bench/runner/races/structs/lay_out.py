"""This takes a subject through the steps of bench/relayout, and checks each of its layouts."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from relayout import count, layouts, read, write
from relayout.compilers import Compilers
from relayout.count import AccessCounts, Observed, Tally, Trouble
from relayout.errors import CannotLayOut, OurFailure
from relayout.heat import Heat, heat_of
from relayout.layouts import Layout
from relayout.read import NotFound, ParsedProgram
from relayout.record import Field
from relayout.sites import Access, Use
from relayout.source import Place
from relayout.write import Texts
from runner import progress
from runner.errors import EXIT_FAILURE, Refusal
from runner.measure.calls import Finished, printable
from runner.races.structs import unmoved
from runner.races.structs.subject import (
    AS_WRITTEN,
    Counted,
    Difference,
    Entrant,
    Subject,
    ask,
    show_progress,
)

COUNTING = "counting"
MOST_COUNTING_RUNS = 30
ERROR_IN_OUR_TEXT = re.compile(r"(lb-unit-\d+\.c):(\d+):\d+: error: (.*)")


@dataclass
class LaidOut:
    """This is all that was learnt of the subject, and what came of each layout."""

    program: ParsedProgram
    counts: AccessCounts
    heat: Heat
    kept_whole: dict[Field, Access]
    layouts: list[Layout] = field(default_factory=list)  # those that race, without the control
    entrants: list[Entrant] = field(default_factory=list)
    vectorised: dict[str, set[Place]] = field(default_factory=dict)  # the compiler's remarks
    has_wide_pointers: bool = False  # a pointer could not simply become an index

    @property
    def rounds_differently(self) -> bool:
        return any(entrant.reference != AS_WRITTEN for entrant in self.entrants)


def lay_out(subject: Subject, scratch: Path) -> LaidOut:
    """Raises Refusal or CannotLayOut unless at least one layout can be raced."""
    compilers = Compilers(scratch / "compilers", ask, subject.read_only)
    show_progress("Building the program as it is written")
    compilers.order_as_written(keep=True)
    done = subject.build(AS_WRITTEN, compilers)
    if done.code != 0:
        raise subject.why_it_does_not_build(done)

    compilations = compilers.compilations()
    try:
        program = read.read(compilations, subject.root, subject.struct_name, show_progress)
    except NotFound as not_found:
        raise subject.why_it_lacks_the_struct(not_found, len(compilations)) from None
    compiler = program.main_unit.source.compilation.compiler
    subject.learn_what_is_right(compiler)
    compilers.build_runtime(compiler)
    return _Workshop(subject, compilers, program, scratch).lay_out()


class _Workshop:
    def __init__(
        self, subject: Subject, compilers: Compilers, program: ParsedProgram, scratch: Path
    ) -> None:
        self.subject = subject
        self.compilers = compilers
        self.program = program
        self.tally = Tally(program, scratch / "tally")
        self.vectorised = {AS_WRITTEN: self._remarks()}
        self.has_exact_original = False

    def lay_out(self) -> LaidOut:
        size = self.program.record.size
        try:
            stride = write.DENSE_STRIDE
            laid_out = self._count_and_check_the_control(write.PROBING_STRIDE, stride)
        except CannotLayOut:
            stride = size
            laid_out = self._count_and_check_the_control(stride, stride)
            laid_out.has_wide_pointers = True

        record = self.program.record
        chosen = layouts.choose(record, laid_out.heat, set(laid_out.kept_whole))
        if not chosen:
            cause = f"{record.name} has no other layout, since none of its parts can be moved apart"
            raise CannotLayOut(cause, record.place)
        for layout in chosen:
            entrant = self._enter(layout, stride, laid_out.counts)
            laid_out.entrants.append(entrant)
            if not entrant.why_it_is_left_out:
                laid_out.layouts.append(layout)
        if not laid_out.layouts:
            left_out = laid_out.entrants[-len(chosen) :]
            reasons = "".join(f"\n  {each.name}: {each.why_it_is_left_out}" for each in left_out)
            raise Refusal(f"no other layout of {record.name} can be raced:{reasons}", EXIT_FAILURE)
        return laid_out

    def _count_and_check_the_control(self, counting_stride: int, stride: int) -> LaidOut:
        program = self.program
        counted = self._count(counting_stride)
        counts = counted.in_all
        if stride == write.DENSE_STRIDE and counts.uses_addresses_as_numbers:
            raise CannotLayOut("a hash of such tokens would be worse than one of addresses")
        heat = heat_of(program, counted.in_timed_work)
        if not heat.moved and not heat.unmoved:
            raise self.subject.why_nothing_was_accessed()
        self.subject.require_compiled_work(self.compilers)
        if not heat.moved:
            cause = f"no {program.record.name} that the program uses can be moved, so there is no"
            raise Refusal(f"{cause} verdict. {' '.join(unmoved.reasons(program, heat))}")

        control = layouts.control(program.record)
        texts = write.timed_build(program, control, stride, counts)
        reference = self._build_and_check(control.name, texts)
        if isinstance(reference, Difference):
            raise count.blame(program, counted.last, reference.what)

        size = program.record.size
        laid_out = LaidOut(program, counts, heat, layouts.kept_whole(program, counts))
        laid_out.vectorised = self.vectorised
        laid_out.entrants = [
            Entrant(AS_WRITTEN, "is the struct as it is written", size, AS_WRITTEN),
            Entrant(control.name, control.summary, size, reference),
        ]
        return laid_out

    def _count(self, stride: int) -> Counted:
        """A call that was wrongly taken to allocate records ends a run, and is barred."""
        self._build(COUNTING, write.counting_build(self.program, stride))
        for _ in range(MOST_COUNTING_RUNS):
            show_progress("Counting the accesses to each field, which takes a slow run")
            counted = self.subject.count(COUNTING, self.tally)
            site = counted.last.troubled_site
            if counted.last.trouble is not Trouble.NOT_ALLOCATING or not site:
                break
            self.tally.barred.add(site)
        self.subject.discard(COUNTING)
        if counted.difference or counted.last.trouble is not Trouble.NONE:
            raise count.blame(self.program, counted.last, _what_went_wrong(counted))
        return counted

    def _enter(self, layout: Layout, stride: int, counts: AccessCounts) -> Entrant:
        try:
            texts = write.timed_build(self.program, layout, stride, counts)
            reference = self._build_and_check(layout.name, texts)
        except CannotLayOut as error:
            return self._left_out(layout, str(error))
        if isinstance(reference, Difference):
            return self._left_out(layout, self._blame_on_fields(reference, counts))
        return Entrant(layout.name, layout.summary, layout.size, reference)

    def _left_out(self, layout: Layout, reason: str) -> Entrant:
        self.subject.discard(layout.name)
        self.vectorised.pop(layout.name, None)
        return Entrant(layout.name, layout.summary, layout.size, AS_WRITTEN, reason)

    def _blame_on_fields(self, difference: Difference, counts: AccessCounts) -> str:
        """The control was right, so the program relies on one field's place beside another."""
        addresses = []
        for site, _ in counts.moved.most_common():
            if isinstance(site, Access) and site.use is Use.ADDRESS:
                addresses.append(site)
        # An array's address is usually taken only to work on that array.
        addresses.sort(key=lambda site: site.field.is_array)
        if addresses:
            site = addresses[0]
            cause = f"the code takes the address of {site.field.label}, and may reach past it"
            return f"{site.place}: {cause}; {difference.what}, so it depends on the layout"
        return (
            f"{difference.what}, so it depends on the layout. It may run past the end of an array "
            "field, or read a field that it never set. If not, the failure is layoutbench's"
        )

    def _build_and_check(self, name: str, texts: Texts) -> str | Difference:
        """Gives the build whose results this one is to be held to, or else how it went wrong."""
        self._build(name, texts)
        self.vectorised[name] = self._remarks()
        show_progress(f"Checking {name}")
        difference = self.subject.difference(name, AS_WRITTEN)
        if not difference:
            return AS_WRITTEN
        if difference.ran_to_its_end and self._agrees_without_rounding(name, texts):
            return name
        return difference

    def _agrees_without_rounding(self, name: str, texts: Texts) -> bool:
        original = f"{AS_WRITTEN}-exact"
        if not self.has_exact_original:
            self.compilers.order_as_written(self.subject.exact_flags)
            if self.subject.build(original, self.compilers).code != 0:
                return False
            self.has_exact_original = True
        exact = f"{name}-exact"
        self._build(exact, texts, is_exact=True)
        difference = self.subject.difference(exact, original, is_exact=True)
        self.subject.discard(exact)
        return difference is None

    def _build(self, name: str, texts: Texts, is_exact: bool = False) -> None:
        show_progress(f"Building {name}")
        self.compilers.order_rewritten(texts, self.subject.exact_flags if is_exact else ())
        done = self.subject.build(name, self.compilers)
        if done.code != 0:
            raise self._why_our_text_does_not_build(done)
        for unit in self.program.units:
            if unit.definition and not self.compilers.was_compiled(unit.source.compilation.key):
                cause = "the build compiles this differently each time, so its layouts can't be"
                advice = "keep dates and random names out of its flags and its generated files"
                raise CannotLayOut(f"{cause} put in; {advice}", unit.source.main_file)

    def _why_our_text_does_not_build(self, done: Finished) -> CannotLayOut:
        if error := ERROR_IN_OUR_TEXT.search(done.out + done.err):
            file, line, message = error.groups()
            place = write.place_of(self.program, file, int(line))
            return OurFailure(
                f"our rewriting of this does not compile ({printable(message)})", place
            )
        progress.say(done.last_output())
        return OurFailure(f"the build of the rewritten program {done.ending()}")

    def _remarks(self) -> set[Place]:
        lines = self.compilers.vectorised_lines()
        return {write.place_of(self.program, file, line) for file, line in lines}


def _what_went_wrong(counted: Counted) -> str:
    observed: Observed = counted.last
    if observed.trouble is Trouble.STRAY_TOKEN:
        return "a pointer no longer leads to a record"
    return counted.difference.what if counted.difference else "one of its processes crashed"
