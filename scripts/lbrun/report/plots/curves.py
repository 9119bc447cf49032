"""Plots against size and memory, with this machine's caches marked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from lbrun.model import Cache, Run
from lbrun.report import text, verdict
from lbrun.report.colours import colour, marker
from lbrun.report.document import Plot
from lbrun.report.plots.sheet import INK, MARGIN, MUTED, RULE, Panel, Sheet
from lbrun.report.standings import Entry, Standing
from lbrun.report.sweeps import Sweep

LEFT = 56
NAME_ROOM = 112

Point = tuple[float, float]


def _bytes(value: float) -> str:
    return text.memory(value, exact=True)


def _seconds(value: float) -> str:
    return text.duration(value, exact=True)


def _padded(values: Iterable[float], below: float = 0.05, above: float = 0.05) -> Point:
    """Limits for a log axis, with a share of its length to spare at each end."""
    known = list(values)
    span = max(max(known) / min(known), 30)
    return min(known) / span**below, max(known) * span**above


def _mark_caches(panel: Panel, which: str, caches: Sequence[Cache]) -> None:
    low, high = getattr(panel.axes, f"get_{which}lim")()
    for cache in (cache for cache in caches if low <= cache.bytes <= high):
        label = f"{cache.name} {_bytes(cache.bytes)}"
        line = panel.axes.axvline if which == "x" else panel.axes.axhline
        line(cache.bytes, color=MUTED, ls=":", lw=1, zorder=1)
        if which == "x":
            place = {"xycoords": ("data", "axes fraction"), "ha": "center"}
            panel.write(label, (cache.bytes, 1), (0, 6), color=MUTED, size=9, **place)
        else:
            # Curves rise to the right, which leaves the top left and the bottom right free.
            end, side = (0.01, "left") if panel.share("y", cache.bytes) > 0.5 else (1, "right")
            place = {"xycoords": ("axes fraction", "data"), "ha": side}
            panel.write(label, (end, cache.bytes), (0, 6), color=MUTED, size=9, **place)


def _curves(
    sweep: Sweep, value: Callable[[Standing, Entry], float | None], limits: bool
) -> dict[str, list[tuple[Point, Entry]]]:
    curves = defaultdict(list)
    for step in sweep.steps:
        for entry in step.ranked + (step.with_role("limit") if limits else []):
            if y := value(step, entry):
                curves[entry.name].append(((float(step.workload.size), y), entry))
    return curves


def _size_panel(
    sheet: Sheet, sweep: Sweep, curves: dict[str, list[tuple[Point, Entry]]], height: float
) -> Panel:
    panel = sheet.panel(height, LEFT, NAME_ROOM)
    panel.log_axis("x", *_padded((s.workload.size for s in sweep.steps), 0.04, 0.02), text.count)
    panel.axes.set_xlabel(text.SIZE_UNITS[sweep.steps[0].workload.puzzle])
    for curve in curves.values():
        row = curve[0][1].row
        xs, ys = zip(*(point for point, _ in curve), strict=True)
        if row.role == "limit":
            panel.axes.plot(xs, ys, "--", marker="_", ms=12, color=INK, lw=1)
        else:
            dashes = "-" if row.contender == row.backend else ":"
            panel.axes.plot(
                xs, ys, ls=dashes, marker=marker(row.backend), ms=4, color=colour(row.backend)
            )
    return panel


def _name_ends(panel: Panel, curves: dict[str, list[tuple[Point, Entry]]]) -> None:
    ends = [
        (*point, "no read waits" if entry.row.role == "limit" else entry.name)
        for point, entry in (curve[-1] for curve in curves.values())
    ]
    panel.label_points(ends, NAME_ROOM)


def over_size(name: str, sweep: Sweep, caches: Sequence[Cache]) -> Plot:
    """Time per turn or tile above, and below it the memory that explains it."""
    unit = text.WORK_UNITS[sweep.steps[0].workload.puzzle]
    sheet = Sheet()
    sheet.title(f"{sweep.title}: by size")
    sheet.note(" ".join(sweep.story()), INK)
    gaps = any(step.unranked_rows for step in sweep.steps)
    sheet.note(
        f"Time per {unit}: lower is better." + gaps * " Sizes with no valid time have no point."
    )
    times = _curves(sweep, lambda step, entry: step.per_unit(entry, entry.time.median), limits=True)
    panel = _size_panel(sheet, sweep, times, 200)
    values = [y for curve in times.values() for (_, y), _ in curve]
    panel.log_axis("y", *_padded(values, 0.12), _seconds)
    panel.axes.grid(axis="y")
    for (x, y), entry in (pair for curve in times.values() for pair in curve):
        if entry.time.low and entry.time.high:
            ends = [y * end / entry.time.median for end in (entry.time.low, entry.time.high)]
            if ends[1] / ends[0] > 1.1:  # a shorter one hides behind the marker
                panel.axes.plot([x, x], ends, color=colour(entry.row.backend), lw=0.8)
    _name_ends(panel, times)
    for crossover in sweep.crossovers():
        panel.axes.axvspan(crossover.after, crossover.by, color=RULE, alpha=0.5, lw=0, zorder=0)
        middle = (crossover.after * crossover.by) ** 0.5
        place = {"xycoords": ("data", "axes fraction"), "ha": "center"}
        panel.write(f"→ {text.shorten(crossover.leader, 14)}", (middle, 0), (0, 7), size=9, **place)

    if peaks := _curves(sweep, lambda _, entry: entry.row.peak_bytes, limits=False):
        sheet.note("Peak memory: above a dotted line, a layout no longer fits in that cache.")
        panel = _size_panel(sheet, sweep, peaks, 160)
        values = [y for curve in peaks.values() for (_, y), _ in curve]
        nearby = [c.bytes for c in caches if min(values) / 16 < c.bytes < max(values) * 16]
        panel.log_axis("y", *_padded([*values, *nearby], above=0.1), _bytes, base=2)
        _mark_caches(panel, "y", caches)
        _name_ends(panel, peaks)
    return sheet.finish(name)


def time_and_memory(name: str, standing: Standing, caches: Sequence[Cache]) -> Plot | None:
    points = {e: (e.row.peak_bytes, e.time.median) for e in standing.ranked if e.row.peak_bytes}
    if len(points) < 2:
        return None
    front = standing.pareto_front()
    sheet = Sheet()
    sheet.title(f"Time against memory: {standing.full_title}")
    names = text.listed([entry.name for entry in front])
    sheet.note(f"On the Pareto front: {names}. " + " ".join(verdict.leanest(standing)), INK)
    sheet.note("Lower left is better. A hollow point is beaten in both by one on the front.")
    sheet.top += 10
    panel = sheet.panel(200, LEFT, MARGIN + 40)
    xs, ys = zip(*points.values(), strict=True)
    panel.log_axis("x", *_padded(xs, 0.1, 0.2), _bytes, base=2)
    panel.log_axis("y", *_padded(ys, 0.1, 0.1), _seconds)
    panel.axes.set_xlabel("peak memory")
    panel.axes.grid(axis="y")
    _mark_caches(panel, "x", caches)
    steps = zip(*(points[entry] for entry in reversed(front)), strict=True)
    panel.axes.plot(*steps, color=MUTED, lw=1)
    for entry, point in points.items():
        backend, fill = entry.row.backend, "full" if entry in front else "none"
        panel.axes.plot(
            *point, marker(backend), color=colour(backend), ms=7, mew=1.5, fillstyle=fill
        )
    panel.label_points([(*point, entry.name) for entry, point in points.items()], MARGIN + 40)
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
    panel = sheet.panel(170, LEFT, MARGIN + 12)
    panel.log_axis("x", *_padded(sizes), _bytes, base=2)
    panel.log_axis("y", *_padded(times), _seconds)
    panel.axes.set_xlabel("working set, read in random order")
    panel.axes.grid(axis="y")
    panel.axes.plot(sizes, times, "o-", color=INK, ms=3.5)
    _mark_caches(panel, "x", run.machine.caches)
    return sheet.finish(name)


def reads(name: str, run: Run) -> Plot | None:
    bands = sorted((band for band in run.reads if band.bytes), key=lambda band: band.bytes)
    total = sum(band.seen + band.new for band in bands)
    if not total:
        return None
    sheet = Sheet()
    sheet.title("Day 15: where reads land in a flat table")
    sheet.note(" ".join(verdict.reads(run)), INK)
    sheet.note("Grey reads find an earlier turn. The others find nothing: a bitset spares those.")
    sheet.top += 10
    panel = sheet.panel(170, LEFT, MARGIN + 12)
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
    _mark_caches(panel, "x", run.machine.caches)
    return sheet.finish(name)
