#!/usr/bin/env python3
"""Shows that the advice of --struct delivers the speed that it promises.

Each example in bench/inputs/structs/by-hand was converted by following that advice, and includes
the very declarations that it prints. This races it against the layout that --struct timed, in
paired rounds, and fails if either takes over 15% longer than the other. It builds with CC, and
needs the programs that bench/run.sh builds.
"""

import contextlib
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))

from relayout import advice
from relayout.compilers import Compilers
from runner.analyse import stats
from runner.errors import EXIT_FAILURE, Refusal, exit_code_of
from runner.measure import children, folders, machine
from runner.measure.build import Build
from runner.measure.calls import Call
from runner.measure.contender import Context
from runner.options import parser
from runner.options.structs import StepFile, WholeProgram
from runner.races.structs.lay_out import LaidOut, lay_out
from runner.races.structs.step import StepSubject, driver
from runner.races.structs.subject import AS_WRITTEN, ask
from runner.races.structs.whole import WholeProgramSubject
from runner.report import text

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "bench/inputs/structs"
BIN = Path(os.environ.get("LAYOUTBENCH_BUILD_DIR", ROOT / "build")) / "bin"
MOST = 1.15
PATIENCE_SECONDS = 60

# This many records fit in the caches, where the time depends on the code and not on the memory.
COUNT = 8000
REPEATS = 300
STEP_ROUNDS = 200
PROGRAM_ROUNDS = 60

Timer = Callable[[], float]  # runs once, and gives the seconds


@contextlib.contextmanager
def new_context() -> Iterator[Context]:
    options = parser.parse(["--quick", "--bin", str(BIN), "--results", os.devnull], puzzles=[])
    build = Build(BIN)
    with folders.scratch() as scratch, children.supervised(build.micro, scratch):
        yield Context(options, build, scratch)


def step_subject(file: Path, context: Context, name: str) -> StepSubject:
    own = Context(context.options, context.build, context.scratch / name)
    own.scratch.mkdir()
    described = machine.describe(context.build, None)
    return StepSubject(StepFile(file, [COUNT]), own, context.options.tier, described)


def write_advice(laid_out: LaidOut, name: str, folder: Path) -> None:
    (layout,) = (each for each in laid_out.layouts if each.name == name)
    (folder / "advice.h").write_text(advice.declarations(laid_out.program.record, layout))


def step_timer(program: Path) -> Timer:
    def seconds() -> float:
        done = children.run(driver.call(program, COUNT, REPEATS), PATIENCE_SECONDS)
        return driver.read(done, REPEATS).sample.seconds

    return seconds


def is_close(title: str, ours: Timer, by_hand: Timer, rounds: int) -> bool:
    ratios = []
    for number in range(rounds):
        order = [ours, by_hand] if number % 2 else [by_hand, ours]
        seconds = {timer: timer() for timer in order}
        ratios.append(seconds[by_hand] / seconds[ours])
    ratio = stats.ratio_of(ratios)
    print(f"{title}: the time by hand, over that promised, is {text.ratio(ratio)}", flush=True)
    return 1 / MOST <= ratio.median <= MOST


def step_is_close(converted: Path) -> bool:
    example, layout, _ = converted.name.split(".")
    with new_context() as context:
        ours = step_subject(EXAMPLES / f"{example}.c", context, "ours")
        write_advice(lay_out(ours, context.scratch), layout, context.scratch)

        theirs = step_subject(Path(shutil.copy(converted, context.scratch)), context, "by-hand")
        compilers = Compilers(theirs.folder / "compilers", ask)
        compilers.order_as_written()
        if theirs.build(AS_WRITTEN, compilers).code != 0:
            raise Refusal(f"{converted} does not build", EXIT_FAILURE)
        timers = [step_timer(ours.folder / layout), step_timer(theirs.folder / AS_WRITTEN)]
        return is_close(f"{example}, {layout}", timers[0], timers[1], STEP_ROUNDS)


def whole_program_is_close() -> bool:
    outputs = set()

    def seconds_of(call: Call) -> float:
        done = children.run(call, PATIENCE_SECONDS)
        outputs.add(done.out)
        if done.code != 0 or not done.usage or len(outputs) > 1:
            raise Refusal("the sparks gave other results by hand", EXIT_FAILURE)
        return done.usage.seconds

    with new_context() as context:
        asked = WholeProgram("particle", "make", "./sparks", EXAMPLES / "sparks")
        ours = WholeProgramSubject(asked, context)
        laid_out = lay_out(ours, context.scratch)

        folder = context.scratch / "by-hand"
        shutil.copytree(EXAMPLES / "by-hand/sparks", folder)
        shutil.copy(EXAMPLES / "sparks/Makefile", folder)
        write_advice(laid_out, "soa", folder)
        if ask(["make", "-C", folder]) is None:
            raise Refusal("the sparks do not build by hand", EXIT_FAILURE)
        by_hand = Call(["bash", "-c", shlex.quote(str(folder / "sparks"))])
        return is_close(
            "sparks, soa",
            lambda: seconds_of(ours.call_of("soa", {})),
            lambda: seconds_of(by_hand),
            PROGRAM_ROUNDS,
        )


def main() -> int:
    with children.on_one_core():  # cores can differ in speed
        close = [step_is_close(file) for file in sorted(EXAMPLES.glob("by-hand/*.c"))]
        close.append(whole_program_is_close())
    return 0 if all(close) else EXIT_FAILURE


if __name__ == "__main__":
    sys.exit(exit_code_of(main))
