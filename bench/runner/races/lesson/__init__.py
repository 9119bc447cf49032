"""The lesson asks how much each layout gains over the one before it, on the puzzles.

Its contenders are the back ends, built in or plugged in. In the order of a run, the files are:

    puzzles, library   what the build offers
    inputs, plan       which workloads and rows there are
    copies             the programs of this run and of a --baseline
    contenders         how a back end is started and judged
    first_runs         the checks before the rounds, with fairness
    question           which rows get more rounds
    counting           Cachegrind
    steps, findings    what the results show
    section            the report, with step_by_step, winners, memory, plots and glossary
"""

from runner import progress
from runner.measure import cachegrind, machine
from runner.measure.contender import Contender, Context
from runner.measure.needs import Need
from runner.measure.recorder import Recorder
from runner.model import Run
from runner.options import Options
from runner.races.lesson import copies, counting, first_runs, question
from runner.races.lesson.contenders import PuzzleContender
from runner.races.lesson.inputs import Inputs, read_input
from runner.races.lesson.library import Library
from runner.races.lesson.plan import Planner
from runner.races.lesson.puzzles import PuzzleWorkload
from runner.races.lesson.section import LessonSection
from runner.races.race import Race
from runner.report import gate, warnings


class LessonRace(Race):
    section = LessonSection

    @staticmethod
    def is_asked_for(options: Options) -> bool:
        return True

    @staticmethod
    def has_made(run: Run) -> bool:
        return True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        # These are read at once, since Ctrl-C can't end a wait for standard input later on.
        self.texts = {puzzle: read_input(name) for puzzle, name in options.inputs.items()}
        self.contenders: list[PuzzleContender] = []

    def plan(self, run: Run, context: Context) -> list[Contender]:
        self.library = Library(context.build)
        self.inputs = Inputs(self.library, context.scratch, self.texts)
        planner = Planner(context, self.inputs, copies.earlier_run(run, context))
        self.contenders = self.line_up(planner, planner.workloads())
        planner.require_a_comparison(self.contenders)
        for warning in planner.unused_options(self.contenders):
            progress.say(f"Warning: {warning}")

        run.backends = self.library.backends
        raced = {contender.row.topic for contender in self.contenders}
        run.topics = [self.library.puzzles[name].topic for name in sorted(raced)]
        return list(self.contenders)

    def line_up(self, planner: Planner, workloads: list[PuzzleWorkload]) -> list[PuzzleContender]:
        """Gives the contenders on these workloads, in the order of the report."""
        contenders = []
        for workload in sorted(workloads, key=lambda workload: workload.topic):
            contenders += planner.backends_on(workload)
        return contenders

    def early_warnings(self, run: Run) -> list[str]:
        conditions = warnings.on_the_build(run) + warnings.on_a_busy_machine(run)
        return conditions + gate.machine_differences(run)

    def take_first_runs(self, recorder: Recorder) -> None:
        copies.keep(self.library.build, recorder.folder)
        self.contenders = first_runs.take(self.contenders, recorder)
        # The loop of edit and compare stays short.
        is_a_quick_look = self.tier.name == "quick" and self.options.filter.pattern
        if not is_a_quick_look and not self.options.is_gated:
            self._measure_memory(recorder.run)

    def _measure_memory(self, run: Run) -> None:
        progress.show("Measuring memory latency")
        run.latency = machine.read_latency(self.library.build, self.tier.latency_bytes)
        for contender in self.contenders:
            if contender.workload.headline and contender.workload.puzzle.has_reads:
                run.reads = self.library.where_reads_land(contender.workload)
                break

    def needs(self, run: Run, laps_left: int) -> list[Need]:
        if self.options.baseline:  # then the gate is the question
            return []
        return self.question(run).needs(self.tier, laps_left)

    def question(self, run: Run) -> question.Question:
        return question.of_the_lesson(run, self.tier)

    def explain(self, recorder: Recorder) -> None:
        if cachegrind.is_ready(recorder.run):
            counting.count_layouts(self.contenders, recorder.run, self.library)
