"""A program is built by its own build, in which stand-ins take the place of the compilers.

They come first on PATH, so the build keeps all its own flags. stand_in.py is what they run.
"""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from relayout.errors import CannotLayOut, OurFailure

# C++ compilers are among these because a build may link with one.
COMPILER_NAME = re.compile(
    r"(.+-linux-gnu-|.+-conda-.+-)?(cc|gcc|clang|c\+\+|g\+\+|clang\+\+)(-\d+)?"
)
STAND_IN = Path(__file__).with_name("stand_in.py")
RUNTIME = Path(__file__).with_name("runtime")
# The runtime is the same whatever the program's flags, and may end up in a shared library.
RUNTIME_FLAGS = ["-std=gnu11", "-O2", "-fPIC", "-ftls-model=initial-exec"]

# This runs a command, and gives its standard output, or None if it fails.
Ask = Callable[[Sequence[str | Path]], str | None]


@dataclass(frozen=True)
class Dialect:
    """A dialect is the kind of C that one compiler reads with some flags."""

    name: str  # such as "GCC 12.2.0"
    is_clang: bool
    is_c23: bool
    needs_help_with_cursors: bool  # see cursors.py


@dataclass(frozen=True)
class Compilation:
    """A compilation is one C file as the first build compiled it."""

    key: str  # the stand-in knows it by this
    preprocessed: Path
    compiler: str
    flags: list[str]
    folder: Path  # in which the compiler ran
    dialect: Dialect


class Compilers:
    def __init__(self, folder: Path, ask: Ask, read_only: Path | None = None) -> None:
        """It keeps its files in a new folder, which lies beside any copies that are built.

        No compiler is allowed to write into `read_only`.
        """
        self._folder = folder
        self._read_only = read_only
        self._ask = ask
        self._stand_ins = folder / "bin"
        self._kept = folder / "kept"
        self._orders = folder / "orders.json"
        self._remarks = folder / "remarks.txt"
        self._runtime = folder / "runtime.a"
        self._dialects: dict[tuple[str, ...], Dialect] = {}
        self._stand_ins.mkdir(parents=True)
        self._kept.mkdir()
        for name in _compilers_on_path():
            self._add_stand_in(name)

    def environment(self) -> dict[str, str]:
        """Gives the environment in which a build meets the stand-ins."""
        environment = dict(os.environ)
        environment["PATH"] = f"{self._stand_ins}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        environment["CCACHE_DISABLE"] = "1"  # or it would give every layout the first build's code
        if words := words_of("CC"):
            environment["CC"] = shlex.join(self.in_place_of(words))
        return environment

    def in_place_of(self, command: list[str]) -> list[str]:
        """Gives a compiler's command with its stand-in, even if it is named by its whole path."""
        words = list(command)
        # In `ccache gcc -m64`, the compiler is the last word that is a program.
        programs = [place for place, word in enumerate(words) if shutil.which(word)]
        if programs:
            words[programs[-1]] = str(self._add_stand_in(words[programs[-1]]))
        return words

    def _add_stand_in(self, compiler: str) -> Path:
        real = Path(shutil.which(compiler) or compiler).absolute()
        command = [sys.executable, "-ISB", str(STAND_IN), str(self._orders), str(real)]
        script = self._stand_ins / real.name
        script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        script.chmod(0o755)
        return script

    def order_as_written(self, flags: Sequence[str] = (), keep: bool = False) -> None:
        """The next build compiles the program's own files, and with `keep` saves what it read."""
        self._give_orders(flags, kept=self._kept if keep else None, rewritten=None)

    def order_rewritten(self, texts: Mapping[str, bytes], flags: Sequence[str] = ()) -> None:
        """The next build compiles these texts, each in place of the compilation with that key."""
        rewritten = self._folder / "rewritten"
        shutil.rmtree(rewritten, ignore_errors=True)
        for key, text in texts.items():
            (rewritten / key).mkdir(parents=True)
            (rewritten / key / "text").write_bytes(text)
        self._give_orders(flags, kept=None, rewritten=rewritten)

    def _give_orders(self, flags: Sequence[str], kept: Path | None, rewritten: Path | None) -> None:
        self._remarks.write_bytes(b"")
        orders = {
            "stand_ins": self._stand_ins,
            "kept": kept,
            "rewritten": rewritten,
            "runtime": self._runtime,
            "remarks": self._remarks,
            "flags": list(flags),
            "read_only": self._read_only,
            "scratch": self._folder.resolve().parent,
        }
        self._orders.write_text(json.dumps(orders, default=os.fspath))

    def was_compiled(self, key: str) -> bool:
        """Tells whether the last build took the rewritten text with that key."""
        return any((self._folder / "rewritten" / key).glob("*.i"))

    def vectorised_lines(self) -> set[tuple[str, int]]:
        """Gives the file and line of each loop that the last build vectorised."""
        lines = set()
        for remark in self._remarks.read_bytes().splitlines():
            file, _, line = os.fsdecode(remark).rpartition(":")
            lines.add((file, int(line)))
        return lines

    def compilations(self) -> list[Compilation]:
        """Gives all that was kept of the first build."""
        compilations = []
        for file in sorted(self._kept.glob("*.json")):
            about = json.loads(file.read_text())
            compilation = Compilation(
                key=file.stem,
                preprocessed=file.with_suffix(".i"),
                compiler=about["compiler"],
                flags=about["flags"],
                folder=Path(about["folder"]),
                dialect=self._dialect(about["compiler"], about["flags"]),
            )
            compilations.append(compilation)
        return compilations

    def _dialect(self, compiler: str, flags: list[str]) -> Dialect:
        command = (compiler, *(flag for flag in flags if flag.startswith("-std=")))
        if command not in self._dialects:
            listing = self._ask([*command, "-dM", "-E", "-xc", os.devnull]) or ""
            macros = dict(re.findall(r"#define (\w+) (.*)", listing))
            is_clang = "__clang__" in macros
            version = re.findall(r"\d+(?:\.\d+)+", macros.get("__VERSION__", ""))[:1]
            self._dialects[command] = Dialect(
                name=" ".join(["Clang" if is_clang else "GCC", *version]),
                is_clang=is_clang,
                is_c23=macros.get("__STDC_VERSION__", "") > "2020",
                needs_help_with_cursors=is_clang and int(macros["__clang_major__"]) < 15,
            )
        return self._dialects[command]

    def build_runtime(self, compiler: str) -> None:
        """It is an archive, so a link that needs none of it gets none."""
        objects = []
        for source in sorted(RUNTIME.glob("*.c")):
            objects.append(self._folder / f"{source.stem}.o")
            if self._ask([compiler, *RUNTIME_FLAGS, "-c", source, "-o", objects[-1]]) is None:
                raise OurFailure(f"{Path(compiler).name} can't compile our {source.name}")
        if self._ask(["ar", "rcs", self._runtime, *objects]) is None:
            raise OurFailure("`ar` can't make an archive of our runtime")


def words_of(variable: str) -> list[str]:
    """Splits a variable of the environment as a shell would."""
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise CannotLayOut(f"{variable} has {str(error).lower()}") from None


def _compilers_on_path() -> set[str]:
    names = set()
    for folder in os.get_exec_path():
        if os.access(folder, os.R_OK) and Path(folder).is_dir():
            names |= {path.name for path in Path(folder).iterdir()}
    return {name for name in names if COMPILER_NAME.fullmatch(name) and shutil.which(name)}
