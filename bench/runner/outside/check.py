"""--check: holds contenders against edge cases and random ones, and shrinks what fails."""

from __future__ import annotations

import json
import random
import time
from dataclasses import dataclass
from subprocess import PIPE, Popen

from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import children
from runner.measure.programs import Programs, plugin_options
from runner.model import UNIT, Puzzle
from runner.outside.calling import Caller
from runner.plan.contenders import OutsideProgram
from runner.plan.workloads import job_for
from runner.progress import Progress, duration

RANDOM_CASES = 12
RANDOM_CASES_AT_FULL_SIZE = 3  # without {turns}, every case is 30,000,000 turns
SHRINK_SECONDS = 60
CHECK_SECONDS = 1800
MOST_FAILURES = 5
SHOWN_CHARACTERS = 2000
STEPS = ("e", "se", "sw", "w", "nw", "ne")


@dataclass(frozen=True)
class Case:
    name: str
    text: str
    last: int


def check_backends(programs: Programs) -> bool:
    done = children.run([programs.cli, "check", *plugin_options(programs.plugins)], CHECK_SECONDS)
    print(done.out + done.err, end="")
    if done.code not in (0, EXIT_FAILURE):
        raise Refusal(f"`layoutbench check` {done.ending()}", EXIT_FAILURE)
    return done.code == 0


@dataclass(frozen=True)
class Examiner:
    program: OutsideProgram
    caller: Caller
    progress: Progress

    def examine(self, seed: int) -> bool:
        cases, title = self._cases(seed), f"{self.program.puzzle} {self.program.name}"
        failed: list[tuple[Case, Failure]] = []
        started, tried = time.monotonic(), 0
        for case in cases:
            pace = (time.monotonic() - started) / tried if tried else 0
            left = f", about {duration(pace * (len(cases) - tried))} left" if tried else ""
            tried += 1
            self.progress.show(f"{title}: case {tried}/{len(cases)}{left}: {case.name}")
            if failure := self._try(case):
                failed.append((case, failure))
                self.progress.clear()
                print(f"{title}: {failure.status} on {case.name}", flush=True)
                if len(failed) == MOST_FAILURES or failure.status == "timed-out":
                    break
        self.progress.clear()
        if not failed:
            print(f"{title}: passed {len(cases)} cases")
            return True
        print(f"{title}: failed {len(failed)} of the {tried} cases tried, out of {len(cases)}")
        self._explain(*min(failed, key=lambda pair: pair[1].status == "timed-out"))
        return False

    def _cases(self, seed: int) -> list[Case]:
        puzzle = self.program.puzzle
        listed = json.loads(self.caller.programs.ask("check", "--list-cases"))
        cases = [Case(c["name"], c["input"], c["last"]) for c in listed if c["puzzle"] == puzzle]
        if self.program.sized:
            return cases + random_cases(puzzle, seed, RANDOM_CASES)
        # Cases that differ only in how long they run are all one to this program.
        distinct: dict[str, Case] = {}
        for case in cases:
            distinct.setdefault(case.text, case)
        count = RANDOM_CASES_AT_FULL_SIZE if puzzle == "day15" else RANDOM_CASES
        return [*distinct.values(), *random_cases(puzzle, seed, count)]

    def _try(self, case: Case) -> Failure | None:
        puzzle, path = self.program.puzzle, self.caller.scratch / "case.txt"
        path.write_text(case.text, encoding="utf-8")
        size = case.last if self.program.sized else None
        job = job_for(puzzle, path, self.caller.programs.agreed_answers(puzzle, path, size))
        try:
            self.caller.timer(self.program, job).probe(None, self.caller.timeout)
        except Failure as failure:
            return failure
        return None

    def _shrink(self, case: Case, failure: Failure) -> tuple[Case, Failure]:
        """The library's shrinker offers ever smaller cases, and learns which still fail."""
        path, deadline = self.caller.scratch / "smaller.txt", time.monotonic() + SHRINK_SECONDS
        path.write_text(case.text, encoding="utf-8")
        command = [str(self.caller.programs.micro), "shrink", self.program.puzzle, str(path)]
        command += [str(case.last), *([] if self.program.sized else ["--fixed-size"])]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, start_new_session=True) as shrinker:
            assert shrinker.stdin and shrinker.stdout
            while time.monotonic() < deadline and (last := shrinker.stdout.readline()):
                smaller = Case(case.name, path.read_text(encoding="utf-8"), int(last))
                self.progress.show(f"Shrinking: {len(smaller.text):,} bytes")
                result = self._try(smaller)
                if result and result.status == failure.status:
                    case, failure = smaller, result
                print("fails" if case is smaller else "passes", file=shrinker.stdin, flush=True)
            shrinker.kill()
        return case, failure

    def _explain(self, case: Case, failure: Failure) -> None:
        latest = failure
        if failure.status != "timed-out":  # each try would take the whole time limit
            case, latest = self._shrink(case, failure)
        self.progress.clear()
        when = f", on {UNIT[self.program.puzzle]} {case.last}" if self.program.sized else ""
        print(f"The smallest failing input found, from {case.name}{when}:")
        print(case.text[:SHOWN_CHARACTERS].rstrip("\n"))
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
        cases.append(Case(f"random case {number} of seed {seed}", text + "\n", last))
    return cases
