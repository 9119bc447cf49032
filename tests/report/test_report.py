"""What is ranked, and what the sentences claim."""

import made_up
import pytest
from made_up import row, workload

from runner import report
from runner.analyse import analyse
from runner.analyse.standings import standings_of
from runner.analyse.sweeps import sweeps
from runner.model import Baseline, Reads
from runner.report import text, verdict

W = workload()


def standing(*rows):
    (only,) = standings_of(made_up.run([W], list(rows)))
    return only


def printed(run):
    """The terminal's text, unwrapped."""
    return " ".join(report.tables(analyse(run)).split())


@pytest.mark.parametrize(
    "fields",
    [
        *({"status": status} for status in text.STATUS_NAMES if status != "ok"),
        *({"role": role} for role in ("auto", "parser", "limit", "twin", "baseline", "outside")),
        {"threads": 2},
    ],
    ids=str,
)
def test_the_quickest_row_is_not_ranked_unless_it_is_a_right_solver_on_one_thread(fields):
    race = standing(row(W, "slow", 2), row(W, "quick", 0.1, **fields), row(W, "fair", 1))
    assert [result.name for result in race.ranked] == ["fair", "slow"]


def test_the_rank_follows_the_paired_ratios_where_drift_misleads_the_medians():
    usually_quicker = row(W, "usually quicker", [1, 1, 1, 3, 3, 3, 3])
    lucky_once = row(W, "lucky once", [1.2, 1.2, 1.2, 1.2, 3.6, 3.6, 3.6])
    race = standing(lucky_once, usually_quicker)
    assert [result.name for result in race.ranked] == ["usually quicker", "lucky once"]


@pytest.mark.parametrize("status", [s for s in text.STATUS_NAMES if s != "ok"])
def test_a_row_without_a_valid_time_is_shown_with_its_cause(status):
    rows = [row(W, "good", 1), row(W, "bad", 7e-6, status=status, detail="its last words")]
    output = printed(made_up.run([W], rows))
    assert f"{text.STATUS_NAMES[status]}: its last words" in output
    assert "µs" not in output


def test_a_row_with_no_sample_is_missing_and_the_early_end_is_said():
    output = printed(made_up.run([W], [row(W, "late", [])], unfinished="interrupted"))
    assert "late missing" in output
    assert "The run ended early (interrupted)" in output


def test_an_outside_program_meets_only_whole_process_times():
    whole = {"harness": "whole-process"}
    rows = [row(W, "flat", [1] * 6), row(W, "flat", [2] * 6, **whole)]
    rows.append(row(W, "mine", [6] * 6, role="outside", **whole))
    assert "mine takes 6.00 s: it is 3.00× slower than flat" in printed(made_up.run([W], rows))


@pytest.mark.parametrize(
    ("second", "claim"),
    [
        ([2] * 6, "a is fastest, at 1.00 s. It is 2.00× faster than b (2.00–2.00)."),
        ([1.01] * 6, "a has the lowest time, at 1.00 s. It is tied with b (within 5%)."),
        ([0.8, 2] * 3, "a has the lowest time, at 1.00 s. It is not clearly different from b"),
        ([2], "a has the lowest time, at 1.00 s. It is about 2.00× faster than b (too few rounds"),
    ],
)
def test_a_win_is_claimed_only_when_the_interval_shows_it(second, claim):
    assert verdict.winner(standing(row(W, "a", [1] * 6), row(W, "b", second))).startswith(claim)


def test_no_win_is_claimed_while_a_noisy_third_may_be_as_fast():
    race = standing(row(W, "a", 1), row(W, "b", 1.2), row(W, "c", [0.9, 2] * 6))
    assert verdict.winner(race).startswith("a has the lowest time")


def sweep_against_a(times_of_b):
    sizes = [workload(f"w{i}", size=10**i) for i in range(len(times_of_b))]
    rows = [row(w, "a", [1] * 6) for w in sizes]
    rows += [row(w, "b", times) for w, times in zip(sizes, times_of_b, strict=True)]
    (sweep,) = sweeps(standings_of(made_up.run(sizes, rows)))
    return sweep


def crossovers(times_of_b):
    return [(c.leader, c.after, c.by, c.sure) for c in sweep_against_a(times_of_b).crossovers()]


@pytest.mark.parametrize(
    ("times_of_b", "story"),
    [
        ([2, 2], "a is fastest at every size from 1 to 10 turns."),
        (
            [2, 0.98, 2, 2],
            "a and b trade the lead from 1 to 1,000 turns; a is clearly ahead from 100",
        ),
        ([2, 1.02], "a has the lowest time at every size from 1 to 10 turns, with no clear lead"),
    ],
)
def test_a_sweep_without_a_crossover_says_where_the_lead_is_clear(times_of_b, story):
    assert verdict.story(sweep_against_a(times_of_b))[0].startswith(story)


def test_crossovers_need_a_clear_lead():
    assert crossovers([2, 2, 0.5, 0.5, 2]) == [("b", 10, 100, True), ("a", 1000, 10000, True)]
    assert crossovers([2, 0.98, 2]) == []
    assert crossovers([2, 0.98, 0.5]) == [("b", 1, 100, True)]
    assert crossovers([2, [0.5]]) == [("b", 1, 10, False)]


def test_pareto_front():
    points = {"fast": (1, 90), "beaten": (2, 90), "fair": (3, 50), "lean": (4, 9), "bad": (5, 20)}
    race = standing(*(row(W, name, t, peak_bytes=peak) for name, (t, peak) in points.items()))
    assert [result.name for result in race.pareto_front()] == ["fast", "fair", "lean"]


def test_auto_is_held_against_the_best_on_as_many_threads():
    rows = [row(W, "a", [2] * 6), row(W, "a (2 threads)", [1] * 6, threads=2)]
    for threads, ratio in (1, "1.50×"), (2, "3.00×"):
        auto = row(W, "auto", [3] * 6, role="auto", backend="b", threads=threads)
        assert f"b on real, is {ratio} slower" in verdict.auto([standing(*rows, auto)])[0]


def test_auto_is_not_blamed_for_noise_when_it_chose_the_best():
    race = standing(row(W, "a", 1), row(W, "auto", 2, role="auto", backend="a"))
    (sentence,) = verdict.auto([race])
    assert "in 1 of 1 race" in sentence and "worst" not in sentence


@pytest.mark.parametrize(
    ("granted", "words"),
    [(4 << 20, "granted to flat (4.00 MiB)"), (0, "No huge pages"), (None, "not recorded")],
)
def test_huge_pages_are_reported_as_granted(granted, words):
    flat = row(W, "flat", 1, huge_page_bytes=granted)
    assert words in verdict.huge_pages(made_up.run([W], [flat]), [standing(flat)])[0]


def test_reads_are_counted_against_the_caches():
    bands = [Reads(32 << 10, 60, 0), Reads(512 << 10, 20, 0), Reads(1 << 20, 5, 15)]
    said = " ".join(verdict.reads(made_up.run([], [], reads=bands)))
    assert "40% for L1d and 20% for L2." in said
    assert "Beyond L2, 75%" in said


def test_a_twin_that_claims_a_difference_is_owned_up_to():
    race = standing(row(W, "a", [1] * 6), row(W, "again", [1.2] * 6, role="twin", of="a"))
    assert "up to 20%" in verdict.noise_floor([race])[0]
    assert "1 of 1 such comparisons claimed" in verdict.noise_floor([race])[1]


@pytest.mark.parametrize(
    ("rounds", "words"), [(6, "takes 100% longer"), (3, "too few rounds to judge")]
)
def test_the_baseline_verdict_is_printed(rounds, words):
    rows = [row(W, "a", [2] * rounds), row(W, "old", [1] * rounds, role="baseline", of="a")]
    assert words in printed(made_up.run([W], rows, baseline=Baseline(made_up.machine(), "", 0.1)))


def test_the_verdict_of_a_whole_run():
    output = printed(made_up.full_run())
    for words in (
        "filtered is fastest",
        "filtered overtakes flat between 100,000 and 1,000,000 turns.",
        "bitset-avx2 on lobby; tiled on clusters",
        "cheat: WRONG ANSWER",
        "time spread speed-up against best peak memory threads answers",
    ):
        assert words in output
    assert output.count("No hardware counters") == 1


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (text.duration(0.00099996), "1.00 ms"),
        (text.duration(1.5e-5), "15.0 µs"),
        (text.duration(1234), "1,230 s"),
        (text.memory(512), "512 B"),
        (text.memory(32 << 20, exact=True), "32 MiB"),
        (text.count(30_000_000), "30M"),
        (text.times(9.996), "10.0×"),
    ],
)
def test_figures(shown, expected):
    assert shown == expected
