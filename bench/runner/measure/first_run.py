"""Each contender runs once before the rounds, which checks its answers and shows what it costs."""

import time

from runner.errors import Failure
from runner.measure.contender import Contender
from runner.measure.recorder import Recorder
from runner.model import Harness, Sample, Status

# A shorter solve is mostly fixed costs, so it is no sample and predicts nothing.
LONG_SOLVE_SECONDS = 0.1
# A version may take this many times as long as the earlier one, whatever its limit. Otherwise noise
# could put just one of the two over it.
LEEWAY = 3


def take(
    contender: Contender,
    recorder: Recorder,
    limit: float,
    past_the_limit: Status = Status.TIMED_OUT,
) -> None:
    """An earlier version must have had its own first run before this."""
    earlier = contender.earlier
    if earlier and earlier.is_running:
        limit = max(limit, LEEWAY * earlier.solve_seconds)

    started = time.monotonic()
    try:
        sample = contender.first_run(limit)
    except Failure as failure:
        if failure.status == Status.TIMED_OUT:
            failure.status = past_the_limit
        recorder.fail(contender, failure)
        return
    finally:
        elapsed = time.monotonic() - started
        if contender.is_users or contender.row.of:
            recorder.leave_uncounted(elapsed)

    # The first run of a user's program may do what no later one does, such as compiling.
    overhead = 0 if contender.is_users else elapsed - sample.seconds
    contender.cost = max(contender.solve_seconds, recorder.tier.sample_seconds) + overhead
    if _is_like_any_other(sample, contender):
        recorder.record(contender, sample)


def _is_like_any_other(sample: Sample, contender: Contender) -> bool:
    """In process, a first run that is long enough counts as the sample of the first round."""
    if contender.row.harness != Harness.IN_PROCESS or sample.seconds <= LONG_SOLVE_SECONDS:
        return False
    return not contender.earlier or bool(contender.earlier.row.result.samples)
