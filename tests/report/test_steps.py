"""The sentences that explain each step agree with their figures, and invent no cause."""

import made_up
import pytest
from made_up import row, workload

from runner.analyse import Analysis
from runner.model import Backend, Counts, Simulation
from runner.races.lesson import glossary, step_by_step, steps
from runner.report import counts as counted

W = workload(size=30_000_000)
FLAT = Counts(14, 0.11, 0.0, 0.1)


def sentence(seconds, counts):
    rows = [row(W, "flat", [1] * 6, counts=FLAT, peak_bytes=1000)]
    rows.append(row(W, "next", [seconds] * 6, counts=counts, peak_bytes=1030))
    backends = [
        Backend("day15", "flat"),
        Backend("day15", "next", builds_on="flat", change="asks"),
    ]
    run = made_up.run([W], rows, backends=backends)
    run.simulations = [Simulation("day15", W.name, 3_000_000, 1 << 20)]
    (ranking,) = Analysis(run).rankings
    assert "3,000,000 turns, with a last-level cache of 1 MiB scaled" in counted.method(
        run, ranking
    )
    (only,) = map(step_by_step.sentence, steps.steps_in(ranking, run))
    return only


def test_a_step_gives_its_counts_their_prediction_and_the_measurement():
    assert sentence(0.625, Counts(16.8, 0.044, 0.0, 0.1)) == (
        "From flat to next: it asks. It has 20% more instructions, 2.50× fewer read misses and "
        "about as many mispredicted branches, which predicts 1.76× faster. As timed, it is "
        "1.60× faster than flat (1.60–1.60)."
    )


@pytest.mark.parametrize("counts", [FLAT, Counts(20, 0.2, 0, 0.1), Counts(1, 0.001, 0, 0.001)])
def test_no_cause_is_invented(counts):
    assert sentence(0.625, counts).endswith("(1.60–1.60), so the counts do not explain this step.")


def test_counts_that_point_the_other_way_explain_nothing():
    assert "do not explain" in sentence(0.9, Counts(15, 0.11, 0, 0.1))


def test_without_counts_there_is_only_the_time():
    assert sentence(0.5, None).endswith(
        "it asks. As timed, it is 2.00× faster than flat (2.00–2.00)."
    )


def test_a_step_that_was_left_out_is_passed_over():
    chain = [("a", ""), ("b", "a"), ("c", "b")]
    backends = [Backend("day15", name, builds_on=before) for name, before in chain]
    run = made_up.run([W], [row(W, "a", 2), row(W, "c", 1)], backends=backends)
    (step,) = steps.steps_in(Analysis(run).rankings[0], run)
    assert (step.before.name, step.after.name) == ("a", "c")


def test_every_name_is_defined():
    run = made_up.full_run()
    for each in run.workloads:
        each.summary = "a made-up input, 5 days"
    run.backends = [Backend("day15", "adaptive", "moves the floor")]
    next(each for each in run.rows if each.role == "auto").backend = "adaptive"
    defined = {cells[0].text for cells in glossary.table(run, Analysis(run).rankings).filled()}
    assert {"flat", "auto", "parser", "limit: no read waits", "lobby", "adaptive"} <= defined
    assert {"(N threads)", "(small pages)", "in process", "whole process"} <= defined
