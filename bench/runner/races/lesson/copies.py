"""A run keeps a copy of its programs, so that a later run can race them as its --baseline."""

import filecmp
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from runner import progress, store
from runner.errors import Refusal
from runner.measure import children
from runner.measure.build import Build, libraries_loaded_by, library_folder
from runner.measure.contender import Context
from runner.measure.folders import BIN
from runner.model import Baseline, Role, Run, Status
from runner.races.lesson.library import Library

BUILD_SECONDS = 900
RELINK = "Make the baseline again, with that library built in or linked by -Wl,--enable-new-dtags"


class Unusable(Exception):
    """An earlier run's programs can't be had in this way. The message says why."""


@dataclass(frozen=True)
class EarlierRun:
    """The run that --baseline names is raced afresh, so that drift between runs can't mislead."""

    library: Library
    raced: set[tuple[str, str]]  # each puzzle and back end that it had a row for


def keep(build: Build, run_folder: Path) -> None:
    """The copies lose their debugging information, which names the folders they were built in."""
    folder = run_folder.absolute() / BIN
    try:
        build.copy(folder)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    files = [path for path in folder.rglob("*") if path.is_file()]
    children.ask(["strip", "-S", *files])


def earlier_run(run: Run, context: Context) -> EarlierRun | None:
    """Gets the programs of --baseline ready, if it is given, and describes it in this run."""
    location = context.options.baseline
    if not location:
        return None
    earlier = store.load(location)
    library = _library_of(earlier, location, context)
    run.baseline = Baseline(
        machine=earlier.machine,
        started=earlier.started,
        threshold=context.options.threshold,
        name=store.name_of(location),
    )
    rows = [row for row in earlier.rows if row.result.status != Status.SKIPPED]
    raced = {(row.topic, row.backend) for row in rows if row.role == Role.BACKEND}
    return EarlierRun(library, raced)


def _library_of(earlier: Run, location: Path, context: Context) -> Library:
    folder = context.scratch / "old"
    try:
        library = _kept(store.folder_of(location) / BIN, folder)
    except Unusable as trouble:
        try:
            return _rebuilt(earlier, context, folder, because=str(trouble))
        except Unusable as reason:
            cause = f"{trouble}, and they can't be rebuilt: {reason}"
            raise Refusal(f"--baseline {location}: {cause}") from None
    _require_old_libraries(library.build, location)
    return library


def _kept(kept: Path, folder: Path) -> Library:
    build = Build(kept, sorted(kept.glob("plugin-*.so")))
    try:
        library = Library(build.copy(folder, with_kept_libraries=True))
    except FileNotFoundError:
        raise Unusable("it has no programs in bin/") from None
    try:
        can_run = bool(library.backends)
    except (Refusal, ValueError):
        can_run = False
    if not can_run:
        raise Unusable("its programs do not run here")
    return library


def _require_old_libraries(build: Build, location: Path) -> None:
    for plugin in build.plugins:
        for loaded in libraries_loaded_by(plugin):
            kept = library_folder(plugin) / loaded.name
            if not kept.exists() or not filecmp.cmp(kept, loaded, shallow=False):
                cause = f"its {plugin.name} would load today's {loaded}, and not the old one"
                raise Refusal(f"--baseline {location}: {cause}. {RELINK}")


def _rebuilt(earlier: Run, context: Context, folder: Path, because: str) -> Library:
    commit = earlier.machine.commit
    source = context.options.source
    if commit.endswith("-dirty"):
        raise Unusable("it was built from changes that were not committed")
    if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
        raise Unusable("it records no commit")
    if source is None:
        raise Unusable("an installed copy has no source to rebuild them from")

    progress.say(f"Rebuilding the baseline from commit {commit[:12]}, because {because}")
    build = _build_commit(commit, earlier.machine.flags, source, context.scratch / "source")
    compiler = build.about["compiler"]
    if compiler != earlier.machine.compiler:
        progress.say(f"Warning: it was built with {earlier.machine.compiler}, now {compiler}")
    return Library(build.copy(folder))


def _build_commit(commit: str, flags: str, source: Path, tree: Path) -> Build:
    """Builds with those flags, and none of today's."""
    tree.mkdir()
    archive = tree / "source.tar"
    if children.run(["git", "-C", source, "archive", "-o", archive, commit], 60).code != 0:
        advice = "fetch it, if the clone is shallow"
        raise Unusable(f"commit {commit[:12]} is not in this checkout ({advice})")

    build = tree / "build"
    settings = [
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_C_FLAGS={flags}",
        "-DCMAKE_C_FLAGS_RELEASE=",
    ]
    targets = ["--target", "layoutbench-cli", "layoutbench-micro"]
    steps: list[list[str | Path]] = [
        ["tar", "-xf", archive, "-C", tree],
        ["cmake", "-S", tree, "-B", build, *settings],
        ["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1), *targets],
    ]
    for step in steps:
        done = children.run(step, BUILD_SECONDS)
        if done.code != 0:
            raise Unusable(f"{step[0]} {done.ending()}:\n{done.last_output()}")
    return Build(build / "bin")
