"""What the program prints when all goes well."""

import hashlib
import json
import os
import pty
import re
import shutil
import subprocess

import pytest


def test_both_parts(run, floors):
    assert run("day15", "--start", "0,3,6").stdout == "Part 1: 436\nPart 2: 175594\n"
    assert run("day24", floors / "example.txt").stdout == "Part 1: 10\nPart 2: 2208\n"


def test_a_title_on_standard_input_gets_one_notice(run):
    done = run("day15", "-", "--turns", 2020, "--repeat", 3, stdin="Day 15\r\n0;3;6")
    assert done.stdout == "436\n"
    assert done.stderr == "<stdin>:1:1: skipped this line as a title\n"


@pytest.mark.parametrize(
    "turns", ["2020", "2_020", "2,020", "2.02e3", "202E+1", f"2.02{'0' * 30}e3"]
)
def test_forms_of_a_count(run, turns):
    assert run("day15", "--start=0,3,6", f"--turns={turns}").stdout == "436\n"


@pytest.mark.parametrize("backend", ["auto", "all"])
def test_streams(run, floors, backend):
    game = run("day15", "--start", "0,3,6", "--turns", 10, "--sequence", "--backend", backend)
    assert game.stdout.split() == list("0360331040")
    floor = run("day24", floors / "example.txt", "--days", 2, "--history", "--backend", backend)
    assert floor.stdout == "0 10\n1 15\n2 12\n"


def test_json(run, floors):
    found = json.loads(run("day24", floors / "example.txt", "--json", "--backend", "hash").stdout)
    assert found["answers"] == [{"at": 0, "value": 10}, {"at": 100, "value": 2208}]
    assert (found["puzzle"], found["backend"], found["threads"]) == ("day24", "hash", 1)
    assert found["peak_bytes"] > 2208 * 8
    assert isinstance(found["seconds"], float)


def test_all_reports_every_backend(run, floors):
    listed = [b["name"] for b in json.loads(run("list", "--json").stdout) if b["puzzle"] == "day24"]
    done = run("day24", floors / "example.txt", "--days", 10, "--backend", "all")
    assert done.stdout == "37\n"
    assert sorted(line.split()[0] for line in done.stderr.splitlines()) == sorted(listed)


def test_drawing(run, floors):
    drawn = run("day24", floors / "example.txt", "--draw").stdout
    assert drawn == (floors / "example.drawing").read_text()
    assert run("day24", floors / "example.txt", "--draw", "--days", 100).stdout.count("<>") == 2208
    assert run("day24", floors / "cancelled.txt", "--draw").stdout == ""


def pattern(rle):
    return "".join(line for line in rle.splitlines() if line[:1] not in "#x")


@pytest.mark.parametrize("days", [1, 100, 2100])
def test_golly_advances_the_rle_to_the_same_floor(run, floors, tmp_path, days):
    if not shutil.which("bgolly") and not os.environ.get("LAYOUTBENCH_REQUIRE_ALL"):
        pytest.skip("bgolly is not installed")
    start, end = tmp_path / "start.rle", tmp_path / "end.rle"
    start.write_text(run("day24", floors / "example.txt", "--rle").stdout)
    golly = ["bgolly", "-a", "QuickLife", "-m", str(days), "-i", str(days), "-o", end, start]
    subprocess.run(golly, check=True, capture_output=True)
    for threads in (1, 2):
        ours = run("day24", floors / "example.txt", "--rle", "--days", days, "--threads", threads)
        assert pattern(ours.stdout) == pattern(end.read_text())
        assert max(map(len, ours.stdout.splitlines())) <= 70


GENERATED = {
    "day15": "79111defd03a7b1b",
    "day15 --seed 7": "b1aa14a65a3f7ad2",
    "day24": "cc76012ff0eab025",
    "day24 --seed 7": "af27e142cfbfbbc4",
    "day24 --shape field": "6ac7d6bb7841d420",
    "day24 --shape clusters": "17eae6e1b5bd5abe",
    "day24 --shape lone": "6898f051220a44fc",
}


@pytest.mark.parametrize("words", GENERATED)
def test_generated_inputs_never_change(run, words):
    text = run("gen", *words.split()).stdout
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == GENERATED[words]


@pytest.mark.parametrize("seed", range(8))
def test_generated_inputs_look_real(run, seed):
    numbers = [int(n) for n in run("gen", "day15", "--seed", seed).stdout.split(",")]
    assert len(set(numbers)) == len(numbers) in (6, 7)
    assert max(numbers) <= 20

    text = run("gen", "day24", "--seed", seed).stdout
    lines = text.splitlines()
    assert 280 <= len(lines) <= 640
    assert all(10 <= len(re.findall("[ew]", line)) <= 22 for line in lines)
    black = int(run("day24", "-", "--days", 0, stdin=text).stdout)
    assert 20 <= (len(lines) - black) // 2 <= 40


def test_a_long_solve_shows_progress_on_a_terminal(program, floors):
    reader, terminal = pty.openpty()
    words = [program, "day24", floors / "example.txt", "--days", "1e5", "--backend", "hash"]
    with subprocess.Popen(words, stderr=terminal) as child:
        os.close(terminal)
        shown = os.read(reader, 200).decode()
        child.kill()
    os.close(reader)
    assert re.search(r"hash \[.*\] +\d+%  day \d+", shown)


def test_help_and_version(run):
    assert re.fullmatch(r"layoutbench \d+\.\d+\.\d+\n", run("--version").stdout)
    for command in ("list", "day15", "day24", "gen", "check", "simulate"):
        assert f"  {command} " in run("--help").stdout
        assert run(command, "--help").stdout.startswith(f"Usage: layoutbench {command}")
