"""The glossary defines each name that the report on a puzzle uses."""

from runner.analyse.rankings import Ranking
from runner.model import USUAL_PAGES, Harness, Role, Row, Run
from runner.report import tables, text
from runner.report.document import Cell, Line, Table

HARNESSES = {
    Harness.IN_PROCESS: "timed inside one program: parsing, allocating, solving and releasing",
    Harness.WHOLE_PROCESS: "timed from the program's start to its exit",
}
ROLES = {
    Role.AUTO: "the back end that the library picks for the job, with the time to pick; not ranked",
    Role.PARSER: "reading the input, which every row includes and no layout changes; not ranked",
    Role.LIMIT: "a loop that is told every step in advance; not a solver, and not ranked",
    Role.TWIN: "the same back end timed twice, to show the noise; not ranked",
    Role.OUTSIDE: "a program from elsewhere, ranked only among whole processes",
}


def table(run: Run, rankings: list[Ranking]) -> Table:
    topic = rankings[0].topic.name
    summaries = {each.name: each.summary for each in run.backends if each.topic == topic}
    meanings: dict[str, str] = {}
    for ranking in rankings:
        for row in ranking.rows:
            if row.role != Role.BASELINE:
                meanings.update(_terms_in(row, summaries))

    for ranking in rankings:
        workload = ranking.workload
        if not workload.is_for_outside:
            # A workload's summary ends with its size.
            kind_of_input = workload.summary.rpartition(", ")[0]
            meanings[workload.shape] = kind_of_input and f"a shape of input: {kind_of_input}"
            meanings[text.HARNESS_NAMES[ranking.harness]] = HARNESSES[ranking.harness]

    lines = []
    for term, meaning in meanings.items():
        if meaning:
            lines.append(Line({"name": Cell(term), "meaning": Cell(meaning)}))
    return Table("What the names mean", lines)


def _terms_in(row: Row, summaries: dict[str, str]) -> dict[str, str]:
    terms = {}
    if summaries.get(row.backend):
        terms[row.backend] = summaries[row.backend]
    elif row.role == Role.BACKEND and row.summary:
        terms[row.backend] = row.summary

    if row.role == Role.AUTO:
        terms["auto"] = ROLES[row.role]
    elif row.role in ROLES:
        terms[tables.label(row)] = ROLES[row.role]
    elif row.threads > 1:
        terms["(N threads)"] = "the same back end on N threads; not ranked with one-thread rows"
    elif row.pages != USUAL_PAGES:
        terms[f"({row.pages} pages)"] = "the same on that page size; others ask for huge pages"
    return terms
