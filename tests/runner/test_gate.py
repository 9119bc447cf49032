"""The gate, on made-up samples: what it passes, and how often it errs."""

import dataclasses
import random

import made_up
import pytest

from runner.analyse import Analysis, gate, machines, mean_change
from runner.measure.needs import Sampling
from runner.model import Baseline, Sample
from runner.report import gate as words
from runner.report.colours import Palette

WORKLOAD = made_up.workload()
TRIALS = 200


def version(cpu, sleep=0.0, jitter=0.0, spike=0.0):
    """Makes up one run's CPU seconds and waiting. `spike` is the chance of a slow run."""
    return lambda chance: (
        cpu * (4 if chance.random() < spike else 1),
        sleep + chance.uniform(0, jitter),
    )


def gated(new, old, limit, seed, can_duet=True, most=150, duet_bias=1):
    """Samples as the scheduler would, with this machine's noise: 12% in a round, 1.5% in a duet."""
    chance = random.Random(seed)
    rows = [made_up.row(WORKLOAD, name, []) for name in ("new", "old")]
    for number in range(most):
        need = gate.next_sampling(*rows, limit, can_duet=can_duet, has_time=True)
        if not need:
            break
        drift = chance.lognormvariate(0, 0.05)
        for row, one_run, bias in zip(rows, (new, old), (duet_bias, 1), strict=True):
            cpu, waiting = one_run(chance)
            cpu *= drift * chance.lognormvariate(0, 0.01 if need is Sampling.DUET else 0.085)
            waiting += chance.expovariate(1e4)
            if need is Sampling.DUET:
                row.result.duets.append(Sample(number, cpu * bias, waiting_seconds=waiting))
            else:
                row.result.samples.append(
                    Sample(number, cpu + waiting, 1, None, None, None, None, cpu, waiting)
                )
    return gate.judge(*rows, limit)


def passes(*arguments, **options):
    outcomes = [gated(*arguments, seed, **options).outcome for seed in range(TRIALS)]
    return sum(outcome.passes for outcome in outcomes) / TRIALS


@pytest.mark.parametrize(
    ("new", "old", "limit"),
    [
        (version(0.108, 2.48), version(0.1, 2.1), 0.1),
        (version(0.02, 0.04, 0.2), version(0.02, 0.01, 0.2), 0.1),
        (version(0.15, spike=0.25), version(0.15), 0.1),
        (lambda chance: (0.05, 0.4 * (chance.random() < 0.2)), version(0.05), 0.1),
        (version(0.06, spike=1 / 8), version(0.06), 0.1),
        (version(0.103), version(0.1), 0.01),
        (version(0.108, 0.109), version(0.1, 0.1), 0.08),
    ],
    ids=["waiting", "jitter", "spikes", "naps", "chance", "three-per-cent", "both-parts"],
)
@pytest.mark.parametrize("can_duet", [True, False])
def test_a_slowdown_is_passed_at_most_one_time_in_twenty(new, old, limit, can_duet):
    assert passes(new, old, limit, can_duet=can_duet) <= 0.05


@pytest.mark.parametrize("can_duet", [True, False])
def test_a_change_right_at_the_threshold_is_seldom_passed_however_often_it_is_looked_at(can_duet):
    assert passes(version(0.11), version(0.1), 0.1, can_duet=can_duet) <= 0.05


@pytest.mark.parametrize(("limit", "can_duet"), [(0.1, True), (0.01, True), (0.1, False)])
def test_unchanged_code_passes_nineteen_times_in_twenty(limit, can_duet):
    assert passes(version(0.1), version(0.1), limit, can_duet=can_duet) >= 0.95


@pytest.mark.parametrize("slower", [1.4, 2])
def test_the_rounds_overrule_duets_that_contradict_them(slower):
    outcomes = [
        gated(version(0.1 * slower), version(0.1), 0.1, seed, duet_bias=1 / slower).outcome
        for seed in range(20)
    ]
    assert set(outcomes) == {"slowdown"}


def with_duets(name, rounds, duets):
    row = made_up.row(WORKLOAD, name, [])
    row.result.samples = [
        Sample(i, s, cpu_seconds=s, waiting_seconds=0) for i, s in enumerate(rounds)
    ]
    row.result.duets = [Sample(i, s, waiting_seconds=0) for i, s in enumerate(duets)]
    return row


@pytest.mark.parametrize("slow_ones", ["rounds", "duets"])
def test_a_slow_run_counts_wherever_it_was_seen(slow_ones):
    steady = {"rounds": [0.1] * 15, "duets": [0.1] * 15}
    uneven = steady | {slow_ones: [0.1] * 13 + [0.4] * 2}
    change = gate.judge(with_duets("new", **uneven), with_duets("old", **steady), 0.1)
    assert change.outcome == "undecided" and change.runs == 30
    assert change.ratio.median == pytest.approx(1 + 2 * 2.5 / 30, abs=0.07)


@pytest.mark.parametrize("can_duet", [True, False])
def test_a_pass_takes_thirty_runs_of_each_version(can_duet):
    change = gated(version(0.1), version(0.1), 5, seed=1, can_duet=can_duet)
    assert (change.outcome, change.runs) == ("no slowdown", 30)


def test_duets_whose_waiting_is_unknown_are_not_among_the_thirty_runs():
    rows = [with_duets(name, [0.1] * 12, [0.1] * 30) for name in ("new", "old")]
    assert gate.next_sampling(*rows, 0.1, can_duet=True, has_time=True) is None
    for duet in rows[0].result.duets:
        duet.waiting_seconds = None
    assert gate.next_sampling(*rows, 0.1, can_duet=True, has_time=True) is Sampling.ROUND


def test_without_time_for_thirty_runs_a_pass_says_what_could_have_escaped():
    analysis = analysed([2.0] * 8, [2.0] * 8)
    (change,) = analysis.changes
    assert change.outcome == "no slowdown"
    assert gate.next_sampling(change.row, change.old, 0.1, can_duet=False, has_time=False) is None
    said = " ".join(words.findings(analysis))
    assert "only 8 runs of each version" in said and "rarer than one in 3" in said
    assert "escaped" not in " ".join(words.findings(analysed([2.0] * 30, [2.0] * 30)))


def analysed(new, old, **fields):
    rows = [made_up.row(WORKLOAD, "a", new, **fields)]
    rows.append(made_up.row(WORKLOAD, "a (baseline)", old, role="baseline", of="a"))
    return Analysis(made_up.run([WORKLOAD], rows, baseline=Baseline(made_up.machine(), "", 0.1)))


@pytest.mark.parametrize(
    ("new", "outcome"),
    [(1.5, "slowdown"), (1.05, "no slowdown"), (0.33, "speed-up"), ([0.5, 1.5] * 6, "undecided")],
)
def test_every_outcome_is_shown_with_its_change_and_interval(new, outcome):
    analysis = analysed(new, 1)
    (change,) = analysis.changes
    assert change.outcome == outcome and change.ratio.low < change.ratio.median < change.ratio.high
    cells = words.table(analysis, Palette(analysis.run)).filled()[0]
    assert words.figure(change.ratio) in [cell.text for cell in cells]
    assert len(words.failures(analysis)) == (outcome in ("slowdown", "undecided"))


def test_an_undecided_row_gets_advice():
    assert "--full" in words.failures(analysed([0.5, 1.5] * 6, 1))[0]


def test_a_few_short_runs_pass_nothing():
    assert analysed([0.1] * 6, [0.1] * 6).changes[0].outcome == "undecided"


@pytest.mark.parametrize("sign", [{"first_seconds": 1}, {"keeps_answers": True}])
def test_a_row_that_skips_its_work_is_not_passed(sign):
    analysis = analysed(0.01, 1, **sign)
    assert analysis.changes[0].outcome == "not trusted" and words.failures(analysis)


@pytest.mark.parametrize("status", ["over-time", "over-memory", "skipped", "wrong"])
def test_a_row_that_lost_its_time_is_not_passed(status):
    assert "could not be compared" in words.failures(analysed([], 1, status=status))[0]


def test_the_quantiles_match_the_tables():
    for freedom, quantile in {2: 22.33, 6: 5.208, 10: 4.144, 30: 3.385, 120: 3.160}.items():
        assert mean_change.t_quantile(freedom) == pytest.approx(quantile, rel=0.01)


def test_machines_differ_only_in_what_changes_a_time():
    machine = made_up.machine()
    alike = dataclasses.replace(machine, flags="-g -O3", load=1.0, commit="other")
    assert machines.differences(machine, alike) == []
    assert machines.differences(machine, dataclasses.replace(machine, flags="-O1")) == [
        "flags: -O3, against -O1"
    ]


@pytest.mark.parametrize("limit", [0.1, 5])
def test_a_row_three_times_faster_is_a_speed_up_however_noisy_or_lenient(limit):
    new, old = version(0.1, jitter=0.4), version(0.3, jitter=1.2)
    assert {gated(new, old, limit, seed).outcome for seed in range(TRIALS)} == {"speed-up"}
