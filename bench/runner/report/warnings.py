"""These warnings can apply to any kind of race. A Section adds those of its own."""

from runner.analyse import machines
from runner.model import Row, Run, Status
from runner.report import text


def on_an_early_end(run: Run) -> list[str]:
    if not run.unfinished:
        return []
    missing = [row for row in run.rows if row.result.status == Status.MISSING]
    rows = text.counted(len(missing), "row")
    return [f"The run ended early ({run.unfinished}); {rows} never got a time."]


def on_the_build(run: Run) -> list[str]:
    if machines.is_built_for_timing(run.machine):
        return []
    flags = f"its flags are {run.machine.flags!r}" if run.machine.flags else "it has no -O2 or -O3"
    return [f"This build is not made for timing ({flags})."]


def on_a_busy_machine(run: Run) -> list[str]:
    if not machines.was_busy(run):
        return []
    if run.others_share:
        sign = f"other programs took {run.others_share:.0%} of its CPU time"
    else:
        sign = f"its load was {run.machine.load:g} at the start"
    return [f"The machine was busy ({sign}), so the times are noisy and may be unfair."]


def slow_first_run(row: Row) -> str:
    """Gives the sign alone. What it means depends on the race."""
    first = text.duration(row.result.first_seconds or 0)
    return f"{row.contender} took {first} for its first run, and far less after that."
