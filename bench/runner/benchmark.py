"""A benchmark run from start to finish: prepare, race, save, report."""

from __future__ import annotations

import argparse
import dataclasses
import shutil
import time
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path

from runner import report, store
from runner.analyse import Analysis, analyse, gate
from runner.analyse.standings import open_rows
from runner.errors import EXIT_FAILURE, EXIT_USAGE, Interrupted, Refusal
from runner.measure import baseline, cachegrind, children, folders, harness, inputs, machine
from runner.measure.first_look import FirstLook
from runner.measure.lanes import Track
from runner.measure.programs import Programs
from runner.measure.recorder import Recorder
from runner.measure.rounds import Rounds
from runner.model import FAULTS, PUZZLES, Baseline, Run
from runner.outside.calling import Caller, OutsideTimer
from runner.plan.contenders import OutsideProgram
from runner.plan.lineup import Entrant, Lineup
from runner.plan.workloads import Catalogue
from runner.progress import Progress, duration
from runner.report import baseline as report_baseline
from runner.report import text, verdict

Plant = Callable[[harness.InProcess], harness.Timer]


def benchmark(options: argparse.Namespace, plant: Plant | None = None, reports: bool = True) -> int:
    """For lbrun.proof, `plant` slows the new version down, and `reports` spares it matplotlib."""
    started, progress = time.monotonic(), Progress()
    if options.out:
        folders.require_unused(options.out)
    if not shutil.which("hyperfine"):
        raise Refusal("hyperfine is missing; apt, Homebrew and conda all have it by that name")
    names = {puzzle: getattr(options, puzzle) for puzzle in PUZZLES}
    texts = {p: inputs.read_input(name) for p, name in names.items() if name is not None}
    earlier = store.load(options.baseline) if options.baseline else None

    with folders.scratch() as scratch, children.supervised():
        # Paths of one length, since even the size of its arguments can change a program's speed.
        programs = folders.private_copy(Programs(options.bin, options.plugin), scratch / "new")
        catalogue, tier = Catalogue(options.data), options.tier
        yours = [inputs.your_job(programs, p, names[p], texts[p], scratch) for p in texts]
        headlines, sizes = (
            catalogue.headlines(yours),
            {"day15": options.turns, "day24": options.days},
        )
        yours = [job for job in yours if not sizes[job.workload.puzzle]]
        yours += [
            job for p in PUZZLES for job in inputs.sized_jobs(programs, headlines[p], sizes[p])
        ]
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        run = Run(now, tier.name, options.seed, machine.describe(programs, options.source))
        run.backends = programs.build.backends
        own_jobs, golly = inputs.own_jobs(programs, options.vs, scratch), shutil.which("bgolly")
        lineup = Lineup(programs.build, options.filter, options.vs, own_jobs, bool(golly))
        if earlier:
            old = baseline.programs_of(earlier, options.baseline, options.source, scratch, progress)
            lineup = dataclasses.replace(
                lineup,
                earlier=folders.private_copy(old, scratch / "old").build,
                raced_earlier=baseline.raced_backends(earlier),
            )
            name = store.name_of(options.baseline)
            run.baseline = Baseline(earlier.machine, earlier.started, options.threshold / 100, name)
        elif any(program.was for program in options.vs):
            run.baseline = Baseline(run.machine, "", options.threshold / 100)
        entrants = lineup.entrants(catalogue.jobs(tier, yours, lineup.names), headlines)
        for warning in verdict.conditions(run) + report_baseline.differences(run):
            progress.say(f"Warning: {warning}")

        folder = folders.claim(options.out, options.results, tier.name)
        recorder = Recorder(run, folder, started)
        caller = Caller(programs, catalogue, options.timeout)

        def timer_for(entrant: Entrant) -> harness.Timer:
            # A row and its baseline may run at once, so each has its own files.
            own = scratch / ("old" if entrant.row.role == "baseline" else "new")
            own.mkdir(exist_ok=True)
            if isinstance(entrant.contender, OutsideProgram):
                return OutsideTimer(caller, entrant.contender, entrant.job, own)
            if entrant.row.harness == "in-process":
                timer = harness.InProcess(entrant.contender, entrant.job, own)
                return plant(timer) if plant and entrant.row.role != "baseline" else timer
            return harness.our_process(entrant.contender, entrant.job, programs.micro, own)

        deadline = started + (tier.gate_seconds if earlier else tier.seconds)
        track = Track(tier, options.timeout, deadline, timer_for, programs, recorder, progress)
        try:
            look = FirstLook(track)
            code = _keeping_samples(look, lambda: _measure(look, entrants, catalogue, scratch))
        finally:
            saved = recorder.save_somewhere(progress)

    analysis = analyse(run)
    written = saved and (not reports or _write_report(analysis, folder, progress))
    failed = _print_results(analysis, progress)
    if written and reports:
        progress.say(
            f"\nTook {duration(time.monotonic() - started)}. Open {folder / 'report.html'}"
        )
    return code or failed or (0 if written else EXIT_FAILURE)


def _measure(look: FirstLook, entrants: list[Entrant], catalogue: Catalogue, scratch: Path) -> None:
    track, run, others = look.track, look.track.recorder.run, machine.OthersMeter()
    jobs = {entrant.job.name: entrant.job for entrant in entrants}.values()
    run.workloads = [job.workload for job in jobs]
    run.rows = [each.row for entrant in entrants for each in (entrant, entrant.baseline) if each]
    folders.keep_programs(track.programs, track.recorder.folder)
    track.recorder.save()

    look.take(entrants)
    seconds = (catalogue.second_input(job.workload) for job in jobs)
    look.vet({job.workload.puzzle: job.path for job in seconds}, scratch)
    if whole := [row for row in run.rows if row.harness == "whole-process"]:
        run.start_seconds = machine.start_seconds({row.shell for row in whole}, scratch)
    if track.tier.latency_bytes and not run.baseline:
        track.progress.show("Measuring memory latency")
        run.latency = machine.read_latency(track.programs, track.tier.latency_bytes)
        for job in jobs:
            if job.workload.headline and job.workload.puzzle == "day15":
                run.reads = machine.where_reads_land(track.programs, job)

    rounds = Rounds(track, look.lanes)
    failed = [change.row for change in gate.changes(run) if change.outcome == "slowdown"]
    rounds.first(settled=failed.__contains__)
    if run.baseline:
        if not run.baseline.started:  # --was alone leaves the other rows their usual time
            track.deadline -= track.tier.seconds - track.tier.gate_seconds
        rounds.until_judged(lambda: gate.doubts(run))
    else:
        rounds.until_ordered(open_rows)
    run.others_share = others.share()
    if track.tier.explains:
        cachegrind.count_all(track, look.lanes, scratch)


def _keeping_samples(look: FirstLook, measure: Callable[[], None]) -> int:
    """Whatever ends it early, the run keeps its samples and says why."""
    track, run = look.track, look.track.recorder.run
    run.unfinished = "the run was killed, or is still going"
    try:
        measure()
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
    for sentence in report_baseline.failures(analysis) + report_baseline.suspects(analysis):
        progress.say(f"layoutbench: {text.plain(sentence)}")
    failed = any(change.outcome in gate.FAILING for change in analysis.changes)
    if faulty or failed:
        return EXIT_FAILURE
    if run.baseline and not run.unfinished and not any(c.shown for c in analysis.changes):
        progress.say("layoutbench: no row has a time in both versions, so nothing was compared")
        return EXIT_USAGE
    return 0
