"""The intervals and verdicts, by example and by seeded simulation."""

import math
import random

import pytest
from made_up import samples

from runner.analyse import stats
from runner.model import Sample

# Each gives the factor by which one measurement is off.
NOISES = {
    "log-normal": lambda rng: rng.lognormvariate(0, 0.2),
    "only ever slower": lambda rng: 1 + rng.expovariate(10),
    "heavy tail": lambda rng: rng.paretovariate(2),
}


def race(rng, rounds, truth, noise):
    """Two contenders on a machine whose speed wanders, and falls by 30% on the way."""
    a, b, wander = [], [], 1.0
    for number in range(rounds):
        wander *= rng.lognormvariate(0, 0.1)
        drift = wander * (1 + 0.3 * number / rounds)
        a.append(truth * drift * noise(rng))
        b.append(drift * noise(rng))
    return stats.paired_ratio(samples(a), samples(b))


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("rounds", [6, 12, 20])
def test_interval_covers_the_truth_under_skewed_noise_and_drift(noise, rounds):
    rng, trials = random.Random(rounds), 5000
    ratios = [race(rng, rounds, 1.7, NOISES[noise]) for _ in range(trials)]
    covered = sum(ratio.low <= 1.7 <= ratio.high for ratio in ratios) / trials
    assert 0.95 <= covered <= 0.98  # and not by being needlessly wide


@pytest.mark.parametrize("count", range(6, 61))
def test_interval_is_the_narrowest_with_95_percent_coverage(count):
    def coverage(rank):
        return sum(math.comb(count, below) for below in range(rank, count - rank + 1)) / 2**count

    found = stats.estimate(range(1, count + 1))
    assert found.high == count + 1 - found.low
    assert coverage(found.low) >= 0.95 > coverage(found.low + 1)


def test_a_quarter_slower_is_seen_through_drift():
    rng = random.Random(1)
    verdicts = [race(rng, 20, 1.25, NOISES["only ever slower"]).verdict for _ in range(500)]
    assert verdicts.count("slower") >= 490


@pytest.mark.parametrize(
    ("ratios", "verdict"),
    [
        ([0.5, 0.6] * 3, "faster"),
        ([1.02, 1.06] * 3, "slower"),
        ([0.96, 1.04] * 3, "tie"),
        ([1.01, 1.04] * 3, "tie"),
        ([0.9, 1.04] * 3, "undecided"),
        ([1.0, 1.2] * 3, "undecided"),
        ([9.0] * 5, "too few rounds"),
    ],
)
def test_verdicts(ratios, verdict):
    assert stats.paired_ratio(samples(ratios), samples([1] * len(ratios))).verdict == verdict


def test_samples_pair_by_round_and_not_by_position():
    a = [Sample(2, 30), Sample(0, 3), Sample(7, 1)]
    ratio = stats.paired_ratio(a, samples([1, 99, 10]))
    assert (ratio.median, ratio.rounds, ratio.low, ratio.high) == (3, 2, None, None)


def test_no_shared_round_gives_no_ratio():
    assert stats.paired_ratio([Sample(1, 1)], [Sample(0, 1)]) is None
    assert stats.paired_ratio(samples([1]), samples([0])) is None


def test_spread_ignores_one_wild_round():
    assert stats.spread([9, 10, 10, 11, 500]) == pytest.approx(0.1)
    assert stats.spread([9, 10]) is None
