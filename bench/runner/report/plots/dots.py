"""Plots with a dot for each contender, on a log axis, under a line of text of its own."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from runner.analyse import Analysis, gate, stats
from runner.analyse.standings import Result, Standing
from runner.model import Row
from runner.report import baseline, text, verdict
from runner.report.colours import colour
from runner.report.document import Plot
from runner.report.plots.sheet import (
    BOLD,
    INK,
    LINE,
    MARGIN,
    MUTED,
    PAPER,
    RULE,
    WIDTH,
    Panel,
    Sheet,
    letters_in,
    width_of,
)

DOT_LINE = 21  # the height of the line on which a dot sits
MOST_DOTS = 16


@dataclass
class Dot:
    name: str
    row: Row
    value: stats.Estimate
    figures: str
    note: str = ""  # a second line of text
    hollow: bool = False  # shown for reference, not ranked


def draw(
    sheet: Sheet, dots: Sequence[Dot], show: Callable[[float], str], marks: Sequence[float] = ()
) -> Panel:
    """Intervals are whiskers. `marks` are ticked on each dot's line, so that they cross no text."""
    room = WIDTH - 2 * MARGIN
    lines = [_text_lines(dot, room) for dot in dots]
    height = sum(LINE * len(each) + DOT_LINE for each in lines)
    panel = sheet.panel(height, MARGIN, MARGIN)
    ends = [end for d in dots for end in (d.value.low, d.value.median, d.value.high) if end]
    low, high = min(*ends, *marks, ends[0]), max(*ends, *marks, ends[0])
    spare = max(high / low, 1.2) ** 0.1
    panel.log_axis("x", low / spare, high * spare, show)
    axes, top = panel.axes, 0.0
    axes.set(ylim=(height, 0), yticks=[])
    axes.spines["left"].set_visible(False)
    place = {"xycoords": ("axes fraction", "data")}
    for dot, own in zip(dots, lines, strict=True):
        for i, words in ((i, words) for i, words in enumerate(own) if words):
            panel.write(
                words, (0, top + LINE * (i + 0.5)), (0, 0), color=MUTED if i else INK, **place
            )
        level = top + LINE * (
            1.5 if "" in own[1:] else 0.5
        )  # under a name too long to share a line
        panel.write(dot.figures, (1, level), (0, 0), ha="right", weight="bold", **place)
        top += LINE * len(own) + DOT_LINE
        y, value, paint = top - DOT_LINE + 6, dot.value, colour(dot.row)
        axes.plot(axes.get_xlim(), [y, y], color=RULE, lw=1)
        axes.plot(marks, [y] * len(marks), "|", color=MUTED, ms=11)
        if value.low and value.high:
            axes.plot([value.low, value.high], [y, y], "|-", color=INK, lw=1.2, ms=6)
        axes.plot(
            value.median, y, "o", color=paint, mfc=PAPER if dot.hollow else paint, ms=7, mew=1.5
        )
    return panel


def _text_lines(dot: Dot, room: float) -> list[str]:
    beside = letters_in(room - width_of(dot.figures) * BOLD - 6)
    notes = textwrap.wrap(text.plain(dot.note), letters_in(room), max_lines=2, placeholder="…")
    if len(dot.name) <= beside:
        return [dot.name, *notes]
    return [text.shorten(dot.name, letters_in(room)), "", *notes]


def _times(sheet: Sheet, dots: Sequence[Dot]) -> None:
    panel = draw(sheet, dots, lambda seconds: text.duration(seconds, exact=True))
    panel.axes.set_xlabel("time, log scale, with 95% intervals")


def _result_dot(standing: Standing, result: Result) -> Dot:
    row, time = result.row, text.duration(result.time.median)
    if row.role == "limit":
        return Dot("limit", row, result.time, time, f"{row.contender} (not a solver)", True)
    parts = [time, text.standing_of(result, standing)]
    if result.peak_bytes:
        parts.append(text.memory(result.peak_bytes))
    aside = result not in standing.ranked
    idea = "not ranked with one-thread rows" if aside else row.summary
    return Dot(result.name, row, result.time, " · ".join(parts), idea, aside)


def ranking(name: str, races: Sequence[Standing]) -> Plot:
    """Every contender's time, a panel for each race. With no race, a plot that says so."""
    sheet = Sheet()
    for standing in races:
        sheet.title(text.full_title(standing))
        sheet.note(verdict.winner(standing), INK)
        sheet.note(
            "Time, its ratio to the best, and peak memory. ≈ marks too few rounds to be sure."
        )
        shown = standing.ranked + standing.threaded + standing.with_role("limit")
        _times(sheet, [_result_dot(standing, result) for result in shown])
        if rows := standing.unranked_rows:
            left_out = ", ".join(f"{row.contender} ({text.status_name(row)})" for row in rows)
            sheet.note(f"Not ranked: {left_out}")
        sheet.top += 10
    if not races:
        sheet.title("No solver was timed on one thread")
    return sheet.finish(name)


def side_by_side(name: str, same: Sequence[Standing | None], labels: Sequence[str]) -> Plot | None:
    pairs = [(s, label) for s, label in zip(same, labels, strict=True) if s and s.ranked]
    if not pairs:
        return None
    dots = [
        Dot(contender, result.row, result.time, text.duration(result.time.median), label)
        for contender in dict.fromkeys(result.name for s, _ in pairs for result in s.ranked)
        for standing, label in pairs
        if (result := standing.named(contender))
    ]
    sheet = Sheet()
    sheet.title(f"{text.full_title(pairs[0][0])}, run by run")
    _times(sheet, dots)
    return sheet.finish(name)


def shapes(name: str, chosen: Sequence[Standing]) -> Plot | None:
    """A column of bars for each shape of input, with the contenders in one order."""
    if len(chosen) < 2:
        return None
    names = list(dict.fromkeys(result.name for standing in chosen for result in standing.ranked))
    sheet = Sheet()
    sheet.title(f"{chosen[0].problem.title}: the ranking by shape of input")
    sizes = ", ".join(f"{s.workload.shape} {text.size(s)}" for s in chosen)
    sheet.note(f"Bars are speed as a share of the best; figures are time over the best's. {sizes}.")
    panel = sheet.panel(28 * (len(names) + 0.6), 88, MARGIN / 2, 4)
    panel.axes.set(xlim=(0, len(chosen)), ylim=(len(names) - 0.7, -1.3))
    panel.axes.axis("off")
    for y, contender in enumerate(names):
        panel.write(text.shorten(contender, 14), (0, y), (-6, 5), ha="right")
    for x, standing in enumerate(chosen):
        panel.write(text.shorten(standing.workload.shape, 8), (x, -1.1), (0, 0), weight="bold")
        for y, contender in enumerate(names):
            _shape_cell(panel, (x, y), standing, contender)
    return sheet.finish(name)


def _shape_cell(panel: Panel, at: tuple[int, int], standing: Standing, contender: str) -> None:
    x, y = at
    result = standing.named(contender)
    if not result or not result.against_best:
        why = [row.status for row in standing.untimed if row.contender == contender]
        words = (
            why[0].replace("over-memory", "too big").replace("over-time", "too slow")
            if why
            else "not run"
        )
        panel.write(words, at, (0, 5), color=MUTED)
        return
    widths = [0.9, 0.9 * max(0.015, min(1, 1 / result.against_best.median))]
    panel.axes.barh([y, y], widths, 0.25, x, color=[RULE, colour(result.row)])
    weight = "bold" if result in standing.leaders else "normal"
    panel.write(text.standing_of(result, standing), at, (0, 11), weight=weight)


def _ratios(sheet: Sheet, dots: list[Dot], axis: str, marks: Sequence[float]) -> None:
    """If there are too many, those furthest from 1 in either direction are drawn."""
    kept = sorted(dots, key=lambda dot: -abs(math.log(dot.value.median)))[:MOST_DOTS]
    if len(kept) < len(dots):
        sheet.note(f"The {len(kept)} most extreme of {len(dots)} rows.")
    panel = draw(sheet, [dot for dot in dots if dot in kept], lambda r: f"{r:g}×", [1, *marks])
    panel.axes.set_xlabel(axis)


def threads(name: str, group: Sequence[Standing]) -> Plot | None:
    dots = [
        Dot(
            several.name,
            several.row,
            gain,
            text.ratio(gain),
            text.title(standing),
        )
        for standing in group
        for several, single in standing.threaded_against_single()
        if (gain := single.over(several))
    ]
    if not dots:
        return None
    sheet = Sheet()
    sheet.title(f"{group[0].problem.title}: what threads gain")
    sheet.note("Ticks mark no gain, and perfect scaling for each thread count.")
    _ratios(sheet, dots, "speed-up over one thread", sorted({dot.row.threads for dot in dots}))
    return sheet.finish(name)


def against_baseline(name: str, analysis: Analysis) -> Plot | None:
    dots = [
        Dot(c.row.contender, c.row, ratio, baseline.figure(c), f"{c.row.name}: {c.outcome}")
        for c in analysis.changes
        if (ratio := c.ratio)
    ]
    if not dots:
        return None
    sheet = Sheet()
    sheet.title("Against the baseline")
    sheet.note(baseline.summary(analysis), INK)
    sheet.note(
        "Left is faster than the baseline, right is slower. The outer ticks are the threshold."
    )
    dots.sort(key=lambda dot: -dot.value.median)
    limit = 1 + gate.threshold(analysis.run)
    _ratios(sheet, dots, "time now over the baseline's, log scale", [1 / limit, limit])
    return sheet.finish(name)
