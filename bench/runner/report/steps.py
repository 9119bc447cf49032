"""Why each layout is faster or slower than the one before, from the run's own figures."""

from dataclasses import asdict

from runner.analyse.steps import Lesson, Step
from runner.model import Counts, Run
from runner.report import text
from runner.report.document import Column, Line, Table
from runner.report.tabular import measured, name_cell, peak_cell

NAMES = {
    "instructions": "instructions",
    "read_misses": "read misses",
    "write_misses": "write misses",
    "branch_misses": "mispredicted branches",
}
ALIKE = 0.01
NEGLIGIBLE = 0.0005  # for each unit of work


def sentences(run: Run, lesson: Lesson) -> list[str]:
    return [_sentence(run, step) for step in lesson.steps]


def method(run: Run, lesson: Lesson) -> str:
    workload = lesson.standing.workload
    simulation = next((s for s in run.simulations if s.puzzle == workload.puzzle), None)
    if not simulation:
        why = run.counts_missing or "add --explain to get them"
        return f"No simulated counts of instructions, misses and branches: {why}."
    cache = f"a last-level cache of {text.memory(simulation.cache_bytes, exact=True)}"
    job = f"the same job with {cache}"
    if simulation.size < workload.size:
        size = text.counted(simulation.size, lesson.standing.problem.unit)
        job = f"a smaller job of {size}, with {cache} scaled to match"
    return (
        f"The counts are Cachegrind's, on {job}. A miss goes to main memory: a program waits for "
        "a read that misses, but not for a write."
    )


def tables(lesson: Lesson) -> list[Table]:
    results = dict.fromkeys(r for step in lesson.steps for r in (step.before, step.result))
    results |= dict.fromkeys(result for result in lesson.standing.ranked if result.row.counts)
    if not any(result.row.counts for result in results):
        return []
    lines = []
    for result in results:
        counts = asdict(result.row.counts) if result.row.counts else {}
        figures = [measured(counts.get(name), _figure) for name in NAMES]
        time = measured(result.time.median, text.duration)
        lines.append(Line([name_cell(result.row), *figures, peak_cell(result), time]))
    columns = [Column("contender", False), *map(Column, [*NAMES.values(), "peak memory", "time"])]
    unit = lesson.standing.problem.work_unit or "run"
    return [Table(f"Simulated counts for each {unit}", columns, lines)]


def count_changes(now: Counts, then: Counts) -> list[str]:
    """A phrase for each count that is not next to nothing on both sides."""
    pairs = {words: (getattr(now, name), getattr(then, name)) for name, words in NAMES.items()}
    return [
        f"{text.number(a)} {words} in place of next to none"
        if b < NEGLIGIBLE <= a
        else f"{_more_or_fewer(a, b, 'many', 'fewer')} {words}"
        for words, (a, b) in pairs.items()
        if max(a, b) >= NEGLIGIBLE or words == "instructions"
    ]


def _figure(count: float) -> str:
    return text.number(count) if count >= NEGLIGIBLE else f"<{NEGLIGIBLE}"


def _more_or_fewer(now: float, then: float, many: str, fewer: str) -> str:
    if now < NEGLIGIBLE:
        return "next to no"
    ratio = now / then
    if abs(ratio - 1) < ALIKE:
        return f"about as {many}"
    if 0.5 < ratio < 2:
        return f"{abs(ratio - 1):.0%} {'more' if ratio > 1 else fewer}"
    return f"{text.times(ratio)} as {many}" if ratio > 1 else f"{text.times(1 / ratio)} {fewer}"


def _sentence(run: Run, step: Step) -> str:
    result, before, backend = step.result, step.before, step.backend
    if step.is_direct and backend.change:
        opening = f"From {before.name} to {result.name}: it {backend.change}."
    else:
        nearest = "" if step.is_direct else ", the nearest built-in back end here"
        opening = f"From {before.name}{nearest}, to {result.name}: {backend.summary}."
    has = (
        count_changes(result.row.counts, before.row.counts)
        if result.row.counts and before.row.counts
        else []
    )
    if result.peak_bytes and before.peak_bytes:
        has.append(f"{_more_or_fewer(result.peak_bytes, before.peak_bytes, 'much', 'less')} memory")
    figures = f"It has {text.listed(has)}, and is" if has else "It is"
    return f"{opening} {figures} {text.comparison(result, before)}.{_why(run, step)}"


def _why(run: Run, step: Step) -> str:
    if not any(simulation.puzzle == step.backend.puzzle for simulation in run.simulations):
        return ""
    if uncounted := [result.name for result in (step.before, step.result) if not result.row.counts]:
        avx512 = " (it has no AVX-512)" * any("avx512" in name for name in uncounted)
        return f" Valgrind could not run {text.listed(uncounted)}{avx512}, so there are no counts."
    if step.result.is_level_with(step.before):
        return ""
    if step.cause:
        return f" The counts account for that, above all the {NAMES[step.cause]}."
    unseen = "huge pages, or how misses and instructions overlap"
    if step.backend.prefetches:
        unseen = f"prefetching, which {step.result.name} uses, {unseen}"
    return f" The counts do not explain a gap of that size: the simulation can't see {unseen}."
