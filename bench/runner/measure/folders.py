"""The folder that a run writes to, and the scratch folder that it works in."""

import contextlib
import itertools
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
    plain = parent if re.fullmatch(r"[\w/.-]+", parent, re.ASCII) else "/tmp"
    with tempfile.TemporaryDirectory(
        prefix="layoutbench-", dir=plain, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def require_unused(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Refusal(f"--out {out}: must be a new or empty folder, so that nothing is overwritten")


def make(out: Path | None, parent: Path, label: str) -> Path:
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
