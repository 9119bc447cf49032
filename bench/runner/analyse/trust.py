"""Some rows have a time that can't be taken at its word. These are the signs of that."""

import dataclasses
import statistics

from runner.model import Row, Status, Workload

# A run is far slower than another if it takes this many times as long, and this much more.
FAR_SLOWER_RATIO = 3
FAR_SLOWER_SECONDS = 0.05


def held_to_answers(row: Row, workload: Workload) -> Row:
    """A stored row may say that it is right. It is wrong all the same if its answers are."""
    result = row.result
    differs = any(answer not in workload.answers for answer in result.answers)
    if result.status == Status.OK and differs:
        return dataclasses.replace(row, result=dataclasses.replace(result, status=Status.WRONG))
    return row


def has_slow_first_run(row: Row) -> bool:
    """Tells whether it was far slower than nine in ten of the rest, as with a cache on disk."""
    later = sorted(sample.seconds for sample in row.result.samples)
    if not later or row.result.first_seconds is None:
        return False
    ninth_decile = later[(len(later) - 1) * 9 // 10]
    return _is_far_slower(row.result.first_seconds, ninth_decile)


def slow_runs(row: Row) -> list[float]:
    """Gives the seconds of each timed run that was far slower than the row's median."""
    found = []
    for samples in row.result.samples, row.result.duets:
        seconds = [sample.seconds for sample in samples]
        if seconds:
            usual = statistics.median_low(seconds)
            found += [each for each in seconds if _is_far_slower(each, usual)]
    return found


def remembers_answers(row: Row) -> bool:
    """Tells whether a row seems to keep its answers, so that its time is not that of the work.

    For a row that gives no answers, a slow first run is only a warm-up.
    """
    if row.result.keeps_answers:
        return True
    return bool(row.result.answers) and has_slow_first_run(row)


def _is_far_slower(seconds: float, usual: float) -> bool:
    return seconds > max(FAR_SLOWER_RATIO * usual, usual + FAR_SLOWER_SECONDS)
