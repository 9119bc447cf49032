"""This script runs in place of the compiler: `stand_in.py ORDERS COMPILER ARGUMENT...`.

ORDERS is a JSON file, which compilers.py writes for each build. In the first build, the script
keeps a preprocessed copy of each C file. In a later one it compiles the rewritten copy instead, and
links the runtime. It imports nothing of ours, so that it starts quickly.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

# The word after each of these is its value.
WITH_A_VALUE = {
    *("-o", "-x", "-D", "-U", "-I", "-L", "-l", "-u", "-z", "-T", "-MF", "-MT", "-MQ", "-MJ"),
    *("-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot"),
    *("-Xlinker", "-Xpreprocessor", "-Xassembler", "-Xclang", "-mllvm", "-target", "--param"),
}
COMPILES_NOTHING = {"-E", "-M", "-MM", "-fsyntax-only", "-###"}
DOES_NOT_LINK = {"-c", "-S", "-r"}
# These say where a compiler's results go, and have no bearing on how it reads a file.
ABOUT_OUTPUT = re.compile(r"-o.*|-c|-S|-M.*|-Wp,-M.*|-save-temps.*|-L.*|-Wl,.*|-Xlinker|-g.*")
VECTORISED = re.compile(rb"^(.*?:\d+):\d+: (?:optimized: loop vectorized|remark: vectorized loop)")
# Clang finds no file by the name in a rewritten text. So it puts its remark at the start of the
# function, and gives the loop's place in this note.
TRUE_PLACE = re.compile(rb"note: could not determine the original source location for (.*?:\d+):")


class Invocation:
    """An invocation is one call of the compiler, taken apart."""

    def __init__(self, compiler: str, words: list[str]) -> None:
        self.compiler = compiler
        self.words = _with_files_of_options_read(words)
        self.inputs: list[str] = []
        self.reading_flags: list[str] = []
        self.output = "."
        remaining = iter(self.words)
        for word in remaining:
            option = [word, next(remaining, "")] if word in WITH_A_VALUE else [word]
            if word.startswith("-o"):
                self.output = "".join(option).removeprefix("-o")
            if not word.startswith("-") or word.startswith("-l"):
                self.inputs.append(word)
            elif not ABOUT_OUTPUT.fullmatch(word):
                self.reading_flags += option

    @property
    def sources(self) -> list[str]:
        if "++" in Path(self.compiler).name:  # it would take even a .c file for C++
            return []
        return [name for name in self.inputs if name.endswith(".c") and Path(name).is_file()]

    @property
    def does_any_work(self) -> bool:
        return bool(self.inputs) and COMPILES_NOTHING.isdisjoint(self.words)

    @property
    def links(self) -> bool:
        return DOES_NOT_LINK.isdisjoint(self.words)

    def key_of(self, source: str) -> str:
        """Gives a name for this compilation of the source, which is the same in every build."""
        identity = repr((str(Path(source).absolute()), self.reading_flags)).encode()
        return hashlib.sha256(identity + Path(source).read_bytes()).hexdigest()[:16]


def _with_files_of_options_read(words: list[str]) -> list[str]:
    expanded = []
    for word in words:
        if word.startswith("@") and Path(word[1:]).is_file():
            expanded += shlex.split(Path(word[1:]).read_text())
        else:
            expanded.append(word)
    return expanded


def keep_preprocessed(invocation: Invocation, source: str, folder: Path) -> None:
    """If this fails, so will the real compilation, which then says why."""
    stem = folder / invocation.key_of(source)
    flags = invocation.reading_flags
    command = [invocation.compiler, *flags, "-E", source, "-o", f"{stem}.i"]
    if subprocess.run(command, capture_output=True, check=False).returncode == 0:
        about = {"compiler": invocation.compiler, "flags": flags, "folder": str(Path.cwd())}
        stem.with_suffix(".json").write_text(json.dumps(about))


def with_rewritten_files(invocation: Invocation, folder: Path) -> list[str]:
    """A rewritten file has the name of its source, so the compiler names its output the same."""
    words = list(invocation.words)
    for source in invocation.sources:
        home = folder / invocation.key_of(source)
        if home.is_dir():
            rewritten = home / Path(source).with_suffix(".i").name
            if not rewritten.exists():
                rewritten.symlink_to("text")
            words[words.index(source)] = str(rewritten)
    if words == invocation.words:
        return words

    if "-MD" in words or "-MMD" in words:
        # A preprocessed file gives no list of dependencies, and the build may expect one.
        listing = [invocation.compiler, *invocation.words, "-fsyntax-only", "-w"]
        subprocess.run(listing, capture_output=True, check=False)
    return [*words, "-w"]  # the first build has shown its warnings


def is_clang(compiler: str, folder: Path) -> bool:
    answer = folder / f"version-{hashlib.sha256(os.fsencode(compiler)).hexdigest()[:16]}"
    if answer.exists() and (version := answer.read_bytes()):
        return b"clang" in version
    version = subprocess.run([compiler, "--version"], capture_output=True, check=False).stdout
    answer.write_bytes(version)
    return b"clang" in version


def compile_with_remarks(command: list[str], remarks: Path, asks_clang: bool) -> int:
    """Runs the compiler, and files away what it says of the loops that it vectorised."""
    if asks_clang:
        command += ["-Rpass=loop-vectorize", "-fno-color-diagnostics", "-Qunused-arguments"]
    else:
        command += ["-fopt-info-vec-optimized"]
    done = subprocess.run(command, stderr=subprocess.PIPE, check=False, close_fds=False)
    places: list[bytes] = []
    for line in done.stderr.splitlines(keepends=True):
        is_about_the_last = bool(places) and line.startswith(places[-1] + b":")
        if remark := VECTORISED.match(line):
            places.append(remark[1])
        elif is_about_the_last and (note := TRUE_PLACE.search(line)):
            places[-1] = note[1]
        elif b": optimized: " not in line:
            sys.stderr.buffer.write(line)
    with remarks.open("ab") as file:
        file.writelines(place + b"\n" for place in places)
    return done.returncode


def main(orders: dict[str, Any], compiler: str, words: list[str]) -> int:
    os.environ["PATH"] = _path_without(orders["stand_ins"])  # a compiler may call another by name
    invocation = Invocation(compiler, words)
    if not invocation.does_any_work:
        os.execv(compiler, [compiler, *words])

    if intruder := _path_in_the_users_folder(invocation, orders):
        cause = f"{intruder} is in the program's own folder, which is only to be read"
        sys.exit(f"layoutbench: {cause}. Have the build use relative paths.")
    if orders["kept"]:
        for source in invocation.sources:
            keep_preprocessed(invocation, source, Path(orders["kept"]))
    if orders["rewritten"]:
        words = with_rewritten_files(invocation, Path(orders["rewritten"]))
        if invocation.links:
            words += ["-x", "none", orders["runtime"]]
    command = [compiler, *words, *orders["flags"]]
    asks_clang = is_clang(compiler, Path(orders["stand_ins"]))
    return compile_with_remarks(command, Path(orders["remarks"]), asks_clang)


def _path_in_the_users_folder(invocation: Invocation, orders: dict[str, Any]) -> Path | None:
    """A build that names its folder by the whole path would write there, and not in the copy."""
    if not orders["read_only"]:
        return None
    path = Path(invocation.output).resolve()
    is_ours = path.is_relative_to(orders["scratch"])
    return path if path.is_relative_to(orders["read_only"]) and not is_ours else None


def _path_without(folder: str) -> str:
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return os.pathsep.join(each for each in folders if each != folder)


if __name__ == "__main__":
    orders_file = Path(sys.argv[1])
    sys.exit(main(json.loads(orders_file.read_text()), sys.argv[2], sys.argv[3:]))
