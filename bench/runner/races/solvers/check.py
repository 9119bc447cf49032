"""--check times nothing. It tries edge cases and random ones, and shrinks any that fails."""

import json
import re
import time
from dataclasses import dataclass
from subprocess import PIPE, Popen

from runner import progress
from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import children, folders
from runner.measure.build import Build
from runner.measure.contender import Context
from runner.model import Status, Word
from runner.options import Options
from runner.options.programs import Solver
from runner.races.lesson import check as backends_check
from runner.races.lesson.inputs import Inputs
from runner.races.lesson.library import Library
from runner.races.lesson.puzzles import YOUR_INPUT, Size
from runner.races.solvers import judge, plan
from runner.races.solvers.contender import SEEMS_TO_READ_ITS_OWN, Newlines, contender_for

PUZZLE_LIKE_CASES = 6
RANDOM_CASES = 12
MOST_FAILURES = 5  # in one group
SHRINK_SECONDS = 60
SHOWN_CHARACTERS = 2000
EVERYTHING = re.compile("")


class InputGroup(Word):
    PUZZLE_LIKE = "puzzle-like"
    EDGE = "edge"
    OWN_INPUT = "own-input"


@dataclass(frozen=True)
class TestCase:
    name: str
    text: bytes
    last: int  # the step to play to


@dataclass(frozen=True)
class Failed:
    case: TestCase
    failure: Failure


Groups = dict[InputGroup, list[TestCase]]


def run_checks(options: Options) -> int:
    """Checks the back ends, unless only solvers are given, and then each solver."""
    library = Library(Build(options.bin, options.plugins))
    seed = options.seed % 2**63
    passes = []
    with folders.scratch() as scratch, children.supervised(library.build.micro, scratch):
        if options.plugins or not options.solvers:
            passes.append(backends_check.backends_pass(library, options.filter, seed))

        context = Context(options, library.build, scratch)
        inputs = Inputs(library, scratch)
        checkers = [Checker(solver, context, inputs, seed) for solver in options.solvers]
        pattern = _pattern_for(checkers, library, options.filter)
        for checker in checkers:
            passes.append(checker.passes(checker.groups(pattern)))
    return 0 if all(passes) else EXIT_FAILURE


def _pattern_for(
    checkers: list["Checker"], library: Library, pattern: re.Pattern[str]
) -> re.Pattern[str]:
    """A filter that was made for a benchmark names only back ends. Solvers then get every case."""
    if not checkers or any(checker.groups(pattern) for checker in checkers):
        return pattern
    if backends_check.selected_backends(library, pattern):
        return EVERYTHING
    raise Refusal(f"--filter {pattern.pattern!r} matches no puzzle/group/case/program")


class Checker:
    """A checker tries one solver, and prints what it finds as it goes."""

    def __init__(self, solver: Solver, context: Context, inputs: Inputs, seed: int) -> None:
        self.solver = solver
        self.context = context
        self.inputs = inputs
        self.seed = seed
        self.puzzle = inputs.library.puzzles[solver.puzzle]
        self.is_sized = solver.is_sized(self.puzzle.unit)
        self.newlines: Newlines = {}
        self.notes: set[str] = set()

    def groups(self, pattern: re.Pattern[str]) -> Groups:
        """Gives the groups that have any case whose `puzzle/group/case/program` matches."""
        if self.solver.own_input is not None:
            text = plan.own_workload(self.solver, self.inputs).path.read_bytes()
            return {InputGroup.OWN_INPUT: [TestCase("its own input", text, self.puzzle.parts[1])]}

        every = {
            InputGroup.PUZZLE_LIKE: self._puzzle_like_cases(),
            InputGroup.EDGE: self._edge_cases(),
        }
        groups: Groups = {}
        for group, cases in every.items():
            for case in cases:
                if pattern.search(f"{self.puzzle.name}/{group}/{case.name}/{self.solver.name}"):
                    groups.setdefault(group, []).append(case)
        return groups

    def _puzzle_like_cases(self) -> list[TestCase]:
        name = self.puzzle.name
        seeds = [self.puzzle.second.seed, *range(self.seed, self.seed + PUZZLE_LIKE_CASES - 1)]
        cases = []
        for seed in dict.fromkeys(seeds):
            text = self.context.build.ask("gen", name, f"--seed={seed}").encode()
            cases.append(TestCase(f"`gen {name} --seed {seed}`", text, self.puzzle.most_counted))
        return cases

    def _edge_cases(self) -> list[TestCase]:
        listed = json.loads(self.context.build.ask("check", "--list-cases", f"--seed={self.seed}"))
        of_puzzle = [case for case in listed if case["puzzle"] == self.puzzle.name]
        fixed = [case for case in of_puzzle if not case["random"]]
        random = [case for case in of_puzzle if case["random"]]

        cases: list[TestCase] = []
        for case in fixed + random[:RANDOM_CASES]:
            text = case["input"].encode()
            # To a solver that takes no size, cases that differ only in their length are all one.
            if self.is_sized or all(other.text != text for other in cases):
                cases.append(TestCase(case["name"], text, case["last"]))
        return cases

    def passes(self, groups: Groups) -> bool:
        by_group = {group: self._try_group(group, cases) for group, cases in groups.items()}
        failed = [each for failures in by_group.values() for each in failures]
        for note in sorted(self.notes):
            self._say(f"it {note}")
        if failed:
            # A case that timed out is the last choice, since it can't be shrunk.
            self._explain(min(failed, key=lambda each: each.failure.status == Status.TIMED_OUT))
            if by_group.get(InputGroup.PUZZLE_LIKE) == []:
                self._say("right on every puzzle-like input; only edge cases fail")
        if InputGroup.OWN_INPUT in groups:
            self._say("it finds its own input, so no other could be tried")
        return not failed

    def _say(self, text: str) -> None:
        progress.show("")
        print(f"{self.solver.puzzle} {self.solver.name}: {text}", flush=True)

    def _try_group(self, group: InputGroup, cases: list[TestCase]) -> list[Failed]:
        failed = []
        tried = 0
        for case in cases:
            tried += 1
            progress.show(f"{self.solver.name}: {group} case {tried}/{len(cases)}: {case.name}")
            if failure := self._try(case):
                failed.append(Failed(case, failure))
                self._say(f"{failure.status} on {case.name}")
                if len(failed) == MOST_FAILURES or failure.status == Status.TIMED_OUT:
                    break

        kind = f"{group} cases" if len(cases) > 1 else f"{group} case"
        if not failed:
            self._say(f"passed {len(cases)} {kind}")
            return []
        self._say(f"failed {len(failed)} of the {tried} {kind} tried, out of {len(cases)}")
        given = [judge.numbers_given(each.failure) for each in failed]
        if len(given) > 1 and given[0] and all(numbers == given[0] for numbers in given):
            self._say(SEEMS_TO_READ_ITS_OWN)
        return failed

    def _try(self, case: TestCase) -> Failure | None:
        size: Size = None
        if self.is_sized:
            size = case.last
        elif self.solver.part == 1:
            size = self.puzzle.parts[0]
        workload = self.inputs.workload(self.puzzle, YOUR_INPUT, size, case.text)
        contender = contender_for(self.solver, workload, self.context, self.inputs, self.newlines)
        failure = contender.failure()
        if not failure and (note := contender.newline_note()):
            self.notes.add(note)
        return failure

    def _explain(self, failed: Failed) -> None:
        if self.solver.own_input is None:
            if failed.failure.status != Status.TIMED_OUT:  # each try would take the whole limit
                failed = self._shrunk(failed)
            self._show_input(failed.case)
        print(failed.failure)

    def _show_input(self, case: TestCase) -> None:
        progress.show("")
        when = f", on {self.puzzle.unit} {case.last}" if self.is_sized else ""
        print(f"The smallest failing input found, from {case.name}{when}:")
        print(case.text[:SHOWN_CHARACTERS].decode().rstrip("\n"))
        if len(case.text) > SHOWN_CHARACTERS:
            print(f"... ({len(case.text):,} bytes; see `layoutbench check --list-cases`)")

    def _shrunk(self, failed: Failed) -> Failed:
        """`layoutbench-micro shrink` proposes each smaller input, and is told if that still fails.

        It writes the input to the file, and prints the last step to play.
        """
        path = self.context.scratch / "shrinking.txt"
        path.write_bytes(failed.case.text)
        command = [str(self.context.build.micro), "shrink", self.puzzle.name, str(path)]
        command.append(str(failed.case.last))
        if not self.is_sized:
            command.append("--fixed-size")

        deadline = time.monotonic() + SHRINK_SECONDS
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, start_new_session=True) as shrinker:
            assert shrinker.stdin and shrinker.stdout
            while time.monotonic() < deadline and (last := shrinker.stdout.readline()):
                smaller = TestCase(failed.case.name, path.read_bytes(), int(last))
                progress.show(f"Shrinking: {len(smaller.text):,} bytes")
                failure = self._try(smaller)
                reply = "passes"
                if failure and failure.status == failed.failure.status:
                    failed = Failed(smaller, failure)
                    reply = "fails"
                print(reply, file=shrinker.stdin, flush=True)
            shrinker.kill()
        return failed
