"""Numbers and names are written here as a reader sees them."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from runner.analyse.rankings import Ranking
from runner.analyse.stats import Ratio, Verdict
from runner.model import Harness, Role, Row, Run, Status, Topic

STATUS_NAMES = {
    Status.WRONG: "WRONG ANSWER",
    Status.UNCLEAR: "UNCLEAR ANSWER",
    Status.CRASHED: "CRASHED",
    Status.TIMED_OUT: "TIMED OUT",
    Status.FLOODED: "TOO MUCH OUTPUT",
    Status.OVER_TIME: "too slow",
    Status.OVER_MEMORY: "too big",
    Status.SKIPPED: "skipped",
}
HARNESS_NAMES = {Harness.IN_PROCESS: "in process", Harness.WHOLE_PROCESS: "whole process"}
MARKS = "≈ marks too few rounds to be sure, and ? marks what is undecided."

# These are control codes, line separators, direction overrides, and what UTF-8 or XML can't hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
ROUNDS_UP = 0.9995  # from this share of the next unit, three digits would round up to it

Item = TypeVar("Item", bound=Hashable)


def plain(text: str) -> str:
    """Gives one line that can't steer a terminal or break a file. Odd characters are spelt out."""
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return UNPRINTABLE.sub(lambda odd: ascii(odd.group())[1:-1], spaced)


def distinct(items: Iterable[Item]) -> list[Item]:
    """Keeps the first of each, in order."""
    return list(dict.fromkeys(items))


def listed(items: Sequence[str]) -> str:
    if len(items) < 3:
        return " and ".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def number(value: float) -> str:
    """Gives three significant digits, and never an exponent."""
    rounded = float(f"{value:.3g}")
    if rounded == 0:
        return "0"
    exponent = int(f"{rounded:e}".partition("e")[2])
    decimals = max(0, 2 - exponent)
    return f"{rounded:,.{decimals}f}"


def bare(figure: str) -> str:
    """Takes the trailing zeros from a figure that was not measured."""
    return re.sub(r"(\.\d*[1-9])0+|\.0+(?!\d)", r"\1", figure)


def _scaled(value: float, base: int, units: Sequence[str]) -> str:
    power = 0
    while power + 1 < len(units) and value >= base ** (power + 1) * ROUNDS_UP:
        power += 1
    return number(value / base**power) + units[power]


def duration(seconds: float) -> str:
    return _scaled(seconds * 1e12, 1000, [" ps", " ns", " µs", " ms", " s"])


def memory(count: float) -> str:
    words = _scaled(count, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])
    return bare(words) if count < 1024 else words


def count(value: float) -> str:
    """Writes 30M for 30,000,000, where room is short."""
    return bare(_scaled(value, 1000, ["", "k", "M", "G"]))


def counted(amount: int, noun: str) -> str:
    return f"1 {noun}" if amount == 1 else f"{amount:,} {noun}s"


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def times(factor: float) -> str:
    return number(factor) + "×"


def faster_or_slower(time_ratio: float) -> str:
    if time_ratio < 1:
        return f"{times(1 / time_ratio)} faster"
    return f"{times(time_ratio)} slower"


def interval(value: Ratio) -> str:
    return f"({number(value.low or 0)}–{number(value.high or 0)})"


def ratio(value: Ratio) -> str:
    """A ratio has the same words in every table and plot. ≈ marks one with no interval."""
    if not value.has_interval:
        return "≈" + times(value.median)
    words = f"{times(value.median)} {interval(value)}"
    if value.verdict in (Verdict.TIE, Verdict.UNDECIDED):
        return f"{words} {value.verdict}"
    return words


def short_ratio(value: Ratio) -> str:
    """This is for where the interval has no room. ? marks a ratio that is undecided."""
    if not value.has_interval:
        return "≈" + times(value.median)
    if value.verdict == Verdict.UNDECIDED:
        return times(value.median) + "?"
    return times(value.median)


def status_name(row: Row) -> str:
    """Says why a row has no time."""
    if row.result.status == Status.CRASHED and row.role in (Role.OUTSIDE, Role.BASELINE):
        return "FAILED"  # it may only have been mistyped
    return STATUS_NAMES.get(row.result.status, "missing")


def heading(topic: Topic) -> str:
    return f"{topic.title}, {topic.subject}" if topic.subject else topic.title


def title(ranking: Ranking) -> str:
    workload = ranking.workload
    if workload.is_the_only_one:
        return "timed from start to exit"
    size = counted(workload.size, ranking.topic.unit)
    return f"{workload.name}: {size}, {HARNESS_NAMES[ranking.harness]}"


def full_title(ranking: Ranking) -> str:
    return f"{ranking.topic.title}, {title(ranking)}"


def commit(name: str) -> str:
    """Shortens a commit's hash to seven digits."""
    return re.sub(r"(?<=^[0-9a-f]{7})[0-9a-f]+", "", name)


def describe(run: Run) -> str:
    date = run.started[:10]
    return f"{run.machine.cpu}, {run.machine.compiler}, {run.tier} tier, {date}."
