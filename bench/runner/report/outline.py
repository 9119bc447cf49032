"""The full report holds, in order: the verdict, each topic, and how far to trust it all."""

from collections.abc import Iterator, Sequence

from runner.analyse import stats
from runner.analyse.rankings import headlines
from runner.model import MIN_ROUNDS
from runner.report import gate, side_by_side, tables, text
from runner.report.document import Block, Bullets, Group, Heading, Plot
from runner.report.plots import curves, dots
from runner.report.section import Section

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


def headline(section: Section) -> Plot:
    """Draws the plot for a README."""
    return dots.headline(headlines(section.analysis.rankings), section.palette)


def blocks(sections: Sequence[Section]) -> list[Block]:
    found: list[Block] = [Heading(1, "layoutbench report")]
    if len(sections) == 1:
        by_name = {"this run": sections[0]}
        found += _one_run(sections[0], prefix="")
    else:
        by_name = side_by_side.by_name(sections)
        found += side_by_side.blocks(by_name)
        for name, section in by_name.items():
            found += _one_run(section, prefix=f"{name}: ")

    latencies = [curves.latency(section.run) for section in sections]
    found.append(Heading(2, "Machine and method"))
    found.append(Group([*latencies, Bullets(METHOD)]))
    found.append(tables.machines({name: section.run for name, section in by_name.items()}))
    return found


def _one_run(section: Section, prefix: str) -> Iterator[Block]:
    yield Heading(2, prefix + "Verdict")
    yield Bullets(section.warnings() + section.gate_failures(), alarming=True)
    if section.run.baseline:
        yield from _against_the_baseline(section)
    yield from section.verdict()
    yield text.describe(section.run)
    for topic in section.analysis.topics:
        yield Heading(2, prefix + text.heading(topic))
        yield from section.details(topic)


def _against_the_baseline(section: Section) -> Iterator[Block]:
    tally, *rest = gate.findings(section.analysis)
    yield Heading(3, "Against the baseline")
    yield tally
    yield Group([dots.against_baseline(section.analysis, section.palette), Bullets(rest)])
    yield gate.table(section.analysis, section.palette)
