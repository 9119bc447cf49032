"""Whole runs with --baseline. The solves are real; their times are made up."""

import dataclasses
import shutil

import pytest

from runner.measure import children, harness
from runner.plan import tiers

IN = "in-process"
ONLY = ("--filter", "game-2020/mine")


@pytest.fixture
def mine(faulty_plugin):
    return (*ONLY, "--plugin", faulty_plugin("NONE", "mine"))


@pytest.fixture
def earlier(drive, mine):
    return drive(*mine).folder


@pytest.fixture
def now_takes(monkeypatch):
    """The earlier build takes a tenth of a second, and the new one these multiples of that."""

    def plant(wall, cpu):
        def read(timer, *arguments, real=harness.InProcess.read):
            factors = (1, 1) if timer.solver.folder.name == "old" else (wall, cpu)
            seconds, cpu_seconds = (factor / 10 for factor in factors)
            sample = real(timer, *arguments)
            return dataclasses.replace(sample, seconds=seconds, cpu_seconds=cpu_seconds)

        monkeypatch.setattr(harness.InProcess, "read", read)

    return plant


def test_the_baseline_is_raced_afresh(drive, mine, earlier, now_takes):
    now_takes(1.5, 1.5)
    again = (*mine, "--baseline", earlier)
    later = drive(*again)
    old = later.rows["game-2020", IN, "mine (baseline)"]
    assert old.of == "mine" and bool(old.duets) == children.CAN_PIN
    assert later.code == 1 and "50% longer" in later.err
    assert f"The baseline is the run {earlier.name}," in " ".join(later.out.split())
    assert drive(*again, "--threshold", 60).code == 0

    shutil.rmtree(earlier / "bin")
    refused = drive(*again)
    assert refused.code == 2 and "records no commit" in refused.err


@pytest.mark.parametrize(("wall", "cpu"), [(1.3, 1), (100, 100), (19_000, 19_000)])
def test_a_sleep_or_a_huge_slowdown_fails(drive, mine, earlier, now_takes, monkeypatch, wall, cpu):
    now_takes(wall, cpu)
    brief = dataclasses.replace(tiers.DEFAULT, once_over=2, check_counts_over=0)
    monkeypatch.setattr(tiers, "DEFAULT", brief)
    later = drive(*mine, "--baseline", earlier)
    assert later.code == 1 and "day15/game-2020/mine (in-process) takes" in later.err


def test_a_speed_up_is_said(drive, mine, earlier, now_takes):
    now_takes(0.5, 0.5)
    later = drive(*mine, "--baseline", earlier)
    assert later.code == 0 and "mine (in-process) is 2.00× faster" in later.out


def test_a_row_that_now_goes_over_time_fails(drive, earlier, faulty_plugin, monkeypatch):
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, over_time=0.5))
    later = drive(*ONLY, "--plugin", faulty_plugin("HANG", "mine"), "--baseline", earlier)
    assert later.code == 1 and "game-2020/mine (in-process) could not be compared" in later.err


@pytest.mark.parametrize("rows", ["game-2020/mine", "game-2020/(mine|flat)"])
def test_a_plug_in_that_is_left_out_fails(drive, earlier, now_takes, rows):
    now_takes(1, 1)
    later = drive("--filter", rows, "--baseline", earlier)
    assert later.code == 1 and "game-2020/mine (in-process) could not be compared" in later.err
    assert drive("--filter", "game-2020/flat", "--baseline", earlier).code == 0


def test_runs_that_share_no_row_are_bad_usage(drive, earlier, faulty_plugin):
    other = ("--filter", "game-2020/other", "--plugin", faulty_plugin("NONE", "other"))
    later = drive(*other, "--baseline", earlier)
    assert later.code == 2 and "share no row" in later.err
