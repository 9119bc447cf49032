"""Whole runs on plain commands, with no puzzle."""

import csv
import io
import shutil
import sys

import pytest

from runner import children
from runner.analyse import Analysis
from runner.report import terminal


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def by_name(result):
    return {row.contender: row for row in result.run.rows}


def test_commands_get_every_file_under_their_names_and_never_their_text(drive):
    commands = ("echo private-word", "TOKEN=private-word /bin/echo x", "true", "--name", "<b>&")
    result = drive(*commands, plots=True)
    assert result.code == 0
    lines = list(csv.DictReader((result.folder / "results.csv").read_text().splitlines()))
    assert {line["contender"] for line in lines} == {"echo", "echo 2", "<b>&"}
    for line in lines:
        assert (line["puzzle"], line["rounds"]) == ("commands", "2") and line["rank"]
        assert int(line["peak_bytes"]) > 0 and line["cpu_seconds"]
    files = [file for file in result.folder.rglob("*") if file.is_file()]
    assert {"summary.md", "report.html", "headline.svg"} <= {file.name for file in files}
    assert not any(b"private-word" in file.read_bytes() for file in files)


def test_a_command_that_fails_is_shown_with_its_error_and_not_ranked(drive):
    result = drive(
        "true", "echo it broke >&2; exit 4", "--name", "bad", "sleep 60", "--timeout", 0.5
    )
    assert result.code == 1 and "it broke" in result.err
    assert [row.status for row in result.run.rows] == ["ok", "crashed", "timed-out"]
    assert [each.name for each in Analysis(result.run).standings[0].ranked] == ["true"]


def test_a_failure_in_any_round_counts(drive):
    assert drive("echo >>count; [ $(wc -l <count) != 3 ]", rounds=4).code == 1


def test_prepare_runs_before_every_run_in_the_commands_folder(drive, here):
    (here / "sub").mkdir()
    result = drive("rm ready", "--in", "sub", "--prepare", "touch ready; echo >>count")
    assert result.code == 0 and len((here / "sub/count").read_text()) == 3
    assert "--prepare exited" in drive("true", "--prepare", "false").err


def test_same_output_holds_each_to_the_first(drive):
    commands = ("echo a", "printf 'a\\n'", "echo b")
    assert drive(*commands).code == 0
    assert [row.status for row in drive(*commands, "--same-output").run.rows] == [
        "ok",
        "ok",
        "wrong",
    ]


def test_steady_commands_stop_at_the_first_interval(drive, takes):
    takes(lambda entry: (0.1, 0))
    result = drive("true", "--was", "true x", "false || true", "--name", "other", rounds=None)
    assert result.code == 0 and len(by_name(result)["other"].samples) == 6


@pytest.mark.parametrize(("extra", "code"), [(0.03, 1), (0.01, 0)])
def test_was_gates_a_command(drive, takes, extra, code):
    takes(lambda entry: (0.5, 0.5 + (0 if entry.row.of else extra)))
    result = drive("true new", "--was", "true old", "--threshold", 2)
    assert result.code == code and f"+{extra:.1%}" in result.out


def test_commands_that_cannot_run_at_once_take_turns_and_the_new_one_runs_last(drive, takes, here):
    takes(lambda entry: (0.1, 0))
    locked = "mkdir lock || exit 1; sleep 0.02; rmdir lock; ln -sf {} last"
    result = drive(locked.format("new"), "--was", locked.format("old"))
    assert result.code == 0 and not result.run.rows[0].duets
    assert [(file.name, file.readlink().name) for file in here.iterdir()] == [("last", "new")]


@pytest.mark.parametrize("leaving", ["timeout 100", "setsid"])
def test_no_descendant_outlives_the_run(drive, here, require, is_running, leaving):
    require(sys.platform == "linux", "Linux")
    hang = f"{leaving} sh -c 'echo $$ >>pids; exec sleep 100'"
    drive(f"{hang}; true", f"{hang} & sleep 0.1", "--timeout", 1)
    pids = (here / "pids").read_text().split()
    assert len(pids) > 1 and not any(is_running(int(pid)) for pid in pids)


def test_waiting_leaves_out_the_time_queued_for_a_core(bin_dir, tmp_path, require):
    require(children.CAN_PIN, "Linux")
    spin = children.Call(
        [sys.executable, "-c", "import time\nwhile time.process_time() < 0.1: pass"]
    )
    with children.supervised(bin_dir / "layoutbench-micro", tmp_path), children.on_one_core():
        finished = children.run_together([spin, spin], 60)
    assert all(done.usage.queued_seconds > 0 for done in finished)


def test_explain_counts_a_command_whatever_the_temporary_folder(drive, here, monkeypatch, require):
    require(shutil.which("valgrind"), "valgrind")
    (here / "100%q").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(here / "100%q"))
    assert drive("true", "--explain").run.rows[0].counts.instructions > 1000


def test_the_terminals_width_and_encoding_are_kept_to(drive, monkeypatch):
    run = drive("true", "false", "true", "--name", "a rather long name for a command").run
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    shown = terminal.tables(Analysis(run))
    assert shown.isascii() and "?" not in shown
    assert max(map(len, shown.splitlines())) <= 60


def test_time_queued_behind_a_programs_own_threads_is_its_own():
    def time(cpu, own, queued):
        usage = children.Usage("none", 0.4, 0, 0, cpu, own, queued, 0, 0)
        return usage.cpu_seconds + usage.waiting_seconds

    assert time(cpu=0.8, own=0.1, queued=0.3) == pytest.approx(0.4)
    assert time(cpu=0.1, own=0.1, queued=0.3) == pytest.approx(0.1)


def test_the_gate_takes_the_rounds_that_it_needs_beyond_those_asked(drive, takes):
    takes(lambda entry: (0.01, 0))
    assert drive("true a", "--was", "true b", "--prepare", "true", "--rounds", 2).code == 0
