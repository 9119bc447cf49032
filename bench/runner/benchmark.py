"""A benchmark run from start to finish: plan, measure, save, report."""

from __future__ import annotations

import argparse
import functools
import time
from datetime import datetime, timezone
from pathlib import Path

from runner import report, store
from runner.analyse import Analysis, analyse, gate, questions
from runner.errors import EXIT_FAILURE, EXIT_USAGE, Failure, Interrupted, Refusal
from runner.measure import cachegrind, children, copies, folders, inputs, machine
from runner.measure.first_runs import FirstRuns
from runner.measure.harness import Harness
from runner.measure.programs import Programs
from runner.measure.recorder import Recorder
from runner.measure.rounds import Rounds
from runner.measure.session import Session
from runner.model import FAULTS, Baseline, Problem, Run
from runner.plan.rows import Entry, Planner, program_entry
from runner.plan.workloads import commands_job
from runner.progress import Progress, duration
from runner.report import baseline, text, verdict


def benchmark(options: argparse.Namespace) -> int:
    started, progress = time.monotonic(), Progress()
    if options.out:
        folders.require_unused(options.out)
    texts = {puzzle: inputs.read_input(name) for puzzle, name in options.inputs.items()}

    with folders.scratch() as scratch:
        # Paths of one length, since even the size of its arguments can change a program's speed.
        programs = copies.private_copy(Programs(options.bin, options.plugin), scratch / "new")
        with children.supervised(programs.micro, scratch):
            now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
            run = Run(
                now, options.tier.name, options.seed, machine.describe(programs, options.source)
            )
            machine.require_hyperfine(run.machine)
            maker = inputs.Inputs(programs, scratch)
            entries = _plan(options, run, texts, maker)
            for warning in verdict.conditions(run) + baseline.differences(run):
                progress.say(f"Warning: {warning}")

            folder = folders.make(options.out, options.results, options.tier.name)
            recorder = Recorder(run, folder, started)
            harness = Harness(programs, scratch, options.prepare, options.same_output)
            deadline = time.monotonic() + options.tier.seconds
            session = Session(
                entries, options.tier, options.timeout, deadline, harness, recorder, progress
            )
            try:
                code = _measure(session, maker, keeps_programs=not options.commands)
            finally:
                saved = recorder.save_somewhere(progress)

    analysis = analyse(run)
    failed = _print_results(analysis, progress)
    if not saved or not _write_report(analysis, folder, progress):
        return code or EXIT_FAILURE
    progress.say(f"\nTook {duration(time.monotonic() - started)}. Open {folder / 'report.html'}")
    return code or failed


def _plan(
    options: argparse.Namespace, run: Run, texts: dict[str, bytes], maker: inputs.Inputs
) -> list[Entry]:
    """Gives the rows to measure, and describes them in `run`."""
    planner = Planner(maker.programs.build, options.filter)
    planner.refuse_taken_names(options.programs, maker.programs.puzzles)
    if options.gated:
        run.baseline = Baseline(run.machine, "", options.threshold / 100)
    if options.baseline:
        earlier = store.load(options.baseline)
        old = copies.baseline(earlier, options.baseline, options.source, maker.scratch / "old")
        raced = (row for row in earlier.rows if row.role == "backend" and row.status != "skipped")
        names = frozenset((row.puzzle, row.backend) for row in raced)
        planner = Planner(planner.build, options.filter, old.build, names)
        name = store.name_of(options.baseline)
        run.baseline = Baseline(earlier.machine, earlier.started, options.threshold / 100, name)

    if options.commands:
        job = commands_job()
        entries = [program_entry(job, program) for program in options.programs]
    else:
        run.backends = planner.build.backends
        entries = planner.entries(*inputs.jobs_of(options, texts, maker, planner))
    jobs = {entry.job.name: entry.job for entry in entries}.values()
    run.workloads = [job.workload for job in jobs]
    puzzles = {job.puzzle.name: job.puzzle for job in jobs}.values()
    run.problems = [store.decode(Problem, vars(puzzle)) for puzzle in puzzles]
    return entries


def _measure(session: Session, maker: inputs.Inputs, keeps_programs: bool) -> int:
    """Whatever ends it early, the run keeps its samples and says why."""
    run, tier, others = session.recorder.run, session.tier, machine.OthersMeter()
    run.unfinished = "the run was killed, or is still going"
    try:
        session.list_rows()
        if keeps_programs:
            copies.keep(maker.programs, session.recorder.folder)
        session.recorder.save()
        FirstRuns(session, maker).take()
        if tier.latency_bytes:
            session.progress.show("Measuring memory latency")
            run.latency = machine.read_latency(maker.programs, tier.latency_bytes)
            jobs = (
                e.job for e in session.entries if e.job.workload.headline and e.job.puzzle.has_reads
            )
            run.reads = (
                machine.where_reads_land(maker.programs, job) if (job := next(jobs, None)) else []
            )
        gate_need = functools.partial(gate.need, gate.threshold(run))
        Rounds(session, functools.partial(questions.still_open, run, tier), gate_need).take()
        run.others_share = others.share()
        if tier.explains:
            cachegrind.count_all(session)
    except Interrupted as interruption:
        run.unfinished = "interrupted"
        return interruption.exit_code
    except OSError as error:
        run.unfinished = f"a file could not be written or read: {error.strerror}"
        return EXIT_FAILURE
    except (Refusal, Failure) as error:
        session.progress.say(str(error))
        run.unfinished = "a measuring program failed"
        return EXIT_FAILURE
    finally:
        session.progress.clear()
    run.unfinished = ""
    return 0


def _write_report(analysis: Analysis, folder: Path, progress: Progress) -> bool:
    safe = f"The samples are safe in {folder}; --report can read them."
    progress.show("Writing the report")
    try:
        report.write([analysis], folder)
    except OSError as error:
        progress.say(f"layoutbench: cannot write the report: {error.strerror}. {safe}")
        return False
    except BaseException:
        progress.say(safe)
        raise
    return True


def _print_results(analysis: Analysis, progress: Progress) -> int:
    run = analysis.run
    print(report.tables(analysis).rstrip("\n"), flush=True)
    if run.unfinished:
        progress.say(f"layoutbench: the run ended early: {run.unfinished}")
    faulty = sum(row.status in FAULTS and row.role != "baseline" for row in run.rows)
    if faulty:
        progress.say(f"layoutbench: rows that were wrong, crashed or timed out: {faulty}")
    failures = baseline.failures(analysis)
    for sentence in failures:
        progress.say(f"layoutbench: {text.plain(sentence)}")
    if faulty or failures:
        return EXIT_FAILURE
    if run.baseline and not run.unfinished and not any(c.ratio for c in analysis.changes):
        progress.say("layoutbench: no row has a time in both versions, so nothing was compared")
        return EXIT_USAGE
    return 0
