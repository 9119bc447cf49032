"""What is ranked, and what the sentences claim."""

import itertools
import random
import statistics

import made_up
import pytest
from made_up import row, workload

from runner.analyse import sweeps
from runner.analyse.rankings import rankings_of
from runner.model import Answer, Baseline, Reads, Status
from runner.races import section_of
from runner.races.lesson import findings, memory, winners
from runner.races.solvers.across_inputs import across_inputs
from runner.report import sentences, tables, terminal, text
from runner.report.colours import Palette

W = workload()
NO_COLOURS = Palette(made_up.run([], []))
NOT_OK = [status for status in Status if status != "ok"]


def ranking_of(*rows):
    (only,) = rankings_of(made_up.run([W], list(rows)))
    return only


def printed(run):
    """The terminal's text, unwrapped."""
    return " ".join(terminal.render(section_of(run)).split())


@pytest.mark.parametrize(
    "fields",
    [
        *({"status": status} for status in NOT_OK),
        *({"role": role} for role in ("auto", "parser", "limit", "twin", "baseline", "outside")),
        {"threads": 2},
    ],
    ids=str,
)
def test_the_quickest_row_is_not_ranked_unless_it_is_a_right_solver_on_one_thread(fields):
    race = ranking_of(row(W, "slow", 2), row(W, "quick", 0.1, **fields), row(W, "fair", 1))
    assert [result.name for result in race.ranked] == ["fair", "slow"]


def test_a_ratio_is_the_median_of_the_rounds_that_both_rows_ran():
    drifting = row(W, "drifting", [1] * 6 + [2] * 20)
    race = ranking_of(drifting, row(W, "early", [9, 10, 10, 10, 10, 12]))
    ratio = race.against_best(race.named("early"))
    assert (ratio.median, ratio.low, ratio.high, ratio.rounds) == (10, 9, 12, 6)


def test_the_row_that_wins_the_shared_rounds_is_first_whatever_its_median():
    race = ranking_of(row(W, "early", [1.2] * 6), row(W, "drifting", [1] * 6 + [2] * 20))
    assert [(result.name, race.ranks[result]) for result in race.ranked] == [
        ("drifting", 1),
        ("early", 2),
    ]


@pytest.mark.parametrize("seed", range(200))
def test_ratios_and_ranks_never_contradict_each_other(seed):
    rng = random.Random(seed)
    drift = [rng.uniform(1, 2) for _ in range(20)]

    def times(speed):
        return [speed * d * rng.lognormvariate(0, 0.1) for d in drift[: rng.choice([1, 6, 9, 20])]]

    race = ranking_of(*(row(W, f"r{i}", times(1.5 ** rng.randrange(5))) for i in range(6)))
    ranked = race.ranked
    assert (race.ranks[race.best], race.against_best(race.best).median) == (1, 1)
    assert all(race.against_best(result).verdict != "faster" for result in ranked)
    for a, b in itertools.permutations(ranked, 2):
        assert not (a.beats(b) and b.beats(a))
        assert a.over(b).median == statistics.median(a.ratios_over(b))
    assert all(result in race.ranks or result.time.rounds == 1 for result in ranked)
    for result, rank in race.ranks.items():
        assert rank == 1 + sum(other.beats(result) for other in ranked)


def test_an_undecided_order_is_marked_in_every_table_and_never_called_level():
    race = ranking_of(row(W, "a", 1), row(W, "b", [0.8, 1.4] * 6))
    ranks_and_gains = [
        [line.cells[name].text for name in ("#", "speed-up")]
        for line in tables.ranking(race, NO_COLOURS).lines
    ]
    assert ranks_and_gains[0][0] == ranks_and_gains[1][0] == "1?"
    assert ranks_and_gains[0][1].endswith("?")
    assert winners.table([race], NO_COLOURS).lines[0].cells["first"].text == "a or b"
    assert [sentences.against_best(result, race)[-1] for result in race.ranked] == ["?", "?"]
    assert "level" not in sentences.winner(race) + sentences.comparison(*race.ranked)


def test_an_undecided_row_is_not_put_behind_the_pareto_front():
    race = ranking_of(row(W, "a", 1, peak_bytes=9), row(W, "b", [0.8, 1.4] * 6, peak_bytes=9))
    assert len(race.pareto_front()) == 2


def test_a_beaten_row_is_never_first_though_a_third_is_level_with_both():
    race = ranking_of(row(W, "best", 1), row(W, "noisy", [0.5, 5] * 6), row(W, "slow", 3.4))
    assert [race.ranks.get(result) for result in race.ranked] == [1, 1, 2]


def test_too_few_rounds_lift_no_row_above_a_faster_one():
    race = ranking_of(row(W, "a", 1), row(W, "b", 1.3), row(W, "once", [1.5]), row(W, "last", [9]))
    assert [race.ranks.get(result) for result in race.ranked] == [1, 2, None, 4]


def test_level_rows_share_a_rank():
    race = ranking_of(row(W, "a", 1), row(W, "b", 1.01), row(W, "c", 2), row(W, "d", [9]))
    assert [race.ranks.get(result) for result in race.ranked] == [1, 1, 3, 4]


def test_a_stored_row_with_other_answers_is_not_ranked():
    run = made_up.run([W], [row(W, "a", 1), row(W, "b", 0.1, answers=[Answer(1000, 7)])])
    assert [result.name for result in rankings_of(run)[0].ranked] == ["a"]
    assert "b: WRONG ANSWER, so it is not ranked" in printed(run)


def test_a_back_end_is_left_out_of_the_ranking_that_it_cheats_in():
    rows = [row(W, "fair", 1, peak_bytes=90), row(W, "also fair", 2, peak_bytes=80)]
    rows += [row(W, "recalls", 0.1, keeps_answers=True)]
    race = ranking_of(*rows, row(W, "mallocs", 3, peak_bytes=8, own_memory=True))
    assert [result.name for result in race.ranked] == ["fair", "also fair", "mallocs"]
    assert [result.name for result in race.pareto_front()] == ["fair", "also fair"]


def test_harnesses_that_disagree_are_owned_up_to():
    rows = [row(W, "a", 1), row(W, "b", 2)]
    rows += [row(W, "a", 2, harness="whole-process"), row(W, "b", 1, harness="whole-process")]
    assert "harnesses disagree on real. In process, a beats b." in printed(made_up.run([W], rows))
    assert "disagree" not in printed(made_up.run([W], rows[:3]))
    once = [row(W, "a", [9], harness="whole-process"), row(W, "b", [1], harness="whole-process")]
    assert "disagree" not in printed(made_up.run([W], rows[:2] + once))


@pytest.mark.parametrize(
    ("load", "others", "busy"),
    [(9, None, True), (0, 0.5, True), (9, 0.01, False), (0, None, False)],
)
def test_a_busy_machine_is_owned_up_to(load, others, busy):
    run = made_up.run([W], [row(W, "a", 1)], others_share=others)
    run.machine.load = load
    assert ("The machine was busy" in printed(run)) == busy


def test_the_winners_on_one_thread_hold_no_row_on_two():
    two = row(W, "auto (2 threads)", 0.5, role="auto", backend="a", threads=2)
    race = ranking_of(row(W, "a", 1), two, row(W, "auto", 1, role="auto", backend="a"))
    (line,) = winners.table([race], NO_COLOURS).lines
    auto = [line.cells[name].text for name in ("auto", "its choice against best")]
    assert auto == ["auto → a", "best"]


@pytest.mark.parametrize("status", NOT_OK)
def test_a_row_without_a_valid_time_is_shown_with_its_cause(status):
    rows = [row(W, "good", 1), row(W, "bad", 7e-6, status=status, detail="its last words")]
    output = printed(made_up.run([W], rows))
    assert f"{text.status_name(rows[1])}: its last words" in output
    assert "µs" not in output


def test_a_row_with_no_sample_is_missing_and_the_early_end_is_said():
    output = printed(made_up.run([W], [row(W, "late", [])], unfinished="interrupted"))
    assert "late missing" in output
    assert "The run ended early (interrupted)" in output


def test_an_outside_program_meets_only_whole_process_times():
    whole = {"harness": "whole-process"}
    rows = [row(W, "flat", [1] * 6), row(W, "flat", [2] * 6, **whole)]
    rows.append(row(W, "mine", [6] * 6, role="outside", **whole))
    _, race = rankings_of(made_up.run([W], rows))
    assert race.against_best(race.named("mine")).median == 3


def test_outside_programs_are_ranked_against_each_other_whatever_their_inputs():
    owns = [made_up.workload(name, shape="outside", headline=False) for name in "abc"]
    for own in owns:
        own.answers = [Answer(1, 1), Answer(1000, 42)]
    outside = {"role": "outside", "harness": "whole-process"}
    rows = [
        row(own, own.name, time, **outside) for own, time in zip(owns, (2, 1, 2.01), strict=True)
    ]
    (together,) = across_inputs(rankings_of(made_up.run(owns, rows)))
    assert {result.name: rank for result, rank in together.ranks.items()} == {
        "b": 1,
        "a": 2,
        "c": 2,
    }
    assert "b is fastest" in printed(made_up.run(owns, rows))


@pytest.mark.parametrize(
    ("second", "claim"),
    [
        ([2] * 6, "a is fastest, at 1.00 s. It is 2.00× faster than b (2.00–2.00)."),
        ([1.01] * 6, "a and b are level, at 1.00 s to 1.01 s (tied within 5%)."),
        ([0.8, 2] * 3, "a and b take 1.00 s to 1.40 s, and none is shown to be the fastest (the"),
        ([1.9], "a and b take 1.00 s to 1.90 s, and none is shown to be the fastest (too few"),
        ([2], "a has the lowest time, at 1.00 s. It is about 2.00× faster than b (too few rounds"),
    ],
)
def test_a_win_is_claimed_only_when_the_interval_shows_it(second, claim):
    assert sentences.winner(ranking_of(row(W, "a", [1] * 6), row(W, "b", second))).startswith(claim)


def test_no_win_is_claimed_while_a_noisy_third_may_be_as_fast():
    race = ranking_of(row(W, "a", 1), row(W, "b", 1.2), row(W, "c", [0.9, 2] * 6))
    assert sentences.winner(race).startswith("a and c take")


def sweep_against_a(times_of_b):
    sizes = [workload(f"w{i}", size=10**i) for i in range(len(times_of_b))]
    rows = [row(w, "a", [1] * 6) for w in sizes]
    rows += [row(w, "b", times) for w, times in zip(sizes, times_of_b, strict=True)]
    (sweep,) = sweeps.sweeps_in(rankings_of(made_up.run(sizes, rows)))
    return sweep


def crossovers(times_of_b):
    found = sweeps.crossovers(sweep_against_a(times_of_b))
    return [(each.new_leader, each.after, each.by) for each in found]


def test_crossovers_need_a_clear_lead():
    assert crossovers([2, 2, 0.5, 0.5, 2]) == [("b", 10, 100), ("a", 1000, 10000)]
    assert crossovers([2, 0.98, 2]) == []
    assert crossovers([2, 0.98, 0.5]) == [("b", 1, 100)]
    assert crossovers([2, [0.5]]) == []
    assert crossovers([[0.9, 2] * 3, 0.5]) == []


def test_the_verdict_names_each_size_at_which_another_layout_wins_with_its_margin():
    sweep = sweep_against_a([[0.25] * 6, 2, [0.9, 1.1] * 3, [0.5] * 6, 2])
    rows = [each for size in sweep for each in size.rows]
    output = printed(made_up.run([size.workload for size in sweep], rows))
    assert (
        "Elsewhere, on the game input: at 1 turn, b wins, 4.00× faster than a (4.00–4.00); "
        "at 1,000 turns, b wins, 2.00× faster than a (2.00–2.00)."
    ) in output


def test_pareto_front():
    points = {"fast": (1, 90), "beaten": (2, 90), "fair": (3, 50), "lean": (4, 9), "bad": (5, 20)}
    race = ranking_of(*(row(W, name, t, peak_bytes=peak) for name, (t, peak) in points.items()))
    assert [result.name for result in race.pareto_front()] == ["fast", "fair", "lean"]


def test_auto_is_held_against_the_best_on_as_many_threads():
    rows = [row(W, "a", [2] * 6), row(W, "a (2 threads)", [1] * 6, threads=2)]
    for threads, best in (1, "a"), (2, "a (2 threads)"):
        race = ranking_of(*rows, row(W, "auto", [3] * 6, role="auto", backend="b", threads=threads))
        assert findings.choice_and_best(race.named("auto"), race)[1].name == best


def test_auto_is_not_blamed_for_noise_when_it_chose_the_best():
    race = ranking_of(row(W, "a", 1), row(W, "auto", 2, role="auto", backend="a"))
    assert findings.choice_and_best(race.named("auto"), race) == (race.named("a"),) * 2


@pytest.mark.parametrize(
    ("granted", "words"),
    [(4 << 20, "granted: 4.00 MiB to flat"), (0, "granted: none to flat")],
)
def test_huge_pages_are_reported_as_granted(granted, words):
    flat = row(W, "flat", 1, huge_page_bytes=granted, peak_bytes=4 << 20)
    assert words in memory.huge_pages(made_up.run([W], [flat]), ranking_of(flat))[0]


def test_reads_are_counted_against_the_caches():
    bands = [Reads(32 << 10, 60, 0), Reads(512 << 10, 20, 0), Reads(1 << 20, 5, 15)]
    said = memory.reads(made_up.run([], [], reads=bands))
    assert "40% for L1d and 20% for L2." in said
    assert "Beyond L2, 75%" in said


def test_a_stored_row_that_repeats_another_is_shown_without_a_rank():
    race = ranking_of(row(W, "a", [1] * 6), row(W, "again", [1.2] * 6, role="twin", of="a"))
    assert [cell.text for cell in tables.ranking(race, NO_COLOURS).filled()[1][:2]] == ["", "again"]


@pytest.mark.parametrize(("rounds", "words"), [(6, "a change of +100.0%"), (1, "The gate failed")])
def test_the_baseline_verdict_is_printed(rounds, words):
    rows = [row(W, "a", [2] * rounds), row(W, "old", [1] * rounds, role="baseline", of="a")]
    assert words in printed(made_up.run([W], rows, baseline=Baseline(made_up.machine(), "", 0.1)))


def test_the_verdict_of_a_whole_run():
    output = printed(made_up.full_run())
    for words in (
        "filtered is fastest",
        "at 100,000 turns, flat wins, 1.",
        "Elsewhere, on the clusters input: at 100 days, tiled wins, 16.",
        "cheat: WRONG ANSWER",
        "time spread speed-up against best peak memory threads answers",
    ):
        assert words in output


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (text.duration(0.00099996), "1.00 ms"),
        (text.duration(1.5e-5), "15.0 µs"),
        (text.duration(1234), "1,230 s"),
        (text.memory(512), "512 B"),
        (text.bare(text.memory(32 << 20)), "32 MiB"),
        (text.bare("1.50 s, 1.05 s and 100 s"), "1.5 s, 1.05 s and 100 s"),
        (text.count(30_000_000), "30M"),
        (text.times(9.996), "10.0×"),
    ],
)
def test_figures(shown, expected):
    assert shown == expected
