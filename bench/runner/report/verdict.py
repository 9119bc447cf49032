"""What the data say, in plain sentences. Each claims no more than its interval allows."""

import itertools
from collections.abc import Iterator

from runner.analyse import Analysis, machines, standings, stats, sweeps
from runner.analyse.standings import Standing
from runner.model import COMMANDS, FAULTS, Row, Run
from runner.report import baseline, structs, text

SEVERAL_CORES = 1.2  # CPU time over wall time
PREPARE = "If a run leaves files that spare the next one work, remove them with --prepare."


def warnings(analysis: Analysis) -> list[str]:
    """What a reader must know before trusting the rest."""
    run, every, found = analysis.run, analysis.standings, []
    if run.unfinished:
        missing = text.counted(sum(row.status == "missing" for row in run.rows), "row")
        found.append(f"The run ended early ({run.unfinished}); {missing} never got a time.")
    found += [f"{s.problem.title}, {each}" for s in every for r in s.rows for each in _faults(r)]
    if not any(standing.solvers for standing in every):
        found.append("Nothing was timed, so there is nothing to rank.")
    for workload, a, b in standings.disagreements(every):
        how = f"{a} beats {b} in process, but loses to it as a whole process"
        found.append(f"The two harnesses disagree on {workload.name}: {how}.")
    return list(dict.fromkeys(found)) + conditions(run) + baseline.failures(analysis)


def _faults(row: Row) -> Iterator[str]:
    if row.status in FAULTS:
        yield f"{row.contender}: {text.status_name(row)}, so it is not ranked there."
    if row.keeps_answers:
        sign = "keeps its answers between solves: solving an input again takes it almost no time"
        yield f"{row.backend} {sign}. It is not ranked in process."
    if standings.has_slow_first_run(row):
        sign = f"{text.duration(row.first_seconds or 0)} for its first run, and far less after that"
        if row.puzzle == COMMANDS:
            yield f"{row.contender} took {sign}. The first run is not counted. {PREPARE}"
        else:
            yield f"{row.contender} took {sign}. It may keep a cache on disk, so that is no gain."
    if row.puzzle == COMMANDS and (slow := standings.slow_runs(row)):
        share = f"{len(slow)} of its {len(row.samples) + len(row.duets)} runs"
        sign = f"far slower than usual in {share}, at up to {text.duration(max(slow))}"
        yield f"{row.contender} was {sign}. {PREPARE}"
    if row.own_memory:
        sign = "takes memory from malloc or elsewhere, not from the allocator"
        yield f"{row.backend} {sign}. Its peak memory in process is unknown, and is not ranked."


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


def findings(analysis: Analysis, group: list[Standing]) -> list[str]:
    """The verdict on a puzzle. Its main race comes first, then each sweep's last change of lead."""
    if struct := analysis.run.struct:
        return [structs.sentence(group), structs.usage(struct), *struct.notes]
    main = standings.headlines(group) + analysis.leagues[group[0].problem.name]
    found = [f"{text.title(each)}. {winner(each)}" for each in main if each.ranked]
    for sweep in sweeps.sweeps([each for each in group if each.harness == "in-process"]):
        found += [f"On {sweep[0].workload.shape}, {each}" for each in [*crossovers(sweep)][-1:]]
    return found


def winner(standing: Standing) -> str:
    leaders, best = standing.leaders, standing.ranked[0]
    rest = [result for result in standing.ranked if best.beats(result)]
    time = text.duration(best.time.median)
    if len(leaders) > 1:
        names = text.listed([leader.name for leader in leaders])
        medians = sorted(leader.time.median for leader in leaders)
        times = " to ".join(dict.fromkeys(map(text.duration, (medians[0], medians[-1]))))
        pairs = itertools.combinations(leaders, 2)
        if undecided := [b.over(a) for a, b in pairs if not a.is_level_with(b)]:
            why = text.why_undecided(undecided)
            opening = f"{names} take {times}, and none is shown to be the fastest ({why})."
        else:
            opening = f"{names} are level, at {times} (tied within {stats.TIE_MARGIN:.0%})."
    elif len(standing.ranked) > 1:
        sure = rest == standing.ranked[1:] and rest[0].over(best).verdict == "slower"
        opening = f"{best.name} {'is fastest' if sure else 'has the lowest time'}, at {time}."
    else:
        return f"{best.name} takes {time}; nothing else was ranked."
    against = (text.comparison(best, rival) for rival in dict.fromkeys(rest[:1] + rest[-1:]))
    subject = best.name if len(leaders) > 1 else "It"
    return opening + f" {subject} is {', and '.join(against)}." * bool(rest)


def crossovers(sweep: sweeps.Sweep) -> Iterator[str]:
    for new, old, after, by in sweeps.crossovers(sweep):
        yield f"{new} overtakes {old} between {after:,} and {by:,} {sweep[0].problem.unit}s."


def notes(group: list[Standing]) -> list[str]:
    """What a reader should know of single rows."""
    skipped = [row for standing in group for row in standing.untimed if row.status == "skipped"]
    found = [f"{r.contender} was skipped: {r.detail}." for r in skipped if r.role != "baseline"]
    for result in (result for standing in group for result in standing.with_role("outside")):
        said = list(result.row.notes)
        if (result.counter("cpu_seconds") or 0) > SEVERAL_CORES * result.time.median:
            said.append("used more than one core: its CPU time is above its wall time")
        if result.row.has_workers:
            known = "counted in its memory" if result.peak_bytes else "still running as it ends"
            said.append(f"has workers that it never waits for; they are {known}")
        found += [f"{result.name} {note}." for note in said]
    return list(dict.fromkeys(found))
