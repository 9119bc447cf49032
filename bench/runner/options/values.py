"""Each function here reads the value of one kind of option, and refuses a bad one."""

import argparse
import math
import os
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from runner.errors import Refusal

LARGEST_NUMBER = 10**9
LONGEST_COUNT = 99
# The forms are 2000000, 2_000_000, 2,000,000 and 2e6.
COUNT = re.compile(
    r"\d{1,20}(_\d{1,20})* | \d{1,3}(,\d{3})+ | \d{1,20}(\.\d{1,20})?[eE]\+?\d\d?",
    re.ASCII | re.VERBOSE,
)


def folder(text: str) -> Path:
    # Unlike Path's methods, these two never raise.
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    if not text or not os.path.isdir(path):  # noqa: PTH112
        raise Refusal(f"--in {text}: no such folder")
    return path.absolute()


def count(text: str) -> int:
    if len(text) <= LONGEST_COUNT and COUNT.fullmatch(text):
        number = Fraction(re.sub("[,_]", "", text))
        if number >= 1 and number.denominator == 1:
            return int(number)
    raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise Refusal(f"--filter {text!r}: not a regular expression: {error}") from error


def positive_number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if 0 < number <= LARGEST_NUMBER:
        return number
    raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")


def whole_number(most: int) -> Callable[[str], int]:
    """Makes a reader for the numbers from 1 to `most`."""

    def read(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = 0
        if 1 <= number <= most:
            return number
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {most}, not {text!r}")

    return read
