"""Plots with a bar for each contender, named just above it so that long names fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from runner.analyse import Analysis, gate, stats
from runner.analyse.standings import Result, Standing
from runner.model import Row
from runner.report import text, verdict
from runner.report.colours import colour
from runner.report.document import Plot
from runner.report.plots.sheet import (
    BOLD,
    INK,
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

BAR_PITCH = 27
MOST_BARS = 16


@dataclass
class Bar:
    name: str
    row: Row
    value: stats.Estimate
    label: str
    hollow: bool = False  # shown for reference, not ranked


def _draw(sheet: Sheet, bars: Sequence[Bar], start: float) -> Panel:
    """Bars from `start`, with intervals as whiskers and labels at their ends."""
    room = min(WIDTH / 2, max(width_of(bar.label) for bar in bars) * BOLD + MARGIN)
    panel = sheet.panel(BAR_PITCH * (len(bars) + 0.3), MARGIN + 2, room)
    axes = panel.axes
    axes.set_ylim(len(bars) - 0.55, -0.85)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    for i, bar in enumerate(bars):
        value, paint = bar.value, colour(bar.row)
        fill = {"color": PAPER, "edgecolor": paint} if bar.hollow else {"color": paint}
        axes.barh(i, value.median - start, 0.4, start, **fill)
        if value.low and value.high:
            axes.plot([value.low, value.high], [i, i], "|-", color=INK, lw=1, ms=6, clip_on=False)
        name = text.shorten(bar.name, letters_in(WIDTH - 2 * MARGIN))
        backing = {"facecolor": PAPER, "edgecolor": "none", "pad": 0}
        panel.write(name, (0, i), (0, 12), xycoords=("axes fraction", "data"), bbox=backing)
        end = max(start, value.high or value.median)
        panel.write(bar.label, (end, i), (5, -0.5), weight="bold")
    return panel


def _extent(bars: Sequence[Bar], *others: float) -> tuple[float, float]:
    ends = [end for b in bars for end in (b.value.low, b.value.median, b.value.high) if end]
    return min([*ends, *others]), max([*ends, *others])


def _time_bars(sheet: Sheet, bars: Sequence[Bar], limits: Sequence[Result] = ()) -> None:
    low, high = _extent(bars, *(limit.time.median for limit in limits))
    start = low / max(2, (high / low) ** 0.1)
    panel = _draw(sheet, bars, start)
    panel.log_axis("x", start, high * 1.02, lambda seconds: text.duration(seconds, exact=True))
    panel.axes.set_xlabel("time, log scale; whiskers are 95% intervals")
    for limit in limits:
        panel.axes.axvline(limit.time.median, color=INK, ls="--", lw=1)
        sheet.top -= 4
        time = text.duration(limit.time.median)
        sheet.note(f"Dashed line: {time} if no read ever waited (not a solver).")


def _result_bar(standing: Standing, result: Result) -> Bar:
    row, best = result.row, standing.ranked[0]
    parts = [text.duration(result.time.median)]
    if result is not best:
        parts.append(text.times(result.over(best).median))
    if row.peak_bytes:
        parts.append(text.memory(row.peak_bytes))
    aside = result not in standing.ranked
    idea = "not ranked with one-thread rows" if aside else row.summary
    name = f"{result.name}: {idea}" if idea else result.name
    return Bar(name, row, result.time, " · ".join(parts), aside)


def _left_out(sheet: Sheet, rows: Sequence[Row]) -> None:
    if rows:
        sheet.note(
            "Not ranked: " + ", ".join(f"{r.contender} ({text.status_name(r)})" for r in rows)
        )


def ranking(name: str, races: Sequence[Standing]) -> Plot:
    """Every contender's time, a panel for each race. With no race, a plot that says so."""
    sheet = Sheet()
    for standing in races:
        sheet.title(text.full_title(standing))
        sheet.note(verdict.winner(standing), INK)
        sheet.note("Each bar gives the time, its ratio to the best, and peak memory.")
        bars = [_result_bar(standing, result) for result in standing.ranked + standing.threaded]
        _time_bars(sheet, bars, standing.with_role("limit"))
        _left_out(sheet, standing.unranked_rows)
        sheet.top += 10
    if not races:
        sheet.title("No solver was timed on one thread")
    return sheet.finish(name)


def side_by_side(name: str, same: Sequence[Standing | None], labels: Sequence[str]) -> Plot | None:
    pairs = [(s, label) for s, label in zip(same, labels, strict=True) if s and s.ranked]
    if not pairs:
        return None
    bars = [
        Bar(f"{contender}, {label}", e.row, e.time, text.duration(e.time.median))
        for contender in dict.fromkeys(result.name for s, _ in pairs for result in s.ranked)
        for standing, label in pairs
        if (e := standing.named(contender))
    ]
    sheet = Sheet()
    sheet.title(f"{text.full_title(pairs[0][0])}, run by run")
    sheet.note("; ".join(f"{s.ranked[0].name} leads in {label}" for s, label in pairs) + ".", INK)
    _time_bars(sheet, bars)
    return sheet.finish(name)


def shapes(name: str, chosen: Sequence[Standing]) -> Plot | None:
    """A column of bars for each shape of input, with the contenders in one order."""
    if len(chosen) < 2:
        return None
    names = list(dict.fromkeys(result.name for standing in chosen for result in standing.ranked))
    sheet = Sheet()
    sheet.title(f"{text.PUZZLE_NAMES[chosen[0].workload.puzzle]}: the ranking by shape of input")
    sheet.note(" ".join(verdict.shapes(list(chosen))), INK)
    sheet.note("Bars are speed as a share of the best; figures are time over the best's.")
    panel = sheet.panel(BAR_PITCH * (len(names) + 1), 100, MARGIN, 4)
    panel.axes.set(xlim=(0, len(chosen)), ylim=(len(names) - 0.7, -1.7))
    panel.axes.axis("off")
    for y, contender in enumerate(names):
        panel.write(text.shorten(contender, 19), (0, y), (-6, 5), ha="right")
    for x, standing in enumerate(chosen):
        panel.write(standing.workload.shape, (x, -1.5), (0, 0), weight="bold")
        panel.write(text.size(standing.workload), (x, -1.5), (0, -12), color=MUTED, size=9)
        for y, contender in enumerate(names):
            _shape_cell(panel, (x, y), standing, contender)
    return sheet.finish(name)


def _shape_cell(panel: Panel, at: tuple[int, int], standing: Standing, contender: str) -> None:
    x, y = at
    result, best = standing.named(contender), standing.ranked[0]
    if result not in standing.ranked or result is None:
        why = [row.status for row in standing.untimed if row.contender == contender]
        panel.write(why[0] if why else "not run", at, (0, 5), color=MUTED, size=9)
        return
    ratio = result.over(best).median
    widths = [0.9, 0.9 * max(0.015, min(1, 1 / ratio))]
    panel.axes.barh([y, y], widths, 0.3, x, color=[RULE, colour(result.row)])
    if result is best:
        panel.write(
            f"best, {text.duration(result.time.median)}", at, (0, 11), weight="bold", size=9
        )
    else:
        panel.write(text.times(ratio), at, (0, 11), size=9)


def _ratio_bar(name: str, row: Row, ratio: stats.Ratio) -> Bar:
    return Bar(name, row, ratio, text.ratio_with_interval(ratio))


def _ratio_bars(
    sheet: Sheet, bars: list[Bar], axis: str, marks: Sequence[float], first: Callable[[Bar], float]
) -> None:
    """Bars that grow from 1. If there are too many, those lowest in `first` are drawn."""
    kept = sorted(bars, key=first)[:MOST_BARS]
    if len(kept) < len(bars):
        sheet.note(f"The {len(kept)} most extreme of {len(bars)} rows.")
    bars = [bar for bar in bars if bar in kept]
    low, high = _extent(bars, 1, 1 + stats.TIE_MARGIN, *marks)
    panel = _draw(sheet, bars, 1)
    panel.axes.set(xlim=(low - (high - low) * 0.06, high + (high - low) * 0.02), xlabel=axis)
    panel.axes.locator_params(axis="x", nbins=6)
    panel.axes.axvline(1, color=MUTED, lw=0.8)
    for mark in marks:
        panel.axes.axvline(mark, color=MUTED, ls="--", lw=0.8)


def threads(name: str, group: Sequence[Standing]) -> Plot | None:
    pairs = [(s, *pair) for s in group for pair in s.threaded_against_single()]
    if not pairs:
        return None
    bars = [
        _ratio_bar(f"{several.name} on {text.title(standing)}", several.row, single.over(several))
        for standing, several, single in pairs
    ]
    best = max(bars, key=lambda bar: bar.value.median)
    sheet = Sheet()
    sheet.title(f"{text.PUZZLE_NAMES[group[0].workload.puzzle]}: what threads gain")
    sheet.note(f"At best {best.label}: {best.name}.", INK)
    sheet.note("A dashed line marks perfect scaling for each thread count.")
    counts = sorted({several.row.threads for _, several, _ in pairs})
    axis = "speed-up over the same back end on one thread"
    _ratio_bars(sheet, bars, axis, counts, lambda bar: -bar.value.median)
    return sheet.finish(name)


def noise(name: str, every: list[Standing]) -> Plot | None:
    bars = [
        _ratio_bar(f"{original.name} on {text.full_title(standing)}", twin.row, twin.over(original))
        for standing in every
        for twin, original in standing.twins()
    ]
    if not bars:
        return None
    sheet = Sheet()
    sheet.title("The noise floor: a back end against itself")
    sheet.note(" ".join(verdict.noise_floor(every)), INK)
    sheet.note("The true ratio is 1. An interval between the dashed lines is a tie.")
    marks = [1 - stats.TIE_MARGIN, 1 + stats.TIE_MARGIN]
    axis = "ratio of the two times, with its 95% interval"
    _ratio_bars(sheet, bars, axis, marks, lambda bar: -abs(bar.value.median - 1))
    return sheet.finish(name)


def baseline(name: str, analysis: Analysis) -> Plot | None:
    changes = sorted(analysis.changes, key=lambda change: -change.ratio.median)
    bars = [_ratio_bar(f"{c.name}: {c.outcome}", c.row, c.ratio) for c in changes]
    if not bars:
        return None
    sheet = Sheet()
    sheet.title("Against the baseline")
    sheet.note(verdict.baseline(analysis)[0], INK)
    sheet.note("Right of 1 is slower than the baseline. The dashed line is the threshold.")
    axis = "time now over the baseline's, with its 95% interval"
    _ratio_bars(
        sheet, bars, axis, [1 + gate.threshold(analysis.run)], lambda bar: -bar.value.median
    )
    return sheet.finish(name)
