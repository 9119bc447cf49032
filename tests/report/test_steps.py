"""The sentences that explain each step agree with their figures, and invent no cause."""

import dataclasses

import made_up
import pytest
from made_up import row, workload

from runner.analyse import Analysis
from runner.model import Backend, Counts
from runner.races.lesson import glossary, steps
from runner.races.lesson.step_by_step import StepByStep
from runner.report import document
from runner.report.colours import Palette

W = workload(size=1_000_000_000)  # so that a second is a nanosecond a turn
SMALL = dataclasses.replace(workload("small", size=1000, headline=False), fits_in_cache=True)
BACKENDS = [Backend("day15", "flat"), Backend("day15", "next", builds_on="flat", change="asks")]


def explained(seconds, in_cache=None, instructions=None):
    """Each is a pair: for flat, and for the next layout."""
    rows = [row(W, b.name, [each] * 6) for b, each in zip(BACKENDS, seconds, strict=True)]
    for each, count in zip(rows, instructions or [], strict=False):
        each.result.counts = Counts(count, 0, 0, 0)
    for backend, nanoseconds in zip(BACKENDS, in_cache or [], strict=False):
        rows.append(row(SMALL, backend.name, [nanoseconds * 1e-6] * 6))
    run = made_up.run([SMALL, W], rows, backends=BACKENDS)
    return StepByStep(Analysis(run).rankings, run, Palette(run))


def test_a_step_is_split_into_work_and_waiting():
    assert explained((28, 13), in_cache=(2.9, 3.1)).sentences() == [
        "From flat to next: it asks. It is 2.15× faster than flat (2.15–2.15). Its work a turn "
        "goes from 2.90 ns to 3.10 ns, and its waiting from 25.1 ns to 9.90 ns, so the change is "
        "mostly in its waiting."
    ]


@pytest.mark.parametrize(
    ("seconds", "figures", "ending"),
    [
        ((28, 20), {"in_cache": (10, 3)}, "mostly in its work."),
        ((28, 20), {"in_cache": (10, 6)}, "is in both."),
        ((6.5, 6), {"in_cache": (2.2, 1)}, "is in both."),  # less work, but more waiting
        ((20, 28), {"in_cache": (3, 3)}, "mostly in its waiting."),
        ((20, 20.2), {"in_cache": (3, 9)}, "waiting from 17.0 ns to 11.2 ns."),
        ((8, 2), {"instructions": (16, 4)}, "mostly in the number of instructions."),
        ((8, 2), {"instructions": (16, 20)}, "mostly in the time that an instruction takes."),
        ((8, 2), {}, "It is 4.00× faster than flat (4.00–4.00)."),
    ],
)
def test_a_cause_is_named_only_for_a_change_that_is_shown_and_split(seconds, figures, ending):
    assert explained(seconds, **figures).sentences()[0].endswith(ending)


def test_instructions_times_the_time_of_each_give_the_time():
    (sentence,) = explained((8, 2), instructions=(16, 20)).sentences()
    assert "from 16.0 to 20.0, and the time of each from 500 ps to 100 ps" in sentence


def test_each_layout_gets_a_bar_of_work_and_waiting():
    plots = document.plots_in(list(explained((28, 13), in_cache=(2.9, 3.1)).in_report()))
    assert "2.90 ns + 25.1 ns" in plots[0].svg and "3.10 ns + 9.90 ns" in plots[0].svg
    assert ">1×<" in plots[1].svg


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
