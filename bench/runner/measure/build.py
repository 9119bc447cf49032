"""A build is a folder with our two programs, and any plug-ins that they are to load.

`layoutbench` solves puzzles. `layoutbench-micro` times its back ends, and also holds the timer and
the small measurements that every kind of race uses.
"""

import contextlib
import functools
import json
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, EXIT_USAGE, Refusal
from runner.measure import children
from runner.measure.calls import Call

CLI = "layoutbench"
MICRO = "layoutbench-micro"
PATIENCE_SECONDS = 300  # for calls that are not being timed

SYSTEM_LIBRARY = re.compile(r"(/usr)?/lib")
PATH_IN_LDD = re.compile(r"^\t(?:\S+ => )?(.*/.*) \(0x", re.MULTILINE)


class Build:
    def __init__(self, folder: Path, plugins: Sequence[Path] = ()) -> None:
        self.cli = folder.absolute() / CLI
        self.micro = folder.absolute() / MICRO
        self.plugins = [plugin.absolute() for plugin in plugins]
        self._answers: dict[tuple[str | Path, ...], str] = {}

    def ask(self, *words: str | Path) -> str:
        """Gives what `layoutbench` prints for these words. It runs only once for the same words."""
        if words not in self._answers:
            self._answers[words] = output_of(Call([self.cli, *words]))
        return self._answers[words]

    @functools.cached_property
    def about(self) -> dict[str, str]:
        """Gives what the build says of its compiler, its flags and this CPU."""
        lines = output_of(Call([self.micro, "about"]))
        return dict(re.findall(r"(?m)^(.*?): ?(.*)", lines))

    @functools.cached_property
    def listed(self) -> list[dict[str, Any]]:
        """Gives its back ends, as `layoutbench list --json` describes them."""
        listing = output_of(our_call([self.cli, "list", "--json"], self.plugins))
        return list(json.loads(listing))

    def copy(self, folder: Path, with_kept_libraries: bool = False) -> "Build":
        """Copies the programs, the plug-ins and the shared libraries that those load.

        A build that a run has kept brings the libraries of that day, and not those that load now.
        """
        folder.mkdir(exist_ok=True)
        for program in self.cli, self.micro:
            shutil.copyfile(program, folder / program.name)
            (folder / program.name).chmod(0o755)  # an archive may have lost the original's mode

        copies = []
        for number, plugin in enumerate(self.plugins, start=1):
            copy = folder / f"plugin-{number}.so"
            shutil.copyfile(plugin, copy)
            copies.append(copy)
            if with_kept_libraries:
                libraries = list(library_folder(plugin).glob("*"))
            else:
                libraries = libraries_loaded_by(plugin)
            for library in libraries:
                library_folder(copy).mkdir(exist_ok=True)
                shutil.copyfile(library, library_folder(copy) / library.name)
        return Build(folder, copies)

    def private_copy(self, folder: Path) -> "Build":
        """A run times a copy, so that a rebuild while it goes on can change nothing."""
        listed = self.listed  # first, so that any error names the user's own file
        copy = self.copy(folder)
        with contextlib.suppress(Refusal):  # a temporary folder may forbid running programs
            if copy.listed == listed:
                return copy
        return self


def library_folder(plugin: Path) -> Path:
    """Gives the folder for the copies of a plug-in's own shared libraries."""
    return plugin.with_suffix(".libs")


def libraries_loaded_by(plugin: Path) -> list[Path]:
    """Finds the shared libraries that a plug-in loads, other than the system's."""
    call = Call(["ldd", plugin], environment=_environment([plugin]))
    paths = PATH_IN_LDD.findall(children.run(call, PATIENCE_SECONDS).out)
    return [Path(path) for path in paths if not SYSTEM_LIBRARY.match(path)]


def our_call(command: Sequence[str | Path], plugins: Sequence[Path] = ()) -> Call:
    """Makes a call of one of our two programs, which loads those plug-ins."""
    words = list(command)
    for plugin in plugins:
        words += ["--plugin", str(plugin)]
    return Call(words, environment=_environment(plugins))


def _environment(plugins: Sequence[Path]) -> dict[str, str]:
    environment = {}
    for name, value in os.environ.items():
        if not name.startswith("BENCHMARK_"):  # Google Benchmark would take these for flags
            environment[name] = value

    folders = [str(library_folder(plugin)) for plugin in plugins if library_folder(plugin).is_dir()]
    if folders:
        if usual := environment.get("LD_LIBRARY_PATH"):
            folders.append(usual)
        environment["LD_LIBRARY_PATH"] = ":".join(folders)
    return environment


def output_of(call: Call) -> str:
    """Gives the standard output of one of our programs. Its own refusals pass on as they are."""
    done = children.run(call, PATIENCE_SECONDS)
    if done.code == 0:
        return done.out
    if done.code in (EXIT_USAGE, EXIT_TOO_BIG) and done.err.strip():
        raise Refusal(done.err.strip(), done.code, placed=True)
    name = Path(call.command[0]).name
    raise Refusal(f"{name} {done.ending()}: {done.last_output()}", EXIT_FAILURE)
