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
        "", "layoutbench-", plain, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def require_unused(out: Path | None) -> None:
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Refusal(f"--out {out}: must be a new or empty folder, so that nothing is overwritten")


def make(out: Path | None, parent: Path, label: str) -> Path:
    """Makes the run's folder. Only one process can create its bin/, so none is shared."""
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{label}"
    numbered = (parent / (stem + f"-{number}" * (number > 1)) for number in itertools.count(1))
    for folder in [out] if out else (each for each in numbered if not each.exists()):
        require_unused(out)
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            (folder / BIN).mkdir()
            return folder
    raise Refusal(f"--out {out}: another run has just taken this folder")
