"""This table has a line for every workload: who won, by how much, and how close `auto` came."""

from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.races.lesson import findings
from runner.report import tables, text
from runner.report.colours import Palette
from runner.report.document import Cell, Line, Table, measured

CAPTION = (
    "The winner of each workload on one thread; "
    "= joins level rows, and “or” those whose order is undecided"
)


def table(rankings: list[Ranking], palette: Palette) -> Table:
    shown = [each for each in rankings if each.ranked and not each.workload.is_for_outside]
    # A name gives a shape and a size. As mere text, game-30m would sort before game-100k.
    in_order = sorted(shown, key=lambda each: (each.workload.shape, each.workload.size))
    lines = [_line(ranking, in_order.index(ranking), palette) for ranking in shown]
    return Table(CAPTION, lines)


def _line(ranking: Ranking, place: int, palette: Palette) -> Line:
    best = ranking.best
    cells: dict[str, Cell | None] = {
        "workload": Cell(ranking.workload.name, place),
        "harness": Cell(text.HARNESS_NAMES[ranking.harness]),
        "first": Cell(_joined(ranking.leaders or [best]), colour=palette.colour(best.row)),
        "time": measured(best.time.median, text.duration),
        "next": None,
        "against first": None,
        "auto": None,
        "its choice against best": None,
    }
    if behind := [timed for timed in ranking.ranked if timed not in ranking.leaders]:
        cells["next"] = tables.name_cell(behind[0].row, palette)
        cells["against first"] = tables.against_cell(behind[0], best)
    if auto := findings.auto_on_one_thread(ranking):
        cells["auto"] = tables.name_cell(auto.row, palette)
        if pair := findings.choice_and_best(auto, ranking):
            cells["its choice against best"] = tables.against_cell(*pair)
    return Line(cells)


def _joined(leaders: list[TimedRow]) -> str:
    names = leaders[0].name
    for leader in leaders[1:]:
        names += " = " if leader.is_level_with(leaders[0]) else " or "
        names += leader.name
    return names
