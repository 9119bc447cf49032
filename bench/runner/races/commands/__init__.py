"""This race asks which of the user's commands is fastest, or whether one has become slower."""

from runner import progress
from runner.analyse import precision
from runner.analyse.rankings import rankings_of
from runner.measure import cachegrind, first_run
from runner.measure.cachegrind import Cachegrind
from runner.measure.contender import Contender, Context
from runner.measure.needs import Need, Urgency
from runner.measure.recorder import Recorder
from runner.model import Role, Run, Topic, only_workload
from runner.options import Options
from runner.races.commands.contender import CommandContender, contenders_for
from runner.races.commands.section import CommandsSection
from runner.races.race import Race

TOPIC = Topic("commands", title="Commands")
PRECISION = 0.05  # a command gets rounds until its intervals are within this


class CommandsRace(Race):
    section = CommandsSection

    @staticmethod
    def is_asked_for(options: Options) -> bool:
        return bool(options.commands)

    @staticmethod
    def has_made(run: Run) -> bool:
        return any(workload.topic == TOPIC.name for workload in run.workloads)

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.explains = options.explain  # a command may be far too slow under Cachegrind
        self.workload = only_workload(TOPIC.name)
        self.contenders: list[CommandContender] = []

    def plan(self, run: Run, context: Context) -> list[Contender]:
        run.topics = [TOPIC]
        self.contenders = contenders_for(self.options.commands, self.workload, context)
        for contender in self.contenders:
            run.command_lines[contender.row.contender] = contender.command.command
            if earlier := contender.earlier:
                run.command_lines[earlier.row.contender] = earlier.command.command
        return list(self.contenders)

    def take_first_runs(self, recorder: Recorder) -> None:
        for number, contender in enumerate(self.contenders, start=1):
            progress.show(f"First runs, {number}/{len(self.contenders)}: {contender.row.name}")
            if contender.earlier:
                first_run.take(contender.earlier, recorder, contender.earlier.timeout)
            first_run.take(contender, recorder, contender.timeout)
        recorder.save()

    def needs(self, run: Run, laps_left: int) -> list[Need]:
        needs = []
        for ranking in rankings_of(run):
            for timed in ranking.with_role(Role.OUTSIDE):
                need = precision.for_a_width(
                    timed, ranking, PRECISION, Urgency.PRECISION, self.tier
                )
                needs.append(need)
        return needs

    def explain(self, recorder: Recorder) -> None:
        running = [contender for contender in self.contenders if contender.is_running]
        counted = [version for contender in running for version in contender.versions]
        if cachegrind.is_ready(recorder.run) and counted:
            simulation = cachegrind.scaled_down(self.workload, most=0, dimensions=0)
            Cachegrind(recorder.run, simulation, CommandContender.counted_call).count_whole(counted)
