"""A benchmark run from start to finish: prepare, race, save, report."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import shutil
import tempfile
import time
from datetime import datetime, timezone
from pathlib import Path

from runner import report, store
from runner.analyse import compare
from runner.errors import EXIT_FAILURE, Interrupted, Refusal
from runner.measure import baseline, children, folders, machine
from runner.measure.programs import PUZZLES, Programs
from runner.measure.race import Race
from runner.model import FAULTS, Baseline, Run
from runner.plan import workloads
from runner.plan.lineup import Lineup
from runner.plan.tiers import Tier
from runner.plan.workloads import Catalogue
from runner.progress import Progress, duration

SAVE_INTERVAL_SECONDS = 1
LEAST_ROUNDS_WITH_BASELINE = (10, 6)  # with fewer, no slowdown could be significant


class Recorder:
    """Keeps run.json up to date, so that even `kill -9` loses no more than the last moment."""

    def __init__(self, run: Run, folder: Path, started: float) -> None:
        self.run, self.folder, self.started = run, folder, started
        self.next_save = 0.0

    def checkpoint(self) -> None:
        if time.monotonic() >= self.next_save:
            self.save()

    def save(self) -> None:
        self.run.seconds = round(time.monotonic() - self.started, 1)
        store.save(self.run, self.folder)
        self.next_save = time.monotonic() + SAVE_INTERVAL_SECONDS

    def save_somewhere(self, progress: Progress) -> bool:
        """On a full disk, gives up the kept programs for the samples, then tries another disk."""
        with contextlib.suppress(OSError):
            self.save()
            return True
        shutil.rmtree(self.folder / folders.BIN, ignore_errors=True)
        try:
            self.save()
            progress.say(
                f"Warning: deleted {self.folder / folders.BIN} to make room for the samples"
            )
            return True
        except OSError as error:
            progress.say(f"layoutbench: cannot write to {self.folder}: {error.strerror}")
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="layoutbench-rescued-"))
            self.save()
            progress.say(f"The samples are in {self.folder} instead; --report can read them.")
        except OSError:
            progress.say("The tables below are the only record of the latest samples.")
        return False


def benchmark(options: argparse.Namespace) -> int:
    if options.out:
        folders.require_unused(options.out)
    if not shutil.which("hyperfine"):
        raise Refusal("hyperfine is missing; apt, Homebrew and conda all have it by that name")
    names = {puzzle: getattr(options, puzzle) for puzzle in PUZZLES}
    texts = {p: workloads.read_input(name) for p, name in names.items() if name is not None}
    earlier = store.load(options.baseline) if options.baseline else None
    started, progress = time.monotonic(), Progress()

    with folders.scratch() as scratch, children.supervised():
        programs = folders.private_copy(Programs(options.bin, options.plugin), scratch)
        catalogue = Catalogue(options.data)
        yours = [workloads.your_job(programs, p, names[p], texts[p], scratch) for p in texts]
        tier: Tier = options.tier
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        run = Run(now, tier.name, options.seed, machine.describe(programs, options.source))
        lineup = Lineup(programs, scratch, options.filter, options.vs)
        fields = lineup.entries(catalogue.jobs(tier, yours))
        warnings = machine.warnings(run.machine)
        if earlier:
            old = baseline.programs_of(earlier, options.baseline, options.source, scratch, progress)
            lineup = dataclasses.replace(lineup, earlier=old)
            tier = _with_rounds_for_baseline(tier)
            run.baseline = Baseline(earlier.machine, earlier.started, options.threshold / 100)
            for difference in compare.machine_differences(earlier.machine, run.machine):
                warnings.append(f"the baseline's machine differs in {difference} now")
        for warning in warnings:
            progress.say(f"Warning: {warning}")

        folder = folders.claim(options.out, options.results, tier.name)
        recorder = Recorder(run, folder, started)
        race = Race(
            run=run,
            tier=tier,
            lineup=lineup,
            catalogue=catalogue,
            timeout=options.timeout,
            progress=progress,
            checkpoint=recorder.checkpoint,
            deadline=started + tier.seconds,
        )
        race.enter(fields)
        try:
            code = _measure(race, recorder)
        finally:
            saved = recorder.save_somewhere(progress)

    reported = saved and _write_report(run, folder, progress)
    verdict = _print_results(run, progress)
    if reported:
        progress.say(
            f"\nTook {duration(time.monotonic() - started)}. Open {folder / 'report.html'}"
        )
    return code or verdict or (0 if reported else EXIT_FAILURE)


def _measure(race: Race, recorder: Recorder) -> int:
    """Whatever ends it early, the run keeps its samples and says why."""
    run, programs = race.run, race.lineup.programs
    run.unfinished = "the run was killed, or is still going"
    try:
        folders.keep_programs(programs, recorder.folder)
        recorder.save()
        race.check_answers()
        race.progress.show("Measuring memory latency")
        run.latency = machine.read_latency(programs, race.tier.latency_bytes)
        for job in (entries[0].job for entries in race.fields):
            if job.workload.headline and job.workload.puzzle == "day15":
                run.reads = machine.where_reads_land(programs, job)
        race.time_rounds()
    except Interrupted as interruption:
        run.unfinished = "interrupted"
        return interruption.exit_code
    except OSError as error:
        run.unfinished = f"a file could not be written or read: {error.strerror}"
        return EXIT_FAILURE
    except Refusal as refusal:
        race.progress.say(str(refusal))
        run.unfinished = "a measuring program failed"
        return EXIT_FAILURE
    finally:
        race.progress.clear()
        race.fall_back_on_checks()
    run.unfinished = ""
    return 0


def _write_report(run: Run, folder: Path, progress: Progress) -> bool:
    progress.show("Writing the report")
    try:
        report.write([run], folder)
    except OSError as error:
        progress.say(f"layoutbench: cannot write the report in {folder}: {error.strerror}")
        progress.say("The samples are safe in run.json there; --report can read them.")
        return False
    progress.clear()
    return True


def _print_results(run: Run, progress: Progress) -> int:
    print(report.tables(run).rstrip("\n"), flush=True)
    if run.unfinished:
        progress.say(f"layoutbench: the run ended early: {run.unfinished}")
    faulty = sum(row.status in FAULTS and row.role != "baseline" for row in run.rows)
    if faulty:
        progress.say(f"layoutbench: rows that were wrong, crashed or timed out: {faulty}")
    slowdowns = compare.slowdowns(run)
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
