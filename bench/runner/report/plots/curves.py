"""Plots against size and memory, with this machine's caches marked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from runner.analyse.standings import Result, Standing
from runner.analyse.sweeps import Sweep
from runner.model import Cache, Run
from runner.report import text, verdict
from runner.report.colours import colour, marker
from runner.report.document import Plot
from runner.report.plots.sheet import INK, LEFT, MARGIN, MUTED, RULE, Panel, Sheet

AXIS_ROOM = 56
NAME_ROOM = 112

Point = tuple[float, float]
Curves = dict[str, list[tuple[Point, Result]]]


def _bytes(value: float) -> str:
    return text.memory(value, exact=True)


def _seconds(value: float) -> str:
    return text.duration(value, exact=True)


def _padded(values: Iterable[float], below: float = 0.05, above: float = 0.05) -> Point:
    """Limits for a log axis, with a share of its length to spare at each end."""
    known = list(values)
    span = max(max(known) / min(known), 30)
    return min(known) / span**below, max(known) * span**above


def _cache_name(cache: Cache) -> str:
    return f"{cache.name} {_bytes(cache.bytes)}"


def _mark_caches(panel: Panel, caches: Sequence[Cache]) -> None:
    """Upright lines, for memory along the x axis."""
    low, high = panel.axes.get_xlim()
    place = {"xycoords": ("data", "axes fraction"), "ha": "center"}
    for cache in (cache for cache in caches if low <= cache.bytes <= high):
        panel.axes.axvline(cache.bytes, color=MUTED, ls=":", lw=1, zorder=1)
        panel.write(_cache_name(cache), (cache.bytes, 1), (0, 6), color=MUTED, size=9, **place)


def _mark_cache_level(panel: Panel, cache: Cache, curves: Curves) -> None:
    """A level line, named at whichever end the curves keep further from."""
    panel.axes.axhline(cache.bytes, color=MUTED, ls=":", lw=1, zorder=1)
    label_height = panel.share("y", cache.bytes) + 6 / panel.height

    def clearance(end: int) -> float:
        return min(abs(panel.share("y", c[end][0][1]) - label_height) for c in curves.values())

    x, side = (0.01, "left") if clearance(0) > clearance(-1) else (1, "right")
    place = {"xycoords": ("axes fraction", "data"), "ha": side}
    panel.write(_cache_name(cache), (x, cache.bytes), (0, 6), color=MUTED, size=9, **place)


def _curves(sweep: Sweep, value: Callable[[Standing, Result], float | None]) -> Curves:
    curves = defaultdict(list)
    for step in sweep.steps:
        for result in step.ranked + step.with_role("limit"):
            if y := value(step, result):
                curves[result.name].append(((float(step.workload.size), y), result))
    return curves


def _paint(result: Result) -> str:
    return INK if result.row.role == "limit" else colour(result.row)


def _size_panel(sheet: Sheet, sweep: Sweep, curves: Curves, height: float) -> Panel:
    panel = sheet.panel(height, AXIS_ROOM, NAME_ROOM)
    panel.log_axis("x", *_padded((s.workload.size for s in sweep.steps), 0.04, 0.02), text.count)
    panel.axes.set_xlabel(text.SIZE_UNITS[sweep.steps[0].workload.puzzle])
    for curve in reversed(curves.values()):  # the fastest on top
        result = curve[0][1]
        if result.row.role == "limit":
            style = {"ls": "--", "lw": 1, "marker": "_"}
        else:
            dashes = "-" if result.name == result.row.backend else ":"
            style = {"ls": dashes, "marker": marker(result.row)}
        xs, ys = zip(*(point for point, _ in curve), strict=True)
        panel.axes.plot(xs, ys, color=_paint(result), ms=4, **style)
    return panel


def _name_ends(panel: Panel, curves: Curves) -> None:
    panel.label_points([(*curve[-1][0], name) for name, curve in curves.items()], NAME_ROOM)


def over_size(name: str, sweep: Sweep, caches: Sequence[Cache]) -> Plot:
    """Time per turn or tile above, and below it the memory that explains it."""
    first = sweep.steps[0]
    puzzle = text.PUZZLE_NAMES[first.workload.puzzle]
    sheet = Sheet()
    sheet.title(f"{puzzle}, {first.workload.shape}, {text.HARNESS_NAMES[first.harness]}: by size")
    sheet.note(" ".join(verdict.story(sweep)), INK)
    _time_by_size(sheet, sweep)
    if sweep.steps[0].harness == "in-process":  # a process's size says little about its layout
        _memory_by_size(sheet, sweep, caches)
    return sheet.finish(name)


def _time_by_size(sheet: Sheet, sweep: Sweep) -> None:
    unit = text.WORK_UNITS[sweep.steps[0].workload.puzzle]
    gaps = any(step.unranked_rows for step in sweep.steps)
    sheet.note(
        f"Time per {unit}: lower is better." + gaps * " A curve stops where it got no valid time."
    )
    times = _curves(sweep, lambda step, result: step.per_unit(result, result.time.median))
    points = [pair for curve in times.values() for pair in curve]
    panel = _size_panel(sheet, sweep, times, 200)
    panel.log_axis("y", *_padded((y for (_, y), _ in points), 0.12), _seconds)
    panel.axes.grid(axis="y")
    for (x, y), result in points:
        low, high = result.time.low, result.time.high
        if low and high and high / low > 1.1:  # a shorter interval hides behind its marker
            ends = [y * end / result.time.median for end in (low, high)]
            panel.axes.plot([x, x], ends, color=_paint(result), lw=0.7)
    _name_ends(panel, times)
    place = {"xycoords": ("data", "axes fraction"), "ha": "center"}
    for i, crossover in enumerate(sweep.crossovers()):
        panel.axes.axvspan(crossover.after, crossover.by, color=RULE, alpha=0.5, lw=0, zorder=0)
        middle = (crossover.after * crossover.by) ** 0.5
        label = f"→ {text.shorten(crossover.leader, 14)}"
        panel.write(label, (middle, 0), (0, 7 + i % 2 * 10), size=9, **place)


def _memory_by_size(sheet: Sheet, sweep: Sweep, caches: Sequence[Cache]) -> None:
    def peak(_: Standing, result: Result) -> int | None:
        is_layout = result.row.role == "backend" and result.name == result.row.backend
        return result.row.peak_bytes if is_layout else None

    peaks = _curves(sweep, peak)
    if not peaks:
        return
    sheet.note("Peak memory: above a dotted line, a layout no longer fits in that cache.")
    panel = _size_panel(sheet, sweep, peaks, 160)
    values = [y for curve in peaks.values() for (_, y), _ in curve]
    nearby = [c for c in caches if min(values) / 16 < c.bytes < max(values) * 16]
    panel.log_axis("y", *_padded([*values, *(c.bytes for c in nearby)], above=0.1), _bytes, base=2)
    for cache in nearby:
        _mark_cache_level(panel, cache, peaks)
    _name_ends(panel, peaks)


def time_and_memory(name: str, standing: Standing, caches: Sequence[Cache]) -> Plot | None:
    points = {e: (e.row.peak_bytes, e.time.median) for e in standing.ranked if e.row.peak_bytes}
    if len(points) < 2:
        return None
    front = standing.pareto_front()
    sheet = Sheet()
    sheet.title(f"Time against memory: {text.full_title(standing)}")
    names = text.listed([result.name for result in front])
    sheet.note(f"On the Pareto front: {names}. " + " ".join(verdict.leanest(standing)), INK)
    sheet.note("Lower left is better. A hollow point is beaten in both by one on the front.")
    sheet.top += 10
    panel = sheet.panel(200, AXIS_ROOM, MARGIN + 40)
    xs, ys = zip(*points.values(), strict=True)
    panel.log_axis("x", *_padded(xs, 0.35, 0.15), _bytes, base=2)
    panel.log_axis("y", *_padded(ys, 0.1, 0.1), _seconds)
    panel.axes.set_xlabel("peak memory")
    panel.axes.grid(axis="y")
    _mark_caches(panel, caches)
    steps = zip(*(points[result] for result in reversed(front)), strict=True)
    panel.axes.plot(*steps, color=MUTED, lw=1)
    for result, point in points.items():
        row, fill = result.row, "full" if result in front else "none"
        panel.axes.plot(*point, marker(row), color=colour(row), ms=7, mew=1.5, fillstyle=fill)
    # No point lies to the lower left of the front, so its names go there.
    panel.label_points([(*points[e], e.name) for e in front], 0, LEFT)
    panel.label_points([(*points[e], e.name) for e in points if e not in front], MARGIN + 40)
    return sheet.finish(name)


def latency(name: str, run: Run) -> Plot | None:
    points = sorted(
        (p.bytes, p.nanoseconds * 1e-9) for p in run.latency if p.bytes and p.nanoseconds
    )
    if len(points) < 2:
        return None
    sizes, times = zip(*points, strict=True)
    sheet = Sheet()
    sheet.title("What one dependent read costs on this machine")
    sheet.note(
        f"{text.duration(times[0])} within {_bytes(sizes[0])}, and {text.duration(times[-1])} "
        f"within {_bytes(sizes[-1])}: {text.times(times[-1] / times[0])} as long.",
        INK,
    )
    sheet.top += 10
    panel = sheet.panel(170, AXIS_ROOM, MARGIN + 12)
    panel.log_axis("x", *_padded(sizes), _bytes, base=2)
    panel.log_axis("y", *_padded(times), _seconds)
    panel.axes.set_xlabel("working set, read in random order")
    panel.axes.grid(axis="y")
    panel.axes.plot(sizes, times, "o-", color=INK, ms=3.5)
    _mark_caches(panel, run.machine.caches)
    return sheet.finish(name)


def reads(name: str, run: Run) -> Plot | None:
    bands = sorted((band for band in run.reads if band.bytes), key=lambda band: band.bytes)
    total = sum(band.seen + band.new for band in bands)
    if not total:
        return None
    sheet = Sheet()
    sheet.title("Day 15: where reads land in a flat table")
    sheet.note(" ".join(verdict.reads(run)), INK)
    sheet.note("Grey reads find an earlier turn; a bitset can spare the others.")
    sheet.top += 10
    panel = sheet.panel(170, AXIS_ROOM, MARGIN + 12)
    ends = [float(band.bytes) for band in bands]
    starts = [ends[0] / 2, *ends[:-1]]
    widths = [end / 1.04 - start for start, end in zip(starts, ends, strict=True)]
    seen = [band.seen / total for band in bands]
    panel.axes.bar(starts, seen, widths, align="edge", color=MUTED, alpha=0.45)
    panel.axes.bar(starts, [b.new / total for b in bands], widths, seen, align="edge", color=INK)
    panel.log_axis("x", starts[0], ends[-1] * 1.1, _bytes, base=2)
    panel.axes.yaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    panel.axes.locator_params(axis="y", nbins=5)
    panel.axes.set(
        xlabel="place in the table; the first bar holds all below it", ylabel="share of reads"
    )
    panel.axes.grid(axis="y")
    _mark_caches(panel, run.machine.caches)
    return sheet.finish(name)
