"""The one place where a run's samples and failures land.

It keeps run.json up to date, so that even `kill -9` loses no more than the last moment.
"""

import contextlib
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from runner import progress, store
from runner.errors import Failure
from runner.measure.folders import BIN
from runner.measure.harness import Harness
from runner.model import FAULTS, Run, Sample
from runner.plan.rows import Entry
from runner.plan.tiers import Tier

SAVE_INTERVAL_SECONDS = 1
LOG = "failures.log"


@dataclass
class Session:
    run: Run
    entries: list[Entry]
    tier: Tier
    harness: Harness
    folder: Path
    started: float  # on the monotonic clock
    extra_seconds: float = 0.0  # spent on what does not count against the tier's time
    next_save: float = 0.0

    @property
    def seconds_left(self) -> float:
        return self.started + self.tier.seconds + self.extra_seconds - time.monotonic()

    def record(self, entry: Entry, sample: Sample) -> None:
        entry.row.samples.append(sample)
        entry.row.status = "ok"
        self.checkpoint()

    def fail(self, entry: Entry, failure: Failure, when: str = "") -> None:
        """What a contender printed may be private, so it has a file of its own."""
        row = entry.row
        row.status, row.answers = failure.status, failure.answers
        row.detail = f"{when}: {failure.detail}" if when else failure.detail
        if row.status in FAULTS:
            whole = f"{row.name}: {row.status}: {row.detail}\n{failure.output}".rstrip()
            progress.say(whole)
            with (self.folder / LOG).open("a", encoding="utf-8", errors="replace") as file:
                print(whole, end="\n\n", file=file)
            row.detail += f" (its output is in {LOG})" if failure.output else ""
        self.checkpoint()

    def checkpoint(self) -> None:
        if time.monotonic() >= self.next_save:
            self.save()

    def save(self) -> None:
        run = self.run
        run.rows = [each.row for entry in self.entries for each in (entry, entry.old) if each]
        # Only now is it known which back end `auto` stands for.
        colours = {(backend.puzzle, backend.name): backend.colour for backend in run.backends}
        for row in run.rows:
            row.colour = colours.get((row.puzzle, row.backend), 0)
        run.seconds = round(time.monotonic() - self.started, 1)
        store.save(run, self.folder)
        self.next_save = time.monotonic() + SAVE_INTERVAL_SECONDS

    def save_somewhere(self) -> bool:
        """On a full disk, gives up the kept programs for the samples, then tries another disk."""
        with contextlib.suppress(OSError):
            self.save()
            return True
        shutil.rmtree(self.folder / BIN, ignore_errors=True)
        try:
            self.save()
            progress.say(f"Warning: deleted {self.folder / BIN} to make room for the samples")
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
