"""Whole runs on plain commands, with no puzzle."""

import csv
import dataclasses
import io
import itertools
import random
import shutil
import sys

import pytest

from runner.analyse import Analysis
from runner.measure import children
from runner.measure.calls import Usage, Workers
from runner.options import tiers
from runner.options.names import with_names
from runner.options.programs import Command
from runner.races import section_of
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
    assert {line["contender"] for line in lines} == {"1st", "2nd", "<b>&"}
    for line in lines:
        assert (line["puzzle"], line["rounds"]) == ("commands", "2") and line["rank"]
        assert int(line["peak_bytes"]) > 0 and line["cpu_seconds"]
    files = [file for file in result.folder.rglob("*") if file.is_file()]
    assert {"summary.md", "report.html", "headline.svg"} <= {file.name for file in files}
    assert not any(b"private-word" in file.read_bytes() for file in files)
    assert "1st: echo private-word" in result.out


def test_a_command_that_fails_is_shown_with_its_error_and_not_ranked(drive):
    result = drive("true", "echo it broke >&2; exit 4", "--name", "bad", "sleep 60", "--timeout", 2)
    assert result.code == 1 and "it broke" in result.err
    assert [row.result.status for row in result.run.rows] == ["ok", "crashed", "timed-out"]
    assert [each.name for each in Analysis(result.run).rankings[0].ranked] == ["true"]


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
    assert [row.result.status for row in drive(*commands, "--same-output").run.rows] == [
        "ok",
        "ok",
        "wrong",
    ]


@pytest.mark.parametrize(("noise", "rounds"), [(0, 6), (0.5, 24)])
def test_only_unsteady_commands_go_on_past_the_first_interval(
    drive, takes, monkeypatch, tmp_path, noise, rounds
):
    chance = random.Random(1)
    takes(lambda contender: (0.1 * (1 + noise * chance.random()), 0))
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, most_rounds=24))
    # With a gate in the run, every sample is taken by our own timer, which `takes` can reach.
    result = drive(
        "true", "--was", "true x", "--threshold", 900, "true", "--name", "b", rounds=None
    )
    assert result.code == 0 and len(by_name(result)["b"].result.samples) == rounds


@pytest.mark.parametrize(("extra", "code"), [(0.03, 1), (0.01, 0)])
def test_was_gates_a_command(drive, takes, extra, code):
    takes(lambda contender: (0.5, 0.5 + (0 if contender.row.of else extra)))
    result = drive("true new", "--was", "true old", "--threshold", 2)
    assert result.code == code and f"+{extra:.1%}" in result.out


def test_commands_that_cannot_run_at_once_take_turns_and_the_new_one_runs_last(drive, takes, here):
    takes(lambda contender: (0.1, 0))
    locked = "mkdir lock || exit 1; sleep 0.02; rmdir lock; ln -sf {} last"
    result = drive(locked.format("new"), "--was", locked.format("old"), "--together")
    assert result.code == 0 and not result.run.rows[0].result.duets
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
    for done in finished:  # both figures come from one run, so the machine's pace cancels
        off_core = done.usage.seconds - done.usage.cpu_seconds
        assert done.usage.waiting_seconds < off_core - done.usage.queued_seconds / 2 < off_core


def test_explain_counts_a_command_whatever_the_temporary_folder(drive, here, monkeypatch, require):
    require(shutil.which("valgrind"), "valgrind")
    (here / "100%q").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(here / "100%q"))
    assert drive("true", "--explain").run.rows[0].result.counts.instructions > 1000


def test_the_terminals_width_and_encoding_are_kept_to(drive, monkeypatch):
    run = drive("true", "false", "true", "--name", "a rather long name for a command").run
    monkeypatch.setenv("COLUMNS", "60")
    in_utf8 = terminal.render(section_of(run))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    shown = terminal.render(section_of(run))
    assert shown.isascii() and shown.count("?") == in_utf8.count("?")
    assert max(map(len, shown.splitlines())) <= 60


def test_time_queued_behind_a_programs_own_threads_is_its_own():
    def time(cpu, own, queued):
        usage = Usage(Workers.NONE, 0.4, 0, 0, cpu, own, queued, 0)
        return usage.cpu_seconds + usage.waiting_seconds

    assert time(cpu=0.8, own=0.1, queued=0.3) == pytest.approx(0.4)
    assert time(cpu=0.1, own=0.1, queued=0.3) == pytest.approx(0.1)


def test_the_gate_takes_the_rounds_that_it_needs_beyond_those_asked(drive, takes):
    takes(lambda contender: (0.01, 0))
    assert drive("true a", "--was", "true b", "--prepare", "true", "--rounds", 2).code == 0


COUNTING = "n=$(cat count); sleep 0.01; echo $((n + 1)) >count; echo >>runs"


def test_a_gate_loses_none_of_a_commands_writes(drive, takes, here):
    takes(lambda contender: (0.1, 0))
    (here / "count").write_text("0")
    result = drive(COUNTING, "--was", COUNTING + " ")
    assert result.code == 0 and not result.run.rows[0].result.duets
    assert int((here / "count").read_text()) == len((here / "runs").read_text()) > 60


def test_together_allows_duets_and_an_undecided_gate_suggests_it(drive, takes, require):
    require(children.CAN_PIN, "Linux")
    chance = random.Random(1)
    takes(lambda contender: (chance.uniform(0.05, 0.15), 0))
    gate = ("true a", "--was", "true b", "--threshold", 0.1)
    apart = drive(*gate)
    together = drive(*gate, "--together")
    assert "is undecided" in apart.err and "--together" in apart.err
    assert together.run.rows[0].result.duets and "--together" not in together.err


BUILDS = "[ -e {0} ] || sleep 1; touch {0}"


@pytest.mark.parametrize("built", [[], ["a"], ["b"]])
def test_a_build_that_works_only_once_passes_no_gate(drive, here, built):
    for name in built:
        (here / name).touch()
    result = drive(BUILDS.format("b"), "--was", BUILDS.format("a"), "--threshold", 1e6)
    assert result.code == 1 and "skip its work" in result.err and "--prepare" in result.err
    opening = " ".join(result.out.partition("\n\n")[0].split())
    assert "and its old version" in opening and opening.endswith("those times are not trusted.")


def test_runs_that_are_far_slower_than_the_rest_are_pointed_out(drive, takes):
    seconds = itertools.chain([0.1] * 9, [1], itertools.repeat(0.1))
    takes(lambda contender: (next(seconds), 0))
    said = " ".join(drive("true a", "--was", "true b").out.split())
    assert "far slower than usual in 1 of its" in said and "--prepare" in said


def test_the_first_run_costs_no_rank_and_sets_no_memory(drive):
    large = f"{sys.executable} -c \"b'x' * (200 << 20)\""
    result = drive(f"[ -e seen ] || {{ {large}; sleep 1; }}; : >seen", "--name", "warms", "true")
    (ranking,) = Analysis(result.run).rankings
    warms = ranking.named("warms")
    assert warms in ranking.ranks and 0 < warms.peak_bytes < 100 << 20
    assert "for its first run" in " ".join(result.out.split())


def test_both_streams_are_pipes_in_every_run(drive):
    assert drive("[ -p /dev/stdout ] && [ -p /dev/stderr ]", rounds=3).code == 0


def test_all_commands_get_bash_if_one_needs_a_shell(drive, here, require):
    require(shutil.which("bash"), "bash")
    # bash runs its own `test`, which alone knows -v.
    assert drive("test -v BASH").code == 1
    assert drive("test -v BASH", "true >/dev/null").code == 0
    assert drive("test -v BASH", "--was", "true >/dev/null", "--threshold", 1e6).code == 0
    assert drive("touch {1..3}").code == 0 and (here / "3").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["rm a", "rm b", "--prepare", "touch a", "--prepare", "touch b"],
        ["rm a", "--was", "rm b", "--prepare", "touch a", "--prepare", "touch b"],
        ["rm a", "--was", "rm a ", "rm b", "--prepare", "touch a", "--prepare", "touch b"],
    ],
)
def test_several_prepares_pair_up_with_the_commands(drive, takes, here, arguments):
    takes(lambda contender: (0.1, 0))
    assert drive(*arguments).code == 0 and not list(here.iterdir())


@pytest.mark.parametrize("command", ["true; /bin/true; true", "env true", "(true); true"])
def test_a_command_that_forks_or_execs_is_not_counted(drive, require, command):
    require(shutil.which("valgrind"), "valgrind")
    result = drive(command, "true", "--name", "alone", "--explain")
    assert [bool(row.result.counts) for row in result.run.rows] == [False, True]
    assert "starts another process or program" in " ".join(result.out.split())


def names_of(*lines):
    return [each.name for each in with_names([Command(name="", command=line) for line in lines])]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["gzip -c -1 big", "gzip -c -9 big", "/opt/zstd -c"], ["gzip -1", "gzip -9", "zstd"]),
        (["gzip <big", "gzip --best <big"], ["gzip", "gzip --best"]),
        (["cd x && sort", "LC_ALL=C env uniq -c", "<in (wc)"], ["sort", "uniq", "wc"]),
        (["db -psecret", "db --user=me", "db -j8 /home/me"], ["1st", "2nd", "3rd"]),
        (
            ["sort -tx", "sort -ty", "grep -- --secret", "grep -c"],
            ["1st", "2nd", "grep", "grep -c"],
        ),
        (["for i in 1 2; do sort big; done", "true"], ["sort", "true"]),
        (["$PROGRAM", "true"], ["1st", "true"]),
        (["2>/dev/null sort big", "uniq big 2>&1"], ["sort", "uniq"]),
        (["cat big | gzip -1", "cat big | gzip -9"], ["gzip -1", "gzip -9"]),
        (["make && ./a", "make && ./b"], ["a", "b"]),
    ],
)
def test_a_default_name_tells_a_command_apart_and_holds_no_value(lines, names):
    assert names_of(*lines) == names


@pytest.mark.parametrize("line", [r"echo $'it\'s'", "cat <<END\nit's\nEND", "echo \"it's\" # it's"])
def test_any_quoting_that_bash_knows_is_run(drive, takes, require, line):
    require(shutil.which("bash"), "bash")
    takes(lambda contender: (0.1, 0))
    assert drive(line, "--was", 'echo "it\'s"', "--same-output").code == 0


@pytest.mark.parametrize(
    ("new", "old", "is_same"),
    [("echo 'a'", "echo  a", True), ("echo 'a  b'", "echo 'a b'", False), ("true;", "true;", True)],
)
def test_a_was_is_called_the_same_only_if_it_is(drive, takes, new, old, is_same):
    takes(lambda contender: (0.1, 0))
    assert ("the very same command" in drive(new, "--was", old).out) == is_same


def test_same_output_names_the_command_whose_output_came_first(drive):
    result = drive("false", "echo 1", "seq 2", "--same-output")
    assert "seq: wrong: its output differs from the first output of echo" in result.err


def test_two_commands_take_six_lines(drive):
    lines = drive("true a", "true b", rounds=6).out.partition("  - ")[0].splitlines()
    assert lines[:2] == ["1st: true a", "2nd: true b"] and len(list(filter(None, lines))) <= 7


@pytest.mark.parametrize(
    ("command", "words"),
    [("sortt", "was not found; check the spelling"), ("false", "exited with 1; if that is no")],
)
def test_a_failure_is_said_in_ordinary_words_with_its_cure(drive, command, words):
    said = " ".join(drive(command, "true").out.split())
    assert words in said and "CRASHED" not in said


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["false"], 0),
        (["echo >>count; exit $(wc -l <count)"], 1),
        (["sortt"], 1),
        (["kill -SEGV $$"], 1),
        (["false", "--was", "true", "--threshold", 1e6], 1),
    ],
)
def test_i_allows_any_exit_code_that_is_always_the_same(drive, arguments, code):
    assert drive("-i", *arguments).code == code


def test_l_races_a_command_for_each_value(drive, here):
    lists = ["-L", "flag", "-a,-m", "-L", "n", r"1,2\,3"]
    result = drive(*lists, "touch {flag} {n}", "--name", "{flag} {n}", "true")
    assert result.code == 0 and list(by_name(result)) == [
        "-a 1",
        "-a 2,3",
        "-m 1",
        "-m 2,3",
        "true",
    ]
    assert {file.name for file in here.iterdir()} == {"1", "2,3"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-L", "n", "1,2", "true"], "no command holds {n}"),
        (["-L", "n", "true {n}"], "a name, its values and a command"),
        (["true", "-L", "n"], "needs a name and its values"),
        (["-L", "n", "1,2", "true {n}", "--name", "a"], "needs {n}"),
        (["-L", "n", "," * 300, "true {n}"], "the limit"),
    ],
)
def test_a_bad_l_is_refused(drive, arguments, message):
    result = drive(*arguments)
    assert result.code == 2 and message in result.err


def test_same_output_shows_the_first_difference_but_stores_none_of_it(drive):
    result = drive("seq 70000", "seq 70000 | sed s/^9$/nine/", "--same-output")
    assert "at line 9" in result.out and "the first: '9\\n'\nthis one:  'nine\\n'" in result.err
    assert "nine" not in (result.folder / "run.json").read_text()


@pytest.mark.parametrize(("now", "opening"), [(0.1, "passed"), (0.15, "failed")])
def test_a_gate_says_its_outcome_first_with_both_times(drive, takes, now, opening):
    takes(lambda contender: (0.1 if contender.row.of else now, 0))
    said = drive("true a", "--was", "true b").out
    assert (
        said.startswith(f"The gate {opening}")
        and f"{now * 1000:.0f} ms, and its old version 100 ms" in said
    )


def test_a_gate_that_fails_for_another_cause_names_it_first(drive):
    opening = " ".join(drive("true", "--was", "sortt").out.partition("\n\n")[0].split())
    assert opening.endswith("true could not be compared: its old version has no time (FAILED).")


def test_side_by_side_pairs_only_commands_that_the_user_named(drive, tmp_path):
    folders = [drive(f"echo {word}", "true", "--name", "mine").folder for word in "ab"]
    result = drive("--report", *folders, "--out", tmp_path / "both", plots=True)
    summary = (tmp_path / "both/summary.md").read_text().partition("## layoutbench: ")[0]
    for said in result.out, summary:
        comparison = " ".join(said.partition("Side by side")[2].split())
        assert ": mine is " in comparison and "echo" not in comparison and "--name" in comparison
    side_by_side = (tmp_path / "both/report.md").read_text().partition("Verdict")[0]
    assert "| mine |" in side_by_side and "echo" not in side_by_side and "--name" in side_by_side
