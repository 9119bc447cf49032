"""Plots with a line of text for each contender, and under it a dot or a bar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from runner.analyse import Analysis, stats
from runner.analyse.standings import Result, Standing
from runner.analyse.steps import Lesson
from runner.model import Row
from runner.report import baseline, text, verdict
from runner.report.colours import colour
from runner.report.document import Plot
from runner.report.plots import sheet as page
from runner.report.plots.sheet import INK, LINE, MARGIN, MUTED, ROOM, RULE, Sheet

TIME_AXIS = "time, log scale, with 95% intervals"
MOST_CHANGES = 16


@dataclass
class Dot:
    row: Row
    value: stats.Estimate
    figures: str
    note: str = ""  # a second line of text
    marks: Sequence[float] = ()  # ticked on its own line, so that they cross no text
    hollow: bool = False  # shown for reference, not ranked


def _draw(sheet: Sheet, dots: Sequence[Dot], show: page.Show, label: str) -> None:
    """The text is set first, and then axes are laid over it. Intervals are whiskers."""
    start, levels = sheet.top, []
    for dot in dots:
        is_long = (len(dot.row.contender) + len(dot.figures) * page.BOLD + 1) * page.LETTER > ROOM
        sheet.note(dot.row.contender, INK)
        sheet.top -= 0 if is_long else LINE
        sheet.write(dot.figures, MARGIN + ROOM, ha="right", weight="bold")
        sheet.top += LINE
        sheet.note(dot.note)
        levels.append(sheet.top + 7)
        sheet.top += 21
    end, sheet.top = sheet.top, start
    axes = sheet.axes(end - start, label, MARGIN, MARGIN)
    ends = [x for d in dots for x in (d.value.low, d.value.median, d.value.high, *d.marks) if x]
    page.log_axis(axes.xaxis, ends, show, span=1.2)
    axes.set(ylim=(end, start), yticks=[])
    axes.spines["left"].set_visible(False)
    for dot, y in zip(dots, levels, strict=True):
        value, paint = dot.value, colour(dot.row)
        axes.axhline(y, color=RULE, lw=1)
        axes.plot(dot.marks, [y] * len(dot.marks), "|", color=MUTED, ms=11)
        if value.low and value.high:
            axes.plot([value.low, value.high], [y, y], "|-", color=INK, lw=1.2, ms=6)
        fill = page.PAPER if dot.hollow else paint
        axes.plot(value.median, y, "o", color=paint, mfc=fill, ms=7, mew=1.5)


def _result_dot(standing: Standing, result: Result) -> Dot:
    row, time = result.row, text.duration(result.time.median)
    if row.role == "limit":
        return Dot(row, result.time, time, "a limit, and not a solver", hollow=True)
    parts = [time, text.standing_of(result, standing)]
    parts += [text.memory(result.peak_bytes)] if result.peak_bytes else []
    aside = result not in standing.ranked
    idea = "not ranked with one-thread rows" if aside else row.summary
    return Dot(row, result.time, " · ".join(parts), idea, hollow=aside)


def ranking(name: str, races: Sequence[Standing], with_winners: bool = False) -> Plot:
    """Every contender's time, a panel for each race. With no race, a plot that says so."""
    sheet = Sheet(name)
    for standing in races:
        key = f"Time, its ratio to the best, and peak memory. {text.MARKS}"
        sheet.title(text.full_title(standing), verdict.winner(standing) * with_winners, key)
        shown = standing.ranked + standing.threaded + standing.with_role("limit")
        _draw(sheet, [_result_dot(standing, each) for each in shown], text.duration, TIME_AXIS)
        left_out = [f"{row.contender} ({text.status_name(row)})" for row in standing.unranked_rows]
        sheet.note(f"Not ranked: {', '.join(left_out)}" if left_out else "")
        sheet.top += 10
    if not races:
        sheet.title("No solver was timed on one thread")
    return sheet.finish()


def _plot(name: str, dots: list[Dot], words: Sequence[str], ratio: str = "") -> Plot | None:
    """Of times, or else of that ratio."""
    if not dots:
        return None
    sheet = Sheet(name)
    sheet.title(*words)
    _draw(sheet, dots, text.times if ratio else text.duration, ratio or TIME_AXIS)
    return sheet.finish()


def side_by_side(same: dict[str, Standing]) -> Plot | None:
    dots = [
        Dot(result.row, result.time, text.duration(result.time.median), name)
        for contender in dict.fromkeys(result.name for s in same.values() for result in s.ranked)
        for name, standing in same.items()
        if (result := standing.named(contender))
    ]
    return _plot("runs", dots, [f"{text.full_title(next(iter(same.values())))}, run by run"])


def steps(lesson: Lesson) -> Plot | None:
    problem, dots = lesson.standing.problem, []
    for step in lesson.steps:
        gain, marks = step.before.over(step.result), [1 / step.predicted] if step.predicted else []
        dots.append(Dot(step.result.row, gain, text.ratio(gain), f"over {step.before.name}", marks))
    key = "A tick is what the counts predict." if any(dot.marks for dot in dots) else ""
    words = [f"{problem.title}: step by step", "", key]
    return _plot(f"{problem.name} steps", dots, words, "speed-up, log scale")


def threads(group: Sequence[Standing]) -> Plot | None:
    problem, dots = group[0].problem, []
    for standing, several in ((s, result) for s in group for result in s.threaded):
        if single := standing.named(several.row.backend):
            gain, marks = single.over(several), [1, several.row.threads]
            dots.append(Dot(several.row, gain, text.ratio(gain), text.title(standing), marks))
    words = [f"{problem.title}: what threads gain", "", "Ticks mark no gain, and perfect scaling."]
    return _plot(f"{problem.name} threads", dots, words, "speed-up over one thread")


def against_baseline(analysis: Analysis) -> Plot | None:
    """If there are too many rows, those that changed most in either direction are drawn."""
    limit, dots = 1 + analysis.run.threshold, []
    for c in analysis.changes:
        note, marks = f"{c.row.name}: {c.outcome}", [1 / limit, 1, limit]
        dots += [Dot(c.row, c.ratio, baseline.figure(c), note, marks)] if c.ratio else []
    kept = sorted(dots, key=lambda dot: -abs(math.log(dot.value.median)))[:MOST_CHANGES]
    key = "Left is faster than the baseline, right is slower. The outer ticks are the threshold."
    key += f" These are the {len(kept)} most extreme of {len(dots)} rows." * (len(kept) < len(dots))
    words = ["Against the baseline", baseline.summary(analysis), key]
    return _plot("baseline", [d for d in dots if d in kept], words, "time now over the baseline's")


def shapes(chosen: Sequence[Standing]) -> Plot | None:
    """A column of bars for each shape of input, with the contenders in one order."""
    if len(chosen) < 2:
        return None
    problem, width = chosen[0].problem, ROOM / len(chosen)
    columns = {MARGIN + place * width: standing for place, standing in enumerate(chosen)}
    sheet, names = Sheet(f"{problem.name} shapes"), text.listed([s.workload.name for s in chosen])
    key = f"The columns are {names}. Bars are speed as a share of the best. {text.MARKS}"
    sheet.title(f"{problem.title}: the ranking by shape of input", key=key)
    for x, standing in columns.items():
        sheet.write(standing.workload.shape[:10], x, weight="bold")
    for name in dict.fromkeys(result.name for standing in chosen for result in standing.ranked):
        sheet.top += LINE + 6
        sheet.note(name, INK)
        for x, standing in columns.items():
            _bar(sheet, x, 0.3 * width, standing, name)
    sheet.top += LINE
    return sheet.finish()


def _bar(sheet: Sheet, x: float, length: float, standing: Standing, name: str) -> None:
    if (result := standing.named(name)) and result.against_best:
        share = max(0.03, min(1, 1 / result.against_best.median))
        for part, paint in (1, RULE), (share, colour(result.row)):
            sheet.stroke([x, x + length * part], color=paint, lw=7, solid_capstyle="butt")
        sheet.write(text.standing_of(result, standing), x + length + 3, MUTED)
    else:
        why = [text.status_name(row) for row in standing.untimed if row.contender == name]
        sheet.write(why[0].lower() if why else "not run", x, MUTED)
