"""Entry point: a benchmark, --check or --report."""

import argparse
import contextlib
import sys
from pathlib import Path

from runner import report, store
from runner.analyse import Analysis
from runner.benchmark import benchmark
from runner.errors import Refusal, exit_code_of
from runner.measure import check, folders
from runner.measure.programs import Programs
from runner.plan import options
from runner.plan.workloads import Puzzle
from runner.report import terminal


def rebuild_report(chosen: argparse.Namespace) -> int:
    runs = [Analysis(store.load(path), store.name_of(path)) for path in chosen.report]
    first = chosen.report[0].resolve()
    own_folder = first if first.is_dir() else first.parent
    is_in_place = len(runs) == 1 and chosen.out and chosen.out.resolve() == own_folder
    folder = chosen.out if is_in_place else folders.make(chosen.out, chosen.results, "report")
    if not is_in_place:
        (folder / folders.BIN).rmdir()
    report.write(runs, folder)
    print("\n\n".join(map(terminal.tables, runs)), flush=True)
    print(f"\nOpen {folder / 'report.html'}", file=sys.stderr)
    return 0


def known_puzzles(words: list[str]) -> dict[str, Puzzle]:
    """They bring options of their own. --help and --report work without the programs."""
    with contextlib.suppress(Refusal, ValueError):
        return Programs(Path(words[words.index("--bin") + 1])).puzzles
    return {}


def dispatch() -> int:
    chosen = options.parse(sys.argv[1:], known_puzzles(sys.argv))
    if chosen.report:
        return rebuild_report(chosen)
    return check.run_checks(chosen) if chosen.check else benchmark(chosen)


if __name__ == "__main__":
    sys.exit(exit_code_of(dispatch))
