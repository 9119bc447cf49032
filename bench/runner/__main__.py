"""The entry point reads the options, and starts a benchmark, a check or a report."""

import sys
from pathlib import Path

from runner import races, report, store
from runner.benchmark import benchmark
from runner.errors import Refusal, exit_code_of
from runner.measure import folders
from runner.measure.build import Build
from runner.model import Topic
from runner.options import Options, parser
from runner.races.lesson.library import Library
from runner.races.solvers import check
from runner.report import terminal


def dispatch() -> int:
    arguments = sys.argv[1:]
    options = parser.parse(arguments, _known_puzzles(arguments))
    if options.reports:
        return _report_on_stored_runs(options)
    if options.check:
        return check.run_checks(options)
    return benchmark(options)


def _known_puzzles(arguments: list[str]) -> list[Topic]:
    """Each puzzle brings options of its own. --help and --report also work with none built."""
    try:
        folder = Path(arguments[arguments.index("--bin") + 1])
        puzzles = Library(Build(folder)).puzzles
    except (Refusal, ValueError):
        return []
    return [puzzle.topic for puzzle in puzzles.values()]


def _report_on_stored_runs(options: Options) -> int:
    sections = []
    for path in options.reports:
        sections.append(races.section_of(store.load(path), store.name_of(path)))
    folder = _folder_for_report(options)
    report.write(sections, folder)
    print(terminal.render(*sections), flush=True)
    print(f"\nOpen {folder / 'report.html'}", file=sys.stderr)
    return 0


def _folder_for_report(options: Options) -> Path:
    """A report goes to a new folder, unless --out names that of its one run."""
    if options.out and len(options.reports) == 1:
        own_folder = store.folder_of(options.reports[0].resolve())
        if options.out.resolve() == own_folder:
            return options.out
    folder = folders.make(options.out, options.results, "report")
    (folder / folders.BIN).rmdir()
    return folder


if __name__ == "__main__":
    sys.exit(exit_code_of(dispatch))
