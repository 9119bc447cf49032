"""What the report holds, in order: the verdict, each puzzle, then how far to trust it."""

from __future__ import annotations

import re
from collections import Counter

from runner.analyse import Analysis, gate, stats
from runner.analyse.standings import Standing, by_puzzle, by_shape, headlines
from runner.analyse.sweeps import sweeps
from runner.model import Run
from runner.report import tabular, text, verdict
from runner.report.document import Block, Bullets, Folded, Gallery, Heading, Paragraph, Plot
from runner.report.plots import bars, curves

METHOD = [
    "A time is the median over rounds; its spread is the median distance from that.",
    "A ratio is the median of the ratios within each round, so on a noisy machine it need not "
    "equal the quotient of two times. Its 95% interval is in brackets. "
    f"It is a tie if the interval lies within {stats.TIE_MARGIN:.0%} of 1, else undecided if the "
    f"interval covers 1. ≈ marks a ratio of medians, from fewer than {stats.MIN_ROUNDS} rounds.",
    "Speed-up is over the slowest ranked row. Only right answers on one thread are ranked; "
    "auto, the parser and the limit never are.",
    "In process, peak memory is what the solver held from its allocator. For a whole process it "
    "is the peak resident size, and the time includes starting up. Outside programs are ranked "
    "only there.",
    "Time per tile divides by the black tiles summed over all days.",
]


class PlotNames:
    """File names that are safe and distinct, whatever a workload is called."""

    def __init__(self) -> None:
        self.prefix = ""
        self._uses: Counter[str] = Counter()

    def new(self, *parts: str) -> str:
        name = re.sub(r"[^a-z0-9]+", "-", "-".join([self.prefix, *parts]).lower())[:80].strip("-")
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}_{self._uses[name]}"


def outline(analyses: list[Analysis]) -> tuple[list[Block], Plot]:
    """The report's blocks, and the first run's headline plot."""
    runs, results = [a.run for a in analyses], [a.standings for a in analyses]
    names = PlotNames()
    blocks: list[Block] = [Heading(1, "layoutbench report")]
    if len(runs) == 1:
        labels = ["this run"]
        blocks += [Paragraph(describe(runs[0])), *_run(analyses[0], names, "")]
    else:
        labels = [f"run {number}" for number in range(1, len(runs) + 1)]
        blocks += _side_by_side(runs, results, names)
        for analysis, label in zip(analyses, labels, strict=True):
            names.prefix = label
            blocks += _run(analysis, names, f"{label.capitalize()}: ")
    blocks += [Heading(2, "Machine and method"), tabular.machines(runs, labels), Bullets(METHOD)]
    return blocks, bars.ranking("headline", headlines(results[0]))


def describe(run: Run) -> str:
    machine = run.machine
    return f"{machine.cpu}, {machine.compiler}, {run.tier} tier, {run.started[:10]}."


def _gallery(*plots: Plot | None) -> list[Block]:
    drawn = [plot for plot in plots if plot]
    return [Gallery(drawn)] if drawn else []


def _bullets(sentences: list[str], alarming: bool = False) -> list[Block]:
    return [Bullets(sentences, alarming)] if sentences else []


def _run(analysis: Analysis, names: PlotNames, prefix: str) -> list[Block]:
    run, every = analysis.run, analysis.standings
    blocks: list[Block] = [Heading(2, prefix + "Verdict")]
    blocks += _bullets(verdict.warnings(analysis), alarming=True)
    for topic, sentences in verdict.findings(analysis).items():
        blocks += [Heading(3, topic), Bullets(sentences)]
    for puzzle, group in by_puzzle(every).items():
        blocks += [Heading(2, prefix + text.PUZZLE_TITLES[puzzle]), *_puzzle(run, group, names)]
    if baseline := bars.baseline(names.new("baseline"), analysis):
        blocks += [Heading(2, prefix + "Baseline"), Gallery([baseline])]
        blocks.append(Folded("Every row against the baseline", [tabular.baseline(analysis)]))
    machine = _gallery(
        bars.noise(names.new("noise"), every), curves.latency(names.new("latency"), run)
    )
    if machine:
        blocks += [Heading(2, prefix + "Noise and memory latency"), *machine]
    return blocks


def _puzzle(run: Run, group: list[Standing], names: PlotNames) -> list[Block]:
    puzzle, caches = group[0].workload.puzzle, run.machine.caches
    main = headlines(group)
    workloads = [standing.workload for standing in main]
    featured = [s for s in group if s.is_featured or s.workload in workloads]
    others = [standing for standing in group if standing not in featured]
    blocks = _gallery(
        *(
            bars.ranking(names.new(puzzle, s.workload.name, s.harness), [s])
            for s in featured
            if s.ranked
        )
    )
    blocks += map(tabular.ranking, featured)
    notes = verdict.huge_pages(run, group) if puzzle == "day15" else []
    blocks += _bullets(notes + verdict.skipped(group) + verdict.counters(run))

    why = _gallery(
        *(
            curves.over_size(
                names.new(puzzle, "sizes", sweep.steps[0].workload.shape, sweep.steps[0].harness),
                sweep,
                caches,
            )
            for sweep in sweeps(group)
        ),
        *(curves.time_and_memory(names.new(puzzle, "memory"), s, caches) for s in main),
        bars.shapes(names.new(puzzle, "shapes"), by_shape(group)),
        bars.threads(names.new(puzzle, "threads"), group),
        curves.reads(names.new(puzzle, "reads"), run) if puzzle == "day15" else None,
    )
    if why:
        blocks += [Heading(3, "Where and why"), *why]
    if (layouts := tabular.layouts(group)).lines:
        blocks.append(layouts)
    if others:
        blocks += [table for table in [tabular.winners(group)] if table.lines]
        blocks.append(Folded("The other workloads in full", list(map(tabular.ranking, others))))
    return blocks


def _telling_labels(runs: list[Run]) -> list[str]:
    """Each run's number, with the first of CPU, compiler and commit that sets the runs apart."""
    traits = [(run.machine.cpu, run.machine.compiler, run.machine.commit[:7]) for run in runs]
    for values in zip(*traits, strict=True):
        if len(set(values)) > 1:
            return [f"run {n} ({text.shorten(value, 30)})" for n, value in enumerate(values, 1)]
    return [f"run {n}" for n in range(1, len(runs) + 1)]


def _side_by_side(runs: list[Run], results: list[list[Standing]], names: PlotNames) -> list[Block]:
    """Workloads are the same only if their input and size are."""
    labels = _telling_labels(runs)
    matched: dict[tuple[object, ...], list[Standing | None]] = {}
    for i, every in enumerate(results):
        for standing in every:
            w = standing.workload
            key = (w.puzzle, w.name, w.size, w.input_sha256, standing.harness)
            matched.setdefault(key, [None] * len(runs))[i] = standing
    shared = [same for same in matched.values() if sum(map(bool, same)) > 1]
    main = headlines(next(filter(None, same)) for same in shared)
    featured = [same for same in shared if any(standing in main for standing in same)]

    sentences = []
    for n, (run, every) in enumerate(zip(runs, results, strict=True), 1):
        differences = gate.machine_differences(run.machine, runs[0].machine)
        against = f" It differs from run 1 in {'; '.join(differences)}." if differences else ""
        sentences.append(f"Run {n} is {describe(run)}{against}")
        sentences += [
            f"In run {n}, on {text.full_title(s)}, {verdict.winner(s)}" for s in headlines(every)
        ]
    caution = "Runs share no rounds, so a gap between two runs includes drift and has no interval."
    blocks: list[Block] = [Heading(2, "Side by side"), Bullets(sentences)]
    blocks.append(Paragraph(caution if shared else "These runs have no workload in common."))
    blocks += _gallery(*(bars.side_by_side(names.new("runs"), same, labels) for same in featured))
    blocks += [tabular.side_by_side(same, labels) for same in featured]
    if others := [tabular.side_by_side(same, labels) for same in shared if same not in featured]:
        blocks.append(Folded("The other shared workloads", others))
    return blocks
