"""The folder that a run writes to, and the scratch folder that it works in."""

from __future__ import annotations

import contextlib
import itertools
import shlex
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from runner.errors import Refusal
from runner.measure.programs import Programs

BIN = "bin"


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """Its path needs no quoting, because it goes into users' commands as {input}."""
    parent = tempfile.gettempdir()
    plain = parent if shlex.quote(parent) == parent else "/tmp"
    with tempfile.TemporaryDirectory(
        prefix="layoutbench-", dir=plain, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def require_unused(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Refusal(f"--out {out}: must be a new or empty folder, so that nothing is overwritten")


def claim(out: Path | None, parent: Path, label: str) -> Path:
    """Makes the run's folder. Only one process can create a given folder, so none is shared."""
    if out is not None:
        require_unused(out)
        out.mkdir(parents=True, exist_ok=True)
        try:
            (out / BIN).mkdir()
        except FileExistsError:
            raise Refusal(f"--out {out}: another run has just taken this folder") from None
        return out
    parent.mkdir(parents=True, exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{label}"
    for number in itertools.count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            (folder / BIN).mkdir()
            break
    return folder


def private_copy(programs: Programs, folder: Path) -> Programs:
    """So that a rebuild during the run can't change what is being timed."""
    listed = programs.build.backends  # an error should name the user's own file
    folder.mkdir()
    copy = Programs(folder, _copy_programs(programs, folder))
    with contextlib.suppress(Refusal):  # a temporary folder may forbid running programs
        if copy.build.backends == listed:
            return copy
    return programs


def keep_programs(programs: Programs, folder: Path) -> None:
    """For a later --baseline, which races these very files."""
    try:
        _copy_programs(programs, folder / BIN)
    except OSError:
        shutil.rmtree(folder / BIN, ignore_errors=True)
        raise


def _copy_programs(programs: Programs, folder: Path) -> list[Path]:
    """Gives the copies of the plug-ins."""
    for program in programs.cli, programs.micro:
        shutil.copy(program, folder)
    numbered = enumerate(programs.plugins, start=1)
    return [Path(shutil.copy(plugin, folder / f"plugin-{i}.so")) for i, plugin in numbered]


def kept_programs(folder: Path) -> Programs:
    return Programs(folder / BIN, sorted((folder / BIN).glob("plugin-*.so")))
