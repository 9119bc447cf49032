"""The intervals and verdicts, by example and by seeded simulation."""

import math
import random
import statistics

import made_up
import pytest
from made_up import samples

from runner.analyse import stats
from runner.analyse.rankings import rankings_of
from runner.model import Sample

# Each gives the factor by which one measurement is off.
NOISES = {
    "log-normal": lambda rng: rng.lognormvariate(0, 0.2),
    "only ever slower": lambda rng: 1 + rng.expovariate(10),
    "heavy tail": lambda rng: rng.paretovariate(2),
}


def paired_ratio(a, b):
    return stats.ratio_of(stats.paired_ratios(a, b))


def race(rng, rounds, truth, noise):
    """Two contenders on a machine whose speed wanders, and falls by 30% on the way."""
    a, b, wander = [], [], 1.0
    for number in range(rounds):
        wander *= rng.lognormvariate(0, 0.1)
        drift = wander * (1 + 0.3 * number / rounds)
        a.append(truth * drift * noise(rng))
        b.append(drift * noise(rng))
    return paired_ratio(samples(a), samples(b))


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("rounds", [6, 12, 20])
def test_interval_covers_the_truth_under_skewed_noise_and_drift(noise, rounds):
    rng, trials = random.Random(rounds), 5000
    ratios = [race(rng, rounds, 1.7, NOISES[noise]) for _ in range(trials)]
    covered = sum(ratio.low <= 1.7 <= ratio.high for ratio in ratios) / trials
    assert covered >= 0.95


def test_the_interval_holds_at_every_round_at_once_and_is_not_needlessly_wide():
    rng, trials, covered = random.Random(1), 3000, 0
    for _ in range(trials):
        ratios = [rng.paretovariate(2) / rng.paretovariate(2) for _ in range(40)]
        looks = (stats.ratio_of(ratios[:count]) for count in range(6, 41))
        covered += all(look.low <= 1 <= look.high for look in looks)
    assert 0.945 <= covered / trials <= 0.965  # 95%, give or take the simulation's own error


def disturbed(rng):
    """One sample in ten meets cold memory or another program."""
    return rng.lognormvariate(0, 0.12) * (1 + rng.expovariate(1) * (rng.random() < 0.1))


def stopped_early(rng, truth):
    """Rounds go on as in a run: until the order is decided or a tie, or there are 40."""
    workload = made_up.workload()
    a, b = made_up.row(workload, "a", []), made_up.row(workload, "b", [])
    for number in range(40):
        drift = rng.uniform(1, 1.5)
        a.result.samples.append(Sample(number, drift * disturbed(rng)))
        b.result.samples.append(Sample(number, drift * disturbed(rng) * truth))
        (ranking,) = rankings_of(made_up.run([workload], [a, b]))
        if number >= 5 and ranking.against_best(ranking.ranked[1]).verdict != "undecided":
            break
    return [leader.name for leader in ranking.leaders], len(a.result.samples)


def test_stopping_early_does_not_raise_the_error_rate():
    rng, trials = random.Random(2), 1500
    false_winners = sum(len(stopped_early(rng, 1)[0]) == 1 for _ in range(trials))
    assert false_winners <= 0.05 * trials


def test_a_real_gap_is_decided_and_usually_early():
    rng = random.Random(3)
    results = [stopped_early(rng, 1.4) for _ in range(500)]
    assert sum(leaders == ["a"] for leaders, _ in results) >= 490
    assert statistics.median(rounds for _, rounds in results) <= 11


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
        ([1.01, 1.052] * 3, "slower"),
        ([1 / 1.01, 1 / 1.052] * 3, "faster"),
        ([0.9, 1.04] * 3, "undecided"),
        ([1.0, 1.2] * 3, "undecided"),
        ([9.0] * 5, "too few rounds"),
    ],
)
def test_verdicts(ratios, verdict):
    assert paired_ratio(samples(ratios), samples([1] * len(ratios))).verdict == verdict


def test_samples_pair_by_round_and_not_by_position():
    a = [Sample(2, 30), Sample(0, 3), Sample(7, 1)]
    ratio = paired_ratio(a, samples([1, 99, 10]))
    assert (ratio.median, ratio.rounds, ratio.low, ratio.high) == (3, 2, None, None)


def test_no_shared_round_gives_no_ratio():
    assert stats.paired_ratios([Sample(1, 1)], [Sample(0, 1)]) == []
    assert stats.paired_ratios(samples([1]), samples([0])) == []


def test_spread_ignores_one_wild_round():
    assert stats.spread([9, 10, 10, 11, 500]) == pytest.approx(0.1)
    assert stats.spread([9, 10]) is None


@pytest.mark.parametrize(("against", "rounds"), [(0, 6), (1, 11), (2, 15), (3, None)])
def test_each_round_that_disagrees_takes_more_to_decide(against, rounds):
    ratios = [0.9] * against + [1.4] * (6 - against)
    assert stats.rounds_to_decide(ratios, 1, most=16) == rounds
