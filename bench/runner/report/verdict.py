"""What the data say, in plain sentences. Each claims no more than its interval allows."""

from runner.analyse import Analysis, machines
from runner.analyse.standings import (
    Standing,
    by_puzzle,
    disagreements,
    has_slow_first_run,
    headlines,
)
from runner.analyse.sweeps import Sweep, sweeps
from runner.model import FAULTS, Row, Run
from runner.report import baseline, text

SEVERAL_CORES = 1.2  # CPU time over wall time


def warnings(analysis: Analysis) -> list[str]:
    """What a reader must know before trusting the rest."""
    run, every, found = analysis.run, analysis.standings, []
    if run.unfinished:
        missing = text.counted(sum(row.status == "missing" for row in run.rows), "row")
        found.append(f"The run ended early ({run.unfinished}); {missing} never got a time.")
    for standing in every:
        for row in [*(result.row for result in standing.timed), *standing.untimed]:
            found += [f"{standing.problem.title}, {fault}" for fault in _faults(row)]
    if not any(standing.solvers for standing in every):
        found.append("Nothing was timed, so there is nothing to rank.")
    found += [
        f"The two harnesses disagree on {w.name}: {a} beats {b} in process, but loses to it as a "
        "whole process."
        for w, a, b in disagreements(every)
    ]
    return list(dict.fromkeys(found)) + conditions(run) + baseline.failures(analysis)


def _faults(row: Row) -> list[str]:
    found = []
    if row.status in FAULTS:
        found.append(f"{row.contender}: {text.status_name(row)}, so it is not ranked there.")
    if row.keeps_answers:
        found.append(
            f"{row.backend} keeps its answers between solves: solving an input again takes it "
            "almost no time. It is not ranked in process."
        )
    if has_slow_first_run(row):
        found.append(
            f"{row.contender} took {text.duration(row.first_seconds or 0)} for its first run, and "
            "far less for each later one. It may keep a cache on disk, so that is no gain."
        )
    if row.own_memory:
        found.append(
            f"{row.backend} takes memory from malloc or elsewhere, not from the allocator. Its "
            "peak memory in process is unknown, and is not ranked."
        )
    return found


def conditions(run: Run) -> list[str]:
    found, machine = [], run.machine
    if not machines.is_built_for_timing(machine):
        found.append(f"This build is not made for timing (its flags are {machine.flags!r}).")
    if machines.was_busy(run):
        sign = f"its load was {machine.load:g} at the start"
        if run.others_share:
            sign = f"other programs took {run.others_share:.0%} of its CPU time"
        found.append(f"The machine was busy ({sign}), so the times are noisy and may be unfair.")
    return found


def findings(analysis: Analysis) -> dict[str, list[str]]:
    """The verdict, by topic."""
    topics = {}
    for puzzle, group in by_puzzle(analysis.standings).items():
        main = [*headlines(group), *filter(None, [analysis.leagues[puzzle]])]
        found = [f"{text.title(s)}. {winner(s)}" for s in main if s.ranked]
        for sweep in sweeps([standing for standing in group if standing.harness == "in-process"]):
            found += [f"On {sweep.steps[0].workload.shape}, {each}" for each in crossovers(sweep)]
        topics[text.heading(group[0].problem)] = found
    topics["Against the baseline"] = baseline.findings(analysis)
    return {topic: sentences for topic, sentences in topics.items() if sentences}


def winner(standing: Standing) -> str:
    leaders, best = standing.leaders, standing.ranked[0]
    rest = [result for result in standing.ranked if best.beats(result)]
    time = text.duration(best.time.median)
    if len(leaders) > 1:
        why = text.why_level([leader.over(best) for leader in leaders[1:]])
        times = " to ".join(dict.fromkeys([time, text.duration(leaders[-1].time.median)]))
        opening = f"{text.listed([r.name for r in leaders])} are level, at {times} ({why})."
    elif len(standing.ranked) > 1:
        sure = all(other.over(best).verdict == "slower" for other in standing.ranked[1:2])
        sure &= len(rest) + 1 == len(standing.ranked)
        opening = f"{best.name} {'is fastest' if sure else 'has the lowest time'}, at {time}."
    else:
        return f"{best.name} takes {time}; nothing else was ranked."
    against = (text.comparison(best, rival) for rival in dict.fromkeys(rest[:1] + rest[-1:]))
    subject = best.name if len(leaders) > 1 else "It"
    return opening + f" {subject} is {', and '.join(against)}." * bool(rest)


def crossovers(sweep: Sweep) -> list[str]:
    unit = sweep.steps[0].problem.unit
    return [
        f"{c.leader} overtakes {c.overtaken} between {c.after:,} and {c.by:,} {unit}s."
        for c in sweep.crossovers()
    ]


def notes(group: list[Standing]) -> list[str]:
    """What a reader should know of single rows."""
    found = []
    for standing in group:
        for row in standing.untimed:
            if row.status == "skipped" and row.role != "baseline":
                found.append(f"{row.contender} was skipped: {row.detail or 'it cannot run here'}.")
        for result in standing.with_role("outside"):
            said = list(result.row.notes)
            if (result.counter("cpu_seconds") or 0) > SEVERAL_CORES * result.time.median:
                said.append("used more than one core: its CPU time is above its wall time")
            if result.row.has_workers:
                known = "counted in its memory" if result.peak_bytes else "still running as it ends"
                said.append(f"has workers that it never waits for; they are {known}")
            found += [f"{result.name} {note}." for note in said]
    return list(dict.fromkeys(found))
