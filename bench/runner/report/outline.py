"""What the report holds, in order: the verdict, each puzzle, then how far to trust it."""

from collections.abc import Iterator

from runner.analyse import Analysis, stats, sweeps
from runner.analyse.standings import Standing, by_shape, headlines
from runner.model import COMMANDS
from runner.plan.tiers import MIN_ROUNDS
from runner.report import (
    baseline,
    glossary,
    memory,
    side_by_side,
    steps,
    structs,
    summary,
    tabular,
    text,
    verdict,
)
from runner.report.document import Block, Bullets, Group, Heading, Plot
from runner.report.plots import curves, dots, records

METHOD = [
    "A time is the median over rounds; its spread is the median distance from that.",
    "A ratio is the median of the ratios within each round. Its 95% interval, in brackets, comes "
    "from the same ratios, and holds however early the rounds were stopped. "
    f"It is a tie if the interval lies within {stats.TIE_MARGIN:.0%} of 1, else undecided if the "
    f"interval covers 1. ≈ marks a ratio from fewer than {MIN_ROUNDS} rounds, and ? marks a ratio "
    "or a rank that is undecided.",
    "A row's rank is one more than the number of rows shown to be faster. Only right answers on "
    "one thread are ranked, and speed-up is over the slowest of them.",
    "In process, peak memory is what the solver held from its allocator. For a whole process it "
    "is the peak resident size.",
]


def headline(analysis: Analysis) -> Plot:
    """For a README."""
    return dots.ranking("headline", headlines(analysis.standings), with_winners=True)


def blocks(analyses: list[Analysis]) -> list[Block]:
    runs = side_by_side.by_name(analyses) if len(analyses) > 1 else {"this run": analyses[0]}
    found: list[Block] = [Heading(1, "layoutbench report")]
    found += side_by_side.blocks(runs) if len(runs) > 1 else []
    for name, analysis in runs.items():
        prefix = f"{name}: " if len(runs) > 1 else ""
        found += [Heading(2, prefix + "Verdict"), *_verdict(analysis), text.describe(analysis.run)]
        for group in analysis.puzzles:
            found += [
                Heading(2, prefix + text.heading(group[0].problem)),
                *_puzzle(analysis, group),
            ]
    machine = tabular.machine_table({name: analysis.run for name, analysis in runs.items()})
    latency = Group([*(curves.latency(analysis.run) for analysis in analyses), Bullets(METHOD)])
    return [*found, Heading(2, "Machine and method"), latency, machine]


def _ranking(standing: Standing) -> Plot:
    workload = standing.workload
    return dots.ranking(f"{workload.puzzle} {workload.name} {standing.harness}", [standing])


def _verdict(analysis: Analysis) -> Iterator[Block]:
    """Each winner with its plot, after only what would make it doubtful."""
    yield Bullets(verdict.warnings(analysis), alarming=True)
    if analysis.run.baseline:
        first, *rest = baseline.findings(analysis)
        yield from (Heading(3, "Against the baseline"), first)
        yield from (
            Group([dots.against_baseline(analysis), Bullets(rest)]),
            baseline.table(analysis),
        )
    if (struct := analysis.run.struct) and (sweep := analysis.standings):
        name, caches = sweep[0].problem.title, analysis.run.machine.caches
        yield from (Heading(3, name), structs.sentence(sweep), Bullets(struct.notes))
        pictures = records.by_count(sweep, struct, caches), records.picture(name, struct)
        yield Group([*pictures, structs.declarations(struct, sweep)])
        yield structs.by_count(sweep)
        return
    main, cards = headlines(analysis.standings), list[Block]()
    for group in analysis.puzzles:
        title, plots = Heading(3, text.heading(group[0].problem)), map(_ranking, headlines(group))
        cards.append(Group([title, *verdict.findings(analysis, group), *plots]))
    yield Group(cards + [Group([summary.table(only)]) for only in main if len(cards) == 1])


def _puzzle(analysis: Analysis, group: list[Standing]) -> Iterator[Block]:
    run, problem, main = analysis.run, group[0].problem, headlines(group)
    workloads = [standing.workload for standing in main]
    featured = [s for s in group if s.workload.is_featured or s.workload in workloads]
    yield from tabular.rankings(analysis, featured)
    yield Bullets(verdict.notes(group) + [each for s in main for each in memory.huge_pages(run, s)])
    if (lesson := analysis.lessons.get(problem.name)) and (lesson.steps or run.simulations):
        sentences = Bullets(list(map(steps.sentence, lesson.steps)))
        yield from (Heading(3, "Step by step"), Group([sentences, dots.steps(lesson)]))
        yield from (steps.table(lesson), steps.method(run, lesson))
        lacking = [r for r in lesson.standing.ranked if r.row.pages == "auto" and not r.row.counts]
        yield run.counts_missing if run.simulations and lacking else None

    if run.struct:  # the verdict has its sweep
        return
    races = [each for each in featured + analysis.leagues[problem.name] if each not in main]
    plots: list[Block] = [_ranking(s) for s in races if s.ranked and not s.workload.is_for_outside]
    plots += [curves.over_size(sweep, run.machine.caches) for sweep in sweeps.sweeps(group)]
    plots += [curves.time_and_memory(standing, run.machine.caches) for standing in main]
    plots += [dots.shapes(by_shape(group)), dots.threads(group)]
    plots += [curves.reads(run, problem)] if any(s.with_role("limit") for s in group) else []
    if any(plots):
        yield from (Heading(3, "Where and why"), Group(plots))
    in_order = sorted(group, key=lambda s: (s.workload.shape, s.workload.size))
    if others := [tabular.ranking(standing) for standing in in_order if standing not in featured]:
        yield from (tabular.winners(in_order), Group(others, "The other workloads in full"))
    yield None if problem.name == COMMANDS else glossary.table(run, group)
