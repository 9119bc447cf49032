"""The sentences that explain each step agree with their figures, and invent no cause."""

import made_up
import pytest
from made_up import row, workload

from runner.analyse import analyse
from runner.model import Backend, Counts, Simulation
from runner.report import glossary, steps

W = workload(size=30_000_000)
FLAT = Counts(14, 0.11, 0.0, 0.1)


def sentence(seconds, counts, **said):
    rows = [row(W, "flat", [1] * 6, counts=FLAT, peak_bytes=1000)]
    rows.append(row(W, "next", [seconds] * 6, counts=counts, peak_bytes=1030))
    backends = [
        Backend("day15", "flat"),
        Backend("day15", "next", builds_on="flat", change="asks", **said),
    ]
    run = made_up.run([W], rows, backends=backends)
    run.simulations = [Simulation("day15", W.name, 3_000_000, 1 << 20)]
    lesson = analyse(run).lessons["day15"]
    assert "3,000,000 turns, with a last-level cache of 1 MiB scaled" in steps.method(run, lesson)
    (only,) = steps.sentences(run, lesson)
    return only


def test_a_gain_that_the_counts_account_for():
    assert sentence(0.625, Counts(16.8, 0.044, 0.0, 0.1)) == (
        "From flat to next: it asks. It has 20% more instructions, 2.50× fewer read misses, "
        "about as many mispredicted branches and 3% more memory, and is 1.60× faster than flat "
        "(1.60–1.60). The counts account for that, above all the read misses."
    )


@pytest.mark.parametrize("counts", [FLAT, Counts(20, 0.2, 0, 0.1), Counts(1, 0.001, 0, 0.001)])
def test_no_cause_is_invented(counts):
    said = sentence(0.625, counts, prefetches=True)
    assert "do not explain" in said and "prefetching, which next uses" in said


def test_no_cause_is_given_for_no_gap_or_no_counts():
    assert sentence(1.01, Counts(7, 0.01, 0, 0)).endswith("level with flat (tied within 5%).")
    assert "could not run next" in sentence(0.5, None)


def test_every_name_is_defined():
    run = made_up.full_run()
    for each in run.workloads:
        each.summary = "a made-up input, 5 days"
    defined = {line.cells[0].text for line in glossary.table(analyse(run).standings).lines}
    assert {"flat", "auto", "parser", "limit: no read waits", "lobby", "clusters"} <= defined
    assert {"(N threads)", "(small pages)", "in process", "whole process"} <= defined
