"""What each layout changed from the one before: in its counts, and in its time."""

from collections.abc import Iterable

from runner.analyse.steps import Lesson, Step
from runner.model import Row, Run
from runner.report import text
from runner.report.document import Line, Table, measured
from runner.report.tabular import name_cell, peak_cell

NAMES = {
    "instructions": "instructions",
    "read_misses": "read misses",
    "write_misses": "write misses",
    "branch_misses": "mispredicted branches",
}
MISS = "A miss goes to main memory. A program waits for a read that misses, but not for a write."
NEGLIGIBLE = 0.0005  # for each unit of work


def method(run: Run, lesson: Lesson) -> str:
    workload, unit = lesson.standing.workload, lesson.standing.problem.unit
    simulation = next((s for s in run.simulations if s.puzzle == workload.puzzle), None)
    if not simulation:
        return run.counts_missing or "No simulated counts: add --explain to get them."
    cache = f"a last-level cache of {text.bare(text.memory(simulation.cache_bytes))}"
    job = f"the same job with {cache}"
    if simulation.size < workload.size:
        job = f"only {text.counted(simulation.size, unit)}, with {cache} scaled to match"
    return f"The counts are Cachegrind's, on {job}. {MISS}"


def table(lesson: Lesson) -> Table:
    def shown(count: float) -> str:
        return text.number(count) if count >= NEGLIGIBLE else f"<{NEGLIGIBLE}"

    table = Table(f"Simulated counts for each {lesson.standing.problem.work_unit or 'run'}", [])
    for result in (each for each in reversed(lesson.standing.ranked) if each.row.counts):
        counts = {NAMES[name]: measured(n, shown) for name, n in vars(result.row.counts).items()}
        rest = {
            "peak memory": peak_cell(result),
            "time": measured(result.time.median, text.duration),
        }
        table.lines.append(Line({"contender": name_cell(result.row), **counts, **rest}))
    return table


def count_changes(now: Row, then: Row, names: Iterable[str] = NAMES) -> list[str]:
    """A phrase for each of those counts that is not next to nothing on both sides."""
    if not now.counts or not then.counts:
        return []
    each = ((getattr(now.counts, name), getattr(then.counts, name), NAMES[name]) for name in names)
    return [_change(a, b, things) for a, b, things in each if max(a, b) >= NEGLIGIBLE]


def _change(now: float, then: float, things: str) -> str:
    if now < NEGLIGIBLE:
        return f"next to no {things}"
    if then < NEGLIGIBLE:
        return f"{text.number(now)} {things} in place of next to none"
    if abs(now / then - 1) < 0.01:
        return f"about as many {things}"
    factor = max(now / then, then / now)
    amount = f"{abs(now / then - 1):.0%}" if factor < 2 else text.times(factor)
    return f"{amount} {'more' if now > then else 'fewer'} {things}"


def sentence(step: Step) -> str:
    result, before, backend = step.result, step.before, step.backend
    is_direct = before.name == backend.builds_on and backend.change
    change = f"it {backend.change}" if is_direct else backend.summary
    opening = f"From {before.name} to {result.name}: {change}."
    timed = f"it is {text.comparison(result, before)}"
    if not step.predicted:
        return f"{opening} As timed, {timed}."
    counts = text.listed(count_changes(result.row, before.row, step.telling))
    predicted = f"It has {counts}, which predicts {text.faster_or_slower(step.predicted)}."
    ending = ", so the counts do not explain this step" if step.is_unexplained else ""
    return f"{opening} {predicted} As timed, {timed}{ending}."
