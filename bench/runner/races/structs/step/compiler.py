"""A file with a `fill` and a `step` is built with the user's CC, CFLAGS, LDFLAGS and LDLIBS."""

import re
import shlex
from pathlib import Path

from relayout.compilers import Compilers, words_of
from relayout.source import Source
from runner import progress
from runner.errors import Refusal
from runner.measure import children
from runner.measure.calls import Call, Finished, printable
from runner.races.structs.step import main_file
from runner.races.structs.subject import ask

COMPILE_SECONDS = 120
SHOWN_CHARACTERS = 4000
OUR_SOURCES = [Path(__file__).with_name(name) for name in ("driver.c", "guards.c")]
DEFAULT_FLAGS = ["-O3", "-march=native"]
# Activating conda's compilers puts these into CFLAGS. Nobody chose them for a benchmark.
CONDA_FLAGS = r"(-march=\S+ -mtune=haswell (-mssse3 )?)?-ftree-vectorize -fPIC (-[fOp]\S+ )+"

OUR_FLAGS = [
    # The linker drops what the two functions never reach, so that may call whatever it likes.
    "-ffunction-sections",
    "-fdata-sections",
    "-Wl,--gc-sections",
    # A loop can be slower if it happens to cross a cache line, so each starts on one.
    "-falign-loops=64",
    # driver.c keeps track of large blocks, to check what `step` writes into them.
    "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free",
    # guards.c stops a step that would write a file.
    "-Wl,--wrap=fopen,--wrap=fopen64,--wrap=open,--wrap=open64",
]
# Each of these can mean that what is timed is not what the user meant.
WARNINGS = ["unknown-pragmas", "unused-value", "unused-variable", "unused-but-set-variable"]
PASSED_ON = re.compile(r"warning: .*\[-W(unknown-pragmas|source-uses-openmp|unused-[\w-]+)\]")


class UsersCompiler:
    def __init__(self, file: Path, folder: Path) -> None:
        """It keeps its own files in that folder."""
        self.file = file
        self.folder = folder
        self.command = words_of("CC") or ["cc"]
        self.flags = shlex.split(re.sub(CONDA_FLAGS, "", shlex.join(words_of("CFLAGS")) + " "))
        if not any(flag.startswith("-O") for flag in self.flags):
            self.flags = DEFAULT_FLAGS + self.flags
        # The user's file comes before ours, and any `main` of its own is never called.
        self.including = [
            "-Dmain(...)=lb_unused_main(__VA_ARGS__)",
            "-include",
            str(file.absolute()),
        ]
        self.our_objects = [self._compile_ours(source) for source in OUR_SOURCES]

    def _compile_ours(self, source: Path) -> Path:
        compiled = self.folder / f"{source.stem}.o"
        words = ["-O2", "-std=gnu11", "-w", "-fno-lto", "-c", str(source), "-o", str(compiled)]
        done = children.run([*self.command, *self.flags, *words], COMPILE_SECONDS)
        if done.code != 0:
            raise self.refusal("CC or CFLAGS is wrong", done)
        return compiled

    def read(self, root: Path) -> Source:
        """Compiles the user's file alone, passes on its warnings, and gives it preprocessed."""
        compilers = Compilers(self.folder / "reading", ask)
        compilers.order_as_written(keep=True)
        empty = self.folder / "empty.c"
        empty.write_text("typedef int lb_nothing;\n")
        warnings = ["-Wno-error", *(f"-W{name}" for name in WARNINGS)]
        words = [*warnings, "-c", str(empty), "-o", str(self.folder / "alone.o")]
        done = self._compile(words, compilers)
        if done.code != 0:
            raise self.refusal(f"{self.file} does not compile", done)
        for line in done.err.splitlines():
            if PASSED_ON.search(line):
                progress.say(self._as_the_user_named_it(line))
        (compilation,) = compilers.compilations()
        return Source(compilation, root)

    def build(self, program: Path, compilers: Compilers) -> Finished:
        files = [self.folder / main_file.NAME, *self.our_objects, "-o", program]
        libraries = [*words_of("LDFLAGS"), *words_of("LDLIBS"), "-lm"]
        return self._compile(["-w", *OUR_FLAGS, *map(str, files), *libraries], compilers)

    def refusal(self, trouble: str, done: Finished) -> Refusal:
        output = self._as_the_user_named_it(done.err[:SHOWN_CHARACTERS].rstrip())
        return Refusal(f"{trouble}; the compiler {done.ending()}:\n{output}")

    def _compile(self, words: list[str], compilers: Compilers) -> Finished:
        command = [*compilers.in_place_of(self.command), *self.flags, *self.including, *words]
        return children.run(Call(command, environment=compilers.environment()), COMPILE_SECONDS)

    def _as_the_user_named_it(self, output: str) -> str:
        return printable(output.replace(str(self.file.absolute()), str(self.file)))
