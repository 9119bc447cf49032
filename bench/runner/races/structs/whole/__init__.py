"""The subject here is a user's whole program, with its own build and its own run.

copies.py gives each build a folder, and results.py says whether two runs gave the same results.
"""

import difflib
import functools
import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path

from relayout.compilers import Compilers
from relayout.count import AccessCounts, Tally
from relayout.read import NotFound
from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import cachegrind, children
from runner.measure.cachegrind import Cachegrind
from runner.measure.calls import Call, Finished, printable
from runner.measure.contender import Contender, Context
from runner.measure.whole_process import WholeProcess
from runner.model import Harness, Role, Run, Status, Topic, only_workload
from runner.options.programs import Command, in_shell
from runner.options.structs import WholeProgram
from runner.races.structs.subject import (
    AS_WRITTEN,
    COUNTING_SLOWDOWN,
    NOT_COUNTED,
    TOPIC,
    Counted,
    Difference,
    Entrant,
    Subject,
    ask,
    show_progress,
)
from runner.races.structs.whole.copies import Copies
from runner.races.structs.whole.results import Expected, Results, results_of
from runner.report import text

BUILD_SECONDS = 1800  # unless --timeout is given
BUILD_SLOWDOWN = 20  # a later build may take this many times as long as the first
FAST_CLOCKS = Path(__file__).with_name("fast_clocks.c")
ON_ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # since threads may add numbers up in any order
SHOWN_LINES = 15  # of a build that failed
MOST_NAMES = 30


class WholeProgramSubject(Subject):
    def __init__(self, asked: WholeProgram, context: Context) -> None:
        options = context.options
        self.asked = asked
        self.context = context
        self.struct_name = asked.name
        self.notes = []
        ours = [context.scratch, *(file.parent for file in options.results.glob("*/run.json"))]
        self.copies = Copies(asked.folder, context.scratch / "copies", leave_out=ours)
        self.root = self.copies.folder
        self.read_only = self.copies.original
        self.build_limit = options.timeout if options.is_timeout_given else BUILD_SECONDS
        self.fast_clocks: dict[str, str] = {}  # the variables that load fast_clocks.c
        self.expected: dict[str, Expected] = {}  # by the name of a build
        self.seconds: dict[str, float] = {}  # that each build's latest run took
        self.last_run = Finished(None)
        self.racing: list[LayoutProcess] = []

    def build(self, name: str, compilers: Compilers) -> Finished:
        if name != AS_WRITTEN:
            return self._build(name, compilers)
        build = functools.partial(self._build, name, compilers)
        return self.copies.require_to_stay_in_the_copy("the build", build)

    def _build(self, name: str, compilers: Compilers) -> Finished:
        self.copies.make(name)
        started = time.monotonic()
        done = children.run(self._call(self.asked.build, compilers.environment()), self.build_limit)
        self.copies.note_what_was_built()
        if name == AS_WRITTEN:
            self.build_limit = max(self.build_limit, BUILD_SLOWDOWN * (time.monotonic() - started))
        return done

    def discard(self, name: str) -> None:
        self.copies.discard(name)

    def why_it_does_not_build(self, done: Finished) -> Refusal:
        last_lines = (done.out + done.err).strip().splitlines()[-SHOWN_LINES:]
        output = printable(self.copies.as_the_users("\n".join(last_lines)))
        advice = "If it works by hand, note that it ran in a copy of the folder alone; see --in."
        if self.copies.has_left_out_cmake_files:
            advice += " The copy has none of CMake's generated files, so configure it again, as in"
            advice += " --build 'cmake -B build && cmake --build build'."
        return Refusal(f"the build {done.ending()}:\n{output}\n{advice}", EXIT_FAILURE)

    def why_it_lacks_the_struct(self, not_found: NotFound, compiled: int) -> Refusal:
        name = self.struct_name
        cure = (
            "It must compile every file afresh, and call its compiler as cc, gcc or clang, with no "
            "path. Try --build 'make -B CC=cc'."
        )
        if not compiled:
            return Refusal(f"the build compiled no C file. {cure}")
        files = text.counted(compiled, "C file")
        cause = f"the build compiled {files}, and none defines a struct {name} outside a function."
        seen = not_found.seen
        if len(seen) > MOST_NAMES:
            seen = [*difflib.get_close_matches(name, seen, MOST_NAMES, cutoff=0), "others"]
        structs = f"The structs that were seen are {text.listed(seen)}." if seen else ""
        return Refusal(f"{cause} {structs}\nIf the name is right, check the build. {cure}")

    def learn_what_is_right(self, compiler: str) -> None:
        library = self.context.scratch / "fast-clocks.so"
        if (
            ask([compiler, "-O2", "-shared", "-fPIC", FAST_CLOCKS, "-o", library, "-ldl"])
            is not None
        ):
            self.fast_clocks = {"LD_PRELOAD": f"{library} {os.environ.get('LD_PRELOAD', '')}"}
        show_progress("Running the program as it is written, to learn its results")
        learn = functools.partial(self._learn_results, AS_WRITTEN, {})
        expected = self.copies.require_to_stay_in_the_copy("the program", learn)
        self.expected[AS_WRITTEN] = expected
        if not expected.has_anything_to_compare:
            raise Refusal(
                "there is no verdict, because the program shows nothing to compare: it prints and "
                "writes no result that is the same in every run. Have it print a checksum of its "
                "results, and seed any random numbers with a constant."
            )
        if expected.exit_code != 0:
            self.notes.append(f"The program exits with {expected.exit_code} in every run.")
        self.notes += expected.notes()

    def _expected_of(self, name: str, variables: dict[str, str]) -> Expected:
        if name not in self.expected:
            show_progress(f"Running {name}, to learn its results")
            self.expected[name] = self._learn_results(name, variables)
        return self.expected[name]

    def _learn_results(self, name: str, variables: dict[str, str]) -> Expected:
        """Runs a build three times, once with fast clocks, to learn what varies by itself."""
        runs: list[Results] = []
        for _ in range(2):
            results = self._run(name, variables, self.context.options.timeout)
            is_steady = all(run.done.code == results.done.code for run in runs)
            if not results.done.has_exited_by_itself or not is_steady:
                raise self._cannot_be_raced(results.done, runs)
            runs.append(results)
        if results.done.code != 0 and results.done.err.strip():
            raise self._cannot_be_raced(results.done, [])

        # A printed time could be the same twice by chance, but not with these clocks. A program
        # that waits for a deadline may not work with them, and then this run is passed over.
        seconds = self.seconds[name]
        limit = min(self.context.options.timeout, 5 * seconds + 2)
        results = self._run(name, variables | self.fast_clocks, limit)
        self.seconds[name] = seconds
        if results.done.code == runs[0].done.code:
            runs.append(results)
        return Expected(runs)

    def _cannot_be_raced(self, done: Finished, earlier: list[Results]) -> Refusal:
        cause = f"the program as written {done.ending()}"
        if done.code is None:
            cause += "; give it less to do, or raise --timeout"
        elif earlier:
            cause = f"the program as written {earlier[0].done.ending()}, and then {done.ending()}"
        elif done.has_exited_by_itself:
            cause += " and printed an error; if that is a good run, end the command with `2>&1`"
        return Refusal(f"{cause}\n{done.last_output()}".rstrip(), EXIT_FAILURE)

    def count(self, name: str, tally: Tally) -> Counted:
        tally.reset()
        limit = max(self.context.options.timeout, COUNTING_SLOWDOWN * self.seconds[AS_WRITTEN])
        done = self._run(name, tally.environment, limit).done
        observed = tally.read()
        self._require_separate_programs(tally)
        difference = _other_ending(done, self.expected[AS_WRITTEN])
        return Counted(observed, observed.counts, observed.counts, difference)

    def _require_separate_programs(self, tally: Tally) -> None:
        """If the original counts too, the last build has replaced it, and so would every other."""
        tally.reset()
        children.run(self.call_of(AS_WRITTEN, tally.environment), self.context.options.timeout)
        if tally.read().counts != AccessCounts():
            cause = "each build replaces the program of the one before, so no two could be raced"
            raise Refusal(f"{cause}. Have the build put the program within its own folder.")

    def difference(self, name: str, reference: str, is_exact: bool = False) -> Difference | None:
        variables = ON_ONE_THREAD if is_exact else {}
        expected = self._expected_of(reference, variables)
        results = self._run(name, variables, self.context.options.timeout)
        if ending := _other_ending(results.done, expected):
            return ending
        what = expected.difference(results)
        return Difference(what, ran_to_its_end=True) if what else None

    def why_nothing_was_accessed(self) -> Refusal:
        cause = f"the run used no {self.struct_name} through a pointer or in an array"
        advice = "Check that the command runs what the build makes, and gives it work to do."
        ending = f"It {self.last_run.ending()}."
        if output := self.last_run.last_output():
            ending += f" Its last output was:\n{output}"
        return Refusal(f"{cause}. {NOT_COUNTED} {advice} {ending}")

    def topic(self, title: str) -> Topic:
        return Topic(TOPIC, title)

    def contenders(self, entrants: list[Entrant]) -> list[Contender]:
        workload = only_workload(TOPIC)
        # Side by side, two runs are of the same workload only if this is the same.
        work = f"{self.asked.folder.name} {self.struct_name} {self.asked.run}"
        workload.input_sha256 = hashlib.sha256(os.fsencode(work)).hexdigest()
        for entrant in entrants:
            contender = LayoutProcess(
                context=self.context,
                row=entrant.row_on(workload, Harness.WHOLE_PROCESS),
                workload=workload,
                subject=self,
                expected=self._expected_of(entrant.reference, {}),
            )
            if not entrant.why_it_is_left_out:
                contender.solve_seconds = self.seconds[entrant.name]
                contender.cost = self.seconds[entrant.name]
            self.racing.append(contender)
        return list(self.racing)

    def count_with_cachegrind(self, run: Run) -> None:
        layouts = [each for each in self.racing if each.row.role == Role.BACKEND]
        if running := [contender for contender in layouts if contender.is_running]:
            simulation = cachegrind.scaled_down(running[0].workload, most=0, dimensions=0)
            Cachegrind(run, simulation, LayoutProcess.counted_call).count_whole(running)

    def call_of(self, name: str, variables: dict[str, str]) -> Call:
        """Puts that build in place, as the build left it, and says how to run it."""
        self.copies.use(name)
        return self._call(self.asked.run, {**os.environ, **variables})

    def _call(self, line: str, environment: dict[str, str]) -> Call:
        folder = self.copies.folder
        words = in_shell(self.copies.as_the_copys(line))
        return Call(words, folder, environment | {"PWD": str(folder)}, is_hashed=True)

    def _run(self, name: str, variables: dict[str, str], limit: float) -> Results:
        done = children.run(self.call_of(name, variables), limit)
        self.seconds[name] = done.usage.seconds if done.usage else limit
        self.last_run = done
        return results_of(done, self.copies.written_files())


def _other_ending(done: Finished, expected: Expected) -> Difference | None:
    if done.code == expected.exit_code:
        return None
    what = f"it {done.ending()}"
    if done.has_exited_by_itself:
        what += f", and not {expected.exit_code}"
    return Difference(what, ran_to_its_end=done.has_exited_by_itself)


@dataclass(eq=False, kw_only=True)
class LayoutProcess(WholeProcess):
    """This is the whole program in one layout. Its results are checked in every run."""

    subject: WholeProgramSubject
    expected: Expected

    @property
    def is_users(self) -> bool:
        return True

    @property
    def timeout(self) -> float:
        return self.context.options.timeout

    @property
    def can_use_hyperfine(self) -> bool:
        return False  # it would add its own warnings to the program's standard error

    def call(self, iterations: int) -> Call:
        return self.subject.call_of(self.row.contender, {})

    def counted_call(self, solves: int) -> Call:
        """A shell would be a second program, so try to do without."""
        call = self.call(solves)
        alone = Command(name="", command=str(call.command[-1]), folder=call.folder)
        return Call(alone.words(), call.folder, call.environment)

    def check_ending(self, done: Finished, timeout: float) -> None:
        if done.code != self.expected.exit_code:
            raise self.stopped(done, timeout)

    def check_output(self, done: Finished) -> None:
        results = results_of(done, self.subject.copies.written_files())
        difference = self.expected.difference(results)
        if difference and self.row.contender == AS_WRITTEN:
            raise Failure(Status.WRONG, f"{difference}, so its results vary from run to run")
        if difference:
            raise Failure(Status.WRONG, difference)
