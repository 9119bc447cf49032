"""The baseline test: few false alarms and real power, over a hundred rows."""

import dataclasses
import random

import made_up
import pytest

from runner.analyse import Analysis, analyse, gate, machines, significance
from runner.model import Baseline, Sample
from runner.report import baseline

ROWS = 100


def slowdowns(run):
    changes = [change for change in gate.changes(run) if change.outcome == "slowdown"]
    return baseline.failures(Analysis(run, [], changes))


def outcomes(run):
    return [change.outcome for change in gate.changes(run)]


def steady(rng):
    return 1 + rng.expovariate(1 / 0.03)


def disturbed(rng):
    """Steady, but one time in twenty something else takes the CPU."""
    return steady(rng) * (1 + rng.expovariate(2) * (rng.random() < 0.05))


def wild(rng):
    """So noisy that the threshold alone stops few false alarms."""
    return rng.lognormvariate(0, 0.25)


def raced(pairs, threshold=0.10):
    """A run from a list of (times now, the baseline's times)."""
    workload, rows = made_up.workload(), []
    for i, (now, then) in enumerate(pairs):
        rows.append(made_up.row(workload, f"b{i}", now))
        rows.append(made_up.row(workload, f"b{i} (baseline)", then, role="baseline", of=f"b{i}"))
    return made_up.run([workload], rows, baseline=Baseline(made_up.machine(), "", threshold))


def pair(rng, rounds, noise, slowdown=1.0):
    drift = [rng.uniform(1, 1.3) for _ in range(rounds)]
    return [slowdown * d * noise(rng) for d in drift], [d * noise(rng) for d in drift]


@pytest.mark.parametrize(("noise", "runs"), [(disturbed, 100), (wild, 1000)])
@pytest.mark.parametrize("rounds", [6, 12])
def test_at_most_one_unchanged_run_in_twenty_raises_an_alarm(noise, runs, rounds):
    rng = random.Random(rounds)
    unchanged = (raced([pair(rng, rounds, noise) for _ in range(ROWS)]) for _ in range(runs))
    assert sum(bool(slowdowns(run)) for run in unchanged) <= 0.05 * runs


@pytest.mark.parametrize(
    ("rounds", "noise", "slowdown", "power"),
    [
        (6, steady, 1.25, 0.85),
        (6, steady, 1.5, 0.97),
        (6, disturbed, 1.25, 0.5),
        (12, steady, 1.25, 0.99),
        (12, disturbed, 1.25, 0.93),
    ],
)
def test_one_slow_row_among_a_hundred_is_caught(rounds, noise, slowdown, power):
    rng, runs = random.Random(rounds), 200
    others = raced([pair(rng, rounds, noise) for _ in range(ROWS)])
    caught = 0
    for _ in range(runs):
        others.rows[:2] = raced([pair(rng, rounds, noise, slowdown)]).rows
        caught += any("/b0 " in sentence for sentence in slowdowns(others))
    assert caught >= power * runs


def test_a_slowdown_is_named_with_its_size_and_the_threshold():
    assert slowdowns(raced([([1.5] * 6, [1.0] * 6)])) == [
        "day15/real/b0 (in-process) takes 50% longer than in the baseline "
        "(6 rounds; the threshold is 10%)."
    ]


@pytest.mark.parametrize(("now", "threshold"), [(1.08, 0.10), (1.2, 0.25), (0.5, 0.10), (1, 0)])
def test_a_sure_change_that_is_not_over_the_threshold_passes(now, threshold):
    run = raced([([now] * 12, [1.0] * 12)], threshold)
    assert outcomes(run) == ["speed-up" if now < 1 else "no slowdown"]


@pytest.mark.parametrize(
    ("now", "outcome", "words"),
    [
        ([2.0] * 5, "not compared", "too few rounds"),
        ([0.7, 1.3, 2] * 2, "suspect", "too noisily"),
        ([], "not compared", "now it has no time"),
        ([100.0], "slowdown", "takes 100× longer"),
    ],
)
def test_what_cannot_be_passed_is_named(now, outcome, words):
    analysis = analyse(raced([(now, [1.0] * 6)]))
    assert outcomes(analysis.run) == [outcome]
    (sentence,) = baseline.failures(analysis) + baseline.suspects(analysis)
    assert sentence.startswith("day15/real/b0 (in-process)") and words in sentence


def test_a_baseline_with_no_rows_is_said():
    assert "nothing could be judged" in baseline.findings(analyse(raced([])))[0]


def test_a_wrong_baseline_is_not_compared():
    run = raced([([2.0] * 6, [1.0] * 6)])
    run.rows[1].status = "wrong"
    assert outcomes(run) == ["not compared"]


@pytest.mark.parametrize(
    ("wall", "cpu", "outcome"),
    [(1.8, 1.8, "slowdown"), (1, 1.8, "no slowdown"), (0.9, 0.9, "no slowdown")],
    ids=["lost threads", "the same", "one thread, and faster"],
)
def test_threads_are_judged_by_wall_time(wall, cpu, outcome):
    run = raced([([wall] * 6, [1.0] * 6)], threshold=0.2)
    for row, seconds in zip(run.rows, (cpu, 1.8), strict=True):
        for sample in row.samples:
            sample.cpu_seconds = seconds
    assert outcomes(run) == [outcome]


def sequential_verdict(rng, slowdown, duet_noise):
    """Noisy wall times, and duets for as long as the gate is in doubt."""
    run = raced([pair(rng, 3, wild, slowdown)], threshold=0.02)
    for sample in run.rows[0].samples + run.rows[1].samples:
        sample.cpu_seconds = sample.seconds * rng.uniform(0.99, 1)
    for number in range(24):
        outlier = rng.lognormvariate(0, 0.05) if rng.random() < 0.05 else 1
        ratio = slowdown * rng.lognormvariate(0, duet_noise) * outlier
        run.rows[0].duets.append(Sample(number, ratio))
        run.rows[1].duets.append(Sample(number, 1))
        if number >= 2 and not gate.doubts(run):
            break
    return outcomes(run)[0]


@pytest.mark.parametrize("duet_noise", [0.018, 0.1])
def test_stopping_duets_early_raises_no_more_alarms(duet_noise):
    rng = random.Random(1)
    assert [sequential_verdict(rng, 1, duet_noise) for _ in range(1000)].count("slowdown") <= 20


def test_duets_see_five_per_cent_through_noisy_wall_times():
    rng = random.Random(2)
    assert [sequential_verdict(rng, 1.05, 0.018) for _ in range(500)].count("slowdown") >= 490


@pytest.mark.parametrize(
    ("t", "freedom", "tail"),
    [(1, 1, 0.25), (-2.920, 2, 0.95), (6.869, 5, 0.0005), (2.228, 10, 0.025), (3.106, 11, 0.005)],
)
def test_t_distribution_matches_the_tables(t, freedom, tail):
    assert significance.t_tail(t, freedom) == pytest.approx(tail, rel=0.002)


def test_holm():
    assert significance.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_machines_differ_only_in_what_changes_a_time():
    a = made_up.machine()
    same = dataclasses.replace(a, load=3.0, commit="f00", memory_bytes=a.memory_bytes - 4096)
    assert machines.differences(a, same) == []
    other = dataclasses.replace(a, compiler="Clang 14", isa=[])
    assert machines.differences(a, other) == [
        "instruction sets: avx2, against none",
        "compiler: GCC 12, against Clang 14",
    ]
