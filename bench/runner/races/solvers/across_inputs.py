"""Solvers that each read their own input share no workload, but can still be ranked together."""

from dataclasses import replace

from runner.analyse.rankings import Ranking
from runner.model import Harness, Role

NAME = "outside programs"


def across_inputs(rankings: list[Ranking]) -> list[Ranking]:
    """Ranks one puzzle's solvers at the real size, whatever input each had.

    The list holds that one ranking, or is empty if there are fewer than two solvers.
    """
    with_both_parts = [ranking for ranking in rankings if len(ranking.workload.answers) == 2]
    rows = []
    for ranking in with_both_parts:
        rows += [timed.row for timed in ranking.with_role(Role.OUTSIDE)]
    if len(rows) < 2:
        return []
    first = with_both_parts[0]
    workload = replace(first.workload, name=NAME, work=0, headline=True)
    return [Ranking(first.topic, workload, Harness.WHOLE_PROCESS, rows)]
