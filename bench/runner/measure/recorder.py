"""Keeps run.json up to date, so that even `kill -9` loses no more than the last moment."""

from __future__ import annotations

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from runner import store
from runner.measure import folders
from runner.model import Run
from runner.progress import Progress

SAVE_INTERVAL_SECONDS = 1
LOG = "failures.log"


class Recorder:
    def __init__(self, run: Run, folder: Path, started: float) -> None:
        self.run, self.folder, self.started = run, folder, started
        self.next_save = 0.0

    def checkpoint(self) -> None:
        if time.monotonic() >= self.next_save:
            self.save()

    def log(self, text: str) -> None:
        """What a contender printed may be private, so it has a file of its own."""
        with (self.folder / LOG).open("a", encoding="utf-8", errors="replace") as file:
            print(text, end="\n\n", file=file)

    def save(self) -> None:
        # Only now is it known which back end `auto` stands for.
        colours = {(backend.puzzle, backend.name): backend.colour for backend in self.run.backends}
        for row in self.run.rows:
            row.colour = colours.get((row.puzzle, row.backend), 0)
        self.run.seconds = round(time.monotonic() - self.started, 1)
        store.save(self.run, self.folder)
        self.next_save = time.monotonic() + SAVE_INTERVAL_SECONDS

    def save_somewhere(self, progress: Progress) -> bool:
        """On a full disk, gives up the kept programs for the samples, then tries another disk."""
        with contextlib.suppress(OSError):
            self.save()
            return True
        shutil.rmtree(self.folder / folders.BIN, ignore_errors=True)
        try:
            self.save()
            progress.say(
                f"Warning: deleted {self.folder / folders.BIN} to make room for the samples"
            )
            return True
        except OSError as error:
            progress.say(f"layoutbench: cannot write to {self.folder}: {error.strerror}")
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="layoutbench-rescued-"))
            self.save()
            progress.say(f"The samples are in {self.folder} instead; --report can read them.")
        except OSError:
            progress.say("The tables below are the only record of the latest samples.")
        return False
