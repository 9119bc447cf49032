"""Each outside solver is given the workloads that it can run on."""

import os
import re
import shutil

from runner.errors import Refusal
from runner.options import lineup
from runner.options.programs import Solver
from runner.races.lesson.contenders import PuzzleContender
from runner.races.lesson.inputs import Inputs, read_input
from runner.races.lesson.library import Library
from runner.races.lesson.plan import AUTO, PARSER, Planner
from runner.races.lesson.puzzles import YOUR_INPUT, PuzzleWorkload
from runner.races.solvers.contender import Newlines, contender_for

LIST_OF_NUMBERS = re.compile(r"[\[(]?[\d\s,;]+[\])]?")


def line_up(planner: Planner, workloads: list[PuzzleWorkload]) -> list[PuzzleContender]:
    """Gives the back ends on their workloads, each followed by the solvers that join it."""
    by_name = {workload.full_name: workload for workload in workloads}
    joining: dict[str, list[Solver]] = {}
    for solver in planner.options.solvers:
        _require_a_free_name(solver, planner.library)
        for workload in _workloads_for(solver, workloads, planner.inputs):
            by_name.setdefault(workload.full_name, workload)
            joining.setdefault(workload.full_name, []).append(solver)
    for workload in workloads:
        if peer := _peer_for(workload):
            joining.setdefault(workload.full_name, []).append(peer)

    newlines: Newlines = {}
    contenders = []
    for workload in sorted(by_name.values(), key=lambda workload: workload.topic):
        solvers = joining.get(workload.full_name, [])
        if workload in workloads:
            contenders += planner.backends_on(workload, has_solvers=bool(solvers))
        for solver in solvers:
            contender = contender_for(solver, workload, planner.context, planner.inputs, newlines)
            contenders.append(contender)
    return contenders


def own_workload(solver: Solver, inputs: Inputs) -> PuzzleWorkload:
    """Makes the workload of a solver's --own-input. That is a file, or else the input itself."""
    puzzle = inputs.library.puzzles[solver.puzzle]
    name = solver.own_input or ""
    if name == "-":
        raise Refusal("--own-input: needs the file that the program reads, not standard input")
    is_file = os.path.isfile(name)  # noqa: PTH113 (unlike Path's method, it never raises)
    if puzzle.is_one_line and LIST_OF_NUMBERS.fullmatch(name) and not is_file:
        text = name.encode()
        name = "--own-input"
    else:
        text = read_input(os.path.expanduser(name))  # noqa: PTH111 (likewise)
    inputs.require_valid(puzzle, name, text)
    workload = inputs.workload(puzzle, YOUR_INPUT, None, text)
    return workload.for_outside(f"own-{solver.name}", solver.part)


def _require_a_free_name(solver: Solver, library: Library) -> None:
    puzzle = library.puzzles[solver.puzzle]
    taken = {AUTO, PARSER, puzzle.limit_name}
    taken |= {backend.name for backend in library.layouts(puzzle.name)}
    if puzzle.peer:
        taken.add(puzzle.peer.name)
    if solver.name in taken:
        raise lineup.name_is_taken(solver.name)


def _workloads_for(
    solver: Solver, workloads: list[PuzzleWorkload], inputs: Inputs
) -> list[PuzzleWorkload]:
    """A solver that can't join any of the back ends' workloads gets the puzzle itself."""
    if solver.own_input is not None:
        return [own_workload(solver, inputs)]
    puzzle = inputs.library.puzzles[solver.puzzle]
    of_puzzle = [workload for workload in workloads if workload.topic == puzzle.name]
    able = [each for each in of_puzzle if each.headline or solver.is_sized(puzzle.unit)]
    if able and solver.part != 1:
        return able

    text = inputs.texts.get(puzzle.name, b"")
    real = inputs.workload(puzzle, YOUR_INPUT if text else puzzle.headline, None, text)
    if solver.part == 1:
        return [real.for_outside(f"{real.name}-part-1", part=1)]
    if any(workload.name == real.name for workload in of_puzzle):
        return [real.for_outside(f"{real.name}-real")]
    return [real]


def _peer_for(workload: PuzzleWorkload) -> Solver | None:
    peer = workload.puzzle.peer
    if not peer or not workload.is_long or not shutil.which(peer.command.split()[0]):
        return None
    return Solver(
        puzzle=workload.topic,
        name=peer.name,
        command=peer.command,
        summary=peer.summary,
        printer=peer.printer,
    )
