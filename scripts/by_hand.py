#!/usr/bin/env python3
"""Times the layouts that --struct generates against the same layouts written by hand.

It builds with CC and CFLAGS, and fails if either takes over 15% longer than the other. The records
fit in the caches, where the time depends on the code and not on the memory.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))

from runner.analyse import stats
from runner.measure import children
from runner.races.structs import program
from runner.races.structs.build import Builder
from runner.races.structs.source import Compiler, Source
from runner.report import text

BY_HAND = Path(__file__).resolve().parents[1] / "bench/inputs/structs/by-hand"
COUNT, STEPS, ROUNDS, MOST = 8000, 500, 200, 1.15


def built(file: Path, name: str, scratch: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    builder = Builder(Source(file, Compiler(), folder), folder, COUNT)
    return next(builder.build(each) for each in builder.survey()[1] if each.name == name)


def seconds(path: Path) -> float:
    return program.read(children.run(program.call(path, COUNT, STEPS), 60), STEPS).sample.seconds


def is_close(by_hand: Path, scratch: str) -> bool:
    example, layout, _ = by_hand.name.split(".")
    ours = built(by_hand.parents[1] / f"{example}.c", layout, scratch)
    theirs = built(by_hand, "aos", scratch)
    ratio = stats.ratio_of([seconds(ours) / seconds(theirs) for _ in range(ROUNDS)])
    print(f"{example}, {layout}: {text.ratio(ratio)} of the time by hand")
    return 1 / MOST <= ratio.median <= MOST


os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # cores can differ in speed
with tempfile.TemporaryDirectory() as scratch:
    results = [is_close(file, scratch) for file in sorted(BY_HAND.glob("*.c"))]
sys.exit(not all(results))
