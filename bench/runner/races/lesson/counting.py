"""Cachegrind counts each layout on one workload of each puzzle.

It can't run AVX-512. For such a layout we count only the instructions, by stepping through them.
"""

import functools
import os
from dataclasses import replace

from runner.measure import cachegrind, children
from runner.measure.cachegrind import Cachegrind
from runner.measure.calls import Call
from runner.model import Role, Run
from runner.races.lesson.contenders import BackendInProcess, PuzzleContender
from runner.races.lesson.library import Library

NO_AVX512 = "Valgrind has no AVX-512; set LAYOUTBENCH_ISA=avx2 to time and simulate the same code"
# Stepping is some 100,000 times slower than the CPU, so a longer solve is left out.
MOST_STEPPED_SECONDS = 200e-6
# The size of the environment would move the stack, and with it the misses. So only these are kept.
NEEDED_VARIABLES = ("LAYOUTBENCH_ISA", "LD_LIBRARY_PATH", "VALGRIND_LIB")


def count_layouts(contenders: list[PuzzleContender], run: Run, library: Library) -> None:
    layouts = [each for each in contenders if isinstance(each, BackendInProcess)]
    countable = [layout for layout in layouts if _is_countable(layout)]
    for topic in run.topics:
        if of_puzzle := [layout for layout in countable if layout.row.topic == topic.name]:
            _count_puzzle(of_puzzle, run, library)


def _is_countable(contender: BackendInProcess) -> bool:
    row = contender.row
    is_plain = row.role == Role.BACKEND and row.contender == row.backend
    return is_plain and contender.is_running and not row.result.keeps_answers


def _count_puzzle(contenders: list[BackendInProcess], run: Run, library: Library) -> None:
    workloads = [contender.workload for contender in contenders]
    main = max(workloads, key=lambda workload: (workload.is_featured, workload.size))
    chosen = []
    for contender in contenders:
        if contender.workload is main:
            chosen += contender.versions

    puzzle = main.puzzle
    simulation = cachegrind.scaled_down(main, puzzle.most_counted, puzzle.dimensions)
    work = library.work(puzzle, main.path, simulation.size)

    simulated = []
    for contender in chosen:
        if not _was_timed_with_avx512(contender, run):
            simulated.append(contender)
            continue
        cachegrind.leave_out(run, contender, NO_AVX512)
        if contender in contenders and contender.solve_seconds <= MOST_STEPPED_SECONDS:
            _step_through(contender, simulation.size, work)

    call_of = functools.partial(_call, size=simulation.size)
    Cachegrind(run, simulation, call_of).count_solves(simulated, work)


def _step_through(contender: BackendInProcess, size: int, work: int) -> None:
    call = contender.untimed_call("instructions", size)
    environment = dict(call.environment or {}, GLIBC_TUNABLES=cachegrind.TUNABLES)
    with children.on_one_core():  # waking another core for each step would be far slower
        done = children.run(replace(call, environment=environment), cachegrind.TIMEOUT_SECONDS)
    if done.code == 0:
        contender.row.result.stepped_instructions = int(done.out.split()[-1]) / max(1, work)


def _was_timed_with_avx512(contender: BackendInProcess, run: Run) -> bool:
    wide = {(backend.topic, backend.name) for backend in run.backends if backend.uses_avx512}
    return "avx512" in run.machine.isa and (contender.row.topic, contender.row.backend) in wide


def _call(contender: BackendInProcess, solves: int, size: int) -> Call:
    case = contender.case
    workload = contender.workload
    words = [workload.topic, str(workload.path), *workload.puzzle.size_option(size)]
    words.append(f"--backend={case.name}")
    words.append(f"--repeat={solves}" if solves else "--version")
    if case.is_threaded:
        words.append("--threads=1")
    call = case.call([case.build.cli, *words])

    usual = call.environment or {}
    environment = {name: usual[name] for name in usual if name in NEEDED_VARIABLES}
    environment["PATH"] = os.defpath
    return replace(call, environment=environment)
