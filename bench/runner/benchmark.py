"""A benchmark goes through four steps here: plan, measure, save and report."""

import time
from pathlib import Path

from runner import progress, races, report
from runner.analyse import gate
from runner.errors import EXIT_FAILURE, EXIT_USAGE, Failure, Refusal, exit_code_after
from runner.measure import children, folders, machine
from runner.measure.build import Build
from runner.measure.contender import Contender, Context
from runner.measure.recorder import Recorder
from runner.measure.scheduler import Scheduler
from runner.model import Baseline, Role, Run
from runner.options import Options
from runner.races.race import Race
from runner.report import terminal, text
from runner.report.section import Section


def benchmark(options: Options) -> int:
    started = time.monotonic()
    folders.require_unused(options.out)
    race = races.asked_for(options)

    with folders.scratch() as scratch:
        # A baseline's copy is in "old". The two paths are of one length, since even the size of
        # its arguments can change a program's speed.
        build = Build(options.bin, options.plugins).private_copy(scratch / "new")
        with children.supervised(build.micro, scratch):
            context = Context(options, build, scratch)
            run = _new_run(context)
            contenders = race.plan(run, context)
            _describe(contenders, run, options)
            for warning in race.early_warnings(run):
                progress.say(f"Warning: {warning}")

            folder = folders.make(options.out, options.results, options.tier.name)
            recorder = Recorder(run, contenders, race.tier, folder, started)
            try:
                exit_code = _measure(race, recorder)
            finally:
                is_saved = recorder.save_somewhere()

    section = races.section_of(run)
    verdict_code = _print_results(section)
    if not is_saved:
        return exit_code or EXIT_FAILURE
    _write_report(section, folder)
    took = progress.duration(time.monotonic() - started)
    progress.say(f"\nTook {took}. Open {folder / 'report.html'}")
    return exit_code or verdict_code


def _new_run(context: Context) -> Run:
    options = context.options
    return Run(
        started=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        tier=options.tier.name,
        seed=options.seed,
        machine=machine.describe(context.build, options.source),
    )


def _describe(contenders: list[Contender], run: Run, options: Options) -> None:
    """Records what the contenders work on, and whether the run has a gate."""
    for contender in contenders:
        if contender.workload not in run.workloads:
            run.workloads.append(contender.workload)
    if options.is_gated and not run.baseline:
        run.baseline = Baseline(run.machine, started="", threshold=options.threshold)
    if run.baseline:
        is_prepared = any(command.prepare for command in options.commands)
        run.baseline.could_duet = children.CAN_PIN and not options.together and not is_prepared


def _measure(race: Race, recorder: Recorder) -> int:
    """Gives the exit code. Whatever ends a run early, it keeps its samples and says why."""
    run = recorder.run
    run.unfinished = "the run was killed, or is still going"
    try:
        _take_samples(race, recorder)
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


def _take_samples(race: Race, recorder: Recorder) -> None:
    cpu_use = machine.cpu_use()
    recorder.save()
    race.take_first_runs(recorder)
    Scheduler(recorder, race.needs, gate.next_sampling).take_rounds()
    recorder.run.others_share = machine.others_share(since=cpu_use)
    if race.explains:
        race.explain(recorder)
    for contender in recorder.contenders:
        try:
            contender.finish()
        except Failure as failure:
            recorder.fail(contender, failure, "in its last run")


def _print_results(section: Section) -> int:
    """Prints the tables and every reason to fail, and gives the exit code that they call for."""
    run = section.run
    progress.show("")
    print(terminal.render(section), flush=True)
    if run.unfinished:
        progress.say(f"layoutbench: the run ended early: {run.unfinished}")

    reasons = section.gate_failures()
    faulty = [row for row in run.rows if row.result.status.is_fault and row.role != Role.BASELINE]
    if faulty:
        reasons.append(f"{text.counted(len(faulty), 'row')} failed")
    for reason in reasons:
        progress.say(f"layoutbench: {text.plain(reason)}")
    if reasons:
        return EXIT_FAILURE

    has_compared = any(change.ratio for change in section.analysis.changes)
    if run.baseline and not has_compared and not run.unfinished:
        progress.say("layoutbench: no row has a time in both versions, so nothing was compared")
        return EXIT_USAGE
    return 0


def _write_report(section: Section, folder: Path) -> None:
    progress.show("Writing the report")
    try:
        report.write([section], folder)
    except BaseException:
        progress.say(f"The report is not whole. The samples are safe in {folder}; see --report.")
        raise
