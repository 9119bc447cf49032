"""Any contender that is timed from its start to its exit builds on this."""

from abc import abstractmethod
from dataclasses import dataclass, replace

from runner.errors import Failure
from runner.measure import children, hyperfine
from runner.measure.calls import Finished, Usage, Workers
from runner.measure.contender import Contender
from runner.model import Sample

SECONDS_A_BLOCK = 512 / 50e6  # to read from a slow disk


@dataclass(eq=False, kw_only=True)
class WholeProcess(Contender):
    @abstractmethod
    def check_output(self, done: Finished) -> None:
        """Raises Failure unless a run that ended well also gave the right output."""

    def check_ending(self, done: Finished, timeout: float) -> None:
        if done.code != 0 or done.flooded:
            raise self.stopped(done, timeout)

    @property
    def can_use_hyperfine(self) -> bool:
        """hyperfine times it, except where we need what only our own timer can tell.

        That is its memory, which its first sample gives, and its waiting, which the gate needs.
        """
        return bool(self.row.result.samples) and not self.context.options.is_gated

    def sample(self, fill_seconds: float, timeout: float) -> Sample:
        if self.can_use_hyperfine:
            return self._sample_with_hyperfine(timeout)
        return super().sample(fill_seconds, timeout)

    def read(self, done: Finished, timeout: float) -> Sample:
        self._judge(done, timeout)
        usage = done.usage
        assert usage
        result = self.row.result
        if usage.workers is not Workers.NONE:
            result.has_workers = True
        self.warm_bytes = int(usage.peak_bytes)

        is_warm_up = not self.solve_seconds
        if is_warm_up and self.is_users:
            result.first_seconds = _without_disk_or_queue(usage)
        sample = Sample(0, usage.seconds, page_faults=usage.page_faults)
        if usage.workers is not Workers.RUNNING:
            sample.cpu_seconds = usage.cpu_seconds
            sample.waiting_seconds = usage.waiting_seconds
            if not is_warm_up:
                result.peak_bytes = max(result.peak_bytes or 0, int(usage.peak_bytes))
        return sample

    def _sample_with_hyperfine(self, timeout: float) -> Sample:
        report = self.fresh_file("hyperfine.json")
        done = children.run(hyperfine.timing(self.call(1), report), timeout)
        timed = hyperfine.read(report)
        if not timed:
            self._judge(done, timeout)
            raise self.stopped(done, timeout)
        self._judge(replace(done, code=timed.exit_code), timeout)
        cpu_seconds = None if self.row.result.has_workers else timed.cpu_seconds
        return Sample(0, timed.seconds, cpu_seconds=cpu_seconds)

    def _judge(self, done: Finished, timeout: float) -> None:
        self.check_ending(done, timeout)
        try:
            self.check_output(done)
        except Failure:
            self.require_space()
            raise


def _without_disk_or_queue(usage: Usage) -> float:
    """Neither a cold file nor a busy machine is a sign that a program keeps a cache."""
    reading = usage.blocks_read * SECONDS_A_BLOCK
    waiting = usage.waiting_seconds
    if waiting > 0:
        waiting = max(0, waiting - reading)
    return usage.cpu_seconds + waiting
