"""This race asks whether a user's struct would be faster in another layout.

source.py reads the file, layouts.py decides where each field goes, and rewrite.py makes the code
follow. build.py compiles it with driver.c, check.py shows that the layouts agree, and rows.py
makes contenders of them.
"""

import functools
from dataclasses import replace

from runner.analyse.rankings import rankings_of
from runner.measure import cachegrind
from runner.measure.cachegrind import Cachegrind
from runner.measure.contender import Contender, Context
from runner.measure.needs import Need
from runner.measure.recorder import Recorder
from runner.model import Run
from runner.options import Options
from runner.races.race import Race
from runner.races.structs import question
from runner.races.structs.program import LayoutContender
from runner.races.structs.section import StructSection

ROUNDS_SHARE = 0.55  # of the tier's time; building and checking the layouts take the rest
MOST_COUNTED_BYTES = 32 << 20  # by Cachegrind


class StructRace(Race):
    section = StructSection

    @staticmethod
    def is_asked_for(options: Options) -> bool:
        return options.struct is not None

    @staticmethod
    def has_made(run: Run) -> bool:
        return run.struct is not None

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.tier = replace(options.tier, seconds=ROUNDS_SHARE * options.tier.seconds)
        self.contenders: list[LayoutContender] = []

    def plan(self, run: Run, context: Context) -> list[Contender]:
        from runner.races.structs import rows  # only this needs libclang

        self.contenders = rows.contenders(run, context, self.tier)
        return list(self.contenders)

    def take_first_runs(self, recorder: Recorder) -> None:
        """The layouts had theirs when they were checked."""

    def needs(self, run: Run, laps_left: int) -> list[Need]:
        sweep = [ranking for ranking in rankings_of(run) if ranking.ranked]
        return list(question.needs(sweep, self.tier, laps_left)) if sweep else []

    def explain(self, recorder: Recorder) -> None:
        run = recorder.run
        running = [contender for contender in self.contenders if contender.is_running]
        if not cachegrind.is_ready(run) or not running or not run.struct:
            return
        largest = running[-1].workload
        most = MOST_COUNTED_BYTES // run.struct.size + 1
        simulation = cachegrind.scaled_down(largest, most, dimensions=1)
        call_of = functools.partial(LayoutContender.counted_call, count=simulation.size)
        counted = [contender for contender in running if contender.workload is largest]
        Cachegrind(run, simulation, call_of).count_solves(counted, work=simulation.size)
