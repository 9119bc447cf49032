"""Every sample and failure of a run lands in the recorder, which also keeps the run's clock.

It keeps run.json up to date, so that even `kill -9` loses no more than the last moment.
"""

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from runner import progress, store
from runner.errors import Failure
from runner.measure.contender import Contender
from runner.measure.folders import BIN
from runner.model import Run, Sample, Status
from runner.options.tiers import Tier

SAVE_INTERVAL_SECONDS = 1
LOG = "failures.log"


class Recorder:
    def __init__(
        self, run: Run, contenders: list[Contender], tier: Tier, folder: Path, started: float
    ) -> None:
        """`started` is on the monotonic clock. The time until now was planning, and is free."""
        self.run = run
        self.contenders = contenders
        self.tier = tier
        self.folder = folder
        self._started = started
        self._deadline = time.monotonic() + tier.seconds
        self._next_save = 0.0

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def leave_uncounted(self, seconds: float) -> None:
        """These seconds don't count against the tier's time."""
        self._deadline += seconds

    def record(self, contender: Contender, sample: Sample) -> None:
        result = contender.row.result
        result.samples.append(sample)
        result.status = Status.OK
        self.save_if_due()

    def fail(self, contender: Contender, failure: Failure, when: str = "") -> None:
        result = contender.row.result
        result.status = failure.status
        result.answers = failure.answers
        result.detail = f"{when}: {failure.detail}" if when else failure.detail
        if failure.status.is_fault:
            # These need no label, since their detail says how the program ended.
            is_plain = failure.status in (Status.CRASHED, Status.TIMED_OUT)
            label = "" if is_plain else f"{failure.status}: "
            self._tell(f"{contender.row.name}: {label}{result.detail}\n{failure.output}")
            if failure.output:
                result.detail += f" (its output is in {LOG})"
        self.save_if_due()

    def _tell(self, message: str) -> None:
        """What a contender printed may be private, so it is kept apart from the results."""
        progress.say(message.rstrip())
        with (self.folder / LOG).open("a", encoding="utf-8", errors="replace") as file:
            print(message.rstrip(), end="\n\n", file=file)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        self.run.rows = []
        for contender in self.contenders:
            self.run.rows.append(contender.row)
            if contender.earlier:
                self.run.rows.append(contender.earlier.row)
        self.run.seconds = round(time.monotonic() - self._started, 1)
        store.save(self.run, self.folder)
        self._next_save = time.monotonic() + SAVE_INTERVAL_SECONDS

    def save_somewhere(self) -> bool:
        """Saves the run for the last time, and gives true if that was in its own folder.

        On a full disk it gives up the kept programs to make room, and then tries another disk.
        """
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
