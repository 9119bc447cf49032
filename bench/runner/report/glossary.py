"""Defines each name that a report uses."""

from runner.analyse.standings import Standing
from runner.model import Run
from runner.report.document import Cell, Line, Table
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


def table(run: Run, group: list[Standing]) -> Table:
    said = {b.name: b.summary for b in run.backends if b.puzzle == group[0].problem.name}
    terms: dict[str, str] = {}
    for row in (row for standing in group for row in standing.rows if row.role != "baseline"):
        if meaning := said.get(row.backend) or row.summary * (row.role == "backend"):
            terms[row.backend] = meaning
        if row.role in ROLES:
            terms["auto" if row.role == "auto" else name_cell(row).text] = ROLES[row.role]
        elif row.threads > 1:
            terms["(N threads)"] = "the same back end on N threads; not ranked with one-thread rows"
        elif row.pages != "auto":
            terms[f"({row.pages} pages)"] = "the same on that page size; others ask for huge pages"
    for standing in (each for each in group if not each.workload.is_for_outside):
        what = standing.workload.summary.rpartition(", ")[0]
        terms[standing.workload.shape] = what and f"a shape of input: {what}"
        terms[standing.harness.replace("-", " ")] = HARNESSES[standing.harness]
    lines = [{"name": Cell(term), "meaning": Cell(terms[term])} for term in terms if terms[term]]
    return Table("What the names mean", list(map(Line, lines)))
