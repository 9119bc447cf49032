"""layoutbench-micro, and the workloads file."""

import json
import subprocess
import sys

import pytest

from runner.measure.build import Build
from runner.races.lesson.library import Library


@pytest.fixture
def micro(bin_dir):
    def run(*arguments):
        command = [bin_dir / "layoutbench-micro", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def time_game(micro, tmp_path):
    def run(start, *options):
        (tmp_path / "game.txt").write_text(start)
        done = micro("time", "day15", tmp_path / "game.txt", "--benchmark_format=json", *options)
        rows = json.loads(done.stdout or '{"benchmarks": []}')["benchmarks"]
        return done.returncode, {row["name"].partition("/")[0]: row for row in rows}

    return run


@pytest.mark.parametrize(
    ("start", "answers"),
    [
        ("0,3,6", ["2020=436"]),
        ("0,3,6", ["2=3"]),
        ("0,3,6", ["3=6", "4=0", "9=4"]),
        ("4294967295,0,4294967295", ["1=4294967295", "4=2", "2020=282"]),
    ],
)
def test_it_walks_the_registry(time_game, bin_dir, start, answers):
    code, rows = time_game(start, "--iterations", 2, *(w for a in answers for w in ("--expect", a)))
    names = {each.name for each in Library(Build(bin_dir)).layouts("day15") if not each.skipped}
    assert code == 0
    assert set(rows) == names | {"auto", "+parse", "+limit"}
    assert rows["auto"]["label"] in names
    assert all(row["peak_bytes"] > 0 and "page_faults" in row for row in rows.values())


def test_a_wrong_answer_fails_every_solver(time_game):
    code, rows = time_game("0,3,6", "--expect", "2020=437", "--iterations", 2)
    del rows["+parse"]
    assert code == 1
    assert {row["error_message"] for row in rows.values()} == {"wrong: 2020=436"}


def test_every_timed_solve_is_checked(time_game, faulty_plugin):
    options = ["--expect", "2020=436", "--plugin", faulty_plugin("WRONG_LATER", "mine")]
    assert time_game("0,3,6", *options, "--case", "mine", "--warm-up", "--iterations", 1)[0] == 0
    assert time_game("0,3,6", *options, "--case", "mine", "--warm-up", "--iterations", 5)[0] == 1


def test_matching_nothing_is_an_error(time_game):
    assert time_game("0,3,6", "--expect", "2020=436", "--case", "nothing") == (2, {})


def test_reads_match_a_plain_count(micro, tmp_path):
    (tmp_path / "game.txt").write_text("0,3,6")
    expected, spoken_on, number = {}, {0: 1, 3: 2}, 6
    for turn in range(3, 5000):
        band = expected.setdefault(max(64, 1 << (4 * number).bit_length()), [0, 0])
        band[number not in spoken_on] += 1
        spoken_on[number], number = turn, turn - spoken_on.get(number, turn)
    lines = micro("reads", "day15", tmp_path / "game.txt", 5000).stdout.splitlines()
    assert {int(b): [int(s), int(n)] for b, s, n in map(str.split, lines)} == expected


def test_peak_memory_is_the_childs_own(micro, tmp_path):
    def measure(*command):
        micro("spawn", tmp_path / "out", *command)
        code, _, peak, *_ = (tmp_path / "out").read_text().split()
        return int(code), int(peak) >> 20

    ballast = b"x" * (200 << 20)
    code, small = measure("sh", "-c", "exit 7")
    assert (code, small < 50, len(ballast) >> 20) == (7, True, 200)
    assert 100 <= measure(sys.executable, "-c", "b'x' * (100 << 20)")[1] < 150


def test_the_shipped_inputs_are_those_of_the_workloads(root, bin_dir):
    build = Build(bin_dir)
    for name, puzzle in Library(build).puzzles.items():
        assert len({each.name for each in puzzle.workloads}) == len(puzzle.workloads)
        for each in puzzle.workloads:
            file = (
                root
                / f"bench/inputs/{name}-{'second' if each.tier == 'second' else each.shape}.txt"
            )
            assert (
                build.ask("gen", name, f"--shape={each.shape}", f"--seed={each.seed}")
                == file.read_text()
            )
