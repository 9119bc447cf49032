"""In a duet, two versions run at once on one core, so that both meet the same noise."""

from dataclasses import replace

from runner.errors import Failure
from runner.measure import children
from runner.measure.calls import Finished
from runner.measure.contender import Contender
from runner.model import Sample

DUET_SECONDS = 0.12  # long enough for the kernel to alternate the two many times
ONE_THREAD_SHARE = 0.95  # of its CPU time


def play(pair: list[Contender], timeout: float) -> list[Sample | Failure]:
    """Gives what came of each version. A sample's seconds are its CPU time."""
    iterations = min(version.iterations(DUET_SECONDS) for version in pair)
    calls = [version.call(iterations) for version in pair]
    with children.on_one_core():
        finished = children.run_together(calls, timeout)
    return [_read(version, done, timeout) for version, done in zip(pair, finished, strict=True)]


def _read(version: Contender, done: Finished, timeout: float) -> Sample | Failure:
    try:
        sample = version.read(done, timeout)
    except Failure as failure:
        return failure
    # Its other threads and processes would seem to wait while the other version runs.
    usage = done.usage
    has_one_thread = usage and usage.own_seconds > ONE_THREAD_SHARE * usage.cpu_seconds
    waiting = sample.waiting_seconds if has_one_thread else None
    return replace(sample, seconds=sample.cpu_seconds or 0, waiting_seconds=waiting)
