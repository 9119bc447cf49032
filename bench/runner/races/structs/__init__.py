"""This race asks whether a user's struct would be faster in another layout.

What is raced is a Subject (subject.py): the user's whole program (whole/), or a file with a `fill`
and a `step`, for which we supply the `main` (step/). lay_out.py has bench/relayout make each layout
of it, and checks them. describe.py records what was learnt on the way. verdict.py decides what to
advise, and section.py reports that with words.py and plots.py.
"""

from dataclasses import replace

from relayout.errors import CannotLayOut
from runner.analyse.rankings import rankings_of
from runner.errors import Refusal
from runner.measure import cachegrind
from runner.measure.contender import Contender, Context
from runner.measure.needs import Need
from runner.measure.recorder import Recorder
from runner.model import Run
from runner.options import Options
from runner.options.structs import StepFile, WholeProgram
from runner.races.race import Race
from runner.races.structs import describe, question
from runner.races.structs.lay_out import lay_out
from runner.races.structs.section import StructSection
from runner.races.structs.step import StepSubject
from runner.races.structs.subject import Subject
from runner.races.structs.whole import WholeProgramSubject

ROUNDS_SHARE = 0.55  # of the tier's time; counting and checking the layouts take the rest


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
        if isinstance(options.struct, WholeProgram):
            self.explains = options.explain  # it may be far too slow under Cachegrind

    def plan(self, run: Run, context: Context) -> list[Contender]:
        try:
            self.subject = self._subject(run, context)
            laid_out = lay_out(self.subject, context.scratch)
        except CannotLayOut as error:
            raise Refusal(str(error), placed=error.is_placed) from None
        describe.add_to(run, laid_out, self.subject)
        return self.subject.contenders(laid_out.entrants)

    def _subject(self, run: Run, context: Context) -> Subject:
        if isinstance(self.options.struct, StepFile):
            return StepSubject(self.options.struct, context, self.tier, run.machine)
        assert self.options.struct
        return WholeProgramSubject(self.options.struct, context)

    def take_first_runs(self, recorder: Recorder) -> None:
        """The layouts had theirs when they were checked."""

    def needs(self, run: Run, laps_left: int) -> list[Need]:
        sweep = [ranking for ranking in rankings_of(run) if ranking.ranked]
        return list(question.needs(sweep, self.tier, laps_left)) if sweep else []

    def explain(self, recorder: Recorder) -> None:
        if cachegrind.is_ready(recorder.run):
            self.subject.count_with_cachegrind(recorder.run)
