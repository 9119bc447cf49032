"""Each folder here is one thing that a user can ask, and implements the Race in race.py.

To add a kind of race, write its folder and add its Race to the list below.
"""

from runner.analyse import Analysis
from runner.model import Run
from runner.options import Options
from runner.races.commands import CommandsRace
from runner.races.race import Race
from runner.races.solvers import SolversRace
from runner.races.structs import StructRace
from runner.report.section import Section

# The first that accepts a run gets it. The last accepts any: it is the lesson, which outside
# solvers may join.
RACES: list[type[Race]] = [StructRace, CommandsRace, SolversRace]


def asked_for(options: Options) -> Race:
    kind = next(kind for kind in RACES if kind.is_asked_for(options))
    return kind(options)


def section_of(run: Run, name: str = "") -> Section:
    """Analyses a run, and gives its part of the report. `name` is that of its folder."""
    kind = next(kind for kind in RACES if kind.has_made(run))
    return kind.section(Analysis(run), name)
