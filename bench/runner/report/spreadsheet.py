"""results.csv: a line per row of the run, bare numbers, and nothing a spreadsheet would run."""

import csv
import io
import re
from dataclasses import astuple, fields

from runner.analyse import Analysis, stats
from runner.analyse.gate import Change
from runner.analyse.standings import Result, Standing
from runner.model import Counts, Row
from runner.report import text

SIMULATED = [f"sim_{field.name}" for field in fields(Counts)]
HEADER = [
    *("run", "puzzle", "workload", "shape", "size_turns_or_days", "harness", "contender"),
    *("backend", "role", "status", "rank", "threads", "pages", "rounds"),
    *("median_seconds", "low_seconds", "high_seconds", "spread_percent", "ns_per_turn_or_tile"),
    *("speedup_over_slowest", "ratio_to_best", "ratio_low", "ratio_high", "verdict"),
    *("peak_bytes", "huge_page_bytes", "page_faults", "cycles", "cache_misses", "branch_misses"),
    *("answers", "detail", *SIMULATED, "cpu_seconds"),
    *("ratio_to_baseline", "baseline_ratio_low", "baseline_ratio_high", "outcome"),
]

# Where lists are split at semicolons, a formula can also start after one.
FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")

Value = str | float | None


def render(runs: list[Analysis]) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, HEADER, lineterminator="\n")
    writer.writeheader()
    for number, run in enumerate(runs, 1):
        changes = {change.row.name: _change(change) for change in run.changes}
        for standing in run.standings:
            rows = [(each.row, _figures(standing, each)) for each in standing.timed]
            for row, figures in rows + [(row, {}) for row in standing.untimed]:
                record = _identity(standing, row) | figures | changes.get(row.name, {})
                writer.writerow({"run": number} | {k: _cell(v) for k, v in record.items()})
    return output.getvalue()


def _change(change: Change) -> dict[str, Value]:
    ratio = astuple(change.ratio)[:3] if change.ratio else [None] * 3
    return dict(zip(HEADER[-4:], [*ratio, change.outcome], strict=True))


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", text.plain(value))
    return f"{value:.6g}" if isinstance(value, float) else value


def _identity(standing: Standing, row: Row) -> dict[str, Value]:
    copied = ("puzzle", "workload", "harness", "contender", "backend", "role", "pages")
    is_outside = row.role == "outside" or row.of in [r.name for r in standing.with_role("outside")]
    return {name: getattr(row, name) for name in copied} | {
        "threads": None if is_outside else row.threads,
        "shape": standing.workload.shape,
        "size_turns_or_days": standing.workload.size,
        "status": "missing" if row.status == "ok" else row.status,
        "answers": " ".join(str(answer.value) for answer in row.answers),
        "detail": row.detail or "; ".join(row.notes),
    }


def _figures(standing: Standing, result: Result) -> dict[str, Value]:
    ranked, time, spread = standing.ranked, result.time, stats.spread(result.seconds)
    counters = ("cpu_seconds", "page_faults", "cycles", "cache_misses", "branch_misses")
    figures: dict[str, Value] = {
        "status": "ok",
        "rank": result.rank,
        "rounds": time.rounds,
        "median_seconds": time.median,
        "low_seconds": time.low,
        "high_seconds": time.high,
        "spread_percent": spread and spread * 100,
        "ns_per_turn_or_tile": standing.per_unit(result, time.median * 1e9),
        "peak_bytes": result.peak_bytes,
        "huge_page_bytes": result.row.huge_page_bytes,
        **{name: result.counter(name) for name in counters},
    }
    if result.row.counts:
        figures |= zip(SIMULATED, astuple(result.row.counts), strict=True)
    if (ratio := result.against_best) and result.speed_up:
        figures |= {
            "speedup_over_slowest": result.speed_up.median,
            "ratio_to_best": ratio.median,
            "ratio_low": ratio.low,
            "ratio_high": ratio.high,
            "verdict": "best" if result is ranked[0] else ratio.verdict,
        }
    return figures
