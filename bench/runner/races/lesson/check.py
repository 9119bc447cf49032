"""For back ends, --check hands over to `layoutbench check`."""

import re

from runner.errors import EXIT_FAILURE, Refusal
from runner.measure import children
from runner.measure.build import our_call
from runner.model import YOURS
from runner.races.lesson.library import Library

CHECK_SECONDS = 1800


def selected_backends(library: Library, pattern: re.Pattern[str]) -> set[str]:
    """Gives those that the filter would select in a benchmark."""
    names = set()
    for backend in library.backends:
        recipes = library.puzzles[backend.topic].workloads
        workloads = [YOURS] + [recipe.name for recipe in recipes]
        rows = [f"{backend.topic}/{workload}/{backend.name}" for workload in workloads]
        if not backend.skipped and any(pattern.search(row) for row in rows):
            names.add(backend.name)
    return names


def backends_pass(library: Library, pattern: re.Pattern[str], seed: int) -> bool:
    names = selected_backends(library, pattern)
    if not names:
        raise Refusal(f"--filter {pattern.pattern!r} matches no puzzle/workload/backend")
    words = ["check", f"--seed={seed}"]
    if pattern.pattern:
        words += [f"--backend={name}" for name in sorted(names)]

    build = library.build
    done = children.run(our_call([build.cli, *words], build.plugins), CHECK_SECONDS)
    print(done.out + done.err, end="")
    if done.code not in (0, EXIT_FAILURE):
        raise Refusal(f"`layoutbench check` {done.ending()}", EXIT_FAILURE)
    return done.code == 0
