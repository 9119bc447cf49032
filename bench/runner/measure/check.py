"""--check: holds contenders against edge cases and random ones, and shrinks what fails."""

import argparse
import json
import re
import time
from dataclasses import dataclass
from subprocess import PIPE, Popen

from runner import children, progress
from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import folders, trials
from runner.measure.harness import Harness
from runner.measure.inputs import Inputs
from runner.measure.programs import Programs, our_call
from runner.plan.contenders import Program
from runner.plan.rows import program_entry
from runner.plan.workloads import YOUR_INPUT, YOURS

PUZZLE_LIKE, EDGE, OWN = "puzzle-like", "edge", "own-input"
PUZZLE_CASES, RANDOM_CASES = 6, 12
SHRINK_SECONDS, CHECK_SECONDS = 60, 1800
MOST_FAILURES = 5
SHOWN_CHARACTERS = 2000


@dataclass(frozen=True)
class Case:
    name: str
    text: bytes
    last: int


def run_checks(options: argparse.Namespace) -> int:
    programs, seed, passed = Programs(options.bin, options.plugin), options.seed % 2**63, []
    with folders.scratch() as scratch, children.supervised(programs.micro, scratch):
        backends = _matching_backends(programs, options.filter)
        if options.plugin or not options.programs:
            passed.append(_check_backends(programs, backends, options.filter.pattern, seed))
        checkers = [Checker(each, Harness(programs, scratch, options)) for each in options.programs]
        groups = [checker.groups(seed, options.filter) for checker in checkers]
        if checkers and not any(cases for each in groups for cases in each.values()):
            # A filter made for a benchmark names back ends, and there outside programs always run.
            if not backends:
                pattern = options.filter.pattern
                raise Refusal(f"--filter {pattern!r} matches no puzzle/group/case/program")
            groups = [checker.groups(seed, re.compile("")) for checker in checkers]
        passed += map(Checker.check, checkers, groups)
    return 0 if all(passed) else EXIT_FAILURE


def _matching_backends(programs: Programs, pattern: re.Pattern[str]) -> set[str]:
    """Those that the filter would select in a benchmark."""
    return {
        backend.name
        for backend in programs.build.backends
        for workload in [YOURS, *(each.name for each in programs.puzzles[backend.puzzle].workloads)]
        if not backend.skipped and pattern.search(f"{backend.puzzle}/{workload}/{backend.name}")
    }


def _check_backends(programs: Programs, names: set[str], pattern: str, seed: int) -> bool:
    if not names:
        raise Refusal(f"--filter {pattern!r} matches no puzzle/workload/backend")
    words = [f"--seed={seed}", *(f"--backend={name}" for name in sorted(names) if pattern)]
    done = children.run(our_call([programs.cli, "check", *words], programs.plugins), CHECK_SECONDS)
    print(done.out + done.err, end="")
    if done.code not in (0, EXIT_FAILURE):
        raise Refusal(f"`layoutbench check` {done.ending()}", EXIT_FAILURE)
    return done.code == 0


class Checker:
    def __init__(self, program: Program, harness: Harness) -> None:
        self.program, self.puzzle = program, harness.programs.puzzles[program.puzzle]
        self.harness, self.inputs = harness, Inputs(harness.programs, harness.scratch)
        self.is_sized, self.notes = program.is_sized(self.puzzle.unit), set[str]()

    def say(self, text: str) -> None:
        progress.show("")
        print(f"{self.program.puzzle} {self.program.name}: {text}", flush=True)

    def groups(self, seed: int, pattern: re.Pattern[str]) -> dict[str, list[Case]]:
        """The cases whose `puzzle/group/case/program` matches. A real input's like come first."""
        name, who = self.puzzle.name, self.program.name
        if self.program.own_input is not None:
            text = self.inputs.own(self.program).path.read_bytes()
            return {OWN: [Case("its own input", text, self.puzzle.parts[1])]}
        groups = {PUZZLE_LIKE: self._puzzle_like(seed), EDGE: self._edge_cases(seed)}
        for group, cases in groups.items():
            cases[:] = [c for c in cases if pattern.search(f"{name}/{group}/{c.name}/{who}")]
        return groups

    def _puzzle_like(self, seed: int) -> list[Case]:
        name, size = self.puzzle.name, self.puzzle.most_counted
        seeds = [self.puzzle.second.seed, *range(seed, seed + PUZZLE_CASES - 1)]
        texts = {each: self.harness.programs.ask("gen", name, f"--seed={each}") for each in seeds}
        return [Case(f"`gen {name} --seed {n}`", text.encode(), size) for n, text in texts.items()]

    def _edge_cases(self, seed: int) -> list[Case]:
        listed = json.loads(self.harness.programs.ask("check", "--list-cases", f"--seed={seed}"))
        own = [case for case in listed if case["puzzle"] == self.puzzle.name]
        own = own[: sum(not case["random"] for case in own) + RANDOM_CASES]
        cases = [Case(case["name"], case["input"].encode(), case["last"]) for case in own]
        # To a program that takes no size, cases that differ only in how long they run are all one.
        return cases if self.is_sized else list({c.text: c for c in reversed(cases)}.values())[::-1]

    def check(self, groups: dict[str, list[Case]]) -> bool:
        failures = {group: self._failures(group, cases) for group, cases in groups.items() if cases}
        failed = [pair for pairs in failures.values() for pair in pairs]
        for note in sorted(self.notes):
            self.say(f"it {note}")
        if failed:
            self._explain(*min(failed, key=lambda pair: pair[1].status == "timed-out"))
        if failures.get(PUZZLE_LIKE) == [] and failed:
            self.say("right on every puzzle-like input; only edge cases fail")
        if OWN in failures:
            self.say("it finds its own input, so no other could be tried")
        return not failed

    def _failures(self, group: str, cases: list[Case]) -> list[tuple[Case, Failure]]:
        failed: list[tuple[Case, Failure]] = []
        for tried, case in enumerate(cases, start=1):
            progress.show(f"{self.program.name}: {group} case {tried}/{len(cases)}: {case.name}")
            if failure := self._try(case):
                failed.append((case, failure))
                self.say(f"{failure.status} on {case.name}")
                if len(failed) == MOST_FAILURES or failure.status == "timed-out":
                    break
        kind = f"{group} case" + "s" * (len(cases) > 1)
        tally = f"failed {len(failed)} of the {tried} {kind} tried, out of {len(cases)}"
        self.say(tally if failed else f"passed {len(cases)} {kind}")
        if len(failed) > 1 and len({tuple(f.found) for _, f in failed}) == 1 and failed[0][1].found:
            self.say(trials.SEEMS_TO_READ_ITS_OWN)
        return failed

    def _try(self, case: Case) -> Failure | None:
        first = self.puzzle.parts[0] if self.program.part == 1 else None
        size = case.last if self.is_sized else first
        job = self.inputs.job(self.puzzle, YOUR_INPUT, size, case.text)
        entry = program_entry(job, self.program)
        failure = trials.failure_of(self.harness, entry)
        self.notes.update(note for note in entry.row.notes if "newline" in note)
        return failure

    def _shrink(self, case: Case, failure: Failure) -> tuple[Case, Failure]:
        """The library proposes each smaller input, and is told whether that still fails."""
        path, deadline = self.harness.scratch / "shrinking.txt", time.monotonic() + SHRINK_SECONDS
        path.write_bytes(case.text)
        command = [str(self.harness.programs.micro), "shrink", self.puzzle.name, str(path)]
        command += [str(case.last), *([] if self.is_sized else ["--fixed-size"])]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, start_new_session=True) as shrinker:
            assert shrinker.stdin and shrinker.stdout
            while time.monotonic() < deadline and (last := shrinker.stdout.readline()):
                smaller = Case(case.name, path.read_bytes(), int(last))
                progress.show(f"Shrinking: {len(smaller.text):,} bytes")
                if (result := self._try(smaller)) and result.status == failure.status:
                    case, failure = smaller, result
                print("fails" if case is smaller else "passes", file=shrinker.stdin, flush=True)
            shrinker.kill()
        return case, failure

    def _explain(self, case: Case, failure: Failure) -> None:
        if self.program.own_input is None:
            if failure.status != "timed-out":  # each try would take the whole time limit
                case, failure = self._shrink(case, failure)
            progress.show("")
            when = f", on {self.puzzle.unit} {case.last}" if self.is_sized else ""
            print(f"The smallest failing input found, from {case.name}{when}:")
            print(case.text[:SHOWN_CHARACTERS].decode().rstrip("\n"))
            if len(case.text) > SHOWN_CHARACTERS:
                print(f"... ({len(case.text):,} bytes; see `layoutbench check --list-cases`)")
        print(failure)
