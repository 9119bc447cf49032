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


def standing_of(result: Result, standing: Standing) -> str:
    """A row against the best in a word or a figure, no surer than in the table."""
    if result in standing.leaders:
        return "level" if len(standing.leaders) > 1 else "best"
    return ratio(result.against_best).split()[0] if result.against_best else "not ranked"


def comparison(result: Result, other: Result) -> str:
    """How `result` stands to `other`, to follow "is"."""
    against = result.over(other)
    if result.is_level_with(other):
        return f"level with {other.name} ({why_level([against])})"
    claim = f"{faster_or_slower(against.median)} than {other.name}"
    if against.low is None:
        return f"about {claim} (too few rounds to be sure)"
    return f"{claim} {ratio(other.over(result) if against.median < 1 else against).split()[1]}"


def why_level(ratios: list[Ratio]) -> str:
    verdicts = {against.verdict for against in ratios}
    if verdicts == {"tie"}:
        return f"tied within {TIE_MARGIN:.0%}"
    return "too few rounds to tell" if "too few rounds" in verdicts else "the order is undecided"
