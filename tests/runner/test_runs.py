"""Whole runs of the driver on small workloads."""

import dataclasses
import errno
import hashlib
import io
import itertools
import json
import os
import random
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import made_up
import pytest

from runner import progress, store
from runner.analyse import Analysis
from runner.measure import children, recorder
from runner.measure.build import Build
from runner.measure.calls import Usage, Workers
from runner.measure.contender import Context
from runner.model import Answer
from runner.options import parser, tiers
from runner.races.lesson.inputs import Inputs
from runner.races.lesson.library import Library
from runner.races.lesson.plan import Planner

IN, WHOLE = "in-process", "whole-process"
FLOOR = ("--quick", "--filter", "day24/.*/dense")
GAME = ("--filter", "day15/game-2020/(flat|is-|mine)")


def plugins(*paths):
    return [word for path in paths for word in ("--plugin", path)]


@pytest.mark.parametrize(("rounds", "left"), [(None, r"up to \d+ min"), (2, "about")])
def test_progress_counts_the_spare_time_that_may_be_wanted(drive, monkeypatch, rounds, left):
    lines = []
    monkeypatch.setattr(progress, "show", lines.append)
    assert drive(*FLOOR, rounds=rounds).code == 0
    assert any(re.match(f"Round 2, {left}", line) for line in lines)


def test_a_run_times_every_back_end_and_writes_every_file(drive, bin_dir, root, tmp_path):
    result = drive(
        "--quick", "--filter", "day24/.*/(?!naive)", "--out", tmp_path / "a b", plots=True
    )
    assert result.code == 0
    for backend in Library(Build(bin_dir)).backends:
        if backend.topic == "day24" and backend.name != "naive" and not backend.delegates:
            for how in (IN, WHOLE):
                row = result.rows["lobby-100", how, backend.name]
                assert row.result.status == ("skipped" if backend.skipped else "ok")
                if not backend.skipped:
                    assert [sample.round for sample in row.result.samples] == [0, 1]
                    assert row.result.answers == result.run.workloads[0].answers
                    assert row.result.peak_bytes > 0 and row.threads == 1
    assert {row.role for row in result.run.rows} == {"backend", "auto", "parser"}
    assert not result.run.unfinished and result.run.machine.tools["C library"]
    for name in ("results.csv", "report.md", "report.html", "bin/layoutbench-micro"):
        assert (result.folder / name).stat().st_size > 0
    text = (result.folder / "run.json").read_text()
    assert not any(s in text for s in (f'"{socket.gethostname()}"', str(root), str(tmp_path)))

    assert drive("--report", result.folder, "--out", tmp_path / "again", plots=True).code == 0
    assert (tmp_path / "again/report.md").read_text() == (result.folder / "report.md").read_text()


def test_faulty_back_ends_are_shown_as_such_and_stop_nothing(drive, faulty_plugin):
    expected = {"NONE": "ok", "WRONG": "wrong", "CRASH": "crashed", "LEAK": "crashed"}
    expected["GREEDY"] = "over-memory"
    result = drive(*GAME, *plugins(*map(faulty_plugin, expected)))
    assert result.code == 1
    for fault, status in expected.items():
        row = result.rows["game-2020", IN, f"is-{fault.lower()}"]
        assert (row.result.status, bool(row.result.samples)) == (status, status == "ok")
    right = result.run.workloads[0].answers[0].value
    assert result.rows["game-2020", IN, "is-wrong"].result.answers == [Answer(2020, right + 1)]


def test_a_back_end_over_its_time_budget_is_shown_at_every_size(drive, faulty_plugin, monkeypatch):
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, over_time=2))
    result = drive("--filter", "game-(2020|30k)/is-hang", "--plugin", faulty_plugin("HANG"))
    assert result.code == 0
    assert [row.result.status for row in result.run.rows] == ["over-time", "over-time"]
    assert result.run.rows[0].result.detail == "stopped after 2 s"
    assert result.run.rows[1].result.detail.startswith("not run")


def test_a_slow_solve_runs_once_and_a_first_run_can_be_the_first_round(drive, monkeypatch, takes):
    takes(lambda contender: (1, 0))
    for once_over, expected in ((0, [0]), (60, [0, 1])):
        tier = dataclasses.replace(tiers.DEFAULT, once_over=once_over)
        monkeypatch.setattr(tiers, "DEFAULT", tier)
        (row,) = drive(*GAME).run.rows
        assert (row.result.status, [sample.round for sample in row.result.samples]) == (
            "ok",
            expected,
        )


def test_a_slow_solve_runs_in_one_harness(drive, monkeypatch):
    monkeypatch.setattr(tiers, "QUICK", dataclasses.replace(tiers.QUICK, once_over=0))
    (row,) = drive(*FLOOR).run.rows
    assert (row.harness, len(row.result.samples)) == (IN, 1)


def test_rounds_are_exactly_as_many_as_asked(drive):
    assert {len(row.result.samples) for row in drive(*FLOOR, rounds=7).run.rows} == {7}


def test_only_rows_whose_order_is_open_get_more_rounds(drive, monkeypatch, takes):
    noise = (random.Random(seed).uniform(0.02, 0.04) for seed in itertools.count())
    takes(lambda contender: (0.09 if contender.row.backend == "hash" else next(noise), 0))
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, most_rounds=9))
    result = drive("--filter", "game-2020/(hash|flat|filtered)", rounds=None)
    counts = {row.contender: len(row.result.samples) for row in result.run.rows}
    assert counts == {"hash": 6, "flat": 9, "filtered": 9}


def test_rows_near_the_best_get_the_tiers_rounds_and_short_ones_get_precise(
    drive, monkeypatch, takes
):
    noise = (random.Random(seed).gauss(1, 0.03) for seed in itertools.count())
    times = {"dense": 1e-4, "tiled": 1.25e-4, "bitrows": 3e-4, "hash": 0.02}
    takes(
        lambda contender: (
            times[contender.row.backend]
            * (next(noise) if contender.row.backend == "bitrows" else 1),
            0,
        )
    )
    monkeypatch.setattr(
        tiers, "QUICK", dataclasses.replace(tiers.QUICK, close_rounds=15, most_rounds=24)
    )
    run = drive("--quick", "--filter", "day24/.*/(dense|tiled|bitrows|hash)", rounds=None).run
    ranking = Analysis(run).rankings[0]
    results = {result.name: result for result in ranking.ranked}
    assert (results["tiled"].time.rounds, results["hash"].time.rounds) == (15, 6)
    ratio = ranking.against_best(results["bitrows"])
    assert ratio.rounds > 6 and 0.97 < ratio.low / ratio.median < ratio.high / ratio.median < 1.03


def test_a_back_end_that_knows_only_the_first_answers_fails_the_second_input(drive, faulty_plugin):
    result = drive(*GAME, "--plugin", faulty_plugin("CONSTANT"))
    row = result.rows["game-2020", IN, "is-constant"]
    assert (result.code, row.result.status) == (
        1,
        "wrong",
    ) and "second, different input" in row.result.detail


def test_the_kept_programs_name_no_folder_of_the_checkout(drive, root):
    kept = list((drive(*GAME).folder / "bin").iterdir())
    assert kept and not any(f"{root}/impls".encode() in file.read_bytes() for file in kept)


def test_a_report_replaces_only_its_own_files(drive):
    folder = drive(*GAME, plots=True).folder
    assert drive("--report", folder, "--out", folder, plots=True).code == 0
    (folder / "summary.md").write_text("# My notes\n")
    again = drive("--report", folder, "--out", folder, plots=True)
    assert again.code == 2 and "summary.md" in again.err
    assert (folder / "summary.md").read_text() == "# My notes\n"


def test_ctrl_c_during_the_report_names_the_folder(drive, monkeypatch, tmp_path):
    def interrupt(runs):
        raise KeyboardInterrupt

    monkeypatch.setattr("runner.report.spreadsheet.render", interrupt)
    result = drive(*GAME, "--out", tmp_path / "kept", plots=True)
    assert result.code == 130 and f"safe in {tmp_path / 'kept'}" in result.err


@pytest.mark.parametrize(("version", "code"), [("1.12.0", 2), ("2.0.0", 0)])
def test_hyperfine_2_is_read_and_one_too_old_is_refused(
    drive, tmp_path, monkeypatch, version, code
):
    summary = {
        "time_wall_clock": {"median": 0.25},
        "time_user": {"mean": 0.1},
        "time_system": {"mean": 0.1},
    }
    report = {
        "schema_version": 2,
        "results": [{"summary": summary, "measurements": [{"exit_code": 0}]}],
    }
    (tmp_path / "hyperfine").write_text(
        f"#!/bin/sh\necho hyperfine {version}\nfor word; do case $word in\n"
        f"--export-json=*) echo '{json.dumps(report)}' >${{word#*=}};; esac; done\n"
    )
    (tmp_path / "hyperfine").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    result = drive("true", rounds=3)
    assert result.code == code
    if code:
        assert f"hyperfine {version} is too old" in result.err
    else:
        later = result.run.rows[0].result.samples[1:]
        assert [(s.seconds, s.cpu_seconds) for s in later] == [(0.25, 0.2)] * 2


def test_memory_is_warmed_before_every_large_sample(drive, monkeypatch):
    commands = []

    def run(call, timeout, real=children.run):
        commands.append(str(getattr(call, "command", call)[1:2]))
        return real(call, timeout)

    monkeypatch.setattr(children, "run", run)
    assert drive("--filter", "game-3m/filtered").code == 0
    before = [a for a, b in itertools.pairwise(commands) if b == "['time']"]
    assert before[0] == before[-1] == "['touch']"


def test_back_ends_that_break_the_rules_are_noticed(drive, faulty_plugin):
    faults = ("NONE", "REMEMBERS", "MALLOC", "STATIC")
    result = drive(*GAME, *plugins(*map(faulty_plugin, faults)))
    assert {
        row.contender: (row.result.keeps_answers, row.result.own_memory) for row in result.run.rows
    } == {
        "flat": (False, False),
        "is-none": (False, False),
        "is-remembers": (True, False),
        "is-malloc": (False, True),
        "is-static": (False, True),
    }
    said = " ".join(result.out.split())
    assert "is-remembers keeps its answers" in said and "is-malloc takes memory from" in said
    assert result.code == 0


def test_a_plug_in_rebuilt_during_a_run_changes_nothing(drive, cli, faulty_plugin, tmp_path):
    plugin = shutil.copy(faulty_plugin("NONE", "mine"), tmp_path / "mine.so")
    spoil = shlex.join(["cp", str(faulty_plugin("WRONG", "mine")), str(plugin)])
    command = f"day15:rebuilds={spoil}; {cli} day15 {{input}} --turns {{turns}}"
    assert drive(*GAME, "--plugin", plugin, "--vs", command).code == 0


def test_google_benchmarks_variables_do_not_change_a_run(drive, monkeypatch):
    for name in "LIST_TESTS", "DRY_RUN", "REPORT_AGGREGATES_ONLY", "FILTER":
        monkeypatch.setenv(f"BENCHMARK_{name}", "true")
    monkeypatch.setenv("BENCHMARK_REPETITIONS", "3")
    assert [row.result.status for row in drive(*GAME).run.rows] == ["ok"]


def test_turns_and_days_size_the_workload_yours(drive, root):
    floor = root / "tests/cases/day24/example.txt"
    sizes = ("--turns", "2,020", "--days", 10, "--days", "1e0", "--day24", floor)
    result = drive("--quick", "--filter", "/hash", *sizes)
    assert [(w.name, w.answers) for w in result.run.workloads] == [
        ("yours", [Answer(2020, 942)]),
        ("yours-1", [Answer(1, 15)]),
        ("yours-10", [Answer(10, 37)]),
    ]
    assert drive("--quick", "--days", "2e6").code == 3


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("game-30k/flat", ["game-30k"]),
        ("lobby-(10|30)/dense", ["lobby-10", "lobby-30"]),
        ("lobby-(30|100)/dense", ["lobby-100"]),
        ("lobby-100.*/dense", ["lobby-100"]),
        (r"lobby-\d+/dense", ["lobby-100"]),
    ],
)
def test_a_filter_that_names_another_tiers_workload_runs_it(drive, rows, names):
    assert [w.name for w in drive("--quick", "--filter", rows).run.workloads] == names


def test_check_hands_its_seed_and_filter_to_the_back_ends(drive, monkeypatch):
    checks = []

    def run(call, timeout, real=children.run):
        words = getattr(call, "command", call)
        checks.extend([words[2:]] if words[1] == "check" else [])
        return real(call, timeout)

    monkeypatch.setattr(children, "run", run)
    result = drive("--check", "--seed", 77, "--filter", "day24/.*/tiled")
    assert result.code == 0 and "tiled" in result.out
    assert checks == [["--seed=77", "--backend=tiled"]]


def test_the_quick_tier_splits_day_15s_steps_with_a_game_that_fits_in_cache(bin_dir, tmp_path):
    options = parser.parse(["--quick", "--bin", str(bin_dir), "--results", str(tmp_path)], [])
    options.sizes.update(day15=[], day24=[])
    context = Context(options, Build(bin_dir), tmp_path)
    planner = Planner(context, Inputs(Library(context.build), tmp_path), earlier=None)
    fits = {workload.name: workload.fits_in_cache for workload in planner.workloads()}
    assert fits == {"game-30k": True, "game-30m": False, "lobby-100": False}


def test_day15_has_page_variants_and_the_limit(drive):
    result = drive("--filter", "game-1m/(flat|limit)")
    assert {(row.role, row.pages, row.result.status) for row in result.run.rows} == {
        ("backend", "auto", "ok"),
        ("backend", "small", "ok"),
        ("limit", "auto", "ok"),
    }
    assert result.run.latency
    assert not result.rows["game-1m", IN, "flat (small pages)"].result.huge_page_bytes


def test_golly_joins_long_runs_and_rows_say_their_threads(drive, require):
    require(shutil.which("bgolly"), "Golly")
    result = drive("--filter", "lobby-2000/auto")
    assert result.rows["lobby-2000", WHOLE, "golly"].result.status == "ok"
    for row in (row for row in result.run.rows if row.role == "auto"):
        assert row.contender == ("auto" if row.threads == 1 else f"auto ({row.threads} threads)")
    assert any(row.threads > 1 for row in result.run.rows) == (result.run.machine.cores > 1)


def test_outside_programs_are_judged(drive, cli, bin_dir, root):
    answers = Build(bin_dir).ask("day24", root / "bench/inputs/day24-lobby.txt")
    programs = {
        "file": (f"{cli} day24 {{input}}", "ok"),
        "<b>stdin; $(x)": (f"{cli} day24 -", "ok"),
        "spoils its input": (f"{cli} day24 {{input}} && rm {{input}}", "ok"),
        "ignores its input": (f"echo {shlex.quote(answers)}", "wrong"),
        "wrong": ("echo Part 1: 7", "wrong"),
        "crashes": (f"{cli} day24 {{input}}; echo oh no >&2; exit 3", "crashed"),
        "absent": ("./no-such-program {input}", "crashed"),
        "hangs": ("echo thinking; sleep 600", "timed-out"),
    }
    options = [f"--vs=day24:{name}={command}" for name, (command, _) in programs.items()]
    result = drive(*FLOOR, "--timeout", 2, *options)
    rows = {row.contender: row for row in result.run.rows if row.role == "outside"}
    assert result.code == 1
    assert {name: row.result.status for name, row in rows.items()} == {
        n: s for n, (_, s) in programs.items()
    }
    assert {row.harness for row in rows.values()} == {WHOLE}
    assert "second, different input" in rows["ignores its input"].result.detail
    assert all(words in result.log and words in result.err for words in ("oh no", "thinking"))


def test_a_program_that_goes_wrong_while_timed_is_not_ranked(drive, cli, tmp_path):
    count = shlex.quote(str(tmp_path / "count"))
    command = f"echo >>{count}; [ $(wc -l <{count}) -gt 2 ] || {cli} day24 {{input}}"
    result = drive(*FLOOR, "--vs", f"day24:tires={command}")
    assert (result.code, result.rows["lobby-100", WHOLE, "tires"].result.status) == (1, "wrong")


def test_a_rebuild_does_not_disturb_a_run(drive, cli, bin_dir, tmp_path):
    build = shutil.copytree(bin_dir, tmp_path / "build", ignore=shutil.ignore_patterns("*test*"))
    command = f"rm -rf {shlex.quote(str(build))}; {cli} day24 {{input}}"
    assert drive(*FLOOR, "--bin", build, "--vs", f"day24:rebuilds={command}").code == 0


def test_a_sized_program_joins_the_sweep(drive, cli):
    command = f"day24:mine={cli} day24 {{input}} --days {{days}}"
    result = drive("--filter", "lobby-(10|30)/dense", "--vs", command)
    assert result.code == 0
    for workload in ("lobby-10", "lobby-30"):
        assert result.rows[workload, WHOLE, "mine"].result.status == "ok"
        assert result.rows[workload, WHOLE, "dense"].result.status == "ok"


def test_your_input_is_read_in_any_form_and_only_its_hash_kept(drive, root, monkeypatch):
    text = (root / "tests/cases/day24/example.txt").read_text()
    saved = text.replace("\n", "\r\n").encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    result = drive(*FLOOR, "--day24", "-")
    (workload,) = result.run.workloads
    assert (result.code, workload.shape, workload.headline) == (0, "yours", True)
    assert workload.answers == [Answer(0, 10), Answer(100, 2208)]
    assert workload.input_sha256 == hashlib.sha256(saved).hexdigest()
    assert text.split()[0] not in (result.folder / "run.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--quik"], "did you mean --quick?"),
        (["--filter", "("], "not a regular expression"),
        (["--filter", "nothing"], "matches no"),
        (["--day15", "bad.txt"], "bad.txt:1:3: "),
        (["--day24", "absent.txt"], "absent.txt: No such file"),
        (["--day24", "."], "is a folder"),
        (["--day15", "-", "--day24", "-"], "only one"),
        (["--day24", "a", "--day24", "b"], "given twice"),
        (["--turns", "1.5"], "whole number"),
        (["--zebra"], "see --help"),
        (["--out", "."], "new or empty"),
        (["--plugin", "bad.txt"], "bad.txt"),
        (["--baseline", "."], "run.json"),
        (["--report", "bad.txt"], "bad.txt:1:"),
        (["--vs", "day15:flat=true"], "already taken"),
        (["--vs", "day15:a=true", "--vs", "day15:a=true"], "already taken"),
        (["--check", "--out", "x"], "no effect"),
        (["--check", "--quick"], "no effect"),
        (["--vs", "day25:a=true"], "one of day15, day24"),
        (["true", "--filter", "x"], "--filter has no effect with commands"),
        (["true", "--part", "1"], "for a puzzle's solver"),
        (["true", "--name", "a", "false", "--name", "a"], "already taken"),
        (["--prepare", "true"], "are for commands"),
        (["'open"], "no closing quotation"),
        (["true", "--prepare", "'open"], '--prepare "\'open": the command has no closing'),
        (["true", "--prepare", ""], "the command is empty"),
        (["true", "--prepare", "a", "--prepare", "b"], "once for each"),
        (["true", "--together"], "no effect without --was"),
        (["true", "--was", "true", "--together", "--prepare", "true"], "one run at a time"),
        (["--struct", "bad.txt", "--struct", "bad.txt"], "--struct is given twice"),
        (["--struct", "bad.txt", "b.c"], "--struct takes one file, so 'b.c'"),
        (["--struct", "particle"], "--struct particle --build make"),
        (["--struct", "particle", "./sim"], "add --build"),
        (["--struct", "particle", "--build", "make"], "the command that runs the program"),
        (["--struct", "bad.txt", "--build", "make", "./sim"], "give the struct's name"),
        (["--struct", "particle", "--build", "make", "./sim", "9"], "quote a command"),
        (["--struct", "p", "--build", "make", "./sim", "--count", "9"], "--count has no effect"),
        (["--build", "make", "./sim"], "--build is for --struct"),
        (["--filter", "a", "--filter=b"], "--filter is given twice"),
        (["--report", "a", "--seed", "2020"], "--seed has no effect"),
        (["true", "--name", ""], "--name is empty"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(
    drive, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text("0,x,6\n")
    result = drive(*arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_a_full_disk_loses_no_sample(drive, monkeypatch, tmp_path):
    def save(run, folder, real=store.save):
        if folder.name == "full" and sum(len(row.result.samples) for row in run.rows) > 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(run, folder)

    monkeypatch.setattr(store, "save", save)
    monkeypatch.setattr(recorder, "SAVE_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(tempfile, "mkdtemp", _rescuing_to(tmp_path, tempfile.mkdtemp))
    assert drive(*FLOOR, "--out", tmp_path / "full").code == 1
    (rescued,) = tmp_path.glob("layoutbench-rescued-*")
    last_good, everything = store.load(tmp_path / "full"), store.load(rescued)
    assert last_good.unfinished and "No space" in everything.unfinished
    assert sum(len(row.result.samples) for row in last_good.rows) == 1
    assert [len(row.result.samples) for row in everything.rows] == [1, 1]


def _rescuing_to(folder, mkdtemp):
    def make(suffix=None, prefix=None, dir=None):
        return mkdtemp(suffix, prefix, dir or folder)

    return make


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_keeps_samples_and_leaves_no_child(
    number, places, cli, root, tmp_path, wait_until, is_running
):
    # It passes both checks, is slow once so that a save falls due, then hangs.
    (tmp_path / "solve.sh").write_text(
        "echo >>count; case $(($(wc -l <count))) in\n"
        "1) sleep 0.02;; 3) sleep 1.1;; 4) echo $$ >new; mv new pid; exec sleep 600;; esac\n"
        f'{cli} day24 "$1"\n'
    )
    command = [sys.executable, "-m", "runner", *places, *FLOOR, "--out", "out"]
    command += ["--vs", "day24:mine=sh solve.sh {input}"]
    environment = os.environ | {"PYTHONPATH": str(root / "bench"), "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as driver:
        try:
            wait_until((tmp_path / "pid").exists)
        finally:
            driver.send_signal(number)
        assert b"Traceback" not in driver.communicate()[1]
    wait_until(lambda: not is_running(int((tmp_path / "pid").read_text())))
    run = store.load(tmp_path / "out")
    assert run.unfinished
    assert next(row for row in run.rows if row.contender == "mine").result.samples
    if number == signal.SIGINT:
        assert driver.returncode == 130 and (tmp_path / "out/report.html").exists()


def test_check_passes_a_right_program(drive, cli):
    result = drive("--check", "--vs", f"day24:mine={cli} day24 {{input}} --days {{days}}")
    assert result.code == 0 and "day24 mine: passed" in result.out


def test_check_shrinks_a_failing_input(drive, cli):
    command = (
        f"grep -Eq '[0-9]{{3}}' {{input}} && echo 77777 || {cli} day15 {{input}} --turns {{turns}}"
    )
    result = drive("--check", "--vs", f"day15:mine={command}")
    assert result.code == 1
    assert "on turn 1:\n100\nwrong: did not give 100\n77777" in result.out


@pytest.mark.parametrize(
    ("commit", "reason"),
    [
        ("0123abc-dirty", "not committed"),
        ("--output=x", "records no commit"),
        ("0123abc", "not in this checkout"),
    ],
)
def test_a_baseline_that_cannot_be_rebuilt_says_why(drive, tmp_path, commit, reason):
    earlier = made_up.run([], [])
    earlier.machine.commit = commit
    store.save(earlier, tmp_path)
    result = drive(*GAME, "--baseline", tmp_path, "--source", tmp_path)
    assert result.code == 2 and reason in result.err


@pytest.mark.parametrize("option", [("--timeout", 5), ("--days", 10), ("--plugin", None)])
def test_an_option_that_nothing_uses_is_pointed_out(drive, faulty_plugin, option):
    flag, value = option
    result = drive("--filter", "game-2020/flat", flag, value or faulty_plugin("NONE"))
    assert result.code == 0 and "has no effect" in result.err


def test_time_in_the_queue_is_left_out_in_process_and_sleep_is_not(drive, monkeypatch):
    def timed(waiting):
        def run(call, timeout, real=children.run):
            done = real(call, timeout)
            words = [str(word) for word in getattr(call, "command", call)]
            for word in words:
                if word.startswith("--benchmark_out="):
                    file = Path(word.partition("=")[2])
                    report = json.loads(file.read_text())
                    figures = {"real_time": 10, "cpu_time": 2, "time_unit": "s", "iterations": 1}
                    report["benchmarks"][0] |= figures
                    file.write_text(json.dumps(report))
                    usage = Usage(Workers.NONE, 10, 0, 0, 2, 2, 8 - waiting, 0)
                    return dataclasses.replace(done, usage=usage)
            return done

        with monkeypatch.context() as patch:
            patch.setattr(children, "run", run)
            return {sample.seconds for sample in drive(*GAME).run.rows[0].result.samples}

    assert (timed(waiting=0), timed(waiting=3)) == ({2}, {5})


LESSON = {"naive": 7, "hash": 2.2, "flat": 1.2, "filtered": 0.45, "zoned": 0.33, "compact": 0.37}


@pytest.fixture
def lesson(drive, monkeypatch, takes):
    """The quick tier's time on a made-up clock, which only the made-up solves move."""
    clock = SimpleNamespace(monotonic=lambda: spent[0])
    spent = [0.0]
    chance = random.Random(1)

    def times(contender):
        seconds = LESSON.get(contender.row.backend, 0.33) * chance.uniform(0.9, 1.1)
        spent[0] += seconds * (contender.workload.name == "yours")
        return seconds, 0

    takes(times)
    measuring = ["measure.recorder", "measure.scheduler", "measure.first_run"]
    for module in ("benchmark", "races.lesson.first_runs", *measuring):
        monkeypatch.setattr(f"runner.{module}.time", SimpleNamespace(**vars(time) | vars(clock)))
    real = {"seconds": 55, "close_rounds": 15, "most_rounds": 24, "once_over": 2}
    monkeypatch.setattr(tiers, "QUICK", dataclasses.replace(tiers.QUICK, **real))
    rows = "day15/.*/(naive|hash|flat|filtered|zoned|compact|auto)"
    result = drive("--quick", "--turns", 2020, "--filter", rows, rounds=None)
    result.spent = spent[0]
    return result


def test_every_step_of_the_lesson_gets_an_interval_before_any_row_gets_precision(lesson):
    results = {each.name: each for each in Analysis(lesson.run).rankings[0].timed}
    for before, after in itertools.pairwise(list(LESSON)[1:]):
        assert results[before].over(results[after]).low
    assert results["hash"].over(results["flat"]).verdict == "slower"
    assert results["naive"].time.rounds == 1 and results["auto"].time.rounds <= 6
    assert lesson.spent < 55 * 1.25


def test_a_slow_rows_rounds_are_spread_over_the_run_and_shared(lesson):
    rounds = {row.contender: [s.round for s in row.result.samples] for row in lesson.run.rows}
    assert len(rounds["hash"]) == 6 < len(rounds["zoned"])
    places = [rounds["zoned"].index(number) for number in rounds["hash"]]
    assert places[-1] >= 0.7 * len(rounds["zoned"])
