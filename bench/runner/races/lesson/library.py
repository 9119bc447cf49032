"""The library is what one build offers for the lesson: its puzzles and their back ends."""

import functools
import json
from pathlib import Path
from typing import Any

from runner.errors import EXIT_FAILURE, Refusal
from runner.measure import children
from runner.measure.build import PATIENCE_SECONDS, Build
from runner.model import Answer, Backend, Reads
from runner.races.lesson.puzzles import Puzzle, PuzzleWorkload, Size
from runner.store import records


class Library:
    def __init__(self, build: Build) -> None:
        self.build = build

    @functools.cached_property
    def puzzles(self) -> dict[str, Puzzle]:
        puzzles = {}
        for listed in self.build.listed:
            if "problem" in listed:
                puzzle = records.decode(Puzzle, listed["problem"])
                puzzles[puzzle.name] = puzzle
        return puzzles

    @functools.cached_property
    def backends(self) -> list[Backend]:
        """The plug-ins come last, in the order in which they were given."""
        backends = [records.decode(Backend, listed) for listed in self.build.listed]
        built_in = len(backends) - len(self.build.plugins)
        for backend in backends[built_in:]:
            backend.plugin = True
        return backends

    def layouts(self, puzzle: str) -> list[Backend]:
        """Gives a puzzle's back ends, without any that only calls others, such as `adaptive`.

        That one is not ranked, and can't confirm an answer. `auto` stands for it.
        """
        return [each for each in self.backends if each.topic == puzzle and not each.delegates]

    def plugin_of(self, puzzle: str, name: str) -> Path | None:
        """Gives the file of a back end, unless it is built in."""
        plugged_in = [backend for backend in self.backends if backend.plugin]
        for backend, file in zip(plugged_in, self.build.plugins, strict=True):
            if (backend.topic, backend.name) == (puzzle, name):
                return file
        return None

    def agreed_answers(self, puzzle: Puzzle, path: Path, size: Size) -> list[Answer]:
        """Finds answers for an input with none on record: the first that two families give."""
        solve = [puzzle.name, str(path), "--json", *puzzle.size_option(size)]
        voters = [
            each for each in self.layouts(puzzle.name) if not each.skipped and not each.plugin
        ]
        by_family = {}
        first = json.loads(self.build.ask(*solve))
        for backend in voters:
            if backend.name == first["backend"]:
                by_family[backend.family] = answers_in(first)

        for backend in sorted(voters, key=lambda backend: -backend.preference):
            if backend.family in by_family:
                continue
            command = [str(self.build.cli), *solve, "--backend", backend.name]
            done = children.run(command, PATIENCE_SECONDS)
            if done.code == 0:
                answers = answers_in(json.loads(done.out))
                if answers in by_family.values():
                    return answers
                by_family[backend.family] = answers
        cause = f"no two {puzzle.name} back ends agree on this input, so it has no known answer"
        raise Refusal(f"{cause}; `layoutbench check` shows which is wrong", EXIT_FAILURE)

    def work(self, puzzle: Puzzle, path: Path, size: int) -> int:
        """Gives the number of steps or, if the puzzle says so, the sum of their values."""
        if not puzzle.work_printer:
            return size
        lines = self.build.ask(puzzle.name, path, *puzzle.size_option(size), puzzle.work_printer)
        return sum(int(line.split()[-1]) for line in lines.splitlines())

    def where_reads_land(self, workload: PuzzleWorkload) -> list[Reads]:
        """Gives nothing if there is not enough memory to record the game."""
        words = ["reads", workload.topic, str(workload.path), str(workload.size)]
        bands = []
        for line in children.ask([self.build.micro, *words]).splitlines():
            size, seen, new = map(int, line.split())
            bands.append(Reads(size, seen, new))
        return bands


def answers_in(output: dict[str, Any]) -> list[Answer]:
    """Reads the answers in what `layoutbench --json` printed."""
    return [Answer(answer["at"], answer["value"]) for answer in output["answers"]]
