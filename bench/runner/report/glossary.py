"""Defines each name that a report uses."""

from runner.analyse.standings import Standing
from runner.model import Row
from runner.report import text
from runner.report.document import Cell, Column, Line, Table
from runner.report.tabular import name_cell

HARNESSES = {
    "in-process": "timed inside one program: parsing, allocating, solving and releasing",
    "whole-process": "timed from the program's start to its exit",
}
ROLES = {
    "auto": "the back end that the library picks for the job, with the time to pick; not ranked",
    "parser": "reading the input, which every row includes and no layout changes; not ranked",
    "limit": "a loop that is told every step in advance; not a solver, and not ranked",
    "twin": "the same back end timed twice, to show the noise; not ranked",
    "outside": "a program from elsewhere, ranked only among whole processes",
}


def table(group: list[Standing]) -> Table:
    rows = [row for s in group for row in [*(result.row for result in s.timed), *s.untimed]]
    layouts = {row.backend: row for row in rows if row.role == "backend" and row.summary}
    lines = [
        Line([Cell(name, colour=name_cell(row).colour), Cell(row.summary)])
        for name, row in layouts.items()
    ]
    terms = dict(filter(None, map(_term, rows)))
    for standing in group:
        workload = standing.workload
        if workload.summary and not workload.is_for_outside:
            what = workload.summary.rpartition(", ")[0] or workload.summary
            terms.setdefault(workload.shape, f"a shape of input: {what}")
        terms[text.HARNESS_NAMES[standing.harness]] = HARNESSES[standing.harness]
    lines += [Line([Cell(term), Cell(meaning)]) for term, meaning in terms.items()]
    return Table("What the names mean", [Column("name", False), Column("meaning", False)], lines)


def _term(row: Row) -> tuple[str, str] | None:
    if row.role in ROLES:
        return "auto" if row.role == "auto" else name_cell(row).text, ROLES[row.role]
    if row.threads > 1:
        return "(N threads)", "the same back end on N threads; not ranked with one-thread rows"
    if row.pages != "auto":
        return f"({row.pages} pages)", "the same back end on that page size; others get huge pages"
    return None
