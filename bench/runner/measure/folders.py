"""A run writes its results to one folder, and works in a scratch folder that it then deletes."""

import contextlib
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from runner.errors import Refusal

BIN = "bin"


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """Its path means nothing special to a shell, Valgrind or the loader, which are all given it."""
    parent = tempfile.gettempdir()
    if not re.fullmatch(r"[\w/.-]+", parent, re.ASCII):
        parent = "/tmp"
    with tempfile.TemporaryDirectory(
        prefix="layoutbench-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def require_unused(out: Path | None) -> None:
    if not out or not out.exists():
        return
    if not out.is_dir() or any(out.iterdir()):
        raise Refusal(f"--out {out}: must be a new or empty folder, so that nothing is overwritten")


def make(out: Path | None, parent: Path, label: str) -> Path:
    """Makes the run's folder: `out`, or else a new one in `parent` that is named after the time."""
    if out:
        require_unused(out)
        if not _claim(out):
            raise Refusal(f"--out {out}: another run has just taken this folder")
        return out

    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{label}"
    folder = parent / stem
    number = 1
    while folder.exists() or not _claim(folder):
        number += 1
        folder = parent / f"{stem}-{number}"
    return folder


def _claim(folder: Path) -> bool:
    """Only one process can create a folder's bin/, so no two runs share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (folder / BIN).mkdir()
    except FileExistsError:
        return False
    return True
