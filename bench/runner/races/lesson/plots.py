"""These plots show where each layout wins: by size, by shape of input, and on threads."""

from collections.abc import Sequence

from runner.analyse import sweeps
from runner.analyse.rankings import Ranking
from runner.model import Cache, Harness, Run, Topic
from runner.races.lesson import memory
from runner.report import sentences, text
from runner.report.colours import Palette
from runner.report.document import Plot
from runner.report.plots import curves, dots
from runner.report.plots.axes import make_log
from runner.report.plots.dots import Dot
from runner.report.plots.sheet import LINE, MARGIN, ROOM, Sheet
from runner.report.plots.svg import INK, MUTED, RULE

LONGEST_SHAPE_NAME = 10
BAR_SHARE = 0.3  # of its column
SHORTEST_BAR = 0.03  # of the longest


def over_size(sweep: sweeps.Sweep, caches: Sequence[Cache], palette: Palette) -> Plot:
    """Draws the time, and below it the memory that explains it."""
    topic = sweep[0].topic
    shape = sweep[0].workload.shape
    harness = sweep[0].harness
    sheet = Sheet(f"{topic.name} sizes {shape} {harness}")
    sheet.title(
        f"{topic.title}, {shape}, {text.HARNESS_NAMES[harness]}: by size",
        finding=" ".join(sentences.crossovers(sweep)),
    )
    curves.time_by_size(sheet, sweep, palette)

    peaks: curves.Points = {}
    for ranking in sweep:
        for timed in ranking.ranked:
            if timed.peak_bytes and timed.name == timed.row.backend:
                peaks[timed] = (ranking.workload.size, timed.peak_bytes)
    if peaks and harness == Harness.IN_PROCESS:  # a process's size says little about its layout
        sheet.note("Peak memory: above a dotted line, a layout no longer fits in that cache.")
        axes = curves.chart(sheet, peaks.values(), f"{topic.unit}s", text.count, text.memory)
        curves.draw_curves(axes, peaks, palette)
        curves.mark_caches(sheet, axes.yaxis, caches)
    return sheet.finish()


def threads(rankings: Sequence[Ranking], palette: Palette) -> Plot | None:
    gains = []
    for ranking in rankings:
        for several in ranking.threaded:
            if single := ranking.named(several.row.backend):
                gain = single.over(several)
                dot = Dot(
                    name=several.name,
                    colour=palette.colour(several.row),
                    value=gain,
                    figures=text.ratio(gain),
                    note=text.title(ranking),
                    marks=[several.row.threads],
                )
                gains.append(dot)
    topic = rankings[0].topic
    return dots.ratios(
        f"{topic.name} threads",
        gains,
        title=f"{topic.title}: what threads gain",
        axis="speed-up over one thread",
        key="Ticks mark no gain, and perfect scaling.",
    )


def shapes(rankings: Sequence[Ranking], palette: Palette) -> Plot | None:
    """Draws a column of bars for each shape of input, with the contenders in one order."""
    if len(rankings) < 2:
        return None
    topic = rankings[0].topic
    workloads = text.listed([ranking.workload.name for ranking in rankings])
    sheet = Sheet(f"{topic.name} shapes")
    sheet.title(
        f"{topic.title}: the ranking by shape of input",
        key=f"The columns are {workloads}. Bars are speed as a share of the best. {text.MARKS}",
    )

    width = ROOM / len(rankings)
    columns = {MARGIN + place * width: ranking for place, ranking in enumerate(rankings)}
    for x, ranking in columns.items():
        sheet.write(ranking.workload.shape[:LONGEST_SHAPE_NAME], x, weight="bold")
    names = text.distinct(timed.name for ranking in rankings for timed in ranking.ranked)
    for name in names:
        sheet.top += LINE + 6
        sheet.note(name, INK)
        for x, ranking in columns.items():
            _bar(sheet, x, BAR_SHARE * width, ranking, name, palette)
    sheet.top += LINE
    return sheet.finish()


def _bar(
    sheet: Sheet, x: float, length: float, ranking: Ranking, name: str, palette: Palette
) -> None:
    timed = ranking.named(name)
    ratio = ranking.against_best(timed) if timed else None
    if not timed or not ratio:
        reasons = [text.status_name(row) for row in ranking.untimed if row.contender == name]
        sheet.write(reasons[0].lower() if reasons else "not run", x, MUTED)
        return
    share = max(SHORTEST_BAR, min(1, 1 / ratio.median))
    style = {"lw": 7, "solid_capstyle": "butt"}
    sheet.stroke([x, x + length], color=RULE, **style)
    sheet.stroke([x, x + length * share], color=palette.colour(timed.row), **style)
    sheet.write(sentences.against_best(timed, ranking), x + length + 3, MUTED)


def reads(run: Run, topic: Topic) -> Plot | None:
    bands = [band for band in run.reads if band.bytes]
    total = sum(band.seen + band.new for band in bands)
    if not total:
        return None
    sheet = Sheet(f"{topic.name} reads")
    key = "Grey reads find an entry; a bitset can spare the others. The first band holds all below."
    sheet.title("Where reads land in a flat table", memory.reads(run), key)
    sheet.top += LINE
    axes = sheet.axes(170, "place in the table")

    # A band ends at twice its start, and its bar reaches back nearly that far.
    ends = [band.bytes for band in bands]
    widths = [-0.48 * end for end in ends]
    seen = [100 * band.seen / total for band in bands]
    new = [100 * band.new / total for band in bands]
    axes.bar(ends, seen, widths, align="edge", color=MUTED, alpha=0.45)
    axes.bar(ends, new, widths, bottom=seen, align="edge", color=INK)
    make_log(axes.xaxis, ends, text.memory)
    axes.set(ylabel="per cent of reads")
    curves.mark_caches(sheet, axes.xaxis, run.machine.caches)
    return sheet.finish()
