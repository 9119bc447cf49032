"""What the data say, in plain sentences. Each claims no more than its interval allows."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from runner.analyse import Analysis, gate, stats
from runner.analyse.standings import (
    Result,
    Standing,
    by_puzzle,
    by_shape,
    headlines,
)
from runner.analyse.sweeps import Sweep, sweeps
from runner.model import FAULTS, Run
from runner.report import text

AUTO_MATTERS_ABOVE_SECONDS = 1e-3
UNSURE = " (too few rounds to be sure)"


def warnings(analysis: Analysis) -> list[str]:
    """What a reader must know before trusting the rest."""
    run, every = analysis.run, analysis.standings
    found = []
    if run.unfinished:
        missing = text.counted(sum(row.status == "missing" for row in run.rows), "row")
        found.append(f"The run ended early ({run.unfinished}); {missing} never got a time.")
    failures: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for row in run.rows:
        if row.status in FAULTS:
            failures[row.puzzle, row.contender, text.status_name(row)][row.workload] = None
    for (puzzle, name, status), workloads in failures.items():
        where = (
            text.listed(list(workloads)) if len(workloads) < 4 else f"{len(workloads)} workloads"
        )
        found.append(f"{text.PUZZLE_NAMES[puzzle]}, {name}: {status} on {where}; not ranked there.")
    if not any(standing.solvers for standing in every):
        found.append("No solver was timed, so there is nothing to rank.")
    return found + slowdowns(analysis)


def findings(analysis: Analysis) -> dict[str, list[str]]:
    """The verdict, by topic."""
    every = analysis.standings
    topics = {
        text.PUZZLE_TITLES[puzzle]: _puzzle_findings(group)
        for puzzle, group in by_puzzle(every).items()
    }
    topics["Against the baseline"] = baseline(analysis)
    topics["How sure this is"] = noise_floor(every)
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


def comparison(result: Result, other: Result) -> str:
    """How `result` stands to `other`, to follow "is"."""
    ratio = result.over(other)
    if ratio.verdict == "tie":
        return f"tied with {other.name} (within {stats.TIE_MARGIN:.0%})"
    if ratio.verdict == "undecided":
        return f"not clearly different from {other.name} (ratio {text.interval(ratio)})"
    word = "faster" if ratio.median < 1 else "slower"
    factor = other.over(result) if ratio.median < 1 else ratio
    if ratio.verdict == "too few rounds":
        return f"about {text.times(factor.median)} {word} than {other.name}{UNSURE}"
    return f"{text.times(factor.median)} {word} than {other.name} ({text.interval(factor)})"


def winner(standing: Standing) -> str:
    best, *rest = standing.ranked
    time = text.duration(best.time.median)
    if not rest:
        return f"{best.name} takes {time}; nothing else was ranked."
    verdicts = [best.over(rival).verdict for rival in rest]
    clear = verdicts[0] == "faster" and set(verdicts) <= {"faster", "too few rounds"}
    rivals = rest if len(rest) == 1 else [rest[0], rest[-1]]
    claim = "is fastest" if clear else "has the lowest time"
    against = ", and ".join(comparison(best, rival) for rival in rivals)
    if against.count(UNSURE) > 1:
        against = against.replace(UNSURE, "", 1)
    return f"{best.name} {claim}, at {time}. It is {against}."


def leanest(standing: Standing) -> list[str]:
    front = standing.pareto_front()
    if not front or sum(bool(result.row.peak_bytes) for result in standing.ranked) < 2:
        return []
    fast, lean = front[0], front[-1]
    peak = text.memory(lean.row.peak_bytes or 0)
    if fast is lean:
        return [f"Nothing needs less memory than {lean.name}: {peak}."]
    return [
        f"{lean.name} needs the least memory: {peak}, against "
        f"{text.memory(fast.row.peak_bytes or 0)} for {fast.name}."
    ]


def shapes(chosen: list[Standing]) -> list[str]:
    if len(chosen) < 2:
        return []
    wins: dict[str, list[str]] = defaultdict(list)
    for standing in chosen:
        best, *rest = standing.ranked
        close = rest and best.over(rest[0]).verdict in ("tie", "undecided")
        note = f" (level with {rest[0].name})" if close else ""
        wins[best.name].append(standing.workload.shape + note)
    parts = [f"{name} on {text.listed(won)}" for name, won in wins.items()]
    return [f"Lowest time by shape: {'; '.join(parts)}."]


def _outside_programs(group: list[Standing]) -> list[str]:
    """Each outside program once: at the real size if it ran there, else at its largest."""
    sentences = {}
    for standing in sorted(group, key=lambda s: (s.workload.headline, s.workload.size)):
        ours = [result for result in standing.ranked if result.row.role == "backend"]
        for result in (e for e in standing.solvers if e.row.role == "outside"):
            against = f": it is {comparison(result, ours[0])}" if ours else ""
            sentences[result.name] = (
                f"As a whole process on {standing.workload.name}, {result.name} takes "
                f"{text.duration(result.time.median)}{against}."
            )
    return list(sentences.values())


def auto(group: list[Standing]) -> list[str]:
    """Judges the choice: where it is the best back end, any gap in time is noise."""
    picks = [
        (chosen, best, standing.workload.name)
        for standing in group
        if standing.harness == "in-process"
        for chosen, best in standing.auto_against_best()
        if chosen.time.median > AUTO_MATTERS_ABOVE_SECONDS
    ]
    if not picks:
        return []
    misses = [pick for pick in picks if pick[0].row.backend != pick[1].row.backend]
    score = (
        f"auto chose the back end with the lowest time in {len(picks) - len(misses)} of "
        f"{text.counted(len(picks), 'race')} that took it over 1 ms."
    )
    if not misses:
        return [score]
    chosen, best, where = max(misses, key=lambda pick: pick[0].over(pick[1]).median)
    worst = f"Its worst choice, {chosen.row.backend} on {where}, is {comparison(chosen, best)}."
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


def baseline(analysis: Analysis) -> list[str]:
    run, changes = analysis.run, analysis.changes
    judged = [change for change in changes if change.p_value is not None]
    found = []
    if judged:
        slower = sum(change.outcome == "slowdown" for change in judged)
        found.append(
            f"Significant slowdowns of over {gate.threshold(analysis.run) * 100:g}%: "
            f"{slower or 'none'} in {text.counted(len(judged), 'row')} judged."
        )
    differences = run.baseline and gate.machine_differences(run.baseline.machine, run.machine)
    return (
        found
        + caveats(analysis)
        + [f"The baseline's machine or build differed in {what} now." for what in differences or []]
    )


def huge_pages(run: Run, group: list[Standing]) -> list[str]:
    """Whether the kernel really granted huge pages, and what they bought."""
    standing = next(iter(headlines(group)), None)
    if standing is None:
        return []
    asked = [e for e in standing.ranked if e.row.pages != "small"]
    granted = [
        f"{e.name} ({text.memory(e.row.huge_page_bytes)})" for e in asked if e.row.huge_page_bytes
    ]
    mode = f"the kernel's mode is {run.machine.huge_page_mode or 'unknown'}"
    if granted:
        found = [f"Huge pages were granted to {text.listed(granted)}; {mode}."]
    elif any(result.row.huge_page_bytes is not None for result in asked):
        found = [f"No huge pages were granted, so every row ran on small pages; {mode}."]
    else:
        found = [f"Whether huge pages were granted was not recorded; {mode}."]
    for small in (result for result in standing.ranked if result.row.pages == "small"):
        same = [result for result in asked if result.row.backend == small.row.backend]
        found += [f"{result.name} is {comparison(result, small)}." for result in same[:1]]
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


def reads(run: Run) -> list[str]:
    """How many Day 15 reads fall past each cache, counting only bands wholly beyond it."""
    bands = sorted(run.reads, key=lambda band: band.bytes)
    total = sum(band.seen + band.new for band in bands)
    shares, found = [], []
    for cache in run.machine.caches:
        beyond = [band for below, band in pairwise(bands) if below.bytes >= cache.bytes]
        if far := sum(band.seen + band.new for band in beyond):
            shares.append(f"{text.percent(far / total)} for {cache.name}")
            new = text.percent(sum(band.new for band in beyond) / far)
            found = [f"Beyond {cache.name}, {new} of them find nothing."]
    if not shares:
        return ["No read lands beyond a known cache."] if total else []
    return [f"Reads that land further in than a cache holds: {text.listed(shares)}.", *found]


def slowdowns(analysis: Analysis) -> list[str]:
    """A sentence for each slowdown that is both significant and over the threshold."""
    return [
        f"{change.name} takes {change.ratio.median - 1:.0%} longer than in the baseline "
        f"({change.ratio.rounds} rounds; the threshold is {gate.threshold(analysis.run) * 100:g}%)."
        for change in analysis.changes
        if change.outcome == "slowdown"
    ]


def caveats(analysis: Analysis) -> list[str]:
    """A sentence for each reason why an empty slowdowns() is not a clean bill of health."""
    outcomes = [change.outcome for change in analysis.changes]
    raced = sum(row.role == "baseline" for row in analysis.run.rows)
    if analysis.run.baseline and not raced:
        return ["No row was raced against the baseline, so nothing could be judged."]
    counts = {
        f"had too few rounds to judge ({stats.MIN_ROUNDS} are needed)": outcomes.count(
            "too few rounds"
        ),
        "looked slower than the threshold, but too noisily to be sure": outcomes.count("suspect"),
        "could not be compared, for want of a time on one side": raced - len(outcomes),
    }
    return [f"{n} of {raced} baseline rows {what}." for what, n in counts.items() if n]


def story(sweep: Sweep) -> list[str]:
    """Who leads where, a sentence for each change."""
    first, last = sweep.steps[0], sweep.steps[-1]
    unit = text.SIZE_UNITS[first.workload.puzzle]
    changes = [
        f"{c.leader} overtakes {c.overtaken} between {c.after:,} and {c.by:,} {unit}"
        + ("." if c.sure else " (too few rounds to be sure).")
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
        opening = f"{text.listed(leaders)} trade the lead {span}"
    if clear:
        return [f"{opening}; {leader} is clearly ahead from {clear[-1].workload.size:,} on."]
    return [f"{opening}, with no clear lead at the largest."]
