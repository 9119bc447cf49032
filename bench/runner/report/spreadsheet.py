"""results.csv: a line per row of the run, bare numbers, and nothing a spreadsheet would run."""

import csv
import io
import re
from dataclasses import astuple, fields

from runner.analyse import Analysis, stats
from runner.analyse.standings import Result, Standing
from runner.model import Counts, Row
from runner.report import text

TIME = ("median_seconds", "low_seconds", "high_seconds")
RATIO = ("ratio_to_best", "ratio_low", "ratio_high")
GATE = ("ratio_to_baseline", "baseline_ratio_low", "baseline_ratio_high")
COUNTERS = ("page_faults", "cycles", "cache_misses", "branch_misses")
SIMULATED = [f"sim_{field.name}" for field in fields(Counts)]
HEADER = [
    *("run", "puzzle", "workload", "shape", "size_turns_or_days", "harness", "contender"),
    *("backend", "role", "status", "rank", "threads", "pages", "rounds", *TIME, "spread_percent"),
    *("ns_per_turn_or_tile", "speedup_over_slowest", *RATIO, "verdict", "peak_bytes"),
    *(
        "huge_page_bytes",
        *COUNTERS,
        "answers",
        "detail",
        *SIMULATED,
        "cpu_seconds",
        *GATE,
        "outcome",
    ),
]

# Where lists are split at semicolons, a formula can also start after one.
FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")

Record = dict[str, object]


def render(runs: list[Analysis]) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, HEADER, lineterminator="\n")
    writer.writeheader()
    for number, run in enumerate(runs, 1):
        gated = {c.row.name: _named(GATE, c.ratio) | {"outcome": c.outcome} for c in run.changes}
        for standing in run.standings:
            figures = {result.name: _figures(standing, result) for result in standing.timed}
            for row in standing.rows:
                record = _identity(standing, row) | figures.get(row.contender, {})
                record |= gated.get(row.name, {}) | {"run": number}
                writer.writerow({name: _cell(value) for name, value in record.items()})
    return output.getvalue()


def _named(names: tuple[str, ...] | list[str], values: stats.Estimate | Counts | None) -> Record:
    return dict(zip(names, astuple(values), strict=False)) if values else {}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", text.plain(value))
    return f"{value:.6g}" if isinstance(value, float) else value


def _identity(standing: Standing, row: Row) -> Record:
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


def _figures(standing: Standing, result: Result) -> Record:
    time, spread, ratio = result.time, stats.spread(result.seconds), result.against_best
    figures = _named(TIME, time) | _named(RATIO, ratio) | _named(SIMULATED, result.row.counts)
    figures |= {name: result.counter(name) for name in (*COUNTERS, "cpu_seconds")}
    return figures | {
        "status": "ok",
        "rank": result.rank,
        "rounds": time.rounds,
        "spread_percent": spread and spread * 100,
        "ns_per_turn_or_tile": standing.per_unit(result, time.median * 1e9),
        "speedup_over_slowest": result.speed_up and result.speed_up.median,
        "verdict": ratio and ("best" if result is standing.ranked[0] else ratio.verdict),
        "peak_bytes": result.peak_bytes,
        "huge_page_bytes": result.row.huge_page_bytes,
    }
