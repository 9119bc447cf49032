"""The planner decides which workloads the lesson has, and which rows there are on each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from runner.errors import Refusal
from runner.measure.contender import Context, baseline_row, new_row
from runner.model import SMALL_PAGES, YOURS, Backend, Harness, Role, Status
from runner.options import tiers
from runner.options.tiers import Tier
from runner.races.lesson.contenders import (
    BackendContender,
    BackendInProcess,
    BackendProcess,
    Case,
    PuzzleContender,
)
from runner.races.lesson.copies import EarlierRun
from runner.races.lesson.inputs import Inputs
from runner.races.lesson.library import Library
from runner.races.lesson.puzzles import YOUR_INPUT, Puzzle, PuzzleWorkload, Size

AUTO = "auto"
PARSER = "parsing alone"
PAGED_FROM_WORK = 1_000_000  # a smaller workload is too small for the page size to matter
MOST_THREADS = 256


@dataclass(frozen=True)
class Choice:
    """A choice is something that --filter can select on a workload, by its back end's name."""

    backend: Backend
    role: Role
    label: str = ""  # only what solves nothing has one, and that is timed only in process

    @property
    def case_name(self) -> str:
        return f"+{self.backend.name}" if self.label else self.backend.name


def thread_counts(cores: int) -> list[int]:
    """Gives 2, 4, 8 and so on, and then every core."""
    cores = min(cores, MOST_THREADS)
    return [count for count in range(2, cores + 1) if count == cores or count.bit_count() == 1]


class Planner:
    def __init__(self, context: Context, inputs: Inputs, earlier: EarlierRun | None) -> None:
        self.context = context
        self.options = context.options
        self.inputs = inputs
        self.library = inputs.library
        self.earlier = earlier

    def workloads(self) -> list[PuzzleWorkload]:
        """A filter that matches nothing in this tier is tried on the larger ones."""
        puzzles = self.library.puzzles
        for name, text in self.inputs.texts.items():
            self.inputs.require_valid(puzzles[name], self.options.inputs[name], text)
        for tier in self.options.tier, tiers.FULL:
            workloads = []
            for puzzle in puzzles.values():
                workloads += self._workloads_of(puzzle, tier)
            if workloads:
                return workloads
        if self.options.solvers:
            return []

        names = []
        for puzzle in puzzles.values():
            names += [f"{puzzle.name}/{recipe.name}" for recipe in puzzle.timed_recipes]
        cause = f"--filter {self.options.filter.pattern!r} matches no puzzle/workload/backend"
        raise Refusal(f"{cause}. There are {', '.join(names)}; see also `layoutbench list`")

    def _workloads_of(self, puzzle: Puzzle, tier: Tier) -> list[PuzzleWorkload]:
        yours = self._yours(puzzle)
        workloads = [workload for workload in yours if self._choices(puzzle, workload.name)]
        for recipe in puzzle.recipes(tier, self.options.filter):
            if not self._choices(puzzle, recipe.name):
                continue
            if yours and not recipe.last:
                # `yours` takes the headline's place, which stays as one size of any sweep.
                has_sweeps = len(tier.includes) > 1
                if not has_sweeps and recipe.name not in self.options.filter.pattern:
                    continue
                recipe = replace(recipe, last=puzzle.parts[1], values=recipe.values[1:])
            workloads.append(self.inputs.workload(puzzle, recipe, recipe.last or None))

        small = puzzle.in_cache
        has_headline = any(workload.headline for workload in workloads)
        has_small = any(workload.fits_in_cache for workload in workloads)
        if small and has_headline and not has_small and self._choices(puzzle, small.name):
            workloads.insert(0, self.inputs.workload(puzzle, small, small.last))
        return workloads

    def _yours(self, puzzle: Puzzle) -> list[PuzzleWorkload]:
        """The user's own input or sizes make workloads called `yours`, smallest first."""
        text = self.inputs.texts.get(puzzle.name)
        sizes: list[Size] = list(self.options.sizes[puzzle.name])
        if text is not None and not sizes:
            sizes = [None]

        by_size = {}
        for size in sizes:
            text = text or self.inputs.generated(puzzle, puzzle.headline)
            workload = self.inputs.workload(puzzle, YOUR_INPUT, size, text)
            by_size[workload.size] = workload
        if len(by_size) > 1:
            for workload in by_size.values():
                workload.name += f"-{workload.size}"
        return [by_size[size] for size in sorted(by_size)]

    def _choices(self, puzzle: Puzzle, workload_name: str) -> list[Choice]:
        backends = self.library.layouts(puzzle.name) + self._backends_gone(puzzle)
        choices = [Choice(backend, Role.BACKEND) for backend in backends]
        auto = Backend(puzzle.name, AUTO, summary="whichever back end `auto` chooses")
        choices.append(Choice(auto, Role.AUTO))
        parser = Backend(puzzle.name, "parse", summary="not a solver")
        choices.append(Choice(parser, Role.PARSER, label=PARSER))
        if puzzle.limit_name:
            limit = Backend(puzzle.name, "limit", summary="not a solver")
            choices.append(Choice(limit, Role.LIMIT, label=puzzle.limit_name))

        prefix = f"{puzzle.name}/{workload_name}/"
        return [each for each in choices if self.options.filter.search(prefix + each.backend.name)]

    def _backends_gone(self, puzzle: Puzzle) -> list[Backend]:
        """A back end that only the earlier run had gets a row too, so that it is missed."""
        if not self.earlier:
            return []
        then = {name for topic, name in self.earlier.raced if topic == puzzle.name}
        now = {backend.name for backend in self.library.layouts(puzzle.name)}
        why = "the earlier run had it; if it is a plug-in, give it with --plugin"
        return [Backend(puzzle.name, name, skipped=why) for name in sorted(then - now)]

    def backends_on(
        self, workload: PuzzleWorkload, has_solvers: bool = False
    ) -> list[PuzzleContender]:
        """Whole processes race on the main workloads, and wherever outside solvers need rivals."""
        harnesses = [Harness.IN_PROCESS]
        if workload.headline or workload.is_long or has_solvers:
            harnesses.append(Harness.WHOLE_PROCESS)

        contenders: list[PuzzleContender] = []
        for harness in harnesses:
            for choice in self._choices(workload.puzzle, workload.name):
                for name, case in self._variants(choice, workload, harness).items():
                    contenders.append(self._contender(choice, name, case, workload, harness))
        return contenders

    def _variants(
        self, choice: Choice, workload: PuzzleWorkload, harness: Harness
    ) -> dict[str, Case]:
        """Gives the cases of one choice by their names: itself, on small pages, and on threads."""
        plain = _case(self.library, workload.topic, choice.case_name)
        if choice.label:
            return {choice.label: plain} if harness == Harness.IN_PROCESS else {}

        backend = choice.backend
        variants = {backend.name: plain}
        pages_matter = backend.shows_pages and workload.work >= PAGED_FROM_WORK
        if pages_matter and harness == Harness.IN_PROCESS and not self.earlier:
            variants[f"{backend.name} (small pages)"] = replace(plain, pages=SMALL_PAGES)
        if plain.is_threaded and workload.is_long and not backend.skipped:
            for count in thread_counts(int(self.library.build.about["cores"])):
                variants[f"{backend.name} ({count} threads)"] = replace(plain, threads=count)
        return variants

    def _contender(
        self, choice: Choice, name: str, case: Case, workload: PuzzleWorkload, harness: Harness
    ) -> BackendContender:
        backend = choice.backend
        row = new_row(workload, harness, backend.name, choice.role, backend.summary)
        row.contender = name
        row.pages = case.pages
        row.threads = case.threads
        if backend.skipped:
            row.result.status = Status.SKIPPED
            row.result.detail = backend.skipped

        kind = BackendInProcess if harness == Harness.IN_PROCESS else BackendProcess
        contender = kind(
            context=self.context, row=row, workload=workload, inputs=self.inputs, case=case
        )
        self._give_earlier_version(contender)
        return contender

    def _give_earlier_version(self, contender: BackendContender) -> None:
        row = contender.row
        if not self.earlier or row.role == Role.LIMIT:
            return
        layouts = self.earlier.library.layouts(row.topic)
        able = [backend.name for backend in layouts if not backend.skipped]
        can_run = row.backend in able if row.role == Role.BACKEND else bool(able)
        is_missed = (row.topic, row.backend) in self.earlier.raced
        if not can_run and (row.result.status == Status.SKIPPED or not is_missed):
            return

        case = _case(self.earlier.library, row.topic, contender.case.name)
        case = replace(case, threads=contender.case.threads)
        contender.earlier = replace(contender, row=baseline_row(row), case=case)
        if not can_run:
            contender.earlier.row.result.status = Status.SKIPPED
            contender.earlier.row.result.detail = "the baseline's programs lack it"

    def require_a_comparison(self, contenders: list[PuzzleContender]) -> None:
        if self.earlier and not any(contender.earlier for contender in contenders):
            cause = "the two runs share no row, so nothing could be compared"
            raise Refusal(f"--baseline: {cause}; check --filter and --plugin")

    def unused_options(self, contenders: list[PuzzleContender]) -> Iterator[str]:
        """Gives a warning for each option that none of these contenders has a use for."""
        if self.options.is_timeout_given and not self.options.solvers:
            yield "--timeout has no effect, since no command or solver is raced."

        left_out = "has no effect, since --filter leaves out"
        rows = [contender.row for contender in contenders]
        raced = {(row.topic, row.backend) for row in rows}
        for backend in self.library.backends:
            if backend.plugin and (backend.topic, backend.name) not in raced:
                yield f"The plug-in {backend.name} {left_out} {backend.topic}/.*/{backend.name}."

        with_yours = {row.topic for row in rows if row.workload.startswith(YOURS)}
        for puzzle, sizes in self.options.sizes.items():
            if puzzle in with_yours:
                continue
            if puzzle in self.options.inputs:
                yield f"--{puzzle} {left_out} {puzzle}/{YOURS}."
            elif sizes:
                yield f"The size {sizes[0]} {left_out} {puzzle}/{YOURS}."


def _case(library: Library, puzzle: str, name: str) -> Case:
    threaded = [backend.name for backend in library.layouts(puzzle) if backend.threaded]
    return Case(
        build=library.build,
        name=name,
        plugin=library.plugin_of(puzzle, name),
        is_threaded=bool(threaded) if name == AUTO else name in threaded,
    )
