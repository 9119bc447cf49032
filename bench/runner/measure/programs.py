"""One build of `layoutbench` and `layoutbench-micro`, and the questions that a run asks of it."""

import functools
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner import children, store
from runner.children import Call
from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, EXIT_USAGE, Refusal
from runner.model import Answer, Backend
from runner.plan.contenders import Build
from runner.plan.workloads import Puzzle, Size

PATIENCE_SECONDS = 300  # for calls that are not being timed
CLI, MICRO = "layoutbench", "layoutbench-micro"


def libraries_of(plugin: Path) -> Path:
    """The folder for the copies of a plug-in's own shared libraries."""
    return plugin.with_suffix(".libs")


def our_call(command: Sequence[str | Path], plugins: Sequence[Path | None] = ()) -> Call:
    """A call of one of our programs, with plug-ins."""
    # Google Benchmark would take any of its flags from these.
    environment = {name: value for name, value in os.environ.items() if name[:10] != "BENCHMARK_"}
    files = [plugin for plugin in plugins if plugin]
    if folders := [str(libraries_of(file)) for file in files if libraries_of(file).is_dir()]:
        folders += filter(None, [environment.get("LD_LIBRARY_PATH")])
        environment["LD_LIBRARY_PATH"] = ":".join(folders)
    options = [word for file in files for word in ("--plugin", str(file))]
    return Call([*command, *options], environment=environment)


def answers_in(result: dict[str, Any]) -> list[Answer]:
    return [Answer(answer["at"], answer["value"]) for answer in result["answers"]]


def output_of(call: Call) -> str:
    """A program's standard output. Its own refusals pass on to the user as they are."""
    done = children.run(call, PATIENCE_SECONDS)
    if done.code == 0:
        return done.out
    if done.code in (EXIT_USAGE, EXIT_TOO_BIG) and done.err.strip():
        raise Refusal(done.err.strip(), done.code, placed=True)
    name = Path(call.command[0]).name
    raise Refusal(f"{name} {done.ending()}: {done.last_output()}", EXIT_FAILURE)


class Programs:
    def __init__(self, folder: Path, plugins: Sequence[Path] = ()) -> None:
        self.cli, self.micro = folder.absolute() / CLI, folder.absolute() / MICRO
        self.plugins = [plugin.absolute() for plugin in plugins]
        self.ask = functools.cache(lambda *words: output_of(Call([self.cli, *words])))

    @functools.cached_property
    def about(self) -> dict[str, str]:
        return dict(re.findall(r"(?m)^(.*?): ?(.*)", output_of(Call([self.micro, "about"]))))

    @functools.cached_property
    def listed(self) -> list[dict[str, Any]]:
        return list(json.loads(output_of(our_call([self.cli, "list", "--json"], self.plugins))))

    @functools.cached_property
    def puzzles(self) -> dict[str, Puzzle]:
        described = (each["problem"] for each in self.listed if "problem" in each)
        return {each["name"]: store.decode(Puzzle, each) for each in described}

    @functools.cached_property
    def build(self) -> Build:
        """Plug-ins come last, in the order in which they were given."""
        backends = [store.decode(Backend, each) for each in self.listed]
        files = {}
        for backend, file in zip(reversed(backends), reversed(self.plugins), strict=False):
            backend.plugin, files[backend.puzzle, backend.name] = True, file
        return Build(self.cli.parent, backends, files, int(self.about["cores"]))

    def agreed_answers(self, puzzle: Puzzle, path: Path, size: Size) -> list[Answer]:
        """The answers to an input that has none on record: the first that two families give."""
        solve = [puzzle.name, str(path), "--json", *puzzle.size_option(size)]
        first = json.loads(self.ask(*solve))
        backends = [b for b in self.build.of(puzzle.name) if not b.skipped and not b.plugin]
        given = {b.family: answers_in(first) for b in backends if b.name == first["backend"]}
        for backend in sorted(backends, key=lambda backend: -backend.preference):
            if backend.family in given:
                continue
            done = children.run([self.cli, *solve, "--backend", backend.name], PATIENCE_SECONDS)
            if done.code == 0:
                answers = answers_in(json.loads(done.out))
                if answers in given.values():
                    return answers
                given[backend.family] = answers
        cause = f"no two {puzzle.name} back ends agree on this input, so it has no known answer"
        raise Refusal(f"{cause}; `layoutbench check` shows which is wrong", EXIT_FAILURE)

    def work(self, puzzle: Puzzle, path: Path, size: int) -> int:
        """The steps, or the sum of their values."""
        if not puzzle.work_printer:
            return size
        lines = self.ask(puzzle.name, path, *puzzle.size_option(size), puzzle.work_printer)
        return sum(int(line.split()[-1]) for line in lines.splitlines())
