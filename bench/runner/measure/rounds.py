"""Times the rows in rounds. Each round visits every workload, so all share a noisy minute."""

from __future__ import annotations

import itertools
import time

from runner.errors import Failure
from runner.measure.lanes import Lane, Track
from runner.plan import schedule
from runner.progress import duration

WARM_UP_UNDER_SECONDS = 0.01  # a longer solve warms itself


def time_rounds(track: Track, lanes: list[Lane]) -> None:
    timed = [x for x in lanes if x.is_running and x.solve_seconds <= track.tier.once_over]
    costs = [(lane.solve_seconds, lane.round_seconds) for lane in timed]
    spent = sum(len(lane.row.samples) * lane.round_seconds for lane in timed)
    counts = schedule.plan(costs, track.tier, track.deadline - time.monotonic() + spent)
    planned = dict(zip(timed, counts, strict=True))
    groups: dict[str, list[Lane]] = {}
    for lane in timed:
        groups.setdefault(f"{lane.entrant.job.name}/{lane.row.harness}", []).append(lane)
    last, seed = max(counts, default=0), track.recorder.run.seed
    for number, (name, group) in itertools.product(range(last), groups.items()):
        for place in schedule.balanced_order(len(group), number, f"{seed}/{name}"):
            lane = group[place]
            if lane.is_running and len(lane.row.samples) <= number < planned[lane]:
                running = (x for x in timed if x.is_running)
                left = sum((planned[x] - len(x.row.samples)) * x.round_seconds for x in running)
                stage = f"Round {number + 1}/{last}, about {duration(left)} left"
                track.progress.show(f"{stage}: {lane.entrant.name}")
                _sample(track, lane, number)


def _sample(track: Track, lane: Lane, number: int) -> None:
    started = time.monotonic()
    warm_up = lane.solve_seconds < WARM_UP_UNDER_SECONDS
    try:
        sample = lane.timer.sample(
            lane.iterations, warm_up, track.timeout + 10 * lane.round_seconds
        )
    except Failure as failure:
        detail = f"in round {number + 1}: {failure.detail}"
        track.fail(lane, Failure(failure.status, detail, failure.answers))
        return
    sample.round = number
    if number == 0 and sample.page_faults is None and lane.first_look:
        sample.page_faults = lane.first_look.page_faults  # hyperfine counts none
    lane.round_seconds += (time.monotonic() - started - lane.round_seconds) / (number + 1)
    track.record(lane, sample)
