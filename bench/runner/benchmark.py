"""A benchmark run from start to finish: plan, measure, save, report."""

import argparse
import functools
import time
from collections.abc import Iterator

from runner import children, progress, report, store
from runner.analyse import Analysis, gate, questions
from runner.errors import EXIT_FAILURE, EXIT_USAGE, Failure, Refusal, exit_code_after
from runner.measure import cachegrind, copies, first_runs, folders, inputs, machine
from runner.measure.harness import Harness
from runner.measure.programs import Programs
from runner.measure.race import Race
from runner.measure.rounds import Rounds
from runner.model import FAULTS, Baseline, Problem, Run
from runner.plan.rows import Entry, Planner, program_entry
from runner.plan.workloads import COMMANDS_JOB, YOURS
from runner.report import baseline, terminal, text, verdict


def benchmark(options: argparse.Namespace) -> int:
    started, tier = time.monotonic(), options.tier
    folders.require_unused(options.out)
    texts = {puzzle: inputs.read_input(name) for puzzle, name in options.inputs.items()}

    with folders.scratch() as scratch:
        # Paths of one length, since even the size of its arguments can change a program's speed.
        programs = copies.private_copy(Programs(options.bin, options.plugin), scratch / "new")
        with children.supervised(programs.micro, scratch):
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            run = Run(now, tier.name, options.seed, machine.describe(programs, options.source))
            maker = inputs.Inputs(programs, scratch, texts)
            entries = _plan(options, run, maker)
            for warning in verdict.conditions(run) + baseline.differences(run):
                progress.say(f"Warning: {warning}")

            folder = folders.make(options.out, options.results, tier.name)
            harness = Harness(programs, scratch, options)
            race = Race(run, entries, harness, maker, folder, started)
            try:
                code = _measure(race)
            finally:
                saved = race.save_somewhere()

    analysis = Analysis(run)
    failed = _print_results(analysis)
    if not saved:
        return code or EXIT_FAILURE
    progress.show("Writing the report")
    try:
        report.write([analysis], folder)
    except BaseException:
        progress.say(f"The report is not whole. The samples are safe in {folder}; see --report.")
        raise
    took = progress.duration(time.monotonic() - started)
    progress.say(f"\nTook {took}. Open {folder / 'report.html'}")
    return code or failed


def _plan(options: argparse.Namespace, run: Run, maker: inputs.Inputs) -> list[Entry]:
    """Gives the rows to measure, and describes them in `run`."""
    planner, threshold = Planner(maker.programs.build, options.filter), options.threshold / 100
    planner.refuse_taken_names(options.programs, maker.programs.puzzles)
    if options.baseline:
        earlier, name = store.load(options.baseline), store.name_of(options.baseline)
        old = copies.baseline(earlier, options.baseline, options.source, maker.scratch / "old")
        raced = (row for row in earlier.rows if row.role == "backend" and row.status != "skipped")
        planner.earlier, planner.raced_earlier = old.build, {(r.puzzle, r.backend) for r in raced}
        run.baseline = Baseline(earlier.machine, earlier.started, threshold, name)
    elif options.gated:
        run.baseline = Baseline(run.machine, "", threshold)

    if options.struct:
        from runner.structs import rows  # only this needs libclang

        entries = rows.entries(options, run, maker.scratch)
    elif options.commands:
        entries = [program_entry(COMMANDS_JOB, program) for program in options.programs]
    else:
        run.backends = planner.build.backends
        entries = planner.entries(*maker.jobs(options, planner))
        for warning in _unused_options(options, planner, entries):
            progress.say(f"Warning: {warning}")
    if run.baseline:
        run.baseline.could_duet = children.CAN_PIN and not options.together and not options.prepare
    run.workloads = list({entry.job.name: entry.job.workload for entry in entries}.values())
    puzzles = {entry.row.puzzle: entry.job.puzzle for entry in entries}.values()
    run.problems = [store.decode(Problem, vars(puzzle)) for puzzle in puzzles]
    return entries


def _unused_options(
    options: argparse.Namespace, planner: Planner, entries: list[Entry]
) -> Iterator[str]:
    if "--timeout" in options.given and not options.programs:
        yield "--timeout has no effect, since no command or solver is raced."
    left_out = "has no effect, since --filter leaves out"
    raced = {(entry.row.puzzle, entry.row.backend) for entry in entries}
    for puzzle, name in planner.build.plugins:
        if (puzzle, name) not in raced:
            yield f"The plug-in {name} {left_out} {puzzle}/.*/{name}."
    yours = {entry.row.puzzle for entry in entries if entry.row.workload.startswith(YOURS)}
    for puzzle, sizes in options.sizes.items():
        if puzzle in options.inputs and puzzle not in yours:
            yield f"--{puzzle} {left_out} {puzzle}/{YOURS}."
        elif sizes and puzzle not in yours:
            yield f"The size {sizes[0]} {left_out} {puzzle}/{YOURS}."


def _measure(race: Race) -> int:
    """Whatever ends it early, the run keeps its samples and says why."""
    run, tier, programs, before = race.run, race.tier, race.harness.programs, machine.cpu_use()
    run.unfinished = "the run was killed, or is still going"
    try:
        race.save()
        if not run.struct:  # whose layouts have had their first runs
            if run.backends:
                copies.keep(programs, race.folder)
            first_runs.take(race)
        if tier.latency_bytes:
            progress.show("Measuring memory latency")
            run.latency = machine.read_latency(programs, tier.latency_bytes)
            run.reads = machine.where_reads_land(programs, [e.job for e in race.entries])
        gate_need = functools.partial(gate.need, run.threshold)
        Rounds(race, functools.partial(questions.still_open, run, tier), gate_need).take()
        run.others_share = machine.others_share(before)
        if tier.explains:
            cachegrind.count_all(race)
        race.leave_files()
    except KeyboardInterrupt as interruption:
        run.unfinished = "interrupted"
        return exit_code_after(interruption)
    except OSError as error:
        run.unfinished = f"a file could not be written or read: {error.strerror}"
        return EXIT_FAILURE
    except (Refusal, Failure) as error:
        progress.say(str(error))
        run.unfinished = "a measuring program failed"
        return EXIT_FAILURE
    run.unfinished = ""
    return 0


def _print_results(analysis: Analysis) -> int:
    run, failures = analysis.run, baseline.failures(analysis)
    progress.show("")
    print(terminal.tables(analysis), flush=True)
    if run.unfinished:
        progress.say(f"layoutbench: the run ended early: {run.unfinished}")
    if faulty := sum(row.status in FAULTS and row.role != "baseline" for row in run.rows):
        failures.append(f"rows that were wrong, crashed or timed out: {faulty}")
    for sentence in failures:
        progress.say(f"layoutbench: {text.plain(sentence)}")
    is_empty = run.baseline and not any(change.ratio for change in analysis.changes)
    if is_empty and not failures and not run.unfinished:
        progress.say("layoutbench: no row has a time in both versions, so nothing was compared")
        return EXIT_USAGE
    return EXIT_FAILURE if failures else 0
