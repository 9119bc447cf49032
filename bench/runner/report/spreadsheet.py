"""results.csv has a line for each row, with bare numbers and nothing a spreadsheet would run."""

import csv
import io
import re
from dataclasses import asdict, fields

from runner.analyse import Analysis, stats
from runner.analyse.gate import Change
from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.model import Counts, Role, Row, Status
from runner.report import text

# Each of these three holds a median and the two ends of its interval.
TIME = ["median_seconds", "low_seconds", "high_seconds"]
RATIO = ["ratio_to_best", "ratio_low", "ratio_high"]
GATE = ["ratio_to_baseline", "baseline_ratio_low", "baseline_ratio_high"]

JOB = ["run", "puzzle", "workload", "shape", "size_turns_or_days", "harness"]
COUNTERS = ["page_faults", "cycles", "cache_misses", "branch_misses"]
SIMULATED = [f"sim_{field.name}" for field in fields(Counts)]
HEADER = [
    *JOB,
    "contender",
    "backend",
    "role",
    "status",
    "rank",
    "threads",
    "pages",
    "rounds",
    *TIME,
    "spread_percent",
    "ns_per_turn_or_tile",
    "speedup_over_slowest",
    *RATIO,
    "verdict",
    "peak_bytes",
    "huge_page_bytes",
    *COUNTERS,
    "answers",
    "detail",
    *SIMULATED,
    "cpu_seconds",
    *GATE,
    "outcome",
]

# Where lists are split at semicolons, a formula can also start after one.
FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")

Record = dict[str, object]


def render(analyses: list[Analysis]) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, HEADER, lineterminator="\n")
    writer.writeheader()
    for number, analysis in enumerate(analyses, start=1):
        for record in _records(analysis):
            record["run"] = number
            writer.writerow({name: _cell(value) for name, value in record.items()})
    return output.getvalue()


def _records(analysis: Analysis) -> list[Record]:
    changes = {change.row.name: change for change in analysis.changes}
    records = []
    for ranking in analysis.rankings:
        for row in ranking.rows:
            record = _identity(ranking, row)
            if timed := ranking.named(row.contender):
                record |= _figures(ranking, timed)
            if row.name in changes:
                record |= _gate(changes[row.name])
            records.append(record)
    return records


def _cell(value: object) -> object:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", text.plain(value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return value


def _identity(ranking: Ranking, row: Row) -> Record:
    result = row.result
    outside = [timed.name for timed in ranking.with_role(Role.OUTSIDE)]
    is_outside = row.role == Role.OUTSIDE or row.of in outside
    # A row is "ok" here only once it has figures.
    status = Status.MISSING if result.status == Status.OK else result.status
    threads = None if is_outside else row.threads
    return {
        "puzzle": row.topic,
        "workload": row.workload,
        "shape": ranking.workload.shape,
        "size_turns_or_days": ranking.workload.size,
        "harness": row.harness,
        "contender": row.contender,
        "backend": row.backend,
        "role": row.role,
        "threads": threads,
        "pages": row.pages,
        "status": status,
        "answers": " ".join(str(answer.value) for answer in result.answers),
        "detail": result.detail or "; ".join(result.notes),
    }


def _figures(ranking: Ranking, timed: TimedRow) -> Record:
    result = timed.row.result
    record = _estimate(TIME, timed.time)
    record["status"] = Status.OK
    record["rank"] = ranking.ranks.get(timed)
    record["rounds"] = timed.time.rounds
    record["ns_per_turn_or_tile"] = ranking.per_unit(timed, timed.time.median * 1e9)
    record["peak_bytes"] = timed.peak_bytes
    record["huge_page_bytes"] = result.huge_page_bytes
    for name in [*COUNTERS, "cpu_seconds"]:
        record[name] = timed.counter(name)

    spread = stats.spread(timed.seconds)
    if spread is not None:
        record["spread_percent"] = spread * 100
    if speed_up := ranking.speed_up(timed):
        record["speedup_over_slowest"] = speed_up.median
    if ratio := ranking.against_best(timed):
        record |= _estimate(RATIO, ratio)
        record["verdict"] = "best" if timed is ranking.best else ratio.verdict
    if result.counts:
        record |= {f"sim_{name}": count for name, count in asdict(result.counts).items()}
    return record


def _gate(change: Change) -> Record:
    record: Record = {"outcome": change.outcome}
    if change.ratio:
        record |= _estimate(GATE, change.ratio)
    return record


def _estimate(names: list[str], estimate: stats.Estimate) -> Record:
    return dict(zip(names, [estimate.median, estimate.low, estimate.high], strict=True))
