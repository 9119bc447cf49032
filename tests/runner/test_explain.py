"""Runs with Cachegrind's counts."""

import csv
import dataclasses
import shutil

import pytest

IN = "in-process"
SMALL = ("--quick", "--explain", "--turns", 300_000)


@pytest.fixture
def valgrind(require):
    require(shutil.which("valgrind"), "Valgrind")


def counts_of(result):
    return {row.contender: row.counts for row in result.run.rows if row.counts}


def test_counts_repeat_and_reach_the_report(drive, valgrind, faulty_plugin):
    options = (*SMALL, "--filter", "day15/.*/(flat|hash|mine)$|day24/.*/bitset-scalar")
    options += ("--plugin", faulty_plugin("NONE", "mine"))
    first, second = drive(*options, plots=True), drive(*options)
    assert counts_of(first).keys() == {"flat", "hash", "mine", "bitset-scalar"}
    for name, counts in counts_of(first).items():
        again = dataclasses.astuple(counts_of(second)[name])
        assert dataclasses.astuple(counts) == pytest.approx(again, rel=0.001, abs=1e-6)
    assert 8 < counts_of(first)["flat"].instructions < 20  # its loop, with no start-up

    page = (first.folder / "report.md").read_text()
    assert "From hash to flat: it indexes an array" in page
    assert "From flat to mine" in page
    assert (first.folder / "plots/day15-steps.svg").exists()
    lines = list(csv.DictReader((first.folder / "results.csv").read_text().splitlines()))
    assert sum(bool(line["sim_instructions"]) for line in lines) == 4


def test_a_baseline_shows_the_change_in_counts(drive, valgrind):
    options = (*SMALL, "--filter", "day15/.*/flat$")
    later = drive(*options, "--threshold", 1e6, "--baseline", drive(*options).folder)
    assert "flat (in-process) has about as many instructions" in " ".join(later.out.split())


def test_without_valgrind_one_line_says_so(drive, monkeypatch):
    real = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "valgrind" else real(name))
    result = drive(*SMALL, "--filter", "day15/.*/(flat|hash)$")
    assert result.code == 0 and result.out.count("Valgrind is not installed") == 1
