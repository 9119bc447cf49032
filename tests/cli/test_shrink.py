"""layoutbench-micro shrink, with the test as the parent that tries each candidate."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def command(program, tmp_path):
    if not Path(f"{program}-micro").exists():
        pytest.skip("layoutbench-micro was not built")

    def make(puzzle, text, *words):
        (tmp_path / "case.txt").write_text(text)
        return [f"{program}-micro", "shrink", puzzle, tmp_path / "case.txt", *map(str, words)]

    return make


@pytest.fixture
def shrink(command, tmp_path):
    def smallest(fails, puzzle, text, last, *options):
        offered, pipe = [(text, last)], subprocess.PIPE
        words = command(puzzle, text, last, *options)
        with subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True) as child:
            for line in child.stdout:
                offered.append(((tmp_path / "case.txt").read_text(), int(line)))
                print("fails" if fails(*offered[-1]) else "passes", file=child.stdin, flush=True)
        assert child.returncode == 0
        assert len(set(offered)) == len(offered)
        return [case for case in offered if fails(*case)][-1]

    return smallest


def test_it_finds_the_least_number_and_turn(shrink):
    def fails(text, last):
        return last >= 37 and max(map(int, text.split(","))) >= 256

    assert shrink(fails, "day15", "3,9,70000,4,1\n", 2020) == ("256\n", 37)


def test_a_repeat_stays_a_repeat(shrink):
    def fails(text, _):
        numbers = text.strip().split(",")
        return len(set(numbers)) < len(numbers)

    assert shrink(fails, "day15", "900,4,900,17", 2020) == ("0,0\n", 1)


def test_steps_stay_whole_and_a_fixed_size_stays(shrink):
    found = shrink(lambda text, _: "nw" in text, "day24", "ese\nwnwswe\nee\n", 5, "--fixed-size")
    assert found == ("nw\n", 5)


def test_a_pattern_moves_as_one(shrink):
    def fails(text, _):
        paths = text.split()
        return len(set(paths)) < len(paths)

    assert shrink(fails, "day24", "seseseee\nw\nseseseee\n", 9) == ("ew\new\n", 0)


@pytest.mark.parametrize(
    ("text", "replies", "code", "said"),
    [
        ("0,3,6\n", "", 0, ""),
        ("0,3,6\n", "maybe\n", 2, "fails or passes"),
        ("0, 3, 6\n", "", 2, "only clean text"),
    ],
)
def test_how_it_ends(command, text, replies, code, said):
    words = command("day15", text, 2020)
    done = subprocess.run(words, input=replies, capture_output=True, text=True, check=False)
    assert done.returncode == code and said in done.stderr
    assert len(done.stdout.split()) <= 1
