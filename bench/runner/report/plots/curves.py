"""Plots against size and memory, with this machine's caches marked."""

from collections.abc import Collection, Sequence
from typing import Any

from runner.analyse import sweeps
from runner.analyse.standings import Result, Standing
from runner.model import Cache, Problem, Run
from runner.report import memory, text, verdict
from runner.report.colours import colour, marker
from runner.report.document import Plot
from runner.report.plots.sheet import INK, LINE, MUTED, RULE, Sheet, Show, log_axis

Point = tuple[float, float]
Points = dict[Result, Point]


def _chart(sheet: Sheet, points: Collection[Point], label: str, x: Show, y: Show) -> Any:
    """Log axes that hold the points, under a line that is left free for the caches' names."""
    sheet.top += LINE
    axes = sheet.axes(180, label)
    log_axis(axes.xaxis, [across for across, _ in points], x)
    log_axis(axes.yaxis, [up for _, up in points], y)
    return axes


def mark_caches(sheet: Sheet, axis: Any, caches: Sequence[Cache], unit: float = 1) -> None:
    """Dotted lines, named outside the axes. `unit` is the bytes that 1 stands for on the axis."""
    (low, high), is_x = axis.get_view_interval(), axis.axis_name == "x"
    shown = {cache.bytes / unit: cache for cache in caches if low <= cache.bytes / unit <= high}
    for at in shown:
        (axis.axes.axvline if is_x else axis.axes.axhline)(at, color=MUTED, ls=":", lw=1, zorder=1)
    other = axis.axes.secondary_xaxis("top") if is_x else axis.axes.secondary_yaxis("right")
    other.set_ticks(list(shown), [text.plain(c.name).replace("$", "") for c in shown.values()])
    other.tick_params(which="both", length=0, labelsize=11)
    other.set_frame_on(False)
    other.minorticks_off()
    sizes = ", ".join(f"{c.name} {text.bare(text.memory(c.bytes))}" for c in shown.values())
    sheet.note(sizes and f"Dotted lines: {sizes}.")


def _style(result: Result) -> dict[str, Any]:
    if result.row.role == "limit":
        return {"color": INK, "ls": "--", "lw": 1}
    dashes = "-" if result.name == result.row.backend else ":"
    return {"color": colour(result.row), "ls": dashes, "marker": marker(result.row), "ms": 4}


def _curves(axes: Any, points: Points) -> dict[str, dict[str, Any]]:
    """A curve for each contender, with the fastest on top. Gives their keys, slowest first."""
    keys = {result.name: _style(result) for result in reversed(points)}
    for name, style in keys.items():
        axes.plot(*zip(*(points[r] for r in points if r.name == name), strict=True), **style)
    return keys


def time_by_size(sheet: Sheet, sweep: sweeps.Sweep) -> Any:
    """Time for each unit of work. A shaded band is a crossover."""
    times: Points = {
        result: (step.workload.size, time)
        for step in sweep
        for result in step.ranked + step.with_role("limit")
        if (time := step.per_unit(result, result.time.median))
    }
    gaps = any(step.unranked_rows for step in sweep) * " A curve stops where it got no valid time."
    sheet.note(f"Time per {sweep[0].problem.work_unit}: lower is better.{gaps}")
    axes = _chart(sheet, times.values(), f"{sweep[0].problem.unit}s", text.count, text.duration)
    for result, (x, y) in times.items():
        ends = [y * end / result.time.median for end in (result.time.low, result.time.high) if end]
        axes.plot([x] * len(ends), ends, color=_style(result)["color"], lw=0.7)
    for _, _, after, by in sweeps.crossovers(sweep):
        axes.axvspan(after, by, color=RULE, alpha=0.5, lw=0, zorder=0)
    sheet.legend(_curves(axes, times))
    return axes


def over_size(sweep: sweeps.Sweep, caches: Sequence[Cache]) -> Plot:
    """Time above, and below it the memory that explains it."""
    problem, shape, harness = sweep[0].problem, sweep[0].workload.shape, sweep[0].harness
    sheet = Sheet(f"{problem.name} sizes {shape} {harness}")
    title = f"{problem.title}, {shape}, {harness.replace('-', ' ')}: by size"
    sheet.title(title, " ".join(verdict.crossovers(sweep)))
    time_by_size(sheet, sweep)
    layouts = [(s.workload.size, r) for s in sweep for r in s.ranked if r.name == r.row.backend]
    peaks: Points = {r: (size, r.peak_bytes) for size, r in layouts if r.peak_bytes}
    if peaks and harness == "in-process":  # a process's size says little about its layout
        sheet.note("Peak memory: above a dotted line, a layout no longer fits in that cache.")
        axes = _chart(sheet, peaks.values(), f"{problem.unit}s", text.count, text.memory)
        _curves(axes, peaks)
        mark_caches(sheet, axes.yaxis, caches)
    return sheet.finish()


def time_and_memory(standing: Standing, caches: Sequence[Cache]) -> Plot | None:
    points: Points = {r: (r.peak_bytes, r.time.median) for r in standing.ranked if r.peak_bytes}
    if len(points) < 2:
        return None
    sheet, front = Sheet(f"{standing.problem.name} memory"), standing.pareto_front()
    finding = f"On the Pareto front: {text.listed([result.name for result in front])}."
    key = "Lower left is better. A hollow point is behind a full one in both."
    sheet.title(f"Time against memory: {text.full_title(standing)}", finding, key)
    axes, keys = _chart(sheet, points.values(), "peak memory", text.memory, text.duration), {}
    axes.plot(*zip(*map(points.get, front), strict=True), color=MUTED, lw=1)
    for result, point in points.items():
        fill = "full" if result in front else "none"
        keys[result.name] = _style(result) | {"ls": "", "ms": 7, "mew": 1.5, "fillstyle": fill}
        axes.plot(*point, **keys[result.name])
    sheet.legend(keys)
    mark_caches(sheet, axes.xaxis, caches)
    return sheet.finish()


def latency(run: Run) -> Plot | None:
    points = sorted((p.bytes, p.nanoseconds / 1e9) for p in run.latency if p.bytes * p.nanoseconds)
    if len(points) < 2:
        return None
    ends = (points[0], points[-1])
    said = [f"{text.duration(time)} within {text.bare(text.memory(size))}" for size, time in ends]
    sheet = Sheet("latency")
    sheet.title("What one dependent read costs on this machine", ", and ".join(said) + ".")
    axes = _chart(sheet, points, "working set, read in random order", text.memory, text.duration)
    axes.plot(*zip(*points, strict=True), "o-", color=INK, ms=3.5)
    mark_caches(sheet, axes.xaxis, run.machine.caches)
    return sheet.finish()


def reads(run: Run, problem: Problem) -> Plot | None:
    bands = [band for band in run.reads if band.bytes]
    if not (total := sum(band.seen + band.new for band in bands)):
        return None
    sheet = Sheet(f"{problem.name} reads")
    key = "Grey reads find an entry; a bitset can spare the others. The first band holds all below."
    sheet.title("Where reads land in a flat table", memory.reads(run), key)
    sheet.top += LINE
    axes, ends = sheet.axes(170, "place in the table"), [band.bytes for band in bands]
    widths, seen = [-0.48 * end for end in ends], [100 * band.seen / total for band in bands]
    axes.bar(ends, seen, widths, align="edge", color=MUTED, alpha=0.45)
    new = [100 * band.new / total for band in bands]
    axes.bar(ends, new, widths, seen, align="edge", color=INK)
    log_axis(axes.xaxis, ends, text.memory)
    axes.set(ylabel="per cent of reads")
    mark_caches(sheet, axes.xaxis, run.machine.caches)
    return sheet.finish()
