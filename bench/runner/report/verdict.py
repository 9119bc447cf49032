"""What the data say, in plain sentences. Each claims no more than its interval allows."""

from __future__ import annotations

from collections import defaultdict

from runner.analyse import Analysis, machines
from runner.analyse.standings import Standing, by_puzzle, by_shape, disagreements, headlines
from runner.analyse.sweeps import Sweep, sweeps
from runner.model import FAULTS, Run
from runner.report import baseline, text

AUTO_MATTERS_ABOVE_SECONDS = 1e-3
MOST_SENTENCES = 5


def warnings(analysis: Analysis) -> list[str]:
    """What a reader must know before trusting the rest."""
    run, every = analysis.run, analysis.standings
    found = []
    if run.unfinished:
        missing = text.counted(sum(row.status == "missing" for row in run.rows), "row")
        found.append(f"The run ended early ({run.unfinished}); {missing} never got a time.")
    failures: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for row in (row for standing in every for row in standing.untimed):
        if row.status in FAULTS:
            failures[row.puzzle, row.contender, text.status_name(row)][row.workload] = None
    for (puzzle, name, status), workloads in failures.items():
        where = (
            text.listed(list(workloads)) if len(workloads) < 4 else f"{len(workloads)} workloads"
        )
        found.append(f"{text.PUZZLE_NAMES[puzzle]}, {name}: {status} on {where}; not ranked there.")
    if not any(standing.solvers for standing in every):
        found.append("No solver was timed, so there is nothing to rank.")
    found += [
        f"The two harnesses disagree on {w.name}: {a} beats {b} in process, but loses to it as a "
        "whole process."
        for w, a, b in disagreements(every)
    ]
    return found + _broken_rules(run) + conditions(run) + baseline.failures(analysis)


def _broken_rules(run: Run) -> list[str]:
    found = {}
    for row in run.rows:
        who = f"{text.PUZZLE_NAMES[row.puzzle]}, {row.backend}"
        if row.keeps_answers:
            found[who, "time"] = (
                f"{who} keeps its answers between solves: solving an input again takes it almost "
                "no time. It is not ranked in process."
            )
        if row.own_memory:
            found[who, "memory"] = (
                f"{who} takes memory from malloc or elsewhere, not from the allocator. Its peak "
                "memory in process is unknown, and is not ranked."
            )
    return list(found.values())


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
    every = analysis.standings
    topics = {
        text.PUZZLE_TITLES[puzzle]: _puzzle_findings(group)
        for puzzle, group in by_puzzle(every).items()
    }
    topics["Against the baseline"] = baseline.findings(analysis)
    topics["How sure this is"] = [] if analysis.run.baseline else noise_floor(every)
    return {topic: sentences for topic, sentences in topics.items() if sentences}


def _puzzle_findings(group: list[Standing]) -> list[str]:
    main = headlines(group)
    yours = [s for s in by_shape(group) if s.workload.shape == "yours" and s not in main]
    found = [f"On {s.workload.name} ({text.size(s.workload)}), {winner(s)}" for s in main + yours]
    found += [sentence for standing in main for sentence in leanest(standing)]
    for sweep in sweeps([standing for standing in group if standing.harness == "in-process"]):
        if sweep.crossovers() or any(standing in sweep.steps for standing in main):
            found.append(f"By size ({sweep.steps[0].workload.shape}): " + " ".join(story(sweep)))
    return found + shapes(by_shape(group)) + _outside_programs(group) + auto(group)


def winner(standing: Standing) -> str:
    leaders, best = standing.leaders, standing.ranked[0]
    rest = [result for result in standing.ranked if result not in leaders]
    time = text.duration(best.time.median)
    if len(leaders) > 1:
        why = text.why_level([leader.over(best) for leader in leaders[1:]])
        times = " to ".join(dict.fromkeys([time, text.duration(leaders[-1].time.median)]))
        opening = f"{text.listed([r.name for r in leaders])} are level, at {times} ({why})."
    elif rest:
        sure = rest[0].over(best).verdict == "slower" and all(map(best.beats, rest))
        opening = f"{best.name} {'is fastest' if sure else 'has the lowest time'}, at {time}."
    else:
        return f"{best.name} takes {time}; nothing else was ranked."
    against = ", and ".join(
        text.comparison(best, rival) for rival in dict.fromkeys(rest[:1] + rest[-1:])
    )
    if against.count(text.UNSURE) > 1:
        against = against.replace(text.UNSURE, "", 1)
    subject = best.name if len(leaders) > 1 else "It"
    return f"{opening} {subject} is {against}." if rest else opening


def leanest(standing: Standing) -> list[str]:
    front = standing.pareto_front()
    if not front or sum(bool(result.peak_bytes) for result in standing.ranked) < 2:
        return []
    fast, lean = front[0], front[-1]
    peak = text.memory(lean.peak_bytes or 0)
    if fast is lean:
        return [f"Nothing needs less memory than {lean.name}: {peak}."]
    return [
        f"{lean.name} needs the least memory: {peak}, against "
        f"{text.memory(fast.peak_bytes or 0)} for {fast.name}."
    ]


def shapes(chosen: list[Standing]) -> list[str]:
    if len(chosen) < 2:
        return []
    wins: dict[str, list[str]] = defaultdict(list)
    for standing in chosen:
        best, *level = standing.leaders
        note = f" (level with {text.listed([r.name for r in level])})" if level else ""
        wins[best.name].append(standing.workload.shape + note)
    parts = [f"{name} on {text.listed(won)}" for name, won in wins.items()]
    return [f"Lowest time by shape: {'; '.join(parts)}."]


def _outside_programs(group: list[Standing]) -> list[str]:
    """Each outside program once: at the real size if it ran there, else at its largest."""
    sentences = {}
    for standing in sorted(group, key=lambda s: (s.workload.headline, s.workload.size)):
        ours = [result for result in standing.ranked if result.row.role == "backend"]
        for result in (e for e in standing.solvers if e.row.role == "outside"):
            against = f": it is {text.comparison(result, ours[0])}" if ours else ""
            sentences[result.name] = (
                f"As a whole process on {standing.workload.name}, {result.name} takes "
                f"{text.duration(result.time.median)}{against}."
            )
    # The table of outside programs says it better for a long list.
    return list(sentences.values()) if len(sentences) <= MOST_SENTENCES else []


def auto(group: list[Standing]) -> list[str]:
    """Judges the choice by its own row. Picking one of several level rows is no miss."""
    picks = [
        (*pair, standing.workload.name)
        for standing in group
        if standing.harness == "in-process"
        for row in standing.with_role("auto")
        if row.time.median > AUTO_MATTERS_ABOVE_SECONDS
        if (pair := standing.choice_against_best(row))
    ]
    if not picks:
        return []
    misses = [pick for pick in picks if pick[1].beats(pick[0])]
    score = (
        f"auto chose the fastest back end, or one level with it, in {len(picks) - len(misses)} of "
        f"{text.counted(len(picks), 'race')} that took it over 1 ms."
    )
    if not misses:
        return [score]
    chosen, best, where = max(misses, key=lambda pick: pick[0].over(pick[1]).median)
    worst = (
        f"Its worst choice, {chosen.row.backend} on {where}, is {text.comparison(chosen, best)}."
    )
    return [f"{score} {worst}"]


def noise_floor(every: list[Standing]) -> list[str]:
    ratios = [twin.over(original) for standing in every for twin, original in standing.twins()]
    reaches = [max(r.high, 1 / r.low) - 1 for r in ratios if r.low and r.high]
    if not ratios:
        return ["No back end was timed against itself, so the noise floor is unknown."]
    gap = text.percent(max(max(r.median, 1 / r.median) for r in ratios) - 1)
    opening = f"Timed against itself, a back end differed by up to {gap}"
    if not reaches:
        return [f"{opening}, over too few rounds for an interval."]
    found = [f"{opening}, with intervals reaching {text.percent(max(reaches))}."]
    if false := sum(ratio.verdict in ("faster", "slower") for ratio in ratios):
        found.append(
            f"{false} of {len(ratios)} such comparisons claimed a difference that is not there, "
            "so distrust gaps of that size."
        )
    return found


def counters(run: Run) -> list[str]:
    if any(sample.cycles is not None for row in run.rows for sample in row.samples):
        return []
    cause = run.machine.counters_missing.rstrip(".") or "none were recorded"
    return [f"No hardware counters (cycles, cache misses, branch misses): {cause}."]


def skipped(group: list[Standing]) -> list[str]:
    reasons = {
        row.contender: row.detail.rstrip(".")
        for standing in group
        for row in standing.untimed
        if row.status == "skipped" and row.role not in ("twin", "baseline")
    }
    return [f"{name} was skipped: {why or 'it cannot run here'}." for name, why in reasons.items()]


def story(sweep: Sweep) -> list[str]:
    """Who leads where, a sentence for each change."""
    first, last = sweep.steps[0], sweep.steps[-1]
    unit = text.SIZE_UNITS[first.workload.puzzle]
    changes = [
        f"{c.leader} overtakes {c.overtaken} between {c.after:,} and {c.by:,} {unit}."
        for c in sweep.crossovers()
    ]
    if changes:
        return changes
    span = f"from {first.workload.size:,} to {last.workload.size:,} {unit}"
    leader = last.ranked[0].row.backend
    clear = sweep.clear_lead()
    if len(clear) == len(sweep.steps):
        return [f"{leader} is fastest at every size {span}."]
    leaders = list(dict.fromkeys(step.ranked[0].row.backend for step in sweep.steps))
    if len(leaders) == 1:
        opening = f"{leader} has the lowest time at every size {span}"
    else:
        opening = f"{text.listed(leaders)} each have the lowest time somewhere {span}"
    if clear:
        return [f"{opening}; {leader} is clearly ahead from {clear[-1].workload.size:,} on."]
    return [f"{opening}, with no clear lead at the largest."]
