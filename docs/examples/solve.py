"""A Day 15 solver to race: solve.py INPUT [TURNS]. It has one fault, which --check finds."""

import sys
from pathlib import Path


def play(start: list[int], turns: int) -> int:
    spoken_on = {number: turn for turn, number in enumerate(start[:-1], 1)}
    number = start[-1]
    for turn in range(len(start), turns):
        spoken_on[number], number = turn, turn - spoken_on.get(number, turn)
    return number


start = [int(word) for word in Path(sys.argv[1]).read_text().split(",")]
if len(sys.argv) > 2:
    print(play(start, int(sys.argv[2])))
else:
    print("Part 1:", play(start, 2020))
    print("Part 2:", play(start, 30_000_000))
