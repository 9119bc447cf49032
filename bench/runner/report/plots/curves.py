"""Plots against size and memory, with this machine's caches marked."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from runner.analyse.standings import Result, Standing
from runner.analyse.steps import CYCLES, Lesson
from runner.analyse.sweeps import Sweep
from runner.model import Cache, Run
from runner.report import memory, text, verdict
from runner.report.colours import MARKERS, PALETTE, colour, marker
from runner.report.document import Plot
from runner.report.plots.sheet import INK, MARGIN, MUTED, RULE, Panel, Sheet
from runner.report.steps import NAMES, NEGLIGIBLE

AXIS_ROOM = 58
RIGHT_ROOM = 28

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


def _mark_caches(sheet: Sheet, panel: Panel, caches: Sequence[Cache], along: str = "x") -> None:
    """Dotted lines, named outside the axes."""
    low, high = getattr(panel.axes, f"get_{along}lim")()
    shown = [cache for cache in caches if low <= cache.bytes <= high]
    for cache in shown:
        line = panel.axes.axvline if along == "x" else panel.axes.axhline
        line(cache.bytes, color=MUTED, ls=":", lw=1, zorder=1)
        if along == "x":
            place = {"xycoords": ("data", "axes fraction"), "ha": "center"}
            panel.write(cache.name, (cache.bytes, 1), (0, 7), color=MUTED, **place)
        else:
            place = {"xycoords": ("axes fraction", "data")}
            panel.write(cache.name, (1, cache.bytes), (3, 0), color=MUTED, **place)
    if shown:
        sheet.note("Dotted lines: " + ", ".join(f"{c.name} {_bytes(c.bytes)}" for c in shown) + ".")


def _curves(sweep: Sweep, value: Callable[[Standing, Result], float | None]) -> Curves:
    curves = defaultdict(list)
    for step in sweep.steps:
        for result in step.ranked + step.with_role("limit"):
            if y := value(step, result):
                curves[result.name].append(((float(step.workload.size), y), result))
    return curves


def _size_panel(sheet: Sheet, sweep: Sweep, curves: Curves, height: float) -> Panel:
    panel = sheet.panel(height, AXIS_ROOM, RIGHT_ROOM)
    panel.log_axis("x", *_padded((s.workload.size for s in sweep.steps), 0.04, 0.02), text.count)
    panel.axes.set_xlabel(f"{sweep.steps[0].problem.unit}s")
    for curve in reversed(curves.values()):  # the fastest on top
        xs, ys = zip(*(point for point, _ in curve), strict=True)
        panel.axes.plot(xs, ys, **_style(curve[0][1]))
    return panel


def _style(result: Result) -> dict[str, Any]:
    if result.row.role == "limit":
        return {"color": INK, "ls": "--", "lw": 1}
    dashes = "-" if result.name == result.row.backend else ":"
    return {"color": colour(result.row), "ls": dashes, "marker": marker(result.row), "ms": 4}


def over_size(name: str, sweep: Sweep, caches: Sequence[Cache]) -> Plot:
    """Time for each unit of work above, and below it the memory that explains it."""
    first = sweep.steps[0]
    puzzle = first.problem.title
    sheet = Sheet()
    sheet.title(f"{puzzle}, {first.workload.shape}, {text.HARNESS_NAMES[first.harness]}: by size")
    sheet.note(" ".join(verdict.crossovers(sweep)), INK)
    _time_by_size(sheet, sweep)
    if sweep.steps[0].harness == "in-process":  # a process's size says little about its layout
        _memory_by_size(sheet, sweep, caches)
    return sheet.finish(name)


def _time_by_size(sheet: Sheet, sweep: Sweep) -> None:
    unit = sweep.steps[0].problem.work_unit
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
            panel.axes.plot([x, x], ends, color=_style(result)["color"], lw=0.7)
    for crossover in sweep.crossovers():
        panel.axes.axvspan(crossover.after, crossover.by, color=RULE, alpha=0.5, lw=0, zorder=0)
    slowest_first = sorted(times.items(), key=lambda pair: -pair[1][-1][0][1])
    sheet.legend([(name, _style(curve[0][1])) for name, curve in slowest_first])


def _memory_by_size(sheet: Sheet, sweep: Sweep, caches: Sequence[Cache]) -> None:
    def peak(_: Standing, result: Result) -> int | None:
        is_layout = result.row.role == "backend" and result.name == result.row.backend
        return result.peak_bytes if is_layout else None

    peaks = _curves(sweep, peak)
    if not peaks:
        return
    sheet.note("Peak memory: above a dotted line, a layout no longer fits in that cache.")
    panel = _size_panel(sheet, sweep, peaks, 160)
    values = [y for curve in peaks.values() for (_, y), _ in curve]
    nearby = [c for c in caches if min(values) / 16 < c.bytes < max(values) * 16]
    panel.log_axis("y", *_padded([*values, *(c.bytes for c in nearby)], above=0.1), _bytes, base=2)
    _mark_caches(sheet, panel, nearby, along="y")


def time_and_memory(name: str, standing: Standing, caches: Sequence[Cache]) -> Plot | None:
    points = {e: (e.peak_bytes, e.time.median) for e in standing.ranked if e.peak_bytes}
    if len(points) < 2:
        return None
    front = standing.pareto_front()
    sheet = Sheet()
    sheet.title(f"Time against memory: {text.full_title(standing)}")
    names = text.listed([result.name for result in front])
    sheet.note(f"On the Pareto front: {names}.", INK)
    sheet.note("Lower left is better. A hollow point is behind a full one in both.")
    sheet.top += 10
    panel = sheet.panel(200, AXIS_ROOM, RIGHT_ROOM)
    xs, ys = zip(*points.values(), strict=True)
    panel.log_axis("x", *_padded(xs, 0.1, 0.1), _bytes, base=2)
    panel.log_axis("y", *_padded(ys, 0.1, 0.1), _seconds)
    panel.axes.set_xlabel("peak memory")
    panel.axes.grid(axis="y")
    steps = zip(*(points[result] for result in reversed(front)), strict=True)
    panel.axes.plot(*steps, color=MUTED, lw=1)
    keys = []
    for result, point in points.items():
        fill = "full" if result in front else "none"
        style = _style(result) | {"ls": "", "ms": 7, "mew": 1.5, "fillstyle": fill}
        panel.axes.plot(*point, **style)
        keys.append((result.name, style))
    sheet.legend(keys)
    _mark_caches(sheet, panel, caches)
    return sheet.finish(name)


def steps(name: str, lesson: Lesson) -> Plot | None:
    """Each measure against the first layout's, with a line from every layout to the one before."""
    results = list(dict.fromkeys(r for step in lesson.steps for r in (step.before, step.result)))
    measures: dict[str, dict[Result, float]] = {"time": {r: r.time.median for r in results}}
    for key in CYCLES:
        counted = {r: getattr(r.row.counts, key) for r in results if r.row.counts}
        if counted and min(counted.values()) >= NEGLIGIBLE / 10 and results[0] in counted:
            measures[NAMES[key]] = counted
    if len(measures) < 2:
        return None
    shares = {
        words: {r: v / own[results[0]] for r, v in own.items()} for words, own in measures.items()
    }
    sheet = Sheet()
    sheet.title(f"{lesson.standing.problem.title}: step by step")
    sheet.note("Left is less. Where time leaves the other lines, the counts do not explain it.")
    panel = sheet.panel(26 * len(results), 88, MARGIN)
    every = [share for own in shares.values() for share in own.values()]
    panel.log_axis("x", *_padded(every), lambda share: f"{share * 100:g}%")
    panel.axes.set(
        ylim=(len(results) - 0.5, -0.5),
        yticks=[],
        xlabel=f"share of {text.shorten(results[0].name, 20)}'s",
    )
    for y, result in enumerate(results):
        panel.write(
            text.shorten(result.name, 14),
            (0, y),
            (-5, 0),
            xycoords=("axes fraction", "data"),
            ha="right",
        )
    keys = []
    for i, (words, own) in enumerate(shares.items()):
        style = {
            "color": PALETTE[i - 1] if i else INK,
            "marker": MARKERS[i],
            "ms": 5,
            "lw": 1 if i else 2,
        }
        for step in (step for step in lesson.steps if step.before in own and step.result in own):
            ends = step.before, step.result
            panel.axes.plot([own[end] for end in ends], list(map(results.index, ends)), **style)
        keys.append((words, style))
    sheet.legend(keys)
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
    _mark_caches(sheet, panel, run.machine.caches)
    return sheet.finish(name)


def reads(name: str, run: Run) -> Plot | None:
    bands = sorted((band for band in run.reads if band.bytes), key=lambda band: band.bytes)
    total = sum(band.seen + band.new for band in bands)
    if not total:
        return None
    sheet = Sheet()
    sheet.title("Where reads land in a flat table")
    sheet.note(" ".join(memory.reads(run)), INK)
    sheet.note("Grey reads find an entry; a bitset can spare the others.")
    sheet.note("The first band also holds all below it.")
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
    panel.axes.set(xlabel="place in the table", ylabel="share of reads")
    panel.axes.grid(axis="y")
    _mark_caches(sheet, panel, run.machine.caches)
    return sheet.finish(name)
