"""These plots have a line of text for each contender, and under it a dot on a shared axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from runner.analyse import Analysis, stats
from runner.analyse.between_runs import Shared, first_of
from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.model import Role
from runner.report import gate, sentences, text
from runner.report.colours import Palette
from runner.report.document import Plot
from runner.report.plots.axes import Show, make_log
from runner.report.plots.sheet import BOLD, LETTER, LINE, MARGIN, ROOM, Sheet
from runner.report.plots.svg import INK, MUTED, PAPER, RULE

TIME_AXIS = "time, log scale, with 95% intervals"
MOST_CHANGES = 16
DOT_HEIGHT = 21  # of the strip below a contender's text


@dataclass(kw_only=True)
class Dot:
    name: str
    colour: str
    value: stats.Estimate
    figures: str  # in bold, to the right of its name
    note: str = ""  # a second line of text
    marks: Sequence[float] = ()  # ticked on its own strip, so that they cross no text
    is_hollow: bool = False  # for a row that is only for comparison


def draw(sheet: Sheet, dots: Sequence[Dot], show: Show, label: str) -> None:
    """The text is set first, and then axes are laid over it. Intervals are whiskers."""
    start = sheet.top
    levels = [_write_text(sheet, dot) for dot in dots]
    end = sheet.top
    sheet.top = start
    axes = sheet.axes(end - start, label, left=MARGIN, right=MARGIN)

    values = []
    for dot in dots:
        values += [dot.value.low, dot.value.median, dot.value.high, *dot.marks]
    make_log(axes.xaxis, [value for value in values if value], show, least_span=1.2)
    axes.set(ylim=(end, start), yticks=[])
    axes.spines["left"].set_visible(False)

    for dot, y in zip(dots, levels, strict=True):
        axes.axhline(y, color=RULE, lw=1)
        axes.plot(dot.marks, [y] * len(dot.marks), "|", color=MUTED, ms=11)
        if dot.value.has_interval:
            axes.plot([dot.value.low, dot.value.high], [y, y], "|-", color=INK, lw=1.2, ms=6)
        fill = PAPER if dot.is_hollow else dot.colour
        axes.plot(dot.value.median, y, "o", color=dot.colour, mfc=fill, ms=7, mew=1.5)


def _write_text(sheet: Sheet, dot: Dot) -> float:
    """Gives the level at which the dot goes."""
    sheet.note(dot.name, INK)
    fits_one_line = (len(dot.name) + len(dot.figures) * BOLD + 1) * LETTER <= ROOM
    if fits_one_line:
        sheet.top -= LINE
    sheet.write(dot.figures, MARGIN + ROOM, ha="right", weight="bold")
    sheet.top += LINE
    sheet.note(dot.note)
    level = sheet.top + DOT_HEIGHT / 3
    sheet.top += DOT_HEIGHT
    return level


def ratios(
    name: str, dots: list[Dot], *, title: str, axis: str, finding: str = "", key: str = ""
) -> Plot | None:
    if not dots:
        return None
    sheet = Sheet(name)
    sheet.title(title, finding, key)
    draw(sheet, [replace(dot, marks=[1, *dot.marks]) for dot in dots], text.times, axis)
    return sheet.finish()


def ranking(of: Ranking, palette: Palette) -> Plot:
    sheet = Sheet(f"{of.workload.topic} {of.workload.name} {of.harness}")
    _add_ranking(sheet, of, palette)
    return sheet.finish()


def headline(rankings: Sequence[Ranking], palette: Palette) -> Plot:
    """This has a panel for each ranking, which also says who won."""
    sheet = Sheet("headline")
    for each in rankings:
        _add_ranking(sheet, each, palette, finding=sentences.winner(each))
    if not rankings:
        sheet.title("No solver was timed on one thread")
    return sheet.finish()


def _add_ranking(sheet: Sheet, of: Ranking, palette: Palette, finding: str = "") -> None:
    key = f"Time, its ratio to the best, and peak memory. {text.MARKS}"
    sheet.title(text.full_title(of), finding, key)
    shown = of.ranked + of.threaded + of.with_role(Role.LIMIT, Role.CONTROL)
    draw(sheet, [_time_dot(timed, of, palette) for timed in shown], text.duration, TIME_AXIS)
    if left_out := [f"{row.contender} ({text.status_name(row)})" for row in of.without_a_time]:
        sheet.note(f"Not ranked: {', '.join(left_out)}")
    sheet.top += MARGIN


def _time_dot(timed: TimedRow, of: Ranking, palette: Palette) -> Dot:
    figures = [text.duration(timed.time.median)]
    if timed.row.role == Role.LIMIT:
        note = "a limit, and not a solver"
    else:
        note = "not ranked with one-thread rows" if timed in of.threaded else timed.row.summary
        figures.append(sentences.against_best(timed, of))
        if timed.peak_bytes:
            figures.append(text.memory(timed.peak_bytes))
    return Dot(
        name=timed.name,
        colour=palette.colour(timed.row),
        value=timed.time,
        figures=" · ".join(figures),
        note=note,
        is_hollow=timed not in of.ranked,
    )


def side_by_side(shared: Shared, palettes: dict[str, Palette]) -> Plot | None:
    contenders = text.distinct(timed.name for each in shared.values() for timed in each.ranked)
    dots = []
    for contender in contenders:
        for run_name, each in shared.items():
            if timed := each.named(contender):
                dot = Dot(
                    name=contender,
                    colour=palettes[run_name].colour(timed.row),
                    value=timed.time,
                    figures=text.duration(timed.time.median),
                    note=run_name,
                )
                dots.append(dot)
    if not dots:
        return None
    sheet = Sheet("runs")
    sheet.title(f"{text.full_title(first_of(shared))}, run by run")
    draw(sheet, dots, text.duration, TIME_AXIS)
    return sheet.finish()


def against_baseline(analysis: Analysis, palette: Palette) -> Plot | None:
    """If there are too many rows, those that changed most in either direction are drawn."""
    limit = 1 + analysis.run.threshold
    dots = []
    for change in analysis.changes:
        if change.ratio:
            dot = Dot(
                name=change.row.contender,
                colour=palette.colour(change.row),
                value=change.ratio,
                figures=gate.figure(change.ratio),
                note=f"{change.row.name}: {change.outcome}",
                marks=[1 / limit, limit],
            )
            dots.append(dot)

    extreme = sorted(dots, key=lambda dot: -abs(math.log(dot.value.median)))[:MOST_CHANGES]
    key = "Left is faster than the baseline, right is slower. The outer ticks are the threshold."
    if len(extreme) < len(dots):
        key += f" These are the {len(extreme)} most extreme of {len(dots)} rows."
    return ratios(
        "baseline",
        [dot for dot in dots if dot in extreme],
        title="Against the baseline",
        axis="time now over the baseline's",
        finding=gate.tally(analysis),
        key=key,
    )
