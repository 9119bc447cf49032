"""A benchmark run from start to finish: prepare, race, save, report."""

from __future__ import annotations

import argparse
import dataclasses
import shutil
import time
from datetime import datetime, timezone
from pathlib import Path

from runner import report, store
from runner.analyse import Analysis, analyse, gate
from runner.errors import EXIT_FAILURE, Interrupted, Refusal
from runner.measure import baseline, children, folders, harness, inputs, machine, rounds
from runner.measure.first_look import FirstLook
from runner.measure.lanes import Track
from runner.measure.programs import Programs
from runner.measure.recorder import Recorder
from runner.model import FAULTS, PUZZLES, Baseline, Run
from runner.outside.calling import Caller
from runner.plan.contenders import OutsideProgram
from runner.plan.lineup import Entrant, Lineup
from runner.plan.tiers import Tier
from runner.plan.workloads import Catalogue
from runner.progress import Progress, duration
from runner.report import verdict

LEAST_ROUNDS_WITH_BASELINE = (10, 6)  # with fewer, no slowdown could be significant


def benchmark(options: argparse.Namespace) -> int:
    if options.out:
        folders.require_unused(options.out)
    if not shutil.which("hyperfine"):
        raise Refusal("hyperfine is missing; apt, Homebrew and conda all have it by that name")
    names = {puzzle: getattr(options, puzzle) for puzzle in PUZZLES}
    texts = {p: inputs.read_input(name) for p, name in names.items() if name is not None}
    earlier = store.load(options.baseline) if options.baseline else None
    started, progress = time.monotonic(), Progress()

    with folders.scratch() as scratch, children.supervised():
        programs = folders.private_copy(Programs(options.bin, options.plugin), scratch)
        catalogue = Catalogue(options.data)
        yours = [inputs.your_job(programs, p, names[p], texts[p], scratch) for p in texts]
        tier: Tier = options.tier
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        run = Run(now, tier.name, options.seed, machine.describe(programs, options.source))
        run.backends, jobs = programs.build.backends, catalogue.jobs(tier, yours)
        lineup = Lineup(programs.build, options.filter, options.vs, bool(shutil.which("bgolly")))
        entrants = lineup.entrants(jobs)
        warnings = machine.warnings(run.machine)
        if earlier:
            old = baseline.programs_of(earlier, options.baseline, options.source, scratch, progress)
            entrants = dataclasses.replace(lineup, earlier=old.build).entrants(jobs)
            tier = _with_rounds_for_baseline(tier)
            run.baseline = Baseline(earlier.machine, earlier.started, options.threshold / 100)
            for difference in gate.machine_differences(earlier.machine, run.machine):
                warnings.append(f"the baseline's machine differs in {difference} now")
        for warning in warnings:
            progress.say(f"Warning: {warning}")

        folder = folders.claim(options.out, options.results, tier.name)
        recorder = Recorder(run, folder, started)
        caller = Caller(programs, scratch, catalogue, options.timeout)

        def timer_for(entrant: Entrant) -> harness.Timer:
            if isinstance(entrant.contender, OutsideProgram):
                return caller.timer(entrant.contender, entrant.job)
            make = harness.InProcess if entrant.row.harness == "in-process" else harness.our_process
            return make(entrant.contender, entrant.job, scratch)

        track = Track(tier, options.timeout, started + tier.seconds, timer_for, recorder, progress)
        try:
            code = _measure(FirstLook(track, caller.try_second_input), entrants, programs)
        finally:
            saved = recorder.save_somewhere(progress)

    analysis = analyse(run)
    reported = saved and _write_report(analysis, folder, progress)
    failed = _print_results(analysis, progress)
    if reported:
        progress.say(
            f"\nTook {duration(time.monotonic() - started)}. Open {folder / 'report.html'}"
        )
    return code or failed or (0 if reported else EXIT_FAILURE)


def _measure(look: FirstLook, entrants: list[Entrant], programs: Programs) -> int:
    """Whatever ends it early, the run keeps its samples and says why."""
    track, run = look.track, look.track.recorder.run
    jobs = {entrant.job.name: entrant.job for entrant in entrants}.values()
    run.workloads, run.rows = [job.workload for job in jobs], [e.row for e in entrants]
    run.unfinished = "the run was killed, or is still going"
    try:
        folders.keep_programs(programs, track.recorder.folder)
        track.recorder.save()
        look.take(entrants)
        track.progress.show("Measuring memory latency")
        run.latency = machine.read_latency(programs, track.tier.latency_bytes)
        for job in jobs:
            if job.workload.headline and job.workload.puzzle == "day15":
                run.reads = machine.where_reads_land(programs, job)
        rounds.time_rounds(track, look.lanes)
    except Interrupted as interruption:
        run.unfinished = "interrupted"
        return interruption.exit_code
    except OSError as error:
        run.unfinished = f"a file could not be written or read: {error.strerror}"
        return EXIT_FAILURE
    except Refusal as refusal:
        track.progress.say(str(refusal))
        run.unfinished = "a measuring program failed"
        return EXIT_FAILURE
    finally:
        track.progress.clear()
        look.keep_as_samples()
    run.unfinished = ""
    return 0


def _write_report(analysis: Analysis, folder: Path, progress: Progress) -> bool:
    progress.show("Writing the report")
    try:
        report.write([analysis], folder)
    except OSError as error:
        progress.say(f"layoutbench: cannot write the report in {folder}: {error.strerror}")
        progress.say("The samples are safe in run.json there; --report can read them.")
        return False
    progress.clear()
    return True


def _print_results(analysis: Analysis, progress: Progress) -> int:
    run = analysis.run
    print(report.tables(analysis).rstrip("\n"), flush=True)
    if run.unfinished:
        progress.say(f"layoutbench: the run ended early: {run.unfinished}")
    faulty = sum(row.status in FAULTS and row.role != "baseline" for row in run.rows)
    if faulty:
        progress.say(f"layoutbench: rows that were wrong, crashed or timed out: {faulty}")
    slowdowns = verdict.slowdowns(analysis)
    for slowdown in slowdowns:
        progress.say(f"layoutbench: {slowdown}")
    return EXIT_FAILURE if faulty or slowdowns else 0


def _with_rounds_for_baseline(tier: Tier) -> Tier:
    fast, slow = LEAST_ROUNDS_WITH_BASELINE
    return dataclasses.replace(
        tier,
        least_rounds_fast=max(tier.least_rounds_fast, fast),
        least_rounds=max(tier.least_rounds, slow),
        most_rounds=max(tier.most_rounds, 2 * fast),
        check_counts_over=tier.once_over,
    )
