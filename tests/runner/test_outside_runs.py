"""Outside programs with the habits of real solvers."""

import csv
import shlex
import shutil
import sys

import pytest

WHOLE = "whole-process"
FLOOR = ("--quick", "--filter", "day24/.*/dense")


@pytest.fixture
def home(root, tmp_path, monkeypatch):
    """A solver's folder, with an input of its own, below the caller's."""
    (tmp_path / "my solver").mkdir()
    shutil.copy(root / "tests/cases/day24/example.txt", tmp_path / "my solver/input.txt")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my solver"


def outside_rows(result):
    return {row.contender: row for row in result.run.rows if row.role == "outside"}


def said(result):
    return " ".join(result.out.split())


def test_programs_on_different_inputs_meet_in_one_table(drive, cli, home):
    before = (home / "input.txt").stat().st_mtime_ns
    own = ("--in", "my solver", "--own-input", "my solver/input.txt")
    result = drive(
        *FLOOR,
        *("--vs", f"day24:own={cli} day24 input.txt", *own),
        *("--vs", f"day24:slow=sleep 0.2; {cli} day24 {{input}}"),
        *("--vs", f"day24:first={cli} day24 - --days 0", "--part", 1),
        *("--vs", f"day24:second={cli} day24 input.txt --days 100", *own, "--part", 2),
        *("--vs", "day15:built in=echo 436", "--own-input", "0,3,6", "--part", 1),
        plots=True,
    )
    assert result.code == 0
    rows = outside_rows(result)
    assert [answer.value for answer in rows["own"].result.answers] == [10, 2208]
    assert [answer.value for answer in rows["second"].result.answers] == [2208]
    assert "own was checked on one input only" in said(result)
    summary = (result.folder / "summary.md").read_text()
    table = summary.partition("outside programs")[2]
    assert all(name in table for name in ("own", "slow", "second")) and "| first |" not in table
    assert result.run.machine.cpu in summary and "](" not in summary
    assert [(p.name, p.stat().st_mtime_ns) for p in home.iterdir()] == [("input.txt", before)]

    lines = list(csv.DictReader((result.folder / "results.csv").read_text().splitlines()))
    (slow,) = (line for line in lines if line["contender"] == "slow")
    assert slow["threads"] == "" and float(slow["cpu_seconds"]) > 0


def test_a_program_that_reads_its_own_input_is_told_so(drive, cli, home):
    result = drive(
        *FLOOR,
        *("--vs", f"day24:own={cli} day24 input.txt", "--in", home),
        *("--vs", f"day24:lost={cli} day24 input.txt"),
    )
    rows = outside_rows(result)
    assert "seems to read its own input" in rows["own"].result.detail
    assert all("--own-input" in row.result.detail for row in rows.values())


def test_options_come_from_a_file(drive, cli, home):
    command = shlex.quote(f"day24:c#={cli} day24 input.txt")
    text = f"# The club\r\n\r\n--vs {command} \\\r\n  --in 'my solver'  # here\r\n"
    text += "--own-input 'my solver/input.txt'"
    (home / "club").write_text(text, encoding="utf-8-sig")
    assert outside_rows(drive(*FLOOR, f"@{home}/club"))["c#"].result.status == "ok"


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (
            ["@list"],
            "\n--vs day24:a=python3 solve.py",
            "list:2: unknown argument 'solve.py'; quote",
        ),
        (["@list"], "--vs 'day24:a=b", "list:1: no closing quotation"),
        (["@absent"], "", "@absent: No such file"),
        (["--part", "1"], "", "must follow the --vs"),
        (["--vs", "day24:a=b", "--in", "absent"], "", "no such folder"),
        (["--vs", "day24:a=b", "--part", "1", "--part", "2"], "", "given twice"),
        (["--vs", "day24:a=b", "--own-input", "list"], "e\nx", "list:2:1: "),
        (["--vs", "day24:a=b {days}", "--was", "c"], "", "both commands or neither"),
        (["--vs", "day24:a=b", "--threshold", "2"], "", "no effect without --was"),
    ],
)
def test_bad_options_name_their_place_and_cause(drive, home, arguments, text, message):
    (home.parent / "list").write_text(text)
    result = drive(*FLOOR, *arguments)
    assert result.code == 2 and message in result.err


def test_habits_that_are_no_faults(drive, cli, home):
    solve = f"{cli} day24 {{input}}"
    worker = shlex.join([sys.executable, "-c", "b = b'x' * (100 << 20); print()"])
    programs = {
        "newline": f'[ -n "$(tail -c 1 {{input}})" ] && {solve}',
        "twice": f"{solve} --days 0 >/dev/stdout; {solve} --days 100 >/dev/stdout",
        "bash": f"(sleep 0.05; {solve}) &>{{input}}.log; cat {{input}}.log",
        "workers": f"({worker} &) | cat; {solve}",
        "lingers": f"sleep 600 & {solve}",
    }
    result = drive(*FLOOR, *(f"--vs=day24:{name}={command}" for name, command in programs.items()))
    rows = outside_rows(result)
    assert {row.result.status for row in rows.values()} == {"ok"}
    assert "newline is right only without a final newline" in said(result)
    if sys.platform == "linux":
        assert rows["workers"].result.peak_bytes > 100 << 20
        assert rows["lingers"].result.peak_bytes is None and "still running" in said(result)


def test_failures_show_their_cause(drive, cli, home):
    trace = "echo Exception: it broke; for i in 1 2 3 4 5 6; do echo '  at' $i; done"
    tires = f"echo >>count; [ $(wc -l <count) -le 2 ] && {cli} day24 {{input}}"
    programs = {
        "floods": ("yes", "flooded", "limit of 8 MiB"),
        "counts": ("seq 5000", "wrong", "5000"),
        "throws": (f"({trace}) >&2; exit 1", "crashed", "Exception: it broke"),
        "tires": (f"{tires} || {{ echo worn out >&2; kill -SEGV $$; }}", "crashed", "worn out"),
    }
    result = drive(*FLOOR, *(f"--vs=day24:{name}={each[0]}" for name, each in programs.items()))
    rows = outside_rows(result)
    for name, (_, status, words) in programs.items():
        assert (rows[name].result.status, words in result.log) == (status, True), name
    assert (
        "in round 1" in rows["tires"].result.detail and "signal 11" in rows["tires"].result.detail
    )


@pytest.mark.parametrize(("factor", "code"), [(1.05, 1), (1, 0)])
def test_was_gates_your_own_program(drive, cli, takes, factor, code):
    takes(lambda contender: (1 if contender.row.of else factor, 0))
    solve = f"{cli} day24 {{input}} --backend"
    options = ("--vs", f"day24:mine={solve} hash", "--was", f"{solve} tiled", "--threshold", 2)
    result = drive(*FLOOR, *options)
    assert result.code == code
    assert (
        "mine (whole-process) is slower than its baseline: its time changed by +5.0%" in result.err
    ) == bool(code)


def test_a_baseline_says_that_it_passes_over_a_program_without_was(drive, cli):
    earlier = drive("--filter", "lobby-10/dense").folder
    options = ("--filter", "lobby-10/dense", "--threshold", 1e6)
    command = f"day24:mine={cli} day24 {{input}} --days {{days}}"
    result = drive(*options, "--baseline", earlier, "--vs", command)
    assert "Not compared, for want of --was: mine." in said(result)


def test_check_reports_puzzle_like_inputs_apart(drive, cli):
    fussy = f"day24:mine=[ $(wc -l <{{input}}) -gt 200 ] && {cli} day24 {{input}}"
    result = drive("--check", "--vs", fussy, "--filter", "puzzle-like|blinker")
    assert result.code == 1
    assert result.out.startswith("day24 mine: passed 6 puzzle-like cases\n")
    assert "failed 1 of the 1 edge case tried" in result.out
    assert drive("--check", "--vs", fussy, "--filter", "puzzle-like").code == 0
    assert drive("--check", "--vs", fussy, "--filter", "nothing").code == 2


def test_check_fails_a_true_log_with_a_wrong_answer(drive, cli):
    command = f"day24:mine={cli} day24 {{input}} --history; echo Part 2: 7"
    assert drive("--check", "--vs", command, "--filter", "seed 2020").code == 1


def counted(home, runs_that_fail, solve):
    """A command that counts its runs, and gives nonsense in those that match a shell pattern."""
    count = shlex.quote(str(home / "count"))
    choice = f"case $(($(wc -l <{count}))) in {runs_that_fail}) echo 1 2;; *) {solve};; esac"
    return f"echo >>{count}; {choice}"


@pytest.mark.parametrize("runs", ["1", "*[13579]", "*[02468]", "1|4|7", "4", "6"])
def test_one_wrong_answer_is_final(drive, cli, home, runs):
    result = drive(
        *FLOOR, "--vs", f"day24:mine={counted(home, runs, f'{cli} day24 {{input}}')}", rounds=4
    )
    assert (result.code, outside_rows(result)["mine"].result.status) == (1, "wrong")


def test_check_forgives_no_wrong_run_either(drive, cli, home):
    command = counted(home, "*[02468]", f"{cli} day24 {{input}}")
    assert drive("--check", "--filter", "seed 202[01]", "--vs", f"day24:mine={command}").code == 1


def test_a_cache_on_disk_is_named_and_wins_nothing(drive, cli, home):
    solve = f"{cli} day24 {{input}}"
    cached = f"[ -e seen ] || sleep 1; : >>seen; {solve}"
    result = drive(*FLOOR, "--vs", f"day24:mine={cached}", "--was", f"sleep 0.1; {solve}")
    assert "may keep a cache on disk" in said(result) and "speed-up  -" not in result.out
    (line,) = (line for line in result.out.splitlines() if "mine (slow first run)" in line)
    assert line.startswith(" ")


def test_advice_fits_the_failure(drive, cli, home):
    result = drive(
        *FLOOR,
        *("--vs", f"day24:module={sys.executable} -c 'import absent' {{input}}"),
        *("--vs", "day24:own=echo 1 2", "--own-input", home / "input.txt"),
    )
    rows = outside_rows(result)
    assert "No module named" in result.err and "--own-input" not in rows["module"].result.detail
    assert "final newline" in rows["own"].result.detail


def test_what_is_shared_holds_nothing_that_a_program_printed(drive, home):
    (home / "game.txt").write_text("171717,181818,191919")
    programs = (
        "--vs=day15:echoes=cat {input}",
        "--vs=day15:dies=echo some-user >&2; cat {input}; exit 1",
    )
    result = drive(
        "--quick", "--filter", "day15/.*/zoned", "--day15", home / "game.txt", *programs, plots=True
    )
    for secret in ("181818", "some-user"):
        holding = [f.name for f in result.folder.rglob("*.*") if secret.encode() in f.read_bytes()]
        assert holding == ["failures.log"] and secret in result.err


def test_was_that_is_the_same_command_is_pointed_out(drive, cli, takes):
    takes(lambda contender: (1, 0))
    solve = f"{cli} day24 {{input}}"
    assert "very same command" in said(drive(*FLOOR, "--vs", f"day24:mine={solve}", "--was", solve))
