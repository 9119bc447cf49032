"""Numbers and names as a reader sees them."""

import re
from collections.abc import Sequence

from runner.analyse.standings import Result, Standing
from runner.analyse.stats import TIE_MARGIN, Ratio
from runner.model import COMMANDS, Answer, Problem, Row, Run, Status

NOTHING = "–"
HARNESS_NAMES = {"in-process": "in process", "whole-process": "whole process"}
STATUS_NAMES: dict[Status, str] = {
    "ok": "ok",
    "wrong": "WRONG ANSWER",
    "unclear": "UNCLEAR ANSWER",
    "crashed": "CRASHED",
    "timed-out": "TIMED OUT",
    "flooded": "TOO MUCH OUTPUT",
    "over-time": "over its time budget",
    "over-memory": "over the memory budget",
    "skipped": "skipped",
    "missing": "missing",
}

# Control codes, line separators, direction overrides, and what UTF-8 or XML can't hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """One line that can't steer a terminal or break a file: odd characters are spelt out."""
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return UNPRINTABLE.sub(lambda odd: ascii(odd.group())[1:-1], spaced)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def number(value: float) -> str:
    """Three significant digits, never in exponent form."""
    rounded = float(f"{value:.3g}")
    if rounded == 0:
        return "0"
    exponent = int(f"{rounded:e}".partition("e")[2])
    return f"{rounded:,.{max(0, 2 - exponent)}f}"


def _scaled(value: float, units: Sequence[tuple[float, str]], exact: bool) -> str:
    scale, unit = next((pair for pair in units if value >= pair[0] * 0.9995), units[-1])
    digits = number(value / scale)
    if exact and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return f"{digits} {unit}"


def duration(seconds: float, exact: bool = False) -> str:
    """`exact` drops trailing zeros, for figures that were not measured."""
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps")]
    return _scaled(seconds, units, exact)


def memory(count: float, exact: bool = False) -> str:
    units = [(2**40, "TiB"), (2**30, "GiB"), (2**20, "MiB"), (2**10, "KiB"), (1, "B")]
    return _scaled(count, units, exact or count < 2**10)


def count(value: float) -> str:
    """30M for 30,000,000, where room is short."""
    return _scaled(value, [(1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")], True).replace(" ", "")


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def times(factor: float) -> str:
    return number(factor) + "×"


def interval(value: Ratio) -> str:
    if value.low is None or value.high is None:
        return ""
    return f"{number(value.low)}–{number(value.high)}"


def answers(given: Sequence[Answer]) -> str:
    return " / ".join(str(answer.value) for answer in given)


def size(standing: Standing) -> str:
    return counted(standing.workload.size, standing.problem.unit)


def heading(problem: Problem) -> str:
    return ", ".join(filter(None, [problem.title, problem.subject]))


def change(ratio: float) -> str:
    return f"{ratio - 1:+,.1%}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])} and {items[-1]}"


def status_name(row: Row) -> str:
    """Why a row has no time."""
    return STATUS_NAMES["missing" if row.status == "ok" else row.status]


def title(standing: Standing) -> str:
    if standing.problem.name == COMMANDS:
        return "Commands, timed from start to exit"
    return f"{standing.workload.name}: {size(standing)}, {HARNESS_NAMES[standing.harness]}"


def full_title(standing: Standing) -> str:
    puzzle = standing.problem
    return title(standing) if puzzle.name == COMMANDS else f"{puzzle.title}, {title(standing)}"


def commit(name: str) -> str:
    return re.sub(r"(?<=^[0-9a-f]{7})[0-9a-f]+", "", name)


def ratio(value: Ratio) -> str:
    """The same words in every table and plot. ≈ marks a ratio with no interval."""
    if value.low is None:
        return "≈" + times(value.median)
    note = f" {value.verdict}" if value.verdict in ("tie", "undecided") else ""
    return f"{times(value.median)} ({interval(value)}){note}"


def describe(run: Run) -> str:
    machine = run.machine
    return f"{machine.cpu}, {machine.compiler}, {run.tier} tier, {run.started[:10]}."


def standing_of(result: Result, standing: Standing) -> str:
    """A row against the best in a word or a figure, no surer than in the table."""
    against = result.against_best
    if result in standing.leaders:
        return "level" if len(standing.leaders) > 1 else "best"
    if against is None:
        return "not ranked"
    return "≈" * (against.low is None) + times(against.median)


def comparison(result: Result, other: Result) -> str:
    """How `result` stands to `other`, to follow "is"."""
    against = result.over(other)
    if result.is_level_with(other):
        return f"level with {other.name} ({why_level([against])})"
    word, factor = ("faster", other.over(result)) if against.median < 1 else ("slower", against)
    if factor.low is None:
        return f"about {times(factor.median)} {word} than {other.name} (too few rounds to be sure)"
    return f"{times(factor.median)} {word} than {other.name} ({interval(factor)})"


def why_level(ratios: list[Ratio]) -> str:
    verdicts = {against.verdict for against in ratios}
    if verdicts == {"tie"}:
        return f"tied within {TIE_MARGIN:.0%}"
    return "too few rounds to tell" if "too few rounds" in verdicts else "the order is undecided"
