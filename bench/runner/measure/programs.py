"""One build of `layoutbench` and `layoutbench-micro`, and the questions that a run asks of it."""

from __future__ import annotations

import dataclasses
import functools
import json
from collections.abc import Sequence
from pathlib import Path

from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, EXIT_USAGE, Refusal
from runner.measure import children
from runner.model import UNIT, Answer, Backend, Puzzle
from runner.plan.contenders import Build
from runner.plan.workloads import answers_in

PATIENCE_SECONDS = 300  # for calls that are not being timed
CLI, MICRO = "layoutbench", "layoutbench-micro"


def size_option(puzzle: Puzzle, size: int | str | None) -> list[str]:
    """None asks for the puzzle's own two parts."""
    return [] if size is None else [f"--{UNIT[puzzle]}s", str(size)]


def plugin_options(plugins: Sequence[Path | None]) -> list[str]:
    return [word for plugin in plugins if plugin for word in ("--plugin", str(plugin))]


class Programs:
    def __init__(self, folder: Path, plugins: Sequence[Path] = ()) -> None:
        self.cli = folder.absolute() / CLI
        self.micro = folder.absolute() / MICRO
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
    def build(self) -> Build:
        """Plug-ins come last, in the order in which they were given."""
        backends = self._listed(self.plugins)
        added = backends[len(backends) - len(self.plugins) :]
        for backend in added:
            backend.plugin = True
        files = {(b.puzzle, b.name): file for b, file in zip(added, self.plugins, strict=True)}
        return Build(self.cli.parent, backends, files, int(self.about["cores"]))

    def _listed(self, plugins: Sequence[Path]) -> list[Backend]:
        """An earlier release's program says less of each back end."""
        names = {field.name for field in dataclasses.fields(Backend)}
        listed = json.loads(self.ask("list", "--json", *plugin_options(plugins)))
        return [Backend(**{name: said[name] for name in names & said.keys()}) for said in listed]

    def agreed_answers(self, puzzle: Puzzle, path: Path, size: int | str | None) -> list[Answer]:
        """The answers to an input that has none on record: the first that two families give."""
        solve = [self.cli, puzzle, str(path), "--json", *size_option(puzzle, size)]
        first = json.loads(output_of(solve))
        backends = sorted(self.build.built_in(puzzle), key=lambda backend: -backend.preference)
        given = [(b.family, answers_in(first)) for b in backends if b.name == first["backend"]]
        for backend in backends:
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
