"""The user's file, preprocessed by their compiler and parsed by libclang."""

import bisect
import os
import re
import shlex
from pathlib import Path
from typing import Any

from runner.errors import Refusal
from runner.measure import children

try:
    from clang import cindex  # type: ignore[import-not-found, import-untyped, unused-ignore]

    INDEX = cindex.Index.create()
except Exception as error:
    packages = "apt has python3-clang, conda-forge has python-clang, and pip has libclang"
    raise Refusal(f"--struct needs libclang's Python module; {packages}") from error

Node = Any  # libclang's cursor
Type = Any
Kind = cindex.CursorKind

COMPILE_SECONDS = 120
LINE_MARKER = re.compile(r'^# (\d+) "(.*)"(.*)$', re.MULTILINE)
# Activating conda's compilers puts these into CFLAGS. Nobody chose them for a benchmark.
CONDA_FLAGS = r"(-march=\S+ -mtune=haswell (-mssse3 )?)?-ftree-vectorize -fPIC (-[fOp]\S+ )+"
SIGNATURES = "void fill(T *items, size_t count) and step(T *items, size_t count), for a struct T"


class Compiler:
    """The user's CC and CFLAGS. Without an -O among them, the defaults come first."""

    def __init__(self) -> None:
        self.command = shlex.split(os.environ.get("CC") or "cc")
        self.flags = shlex.split(re.sub(CONDA_FLAGS, "", os.environ.get("CFLAGS", "")))
        if not any(flag.startswith("-O") for flag in self.flags):
            self.flags = ["-O3", "-march=native", *self.flags]
        listing = self.run("CC or CFLAGS is wrong", "-dM", "-E", "-xc", os.devnull)
        self.macros = dict(re.findall(r"#define (\w+) (.*)", listing))
        version = re.findall(r"\d+(?:\.\d+)+", self.macros.get("__VERSION__", ""))[:1]
        self.name = " ".join(["Clang" if "__clang__" in self.macros else "GCC", *version])

    def run(self, trouble: str, *words: str | Path) -> str:
        done = children.run([*self.command, *self.flags, "-w", *words], COMPILE_SECONDS)
        if done.code != 0:
            raise Refusal(f"{trouble}; the compiler {done.ending()}:\n{done.err[:4000].rstrip()}")
        return done.out


class Source:
    """Macros and headers are all expanded, so each node of the tree is a slice of `text`."""

    def __init__(self, file: Path, compiler: Compiler, scratch: Path) -> None:
        self.file, self.compiler = file, compiler
        expanded, trouble = scratch / "struct.i", f"{file} does not compile"
        # Its own main is never called, and we may need the address of a register variable.
        hidden = ["-Dmain(...)=lb_unused_main(__VA_ARGS__)", "-Dregister="]
        path = file.absolute() if str(file).startswith(("-", "@")) else file
        compiler.run(trouble, *hidden, "-E", "-xc", path, "-o", expanded)
        compiler.run(trouble, "-fsyntax-only", expanded)

        marked = expanded.read_text("latin-1")  # a character for each byte, as libclang counts
        self.markers = list(LINE_MARKER.finditer(marked))
        self.text = LINE_MARKER.sub(lambda marker: " " * len(marker[0]), marked)
        expanded.write_text(self.text, "latin-1")
        standard = "gnu2x" if compiler.macros.get("__STDC_VERSION__", "") > "2020" else "gnu17"
        options = ["-xc", f"-std={standard}", "-undef", "-w", "-ferror-limit=0"]
        self.unit = INDEX.parse(str(expanded), options)

        self.fill, self.step = map(self._function, ("fill", "step"))
        self.record = pointee(next(self.fill.get_arguments()).type)
        self.record_name = re.sub(r"\b(const|volatile) ", "", self.record.spelling)
        is_struct = self.record.get_declaration().kind == Kind.STRUCT_DECL
        for function in self.fill, self.step:
            items, count = (argument.type for argument in function.get_arguments())
            is_odd = is_pointer(count) or is_kind(function.result_type, "POINTER", "RECORD")
            if is_odd or not (is_struct and self.points_to_record(items)):
                raise self.refusal(function, f"expected {SIGNATURES}; step may return a number")
        self.require_understood(self.record.get_declaration())
        if self.record.get_size() <= 0:
            raise self.refusal(self.fill, "its struct has no fields that this file can see")

    def _function(self, name: str) -> Node:
        for node in self.unit.cursor.get_children():
            if node.spelling == name and node.kind == Kind.FUNCTION_DECL and node.is_definition():
                if len(list(node.get_arguments())) != 2:
                    raise self.refusal(node, f"expected {SIGNATURES}")
                return node
        raise Refusal(f"{self.file} does not define `{name}`; it needs {SIGNATURES}")

    def points_to_record(self, kind: Type) -> bool:
        return bool(pointee(kind).get_declaration().hash == self.record.get_declaration().hash)

    def slice(self, node: Node) -> str:
        return self.text[slice(*span(node))]

    def _marker(self, node: Node) -> re.Match[str]:
        after = bisect.bisect(self.markers, node.location.offset, key=re.Match.start)
        return self.markers[after - 1]

    def is_system(self, node: Node) -> bool:
        return "3" in self._marker(node)[3]

    def refusal(self, node: Node, cause: str) -> Refusal:
        marker = self._marker(node)
        line = int(marker[1]) + self.text.count("\n", marker.end() + 1, node.location.offset)
        return Refusal(f"{os.fsdecode(marker[2].encode('latin-1'))}:{line}: {cause}", placed=True)

    def require_understood(self, node: Node) -> None:
        """Another compiler's own headers may hold what libclang can't read. That is no harm."""
        for fault in self.unit.diagnostics:
            if fault.severity >= fault.Error and fault.location.offset in range(*span(node)):
                cause = f"libclang can't read this: {fault.spelling}; try CC=clang"
                raise self.refusal(fault, cause)


def span(node: Node) -> tuple[int, int]:
    return node.extent.start.offset, node.extent.end.offset


def is_kind(kind: Type, *names: str) -> bool:
    return kind.get_canonical().kind.name in names


def is_pointer(kind: Type) -> bool:
    return is_kind(kind, "POINTER")


def is_array(kind: Type) -> bool:
    return is_kind(kind, "CONSTANTARRAY", "INCOMPLETEARRAY", "VARIABLEARRAY")


def pointee(kind: Type) -> Type:
    """Or the element of an array."""
    kind = kind.get_canonical()
    return kind.get_array_element_type() if is_array(kind) else kind.get_pointee()
