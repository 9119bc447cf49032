"""Which of the numbers that a program prints are its answers."""

import pytest

from runner.errors import Failure
from runner.model import Answer
from runner.races.solvers import judge


def parts(first, second):
    return [Answer(2020, first), Answer(30_000_000, second)]


@pytest.mark.parametrize(
    "output",
    [
        "436\n175594\n",
        "Day 15\nPart 1: 436\nPart 2: 175594",
        "(436, 175594)",
        "436,175594",
        "The 2020th is 436. The 30,000,000th is 175,594.",
        "\x1b[1;32m436\x1b[0m \x1b[32m175594\x1b[0m",
        '{"part1":436,"part2":175594}',
        "part1-436 in 0.2 s\r\npart2 - 175594 in 9 s\r\n",
        "9" * 10_000 + " 436 7 175594",
    ],
)
def test_answers_are_found_in_any_text(output):
    judge.require(output, parts(436, 175594))


@pytest.mark.parametrize(
    ("output", "first", "second"),
    [
        ("", 436, 175594),
        ("175594 436", 436, 175594),
        ("4360 175594", 436, 175594),
        ("0.436 175594", 436, 175594),
        ("436.5 175594", 436, 175594),
        ("-436 175594", 436, 175594),
        ("part1=-436 175594", 436, 175594),
        ("7", 7, 7),
        ("Part 1: 9\nPart 2: 2578", 1, 2578),
        ("part_1: 9\nP2: 9", 1, 2),
        ("Day 24\n10\n2208", 24, 2208),
        ("Day 100: 2208", 100, 2208),
        ("took 436 ms\n175594", 436, 175594),
    ],
)
def test_lookalikes_are_not_answers(output, first, second):
    with pytest.raises(Failure) as caught:
        judge.require(output, parts(first, second))
    assert caught.value.status == "wrong"


def test_an_answer_may_equal_its_label():
    judge.require("Day 24 Part 1: 1\nPart 2: 24", parts(1, 24))
    judge.require("Part 1 1\nPart 2 2", parts(1, 2))


def test_a_sized_program_is_judged_by_its_last_number():
    judge.require("0: 341\n1,000: 234,677\n", [Answer(1000, 234677)])
    judge.require("436 (12 ms)", [Answer(2020, 436)])
    with pytest.raises(Failure):
        judge.require("436 then 5", [Answer(2020, 436)])


COUNTS = [527, *(600 + day * 37 % 3000 for day in range(1, 100)), 4241]
BOTH = [Answer(0, 527), Answer(100, 4241)]


def verdict(template, expected=BOTH, part=None):
    output = template.format(
        log="\n".join(f"Day {day}: {count}" for day, count in enumerate(COUNTS)),
        columns="\n".join(f"{day} {count}" for day, count in enumerate(COUNTS)),
        bare="\n".join(map(str, COUNTS)),
        count="\n".join(map(str, range(1, 5001))),
    )
    try:
        judge.require(output, expected, part)
    except Failure as failure:
        return failure.status
    return "right"


@pytest.mark.parametrize(
    "output",
    [
        "At first 527 tiles.\nAfter 100 days, 4241 tiles.",
        "527.0\n4241.0",
        "{log}\nPart 1: 527\nPart 2: 4241",
        "{log}",
        "{bare}",
        "527\n{columns}",
        "{bare}\n527\n4241",
        "Read 583 lines\n{log}\n4241",
        "Part 1: 527 (2.0ms @ 470 samples)\nPart 2: 4241 (31.5ms @ 12 samples)",
        "527 4241\nelapsed 0:00:01.25",
        "527\n4241\nTime: 1234\ngrid size 140",
        "527\n4241\n2.0",
        "527\nPart 1 took 35\n4241\nPart 2 took 200",
        "Part 1\n527\nPart 2\n4241",
        "Running part 1\nRunning part 2\n527\n4241",
        "part a: 527\npart a timing: 0.007\npart b: 4241\npart b timing 2.45",
        "Part one: 10\nPart two: 2208\nPart one: 527\nPart two: 4241",
        "10\n527\n2208\n4241",
        "Part 1: 527\nPart 2: 4241\nExample part 2: 2208",
        "Part 1: 583 flips, 527 black\nPart 2: after 100 days there are 4241",
        "Part 1: 527 black, 56 white\nPart 2: 4241 black tiles after 100 days\n153",
        "Part 1: 527 (expected 527)\nPart 2: 4241 (expected 4241)",
        "Parts 1 and 2: 527 4241",
        "527 is the answer to part 1\n4241 is the answer to part 2",
        "Part 2: 4241\nPart 1: 527",
        "part 1: 527\npart 1: 4241",
        "Part 1:\n527\nPart 2:\n4,241",
        "527\n4241\nPart 1: 0.2 ms\nPart 2: 31 ms",
    ],
)
def test_right_programs_pass(output):
    assert verdict(output) == "right"


@pytest.mark.parametrize(
    "output",
    [
        "{log}\nPart 1: 527\nPart 2: 4000",
        "{log}\nPart 1: 500\nPart 2: 4241",
        "{log}\n527\n4000",
        "{log}\n500\n4241",
        "{log}\nThere are 4000 tiles",
        "{columns}\n0",
        "{bare}\n527\n4000",
        "{bare}\n500\n4241",
        "{log}\nDay 101: 4300\n4300",
        "{count}",
        "Part 1: 527\nPart 2: 4000 (expected 4241)",
        "527\n4000, but should be 4241",
        "527\n4000 (4241)",
        "Part 1: 527\nDay 100: 4241\nPart 2: None",
        "part 1: 527\npart 1: 4000",
        "Part 1: 527\nDay 100: 4241\nPart 2 (fastest): 4242",
        "Part 1: 527\nDay 100: 4241\nPart 2: not implemented",
        "Part 1: 527\nDay 100: 4241\nPart 2:",
        "Part 1: 527\nDay 100: 4241\nPart two: None",
        "Part 1: 527\nDay 100: 4241\nPart 2: 4240.5",
        "Part 1: 527\nDay 100: 4241\nPart 2: 18446744073709551615",
        "Part 1: 4241\nPart 2: 527\n4241",
        "527 4241\nPart 2: 4000",
        "Part 1: 527\nPart 2: 4241\nPart 2: 4000",
    ],
)
def test_the_right_numbers_somewhere_are_not_enough(output):
    assert verdict(output) in ("wrong", "unclear")
    assert verdict(output) == "wrong" or output == "527 4241\nPart 2: 4000"


def test_a_wrong_program_is_shown_with_the_answers_that_it_gave():
    with pytest.raises(Failure) as caught:
        judge.require("Day 0: 527\nDay 100: 4241\nPart 1: 527\nPart 2: 9", BOTH)
    assert caught.value.output == "It gave 527, 9." and "9" not in caught.value.detail


@pytest.mark.parametrize("output", ["527\n4241\n153", "527\nBlack: 4241\nBlack: 4300"])
def test_an_ambiguous_output_gets_advice(output):
    with pytest.raises(Failure, match="perhaps not.*Part 1:") as caught:
        judge.require(output, BOTH)
    assert caught.value.status == "unclear"


@pytest.mark.parametrize(
    "after", [" (2.0ms @ 470 samples)", "\n0:00:01.25", " in 12 milliseconds", ".0", "\ntook 35"]
)
def test_timings_may_follow_a_sized_programs_answer(after):
    assert verdict(f"4241{after}", BOTH[1:]) == "right"
    assert verdict(f"{{log}}\n4000{after}", BOTH[1:]) == "wrong"


def test_one_part_alone():
    assert verdict("Part 1: 527\nPart 2: 9", BOTH[:1], part=1) == "right"
    assert verdict("{columns}", BOTH[1:], part=2) == "right"
    assert verdict("Part 1: 4241\nPart 2: 9", BOTH[1:], part=2) == "wrong"
    with pytest.raises(Failure, match="add --part 2"):
        judge.require("4241", BOTH)
