"""These plots go by size or by memory, and mark this machine's caches."""

from collections.abc import Collection, Sequence
from typing import Any

from runner.analyse import sweeps
from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.model import Cache, Role, Run
from runner.report import text
from runner.report.colours import Palette, marker
from runner.report.document import Plot
from runner.report.plots.axes import Show, make_log
from runner.report.plots.sheet import LINE, Sheet, Style
from runner.report.plots.svg import FONT_SIZE, INK, MUTED, RULE

HEIGHT = 180

Point = tuple[float, float]
Points = dict[TimedRow, Point]


def chart(sheet: Sheet, points: Collection[Point], label: str, show_x: Show, show_y: Show) -> Any:
    """Adds log axes that hold the points, under a line that is left free for the caches' names."""
    sheet.top += LINE
    axes = sheet.axes(HEIGHT, label)
    make_log(axes.xaxis, [x for x, _ in points], show_x)
    make_log(axes.yaxis, [y for _, y in points], show_y)
    return axes


def join(axes: Any, points: Sequence[Point], **style: Any) -> None:
    axes.plot([x for x, _ in points], [y for _, y in points], **style)


def mark_caches(sheet: Sheet, axis: Any, caches: Sequence[Cache], unit: float = 1) -> None:
    """Draws dotted lines, named outside the axes. 1 on the axis stands for `unit` bytes."""
    low, high = axis.get_view_interval()
    shown = [cache for cache in caches if low <= cache.bytes / unit <= high]
    places = [cache.bytes / unit for cache in shown]
    if axis.axis_name == "x":
        draw_line = axis.axes.axvline
        names = axis.axes.secondary_xaxis("top")
    else:
        draw_line = axis.axes.axhline
        names = axis.axes.secondary_yaxis("right")

    for place in places:
        draw_line(place, color=MUTED, ls=":", lw=1, zorder=1)
    names.set_ticks(places, [text.plain(cache.name).replace("$", "") for cache in shown])
    names.tick_params(which="both", length=0, labelsize=FONT_SIZE)
    names.set_frame_on(False)
    names.minorticks_off()
    if shown:
        sizes = [f"{cache.name} {text.bare(text.memory(cache.bytes))}" for cache in shown]
        sheet.note(f"Dotted lines: {', '.join(sizes)}.")


def _style(timed: TimedRow, palette: Palette) -> Style:
    row = timed.row
    if row.role == Role.LIMIT:
        return {"color": INK, "ls": "--", "lw": 1}
    is_variant = row.contender != row.backend
    dashes = ":" if is_variant else "-"
    return {"color": palette.colour(row), "ls": dashes, "marker": marker(row), "ms": 4}


def draw_curves(axes: Any, points: Points, palette: Palette) -> dict[str, Style]:
    """Draws a curve for each contender, with the fastest on top. Gives their styles."""
    styles = {timed.name: _style(timed, palette) for timed in reversed(points)}
    for name, style in styles.items():
        join(axes, [point for timed, point in points.items() if timed.name == name], **style)
    return styles


def time_by_size(sheet: Sheet, sweep: sweeps.Sweep, palette: Palette) -> Any:
    """Adds the time for each unit of work, with a shaded band at each crossover."""
    topic = sweep[0].topic
    times: Points = {}
    for ranking in sweep:
        for timed in ranking.ranked + ranking.with_role(Role.LIMIT):
            if time := ranking.per_unit(timed, timed.time.median):
                times[timed] = (ranking.workload.size, time)

    key = f"Time per {topic.work_unit}: lower is better."
    if any(ranking.without_a_time for ranking in sweep):
        key += " A curve stops where it got no valid time."
    crossovers = sweeps.crossovers(sweep)
    if crossovers:
        key += " Somewhere within a shaded band, another layout takes the lead."
    sheet.note(key)
    axes = chart(sheet, times.values(), f"{topic.unit}s", text.count, text.duration)
    for timed, (size, time) in times.items():
        ends = [end for end in (timed.time.low, timed.time.high) if end]
        whisker = [(size, time * end / timed.time.median) for end in ends]
        join(axes, whisker, color=_style(timed, palette)["color"], lw=0.7)
    for crossover in crossovers:
        axes.axvspan(crossover.after, crossover.by, color=RULE, alpha=0.5, lw=0, zorder=0)
    sheet.legend(draw_curves(axes, times, palette))
    return axes


def time_and_memory(ranking: Ranking, caches: Sequence[Cache], palette: Palette) -> Plot | None:
    points: Points = {}
    for timed in ranking.ranked:
        if timed.peak_bytes:
            points[timed] = (timed.peak_bytes, timed.time.median)
    if len(points) < 2:
        return None

    front = ranking.pareto_front()
    sheet = Sheet(f"{ranking.topic.name} memory")
    sheet.title(
        f"Time against memory: {text.full_title(ranking)}",
        finding=f"On the Pareto front: {text.listed([timed.name for timed in front])}.",
        key="Lower left is better. A hollow point is behind a full one in both.",
    )
    axes = chart(sheet, points.values(), "peak memory", text.memory, text.duration)
    join(axes, [points[timed] for timed in front], color=MUTED, lw=1)
    styles = {}
    for timed, point in points.items():
        fill = "full" if timed in front else "none"
        style = _style(timed, palette) | {"ls": "", "ms": 7, "mew": 1.5, "fillstyle": fill}
        axes.plot(*point, **style)
        styles[timed.name] = style
    sheet.legend(styles)
    mark_caches(sheet, axes.xaxis, caches)
    return sheet.finish()


def latency(run: Run) -> Plot | None:
    measured = [each for each in run.latency if each.bytes and each.nanoseconds]
    points = sorted((each.bytes, each.nanoseconds / 1e9) for each in measured)
    if len(points) < 2:
        return None
    ends = []
    for size, time in points[0], points[-1]:
        ends.append(f"{text.duration(time)} within {text.bare(text.memory(size))}")

    sheet = Sheet("latency")
    sheet.title("What one dependent read costs on this machine", ", and ".join(ends) + ".")
    axes = chart(sheet, points, "working set, read in random order", text.memory, text.duration)
    join(axes, points, marker="o", color=INK, ms=3.5)
    mark_caches(sheet, axes.xaxis, run.machine.caches)
    return sheet.finish()
