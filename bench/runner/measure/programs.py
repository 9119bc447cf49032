"""One build of `layoutbench` and `layoutbench-micro`, and the questions that a run asks of it."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, EXIT_USAGE, Refusal
from runner.measure import children
from runner.model import Answer, Puzzle

PATIENCE_SECONDS = 300  # for calls that are not being timed

PUZZLES: tuple[Puzzle, ...] = ("day15", "day24")
UNIT: dict[Puzzle, str] = {"day15": "turn", "day24": "day"}


@dataclass(frozen=True)
class Backend:
    puzzle: Puzzle
    name: str
    summary: str
    threaded: bool = False
    skipped: str = ""
    plugin: Path | None = None

    @property
    def family(self) -> str:
        """Back ends of one family share a kernel, so their agreement proves little."""
        return self.name.partition("-")[0]


def size_option(puzzle: Puzzle, size: int | None) -> list[str]:
    """None asks for the puzzle's own two parts."""
    return [] if size is None else [f"--{UNIT[puzzle]}s", str(size)]


def plugin_options(plugins: Sequence[Path | None]) -> list[str]:
    return [word for plugin in plugins if plugin for word in ("--plugin", str(plugin))]


def answers_in(result: dict[str, list[dict[str, int]]]) -> list[Answer]:
    return [Answer(answer["at"], answer["value"]) for answer in result["answers"]]


class Programs:
    def __init__(self, folder: Path, plugins: Sequence[Path] = ()) -> None:
        self.cli = folder.absolute() / "layoutbench"
        self.micro = folder.absolute() / "layoutbench-micro"
        self.plugins = [plugin.absolute() for plugin in plugins]

    def ask(self, *arguments: str | Path) -> str:
        return output_of([self.cli, *arguments])

    def ask_micro(self, *arguments: str | Path) -> str:
        return output_of([self.micro, *arguments])

    @functools.cached_property
    def about(self) -> dict[str, str]:
        lines = (line.partition(":") for line in self.ask_micro("about").splitlines())
        return {key: value.strip() for key, _, value in lines}

    @functools.cached_property
    def backends(self) -> list[Backend]:
        """The registry. Plug-ins come last, in the order in which they were given."""
        listed = json.loads(self.ask("list", "--json", *plugin_options(self.plugins)))
        built_in = {(b["puzzle"], b["name"]) for b in json.loads(self.ask("list", "--json"))}
        source = {
            (b["puzzle"], b["name"]): plugin
            for plugin in self.plugins
            for b in json.loads(self.ask("list", "--json", "--plugin", plugin))
            if (b["puzzle"], b["name"]) not in built_in
        }
        return [
            Backend(
                b["puzzle"],
                b["name"],
                b["summary"],
                b["threaded"],
                b["skipped"],
                source.get((b["puzzle"], b["name"])),
            )
            for b in listed
        ]

    def built_in(self, puzzle: Puzzle) -> list[Backend]:
        return [b for b in self.backends if b.puzzle == puzzle and not b.skipped and not b.plugin]

    def agreed_answers(self, puzzle: Puzzle, path: Path, size: int | None) -> list[Answer]:
        """The answers to an input that has none on record: the first that two families give."""
        solve = [self.cli, puzzle, str(path), "--json", *size_option(puzzle, size)]
        first = json.loads(output_of(solve))
        given = [(first["backend"].partition("-")[0], answers_in(first))]
        # These two take any input in their stride, so try them first.
        for backend in sorted(self.built_in(puzzle), key=lambda b: b.name not in ("flat", "hash")):
            if backend.family in (family for family, _ in given):
                continue
            done = children.run([*solve, "--backend", backend.name], PATIENCE_SECONDS)
            if done.code == 0:
                answers = answers_in(json.loads(done.out))
                if answers in (earlier for _, earlier in given):
                    return answers
                given.append((backend.family, answers))
        raise Refusal(
            f"no two {puzzle} back ends agree on this input, so it has no answer to check against",
            EXIT_FAILURE,
        )

    def work(self, puzzle: Puzzle, path: Path, size: int) -> int:
        """Turns, or black tiles summed over the days."""
        if puzzle == "day15":
            return size
        history = self.ask(puzzle, path, "--days", str(size), "--history")
        return sum(int(line.split()[1]) for line in history.splitlines())


def output_of(command: Sequence[str | Path]) -> str:
    """A program's standard output. Its own refusals pass on to the user as they are."""
    done = children.run(command, PATIENCE_SECONDS)
    if done.code == 0:
        return done.out
    if done.code in (EXIT_USAGE, EXIT_TOO_BIG) and done.err.strip():
        raise Refusal(done.err.strip(), done.code, placed=True)
    raise Refusal(f"{Path(command[0]).name} {done.ending()}: {done.last_output()}", EXIT_FAILURE)
