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
from runner.measure.inputs import Inputs
from runner.model import FAULTS, Run, Sample
from runner.plan.rows import Entry
from runner.plan.tiers import Tier

SAVE_INTERVAL_SECONDS = 1
LOG = "failures.log"


@dataclass
class Race:
    run: Run
    entries: list[Entry]
    harness: Harness
    inputs: Inputs
    folder: Path
    started: float  # on the monotonic clock
    next_save: float = 0.0

    def __post_init__(self) -> None:
        self.tier: Tier = self.harness.options.tier
        self.extra_seconds = time.monotonic() - self.started  # that don't count against the tier's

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

    def leave_files(self) -> None:
        """A gated command runs last, and alone, so that its files are as one run leaves them."""
        gated = (entry for entry in self.entries if entry.row.role == "outside" and entry.old)
        for entry in (entry for entry in gated if entry.is_running):
            try:
                self.harness.sample(entry, 0, self.harness.patience(entry))
            except Failure as failure:
                self.fail(entry, failure, "in its last run")

    def checkpoint(self) -> None:
        if time.monotonic() >= self.next_save:
            self.save()

    def save(self) -> None:
        run = self.run
        run.rows = [each.row for entry in self.entries for each in (entry, entry.old) if each]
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
