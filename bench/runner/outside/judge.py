"""Finds the answers in whatever an outside program prints."""

from __future__ import annotations

import re

from runner.errors import Failure
from runner.measure.children import COLOUR
from runner.model import Answer

NOT_AN_ANSWER = re.compile(
    r"""
      (?<![a-z]) (?:part|pt|p|star|task) [ \t#._-]* 0?[12] (?!\d|,\d{3})   # Part 1
    | (?<![a-z]) (?:day|d) [ \t#._-]* (?:15|24) (?!\d|,\d{3})              # Day 24
    | (?<![a-z]) (?:day|turn|answer|solution|result|puzzle|problem)
        [ \t#._-]* \d[\d,_]{0,20} (?=[ \t]*[:=)])                          # Day 100:
    | (?<![a-z]) (?:aoc|advent[ ]of[ ]code) [ \t#._-]* 2020 (?!\d)
    | (?<![\d,.]) \d{1,20} (?:,\d{3}){0,6} (?:st|nd|rd|th) \b              # 2020th
    | (?<![\d,.]) \d{1,20} (?:\.\d+)? [ ]? (?:[nuµμm]?s|secs?|seconds) \b  # 12 ms
    | (?<!\d) \d+ (?:\.\d+)+ (?:e[+-]?\d+)?                                # 0.436
    | (?<![\w:=-]) - \d+ | (?<=[:=]) - \d+                                 # -436
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)

# A comma may part two answers or group the digits of one, so an output has two readings.
READINGS = (
    re.compile(r"\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+", re.ASCII),
    re.compile(r"\d+", re.ASCII),
)
LONGEST_NUMBER = 19


def readings(output: str) -> list[list[int]]:
    """The whole numbers in `output`, apart from those in labels."""
    text = NOT_AN_ANSWER.sub(" ", COLOUR.sub("", output))
    found = ([re.sub("[,_]", "", word) for word in pattern.findall(text)] for pattern in READINGS)
    return [[int(word) for word in words if len(word) <= LONGEST_NUMBER] for words in found]


def require_in_order(output: str, expected: list[Answer]) -> None:
    """Passes if every answer appears, in order, whatever lies between."""
    options = readings(output)
    for numbers in options:
        rest = iter(numbers)
        if all(answer.value in rest for answer in expected):
            return
    raise _wrong(options[0], expected)


def require_last(output: str, expected: Answer) -> None:
    options = readings(output)
    if not any(numbers[-1:] == [expected.value] for numbers in options):
        raise _wrong(options[0][-1:], [expected])


def _wrong(numbers: list[int], expected: list[Answer]) -> Failure:
    wanted = " then ".join(str(answer.value) for answer in expected)
    if not numbers:
        return Failure("wrong", f"expected {wanted}, but found no number on standard output")
    found = ", ".join(map(str, numbers[:6])) + (", ..." if len(numbers) > 6 else "")
    given = [Answer(answer.at, n) for answer, n in zip(expected, numbers, strict=False)]
    clear = len(numbers) == len(expected)
    return Failure("wrong", f"expected {wanted}, but found {found}", given if clear else [])
