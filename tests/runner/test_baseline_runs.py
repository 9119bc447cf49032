"""Whole runs with --baseline. The solves are real; their times are made up."""

import dataclasses
import re
import shlex
import shutil
import subprocess

import pytest

from runner.measure import children
from runner.options import tiers

IN = "in-process"
ONLY = ("--filter", "game-2020/mine")


@pytest.fixture
def mine(faulty_plugin):
    return (*ONLY, "--plugin", faulty_plugin("NONE", "mine"))


@pytest.fixture
def earlier(drive, mine):
    return drive(*mine).folder


@pytest.fixture
def now_takes(takes):
    """The earlier build takes a twentieth of a second, and the new one these multiples of that."""

    def plant(wall, cpu):
        takes(lambda contender: (0.05, 0) if contender.row.of else (cpu / 20, (wall - cpu) / 20))

    return plant


def test_the_baseline_is_raced_afresh(drive, mine, earlier, now_takes):
    now_takes(1.5, 1.5)
    again = (*mine, "--baseline", earlier)
    later = drive(*again)
    old = later.rows["game-2020", IN, "mine (baseline)"]
    assert old.of == "mine"
    assert later.code == 1 and "changed by +50.0% (+50.0% to +50.0%)" in later.err
    assert f"The baseline is the run {earlier.name}," in " ".join(later.out.split())
    passed = drive(*again, "--threshold", 60)
    assert passed.code == 0 and "+50.0% (+50.0% to +50.0%)" in passed.out
    assert bool(passed.run.rows[0].result.duets) == children.CAN_PIN

    shutil.rmtree(earlier / "bin")
    refused = drive(*again)
    assert refused.code == 2 and "records no commit" in refused.err


@pytest.mark.parametrize(("wall", "cpu"), [(1.3, 1), (100, 100), (19_000, 19_000)])
def test_a_sleep_or_a_huge_slowdown_fails(drive, mine, earlier, now_takes, monkeypatch, wall, cpu):
    now_takes(wall, cpu)
    brief = dataclasses.replace(tiers.DEFAULT, once_over=2)
    monkeypatch.setattr(tiers, "DEFAULT", brief)
    later = drive(*mine, "--baseline", earlier)
    assert later.code == 1 and "day15/game-2020/mine (in-process) is slower" in later.err


def test_a_speed_up_is_said(drive, mine, earlier, now_takes):
    now_takes(0.5, 0.5)
    later = drive(*mine, "--baseline", earlier)
    assert later.code == 0 and re.search(r"mine \(in-process\) +speed-up .* -50.0%", later.out)


def test_a_row_that_now_goes_over_time_fails(drive, earlier, faulty_plugin, monkeypatch):
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, over_time=2))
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


def test_programs_that_lost_their_execute_bits_are_still_the_old_side(
    drive, mine, earlier, now_takes
):
    now_takes(1, 1)
    for file in (earlier / "bin").iterdir():
        file.chmod(0o644)
    later = drive(*mine, "--baseline", earlier)
    assert later.code == 0 and "Rebuilding" not in later.err


@pytest.mark.parametrize(("tags", "code"), [("enable", 1), ("disable", 2)])
def test_a_plug_ins_own_library_is_the_old_one_or_nothing_is_passed(
    drive, root, tmp_path, require, tags, code
):
    require(shutil.which("ldd"), "ldd")

    def build(error):
        (tmp_path / "help.c").write_text(f"int planted_error(void) {{ return {error}; }}")
        subprocess.run(
            ["cc", "-shared", "-fPIC", "help.c", "-o", "libhelp.so"], cwd=tmp_path, check=True
        )

    build(0)
    command = ["cc", "-shared", "-fPIC", f"-I{root}/impls", "-DFAULT=HELPED", '-DNAME="mine"']
    command += [
        root / "tests/runner/faulty_plugin.c",
        "-Wl,--no-as-needed",
        "-L.",
        "-lhelp",
        "-o",
        "mine.so",
    ]
    subprocess.run(
        [*command, f"-Wl,-rpath,{tmp_path},--{tags}-new-dtags"], cwd=tmp_path, check=True
    )
    options = (*ONLY, "--plugin", tmp_path / "mine.so")
    earlier = drive(*options).folder
    build(1)
    later = drive(*options, "--baseline", earlier)
    assert later.code == code
    if later.run:
        assert [row.result.status for row in later.run.rows] == ["wrong", "missing"]
    else:
        assert "would load today's" in later.err


def test_the_earlier_programs_get_each_option_and_its_value_as_two_words(
    drive, mine, earlier, now_takes
):
    """Those of the first release take no `--option=value`."""
    now_takes(1, 1)
    micro = earlier / "bin/layoutbench-micro"
    real = micro.rename(earlier / "real")
    refuse = "for word; do case $word in --benchmark_*) ;; --*=*) exit 2;; esac; done"
    micro.write_text(f'#!/bin/sh\n{refuse}\nexec {shlex.quote(str(real))} "$@"\n')
    assert drive(*mine, "--baseline", earlier).code == 0
