"""A race gives its rows, the comparisons that answer its question, and its section of the report.

benchmark.py calls its methods in the order in which they stand here.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

from runner.measure.contender import Contender, Context
from runner.measure.needs import Need
from runner.measure.recorder import Recorder
from runner.model import Run
from runner.options import Options
from runner.report.section import Section


class Race(ABC):
    section: ClassVar[type[Section]]

    @staticmethod
    @abstractmethod
    def is_asked_for(options: Options) -> bool:
        """Tells whether the user wants this kind of race."""

    @staticmethod
    @abstractmethod
    def has_made(run: Run) -> bool:
        """Tells whether a stored run is of this kind."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.tier = options.tier
        self.explains = options.explain or options.tier.explains

    @abstractmethod
    def plan(self, run: Run, context: Context) -> list[Contender]:
        """Gives the contenders, and describes their topics in the run."""

    def early_warnings(self, run: Run) -> list[str]:
        """Gives any reason for the user to stop a long run now. The report repeats them."""
        return []

    @abstractmethod
    def take_first_runs(self, recorder: Recorder) -> None:
        """Does all that comes before the rounds. Afterwards each contender knows what it costs."""

    @abstractmethod
    def needs(self, run: Run, laps_left: int) -> list[Need]:
        """Says, before each round, which rows need more rounds to answer its question."""

    @abstractmethod
    def explain(self, recorder: Recorder) -> None:
        """Adds Cachegrind's counts after the rounds, if `explains` is true."""
