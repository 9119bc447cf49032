"""Numbers and names as a reader sees them."""

import re
from collections.abc import Sequence

from runner.analyse.standings import Result, Standing
from runner.analyse.stats import TIE_MARGIN, Ratio
from runner.model import COMMANDS, Problem, Row, Run, Status

STATUS_NAMES: dict[Status, str] = {
    "wrong": "WRONG ANSWER",
    "unclear": "UNCLEAR ANSWER",
    "crashed": "CRASHED",
    "timed-out": "TIMED OUT",
    "flooded": "TOO MUCH OUTPUT",
    "over-time": "too slow",
    "over-memory": "too big",
    "skipped": "skipped",
}

MARKS = "≈ marks too few rounds to be sure, and ? marks what is undecided."

# Control codes, line separators, direction overrides, and what UTF-8 or XML can't hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """One line that can't steer a terminal or break a file: odd characters are spelt out."""
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return UNPRINTABLE.sub(lambda odd: ascii(odd.group())[1:-1], spaced)


def number(value: float) -> str:
    """Three significant digits, never in exponent form."""
    rounded = float(f"{value:.3g}")
    exponent = int(f"{rounded:e}".partition("e")[2])
    return f"{rounded:,.{max(0, 2 - exponent)}f}" if rounded else "0"


def bare(figure: str) -> str:
    """Without trailing zeros, for a figure that was not measured."""
    return re.sub(r"(\.\d*[1-9])0+|\.0+(?!\d)", r"\1", figure)


def _scaled(value: float, base: int, units: Sequence[str]) -> str:
    power: int = sum(value >= base**each * 0.9995 for each in range(1, len(units)))
    return number(value / base**power) + units[power]


def duration(seconds: float) -> str:
    return _scaled(seconds * 1e12, 1000, [" ps", " ns", " µs", " ms", " s"])


def memory(count: float) -> str:
    words = _scaled(count, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])
    return bare(words) if count < 1024 else words


def count(value: float) -> str:
    """30M for 30,000,000, where room is short."""
    return bare(_scaled(value, 1000, ["", "k", "M", "G"]))


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def times(factor: float) -> str:
    return number(factor) + "×"


def faster_or_slower(ratio: float) -> str:
    """Of a ratio of two times."""
    return f"{times(1 / ratio)} faster" if ratio < 1 else f"{times(ratio)} slower"


def listed(items: Sequence[str]) -> str:
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])} and {items[-1]}"


def status_name(row: Row) -> str:
    """Why a row has no time."""
    return STATUS_NAMES.get(row.status, "missing")


def heading(problem: Problem) -> str:
    return ", ".join(filter(None, [problem.title, problem.subject]))


def title(standing: Standing) -> str:
    if standing.problem.name == COMMANDS:
        return "timed from start to exit"
    size = counted(standing.workload.size, standing.problem.unit)
    return f"{standing.workload.name}: {size}, {standing.harness.replace('-', ' ')}"


def full_title(standing: Standing) -> str:
    return f"{standing.problem.title}, {title(standing)}"


def commit(name: str) -> str:
    return re.sub(r"(?<=^[0-9a-f]{7})[0-9a-f]+", "", name)


def describe(run: Run) -> str:
    return f"{run.machine.cpu}, {run.machine.compiler}, {run.tier} tier, {run.started[:10]}."


def ratio(value: Ratio) -> str:
    """The same words in every table and plot. ≈ marks a ratio with no interval."""
    if value.low is None or value.high is None:
        return "≈" + times(value.median)
    note = f" {value.verdict}" if value.verdict in ("tie", "undecided") else ""
    return f"{times(value.median)} ({number(value.low)}–{number(value.high)}){note}"


def short_ratio(value: Ratio) -> str:
    """Where there is no room for the interval. ? marks a ratio that is undecided."""
    if value.verdict == "too few rounds":
        return "≈" + times(value.median)
    return times(value.median) + ("?" if value.verdict == "undecided" else "")


def standing_of(result: Result, standing: Standing) -> str:
    """A row against the best in a word or a figure, no surer than in the table."""
    best = standing.ranked[0] if standing.ranked else None
    if not best or not result.against_best:
        return "not ranked"
    if result is best:
        is_open = any(best.is_undecided_against(other) for other in standing.ranked)
        if is_open:
            return "best?"
        return "level" if len(standing.leaders) > 1 else "best"
    return "level" if result.is_level_with(best) else short_ratio(result.against_best)


def interval(value: Ratio) -> str:
    return f"({number(value.low or 0)}–{number(value.high or 0)})"


def comparison(result: Result, other: Result, other_name: str = "") -> str:
    """How `result` stands to `other`, to follow "is"."""
    name = other_name or other.name
    against = result.over(other)
    if result.is_level_with(other):
        return f"level with {name} (tied within {TIE_MARGIN:.0%})"
    if result.is_undecided_against(other):
        return f"not shown to be faster or slower than {name} ({why_undecided([against])})"
    # The gain has a median of its own, which for an even count is not quite the inverse.
    shown = other.over(result) if against.median < 1 else against
    claim = f"{times(shown.median)} {'faster' if against.median < 1 else 'slower'} than {name}"
    if against.low is None:
        return f"about {claim} (too few rounds to be sure)"
    return f"{claim} {interval(shown)}"


def why_undecided(ratios: list[Ratio]) -> str:
    if any(against.verdict == "too few rounds" for against in ratios):
        return "too few rounds to tell"
    return "the order is undecided"
