"""Finds an earlier run's programs. They are raced afresh, so drift between runs can't mislead."""

from __future__ import annotations

import os
import re
from pathlib import Path

from runner.errors import Refusal
from runner.measure import children, folders
from runner.measure.programs import Programs
from runner.model import Backend, Run
from runner.progress import Progress

BUILD_SECONDS = 900


def programs_of(
    earlier: Run, location: Path, source: Path | None, scratch: Path, progress: Progress
) -> Programs:
    kept = folders.kept_programs(location if location.is_dir() else location.parent)
    try:
        if kept.build.backends:
            return kept
    except (Refusal, ValueError):
        pass
    trouble = "its programs do not run here" if kept.cli.exists() else "it has no programs in bin/"
    commit = earlier.machine.commit
    if commit.endswith("-dirty"):
        reason = "it was built from changes that were not committed"
    elif not re.fullmatch(r"[0-9a-f]{7,64}", commit):
        reason = "it records no commit"
    elif source is None:
        reason = "an installed copy has no source to rebuild them from"
    else:
        progress.say(f"Rebuilding the baseline from commit {commit[:12]}, because {trouble}")
        reason = _rebuild(commit, source, scratch / "baseline")
        if not reason:
            return Programs(scratch / "baseline/build/bin")
    raise Refusal(f"--baseline {location}: {trouble}, and they can't be rebuilt: {reason}")


def raced_backends(earlier: Run) -> tuple[Backend, ...]:
    rows = (row for row in earlier.rows if row.role == "backend" and row.status != "skipped")
    return tuple(Backend(*key) for key in dict.fromkeys((row.puzzle, row.backend) for row in rows))


def _rebuild(commit: str, source: Path, tree: Path) -> str:
    """Returns why it failed, or nothing."""
    tree.mkdir()
    archive, build = tree / "source.tar", tree / "build"
    if children.run(["git", "-C", source, "archive", "-o", archive, commit], 60).code != 0:
        return f"commit {commit[:12]} is not in this checkout (fetch it, if the clone is shallow)"
    targets = ["--target", "layoutbench-cli", "layoutbench-micro"]
    steps: list[list[str | Path]] = [
        ["tar", "-xf", archive, "-C", tree],
        ["cmake", "-S", tree, "-B", build, "-DLAYOUTBENCH_MICRO=ON", "-DLAYOUTBENCH_TESTS=OFF"],
        ["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1), *targets],
    ]
    for step in steps:
        done = children.run(step, BUILD_SECONDS)
        if done.code != 0:
            return f"{step[0]} {done.ending()}:\n{done.last_output()}"
    return ""
