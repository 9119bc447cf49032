"""Entry point: a benchmark, --check or --report."""

from __future__ import annotations

import argparse
import sys

from runner import report, store
from runner.analyse import analyse
from runner.benchmark import benchmark
from runner.errors import EXIT_FAILURE, exit_code_of
from runner.measure import children, folders
from runner.measure.programs import Programs
from runner.outside import check
from runner.outside.calling import Caller
from runner.plan import options
from runner.plan.workloads import Catalogue
from runner.progress import Progress


def run_checks(chosen: argparse.Namespace) -> int:
    programs, passed = Programs(chosen.bin, chosen.plugin), []
    with folders.scratch() as scratch, children.supervised():
        caller = Caller(programs, scratch, Catalogue(chosen.data), chosen.timeout)
        if programs.build.backends and (chosen.plugin or not chosen.vs):
            passed.append(check.check_backends(programs))
        for program in chosen.vs:
            examiner = check.Examiner(program, caller, Progress())
            passed.append(examiner.examine(chosen.seed))
    return 0 if all(passed) else EXIT_FAILURE


def rebuild_report(chosen: argparse.Namespace) -> int:
    runs = [analyse(store.load(path), store.name_of(path)) for path in chosen.report]
    first = chosen.report[0].resolve()
    own_folder = first if first.is_dir() else first.parent
    if len(runs) == 1 and chosen.out and chosen.out.resolve() == own_folder:
        folder = chosen.out
        report.write(runs, folder)
    else:
        folder = folders.claim(chosen.out, chosen.results, "report")
        try:
            report.write(runs, folder)
        finally:
            (folder / folders.BIN).rmdir()
    for run in runs:
        print(report.tables(run).rstrip("\n"), flush=True)
    print(f"\nOpen {folder / 'report.html'}", file=sys.stderr)
    return 0


def dispatch() -> int:
    chosen = options.parse(sys.argv[1:])
    if chosen.report:
        return rebuild_report(chosen)
    return run_checks(chosen) if chosen.check else benchmark(chosen)


if __name__ == "__main__":
    sys.exit(exit_code_of(dispatch))
