"""What the report holds, in order: the verdict, each puzzle, then how far to trust it."""

from runner.analyse import Analysis, stats
from runner.analyse.standings import Standing, by_puzzle, by_shape, headlines
from runner.analyse.sweeps import sweeps
from runner.model import COMMANDS
from runner.plan.tiers import MIN_ROUNDS
from runner.report import (
    baseline,
    glossary,
    memory,
    side_by_side,
    steps,
    tabular,
    text,
    verdict,
)
from runner.report.document import (
    Block,
    Bullets,
    Folded,
    Heading,
    Paragraph,
    Plot,
    PlotNames,
    bullets,
    gallery,
)
from runner.report.plots import curves, dots

METHOD = [
    "A time is the median over rounds; its spread is the median distance from that.",
    "A ratio is the quotient of two times. Its 95% interval, in brackets, comes from the ratios "
    "within each round, and holds however early the rounds were stopped. "
    f"It is a tie if the interval lies within {stats.TIE_MARGIN:.0%} of 1, else undecided if the "
    f"interval covers 1. ≈ marks a ratio from fewer than {MIN_ROUNDS} rounds.",
    "A row's rank is one more than the number of rows shown to be faster.",
    "Speed-up is over the slowest ranked row. Only right answers on one thread are ranked; "
    "auto, the parser and the limit never are.",
    "In process, peak memory is what the solver held from its allocator. For a whole process it "
    "is the peak resident size, and the time includes starting up. Outside programs are ranked "
    "only there.",
    "The gate's figure is the change in mean time, CPU time and waiting together. In a duet, both "
    "versions run at once on one core, so that both meet the same noise.",
]


def outline(analyses: list[Analysis]) -> tuple[list[Block], Plot]:
    """The report's blocks, and the first run's headline plot."""
    runs, results = [a.run for a in analyses], [a.standings for a in analyses]
    names = PlotNames()
    blocks: list[Block] = [Heading(1, "layoutbench report")]
    if len(runs) == 1:
        labels = ["this run"]
        blocks += [Paragraph(text.describe(runs[0])), *_run(analyses[0], names, "")]
    else:
        labels = side_by_side.labels(analyses)
        blocks += side_by_side.blocks(analyses, names)
        for number, (analysis, label) in enumerate(zip(analyses, labels, strict=True), 1):
            names.prefix = f"run {number}"
            blocks += _run(analysis, names, f"{label}: ")
    blocks += [Heading(2, "Machine and method"), tabular.machines(runs, labels), Bullets(METHOD)]
    return blocks, dots.ranking("headline", headlines(results[0]))


def _run(analysis: Analysis, names: PlotNames, prefix: str) -> list[Block]:
    run, every = analysis.run, analysis.standings
    blocks: list[Block] = [Heading(2, prefix + "Verdict")]
    blocks += bullets(verdict.warnings(analysis), alarming=True)
    for topic, sentences in verdict.findings(analysis).items():
        blocks += [Heading(3, topic), Bullets(sentences)]
    for group in by_puzzle(every).values():
        blocks += [
            Heading(2, prefix + text.heading(group[0].problem)),
            *_puzzle(analysis, group, names),
        ]
    if analysis.changes:
        blocks.append(Heading(2, prefix + "Baseline"))
        blocks += gallery(dots.against_baseline(names.new("baseline"), analysis))
        blocks.append(baseline.table(analysis))
    if latency := gallery(curves.latency(names.new("latency"), run)):
        blocks += [Heading(2, prefix + "Memory latency"), *latency]
    return blocks


def _puzzle(analysis: Analysis, group: list[Standing], names: PlotNames) -> list[Block]:
    run = analysis.run
    puzzle, caches = group[0].workload.puzzle, run.machine.caches
    main = headlines(group)
    workloads = [standing.workload for standing in main]
    featured = [s for s in group if s.workload.is_featured or s.workload in workloads]
    others = [standing for standing in group if standing not in featured]
    blocks = gallery(
        *(
            dots.ranking(names.new(puzzle, s.workload.name, s.harness), [s])
            for s in [*featured, analysis.leagues[puzzle]]
            if s and s.ranked and not s.workload.is_for_outside
        )
    )
    blocks += tabular.rankings(analysis, featured) if featured else []
    blocks += bullets(verdict.notes(group) + memory.huge_pages(run, group))
    if (lesson := analysis.lessons.get(puzzle)) and (lesson.steps or steps.tables(lesson)):
        blocks += [Heading(3, "Step by step"), *bullets(steps.sentences(run, lesson))]
        blocks += gallery(curves.steps(names.new(puzzle, "steps"), lesson))
        blocks += [*steps.tables(lesson), Paragraph(steps.method(run, lesson))]

    has_reads = any(standing.with_role("limit") for standing in group)
    why = gallery(
        *(
            curves.over_size(
                names.new(puzzle, "sizes", sweep.steps[0].workload.shape, sweep.steps[0].harness),
                sweep,
                caches,
            )
            for sweep in sweeps(group)
        ),
        *(curves.time_and_memory(names.new(puzzle, "memory"), s, caches) for s in main),
        dots.shapes(names.new(puzzle, "shapes"), by_shape(group)),
        dots.threads(names.new(puzzle, "threads"), group),
        curves.reads(names.new(puzzle, "reads"), run) if has_reads else None,
    )
    if why:
        blocks += [Heading(3, "Where and why"), *why]
    if others:
        blocks += [table for table in [tabular.winners(group)] if table.lines]
        others.sort(key=lambda s: (s.workload.shape, s.workload.size))
        blocks.append(Folded("The other workloads in full", list(map(tabular.ranking, others))))
    return blocks if puzzle == COMMANDS else [*blocks, glossary.table(group)]
