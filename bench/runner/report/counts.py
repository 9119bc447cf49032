"""Cachegrind's counts are put into a table and into words here."""

from runner.analyse.rankings import Ranking
from runner.model import USUAL_PAGES, Row, Run
from runner.report import tables, text
from runner.report.colours import Palette
from runner.report.document import Block, Cell, Line, Table, measured

# These are the fields of Counts, with what a reader calls each.
NAMES = {
    "instructions": "instructions",
    "read_misses": "read misses",
    "write_misses": "write misses",
    "branch_misses": "mispredicted branches",
}
MISS = "A miss goes to main memory. A program waits for a read that misses, but not for a write."
NEGLIGIBLE = 0.0005  # for each unit of work
AS_MANY = 0.01  # a smaller change is none


def counted_ranking(rankings: list[Ranking]) -> Ranking | None:
    """Finds the ranking whose rows were counted. A topic has one at most."""
    for ranking in reversed(rankings):
        if any(timed.row.result.counts for timed in ranking.ranked):
            return ranking
    return None


def blocks(run: Run, ranking: Ranking, palette: Palette) -> list[Block]:
    """Gives the table, how it was made, and why any row is missing from it."""
    found: list[Block] = [table(ranking, palette), method(run, ranking)]
    countable = [timed.row for timed in ranking.ranked if timed.row.pages == USUAL_PAGES]
    if run.simulations and not all(row.result.counts for row in countable):
        found.append(run.counts_missing)
    return found


def table(ranking: Ranking, palette: Palette) -> Table:
    lines = []
    for timed in reversed(ranking.ranked):
        counts = timed.row.result.counts
        if not counts:
            continue
        cells: dict[str, Cell | None] = {"contender": tables.name_cell(timed.row, palette)}
        for field, name in NAMES.items():
            cells[name] = measured(getattr(counts, field), _figure)
        cells["peak memory"] = tables.peak_cell(timed)
        cells["time"] = measured(timed.time.median, text.duration)
        lines.append(Line(cells))
    return Table(f"Simulated counts for each {ranking.topic.work_unit or 'run'}", lines)


def _figure(count: float) -> str:
    return text.number(count) if count >= NEGLIGIBLE else f"<{NEGLIGIBLE}"


def method(run: Run, ranking: Ranking) -> str:
    simulations = [each for each in run.simulations if each.topic == ranking.topic.name]
    if not simulations:
        return run.counts_missing or "No simulated counts: add --explain to get them."
    simulation = simulations[0]
    cache = f"a last-level cache of {text.bare(text.memory(simulation.cache_bytes))}"
    if simulation.size < ranking.workload.size:
        size = text.counted(simulation.size, ranking.topic.unit)
        job = f"only {size}, with {cache} scaled to match"
    else:
        job = f"the same job with {cache}"
    return f"The counts are Cachegrind's, on {job}. {MISS}"


def changes(now: Row, then: Row) -> list[str]:
    """Gives a phrase for each count, unless it is next to nothing on both sides."""
    if not now.result.counts or not then.result.counts:
        return []
    phrases = []
    for field in NAMES:
        new = getattr(now.result.counts, field)
        old = getattr(then.result.counts, field)
        if max(new, old) >= NEGLIGIBLE:
            phrases.append(_change(new, old, NAMES[field]))
    return phrases


def _change(now: float, then: float, things: str) -> str:
    if now < NEGLIGIBLE:
        return f"next to no {things}"
    if then < NEGLIGIBLE:
        return f"{text.number(now)} {things} in place of next to none"
    change = abs(now / then - 1)
    if change < AS_MANY:
        return f"about as many {things}"
    factor = max(now / then, then / now)
    amount = f"{change:.0%}" if factor < 2 else text.times(factor)
    direction = "more" if now > then else "fewer"
    return f"{amount} {direction} {things}"
