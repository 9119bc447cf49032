"""Runs with Cachegrind's counts."""

import csv
import dataclasses
import math
import os
import shutil
import subprocess

import pytest

from runner.measure import machine
from runner.races.lesson import counting

IN = "in-process"
SMALL = ("--quick", "--explain", "--turns", 300_000)


@pytest.fixture
def valgrind(require):
    require(shutil.which("valgrind"), "Valgrind")


def counts_of(result):
    return {row.contender: row.result.counts for row in result.run.rows if row.result.counts}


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


def test_clearing_memory_is_not_counted_by_the_byte(drive, valgrind, tmp_path):
    source = "#include <string.h>\nchar a[1 << 26]; int main(void) { memset(a, 1, sizeof a); }"
    subprocess.run(["cc", "-xc", "-", "-o", tmp_path / "clear"], input=source.encode(), check=True)
    result = drive("--quick", "--explain", tmp_path / "clear", "true")
    assert counts_of(result)["clear"].instructions < (1 << 26) / 4


def test_code_that_the_simulated_cpu_would_not_run_is_not_counted(drive, valgrind, monkeypatch):
    real = machine.describe
    monkeypatch.setattr(
        machine, "describe", lambda *a: dataclasses.replace(real(*a), isa=["avx512"])
    )
    monkeypatch.setattr(counting, "MOST_STEPPED_SECONDS", 0)
    result = drive(*SMALL, "--filter", "/(flat|tiled|dense)$", plots=True)
    assert counts_of(result).keys() == {"flat", "dense"}
    for said in " ".join(result.out.split()), (result.folder / "report.html").read_text():
        assert said.count("tiled has no simulated counts") == 1 and "LAYOUTBENCH_ISA=avx2" in said


def test_stepping_counts_the_instructions_that_cachegrind_does(drive, valgrind, monkeypatch):
    monkeypatch.setenv("LAYOUTBENCH_ISA", "avx2")
    options = ("--quick", "--explain", "--days", 10, "--filter", "day24/.*/(bitrows|tiled)$")
    simulated = counts_of(drive(*options))["tiled"].instructions

    real = machine.describe
    monkeypatch.setattr(
        machine, "describe", lambda *a: dataclasses.replace(real(*a), isa=["avx512"])
    )
    monkeypatch.setattr(counting, "MOST_STEPPED_SECONDS", math.inf)
    result = drive(*options)
    (stepped,) = {row.result.stepped_instructions for row in result.run.rows} - {None}
    assert stepped == pytest.approx(simulated, rel=0.1)  # the C library picks code by the CPU
    said = " ".join(result.out.split())
    assert "Its instructions a tile go" in said
    assert "The instructions of tiled were counted on the real CPU" in said


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("vex amd64->IR: unhandled instruction bytes: 0x62", "-mno-avx512f"),
        ("Valgrind: debuginfo reader: Possibly corrupted debuginfo file.", "-gdwarf-4"),
        ("private trouble", "private trouble"),
    ],
)
def test_when_valgrind_fails_the_reason_is_given(drive, tmp_path, monkeypatch, message, told):
    (tmp_path / "valgrind").write_text(f"#!/bin/sh\necho '{message}' >&2; exit 1\n")
    (tmp_path / "valgrind").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    result = drive(*SMALL, "--filter", "day15/.*/flat$")
    assert result.code == 0 and "flat has no simulated counts" in result.out
    assert told in result.out + result.err and message not in result.run.counts_missing
