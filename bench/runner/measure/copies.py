"""Copies of the programs: those that a run times, and those that it keeps for a later baseline."""

import contextlib
import filecmp
import os
import re
import shutil
from pathlib import Path

from runner import children, progress
from runner.children import Call
from runner.errors import Refusal
from runner.measure.folders import BIN
from runner.measure.programs import Programs, libraries_of, our_call
from runner.model import Run

BUILD_SECONDS = 900
SYSTEM_LIBRARY = re.compile(r"(/usr)?/lib")
RELINK = "Make the baseline again, with that library built in or linked by -Wl,--enable-new-dtags"


def private_copy(programs: Programs, folder: Path) -> Programs:
    """So that a rebuild during the run can't change what is being timed."""
    listed = programs.listed  # an error should name the user's own file
    copy = _copy(programs, folder)
    with contextlib.suppress(Refusal):  # a temporary folder may forbid running programs
        if copy.listed == listed:
            return copy
    return programs


def keep(programs: Programs, run_folder: Path) -> None:
    """Without their debugging information, which names the folders that they were built in."""
    try:
        _copy(programs, run_folder / BIN)
    except OSError:
        shutil.rmtree(run_folder / BIN, ignore_errors=True)
        raise
    children.ask(["strip", "-S", *filter(Path.is_file, (run_folder.absolute() / BIN).rglob("*"))])


def baseline(earlier: Run, location: Path, source: Path | None, folder: Path) -> Programs:
    """An earlier run's programs. They are raced afresh, so drift between runs can't mislead."""
    kept = (location if location.is_dir() else location.parent) / BIN
    trouble = "it has no programs in bin/"
    with contextlib.suppress(Refusal, ValueError, FileNotFoundError):
        programs = _copy(Programs(kept, sorted(kept.glob("plugin-*.so"))), folder, as_kept=True)
        trouble = "its programs do not run here"
        trouble = "" if programs.build.backends else trouble
    if not trouble:
        return _with_own_libraries(programs, location)

    commit = earlier.machine.commit
    if commit.endswith("-dirty"):
        reason = "it was built from changes that were not committed"
    elif not re.fullmatch(r"[0-9a-f]{7,64}", commit):
        reason = "it records no commit"
    elif source is None:
        reason = "an installed copy has no source to rebuild them from"
    else:
        progress.say(f"Rebuilding the baseline from commit {commit[:12]}, because {trouble}")
        tree = folder.with_name("source")
        if not (reason := _rebuild(earlier, source, tree)):
            return _copy(Programs(tree / "build/bin"), folder)
    raise Refusal(f"--baseline {location}: {trouble}, and they can't be rebuilt: {reason}")


def _copy(programs: Programs, folder: Path, as_kept: bool = False) -> Programs:
    """The copies can be run, even if an archive has lost the modes of the originals."""
    folder.mkdir(exist_ok=True)
    for program in programs.cli, programs.micro:
        Path(shutil.copyfile(program, folder / program.name)).chmod(0o755)
    plugins = [folder / f"plugin-{i + 1}.so" for i in range(len(programs.plugins))]
    for plugin, copy in zip(programs.plugins, plugins, strict=True):
        shutil.copyfile(plugin, copy)
        kept = {file.name: file for file in libraries_of(plugin).glob("*")}
        for name, library in (kept if as_kept else _own_libraries(plugin)).items():
            libraries_of(copy).mkdir(exist_ok=True)
            shutil.copyfile(library, libraries_of(copy) / name)
    return Programs(folder, plugins)


def _own_libraries(plugin: Path) -> dict[str, Path]:
    """The files that a plug-in loads, by name, other than the system's."""
    listing = children.run(Call(["ldd", plugin], None, our_call([], [plugin]).environment), 30).out
    paths = re.findall(r"^\t(?:\S+ => )?(.*/.*) \(0x", listing, re.MULTILINE)
    return {Path(path).name: Path(path) for path in paths if not SYSTEM_LIBRARY.match(path)}


def _with_own_libraries(programs: Programs, location: Path) -> Programs:
    for plugin in programs.plugins:
        for name, loaded in _own_libraries(plugin).items():
            kept = libraries_of(plugin) / name
            if not kept.exists() or not filecmp.cmp(kept, loaded, shallow=False):
                cause = f"its {plugin.name} would load today's {loaded}, and not the old one"
                raise Refusal(f"--baseline {location}: {cause}. {RELINK}")
    return programs


def _rebuild(earlier: Run, source: Path, tree: Path) -> str:
    """With the flags that it recorded, and none of today's. Gives why it failed, or nothing."""
    tree.mkdir()
    commit, archive, build = earlier.machine.commit, tree / "source.tar", tree / "build"
    if children.run(["git", "-C", source, "archive", "-o", archive, commit], 60).code != 0:
        return f"commit {commit[:12]} is not in this checkout (fetch it, if the clone is shallow)"
    flags = [f"-DCMAKE_C_FLAGS={earlier.machine.flags}", "-DCMAKE_C_FLAGS_RELEASE="]
    targets = ["--target", "layoutbench-cli", "layoutbench-micro"]
    steps: list[list[str | Path]] = [
        ["tar", "-xf", archive, "-C", tree],
        ["cmake", "-S", tree, "-B", build, "-DCMAKE_BUILD_TYPE=Release", *flags],
        ["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1), *targets],
    ]
    for step in steps:
        if (done := children.run(step, BUILD_SECONDS)).code != 0:
            return f"{step[0]} {done.ending()}:\n{done.last_output()}"
    if (compiler := Programs(build / "bin").about["compiler"]) != earlier.machine.compiler:
        progress.say(f"Warning: it was built with {earlier.machine.compiler}, now {compiler}")
    return ""
