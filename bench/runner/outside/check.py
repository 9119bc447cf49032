"""--check: holds contenders against edge cases and random ones, and shrinks what fails."""

from __future__ import annotations

import argparse
import json
import random
import re
import time
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen

from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import children, folders, inputs
from runner.measure.programs import Programs, plugin_options
from runner.model import REAL_SIZE, UNIT, Backend, Puzzle
from runner.outside.calling import SEEMS_TO_READ_ITS_OWN, Caller
from runner.plan.contenders import OutsideProgram
from runner.plan.workloads import YOURS, Catalogue, job_for
from runner.progress import Progress, duration

RANDOM_CASES = 12
PUZZLE_CASES, SIZED_GAME_TURNS = 6, 300_000
PUZZLE_LIKE, EDGE, OWN = "puzzle-like", "edge", "own-input"
FEW_CASES = 3  # without {turns}, every case is 30,000,000 turns
SHRINK_SECONDS = 60
CHECK_SECONDS = 1800
MOST_FAILURES = 5
SHOWN_CHARACTERS = 2000
STEPS = ("e", "se", "sw", "w", "nw", "ne")


@dataclass(frozen=True)
class Case:
    name: str
    text: bytes
    last: int


def run_checks(options: argparse.Namespace) -> int:
    programs, catalogue, passed = Programs(options.bin, options.plugin), Catalogue(options.data), []
    with folders.scratch() as scratch, children.supervised():
        if programs.build.backends and (options.plugin or not options.vs):
            passed.append(check_backends(programs, options.filter, options.seed, catalogue))
        caller = Caller(programs, catalogue, options.timeout)
        examiners = [Examiner(program, caller, scratch, Progress()) for program in options.vs]
        groups = [examiner.groups(options.seed, options.filter) for examiner in examiners]
        if examiners and not any(cases for each in groups for cases in each.values()):
            # A filter made for a benchmark names back ends, and there outside programs always run.
            if not _matching(programs, options.filter, catalogue):
                raise Refusal(
                    f"--filter {options.filter.pattern!r} matches no puzzle/group/case/program"
                )
            groups = [examiner.groups(options.seed, re.compile("")) for examiner in examiners]
        passed += map(Examiner.examine, examiners, groups)
    return 0 if all(passed) else EXIT_FAILURE


def check_backends(
    programs: Programs, pattern: re.Pattern[str], seed: int, catalogue: Catalogue
) -> bool:
    command: list[str | Path] = [programs.cli, "check", *plugin_options(programs.plugins)]
    if pattern.pattern:
        names = dict.fromkeys(b.name for b in _matching(programs, pattern, catalogue))
        if not names:
            raise Refusal(f"--filter {pattern.pattern!r} matches no puzzle/workload/backend")
        command += [word for name in names for word in ("--backend", name)]
    done = children.run([*command, "--seed", str(seed % (2**64 - 1))], CHECK_SECONDS)
    print(done.out + done.err, end="")
    if done.code not in (0, EXIT_FAILURE):
        raise Refusal(f"`layoutbench check` {done.ending()}", EXIT_FAILURE)
    return done.code == 0


def _matching(programs: Programs, pattern: re.Pattern[str], catalogue: Catalogue) -> list[Backend]:
    """The back ends that the filter would select in a benchmark."""
    names = {job.workload.name for _, job in catalogue.by_tier} | {YOURS}
    able = (backend for backend in programs.build.backends if not backend.skipped)
    return [b for b in able if any(pattern.search(f"{b.puzzle}/{n}/{b.name}") for n in names)]


@dataclass(frozen=True)
class Examiner:
    program: OutsideProgram
    caller: Caller
    scratch: Path
    progress: Progress

    @property
    def title(self) -> str:
        return f"{self.program.puzzle} {self.program.name}"

    def groups(self, seed: int, pattern: re.Pattern[str]) -> dict[str, list[Case]]:
        """The cases whose `puzzle/group/case/program` matches. A real input's like come first."""
        puzzle, ask = self.program.puzzle, self.caller.programs.ask
        if self.program.own_input is not None:
            (job,) = inputs.own_jobs(self.caller.programs, [self.program], self.scratch).values()
            return {OWN: [Case("its own input", job.path.read_bytes(), REAL_SIZE[puzzle])]}
        slow = puzzle == "day15" and not self.program.sized and self.program.part != 1
        size = REAL_SIZE[puzzle] if puzzle == "day24" else SIZED_GAME_TURNS
        seeds = [str((seed + i) % (2**64 - 1)) for i in range(FEW_CASES if slow else PUZZLE_CASES)]
        alike = [
            Case(f"`gen {puzzle} --seed {s}`", ask("gen", puzzle, "--seed", s).encode(), size)
            for s in seeds
        ]
        listed = (c for c in json.loads(ask("check", "--list-cases")) if c["puzzle"] == puzzle and not c["random"])
        edge = [Case(case["name"], case["input"].encode(), case["last"]) for case in listed]
        if not self.program.sized:  # cases that differ only in how long they run are all one to it
            edge = list({case.text: case for case in reversed(edge)}.values())[::-1]
        edge += random_cases(puzzle, seed, FEW_CASES if slow else RANDOM_CASES)
        return {
            group: [
                c for c in cases if pattern.search(f"{puzzle}/{group}/{c.name}/{self.program.name}")
            ]
            for group, cases in ((PUZZLE_LIKE, alike), (EDGE, edge))
        }

    def examine(self, groups: dict[str, list[Case]]) -> bool:
        failures = {group: self._failures(group, cases) for group, cases in groups.items() if cases}
        failed = [pair for pairs in failures.values() for pair in pairs]
        if failed:
            self._explain(*min(failed, key=lambda pair: pair[1].status == "timed-out"))
        if failures.get(PUZZLE_LIKE) == [] and failed:
            print(f"{self.title}: right on every puzzle-like input; only edge cases fail")
        if OWN in failures:
            print(f"{self.title}: it finds its own input, so no other could be tried")
        return not failed

    def _failures(self, group: str, cases: list[Case]) -> list[tuple[Case, Failure]]:
        failed: list[tuple[Case, Failure]] = []
        started, tried, notes = time.monotonic(), 0, set[str]()
        for case in cases:
            pace = (time.monotonic() - started) / tried if tried else 0
            left = f", about {duration(pace * (len(cases) - tried))} left" if tried else ""
            tried += 1
            self.progress.show(
                f"{self.title}: {group} case {tried}/{len(cases)}{left}: {case.name}"
            )
            if failure := self._try(case, notes):
                failed.append((case, failure))
                self.progress.clear()
                print(f"{self.title}: {failure.status} on {case.name}", flush=True)
                if len(failed) == MOST_FAILURES or failure.status == "timed-out":
                    break
        self.progress.clear()
        kind = f"{group} case" + "s" * (len(cases) > 1)
        if failed:
            print(
                f"{self.title}: failed {len(failed)} of the {tried} {kind} tried,",
                f"out of {len(cases)}",
            )
        else:
            print(f"{self.title}: passed {len(cases)} {kind}", flush=True)
        for note in sorted(notes):
            print(f"{self.title}: it {note}")
        found = {tuple(failure.found) for _, failure in failed}
        if group == PUZZLE_LIKE and len(failed) > 1 and len(found) == 1 and found != {()}:
            print(f"{self.title}: {SEEMS_TO_READ_ITS_OWN}")
        return failed

    def _try(self, case: Case, notes: set[str]) -> Failure | None:
        program, path = self.program, self.scratch / "case.txt"
        path.write_bytes(case.text)
        size = case.last if program.sized and program.part != 1 else None
        answers = self.caller.programs.agreed_answers(program.puzzle, path, size)
        job = job_for(program.puzzle, path, answers[:1] if program.part == 1 else answers)
        try:
            notes.update(
                self.caller.solve(program, job, self.scratch, None, self.caller.timeout)[2]
            )
        except Failure as failure:
            return failure
        return None

    def _shrink(self, case: Case, failure: Failure) -> tuple[Case, Failure]:
        """The library's shrinker offers ever smaller cases, and learns which still fail."""
        path, deadline = self.scratch / "smaller.txt", time.monotonic() + SHRINK_SECONDS
        path.write_bytes(case.text)
        command = [str(self.caller.programs.micro), "shrink", self.program.puzzle, str(path)]
        command += [str(case.last), *([] if self.program.sized else ["--fixed-size"])]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, start_new_session=True) as shrinker:
            assert shrinker.stdin and shrinker.stdout
            while time.monotonic() < deadline and (last := shrinker.stdout.readline()):
                smaller = Case(case.name, path.read_bytes(), int(last))
                self.progress.show(f"Shrinking: {len(smaller.text):,} bytes")
                result = self._try(smaller, set())
                if result and result.status == failure.status:
                    case, failure = smaller, result
                print("fails" if case is smaller else "passes", file=shrinker.stdin, flush=True)
            shrinker.kill()
        return case, failure

    def _explain(self, case: Case, failure: Failure) -> None:
        if self.program.own_input is not None:
            print(f"{failure.status}: {failure.detail}")
            return
        latest = failure
        if failure.status != "timed-out":  # each try would take the whole time limit
            case, latest = self._shrink(case, failure)
        self.progress.clear()
        when = f", on {UNIT[self.program.puzzle]} {case.last}" if self.program.sized else ""
        print(f"The smallest failing input found, from {case.name}{when}:")
        print(case.text[:SHOWN_CHARACTERS].decode().rstrip("\n"))
        if len(case.text) > SHOWN_CHARACTERS:
            print(f"... ({len(case.text):,} bytes in all; see `layoutbench check --list-cases`)")
        print(f"{latest.status}: {latest.detail}")


def random_cases(puzzle: Puzzle, seed: int, count: int) -> list[Case]:
    chance, cases = random.Random(f"{seed}/{puzzle}"), []
    for number in range(1, count + 1):
        if puzzle == "day15":
            largest = chance.choice((5, 20, 300, 100_000))
            numbers = [chance.randint(0, largest) for _ in range(chance.randint(1, 12))]
            text, last = ",".join(map(str, numbers)), chance.randint(20, 20_000)
        else:
            longest = chance.choice((3, 10, 40))
            lengths = [chance.randint(1, longest) for _ in range(chance.randint(1, 120))]
            text = "\n".join("".join(chance.choices(STEPS, k=length)) for length in lengths)
            last = chance.randint(1, 40)
        cases.append(Case(f"random case {number} of seed {seed}", f"{text}\n".encode(), last))
    return cases
