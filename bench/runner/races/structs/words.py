"""The answer on a user's struct: a sentence, a table by count, and the declarations to paste."""

import itertools

from runner.analyse.rankings import Ranking
from runner.analyse.timed import Relation, TimedRow
from runner.model import Struct
from runner.races.structs import advice as structs
from runner.races.structs.advice import Worth
from runner.report import sentences as phrases
from runner.report import text
from runner.report.document import Block, Cell, Code, Line, Table

RULE = f"shown to be at least {structs.WORTH - 1:.0%} faster"


def sentence(sweep: list[Ranking]) -> str:
    if _has_fault(sweep):
        return "There is no verdict, because not every layout has a time."
    advice = structs.advise(sweep)
    return _advice(advice, sweep) if advice else _no_advice(sweep)


def _has_fault(sweep: list[Ranking]) -> bool:
    return any(row.result.status.is_fault for ranking in sweep for row in ranking.untimed)


def _advice(advice: structs.Advice, sweep: list[Ranking]) -> str:
    name = advice.winner.name
    gain = phrases.comparison(advice.winner, advice.written, "as written")
    sentences = [f"{name} is {gain} at {advice.ranking.workload.size:,} records."]
    forms = {
        Worth.YES: f"It is worth the change, which means {RULE}, at {{}} records.",
        Worth.NO: "It is not worth it at {} records.",
        Worth.UNDECIDED: "That is undecided at {} records.",
    }
    for worth, form in forms.items():
        chosen = [ranking for ranking in sweep if structs.worth_of(ranking, name) is worth]
        if chosen:
            sentences.append(form.format(_counts(chosen, sweep)))
    return " ".join(sentences)


def _no_advice(sweep: list[Ranking]) -> str:
    ruled_out = [ranking for ranking in sweep if structs.is_ruled_out(ranking)]
    undecided = [ranking for ranking in sweep if ranking not in ruled_out]
    none = f"none is {structs.WORTH - 1:.0%} faster than the struct as written"
    if not undecided:
        return f"No layout is worth the change: {none}."
    question = f"whether any layout is worth the change, which means {RULE}"
    said = f"At {_counts(undecided, sweep)} records, it is undecided {question}."
    return f"{said} At {_counts(ruled_out, sweep)} records, {none}." if ruled_out else said


def _counts(chosen: list[Ranking], sweep: list[Ranking]) -> str:
    """Their counts of records, with neighbours in the sweep joined, as in "10 to 300 and 3,000"."""
    ranges = []
    for is_chosen, neighbours in itertools.groupby(sweep, chosen.__contains__):
        sizes = [f"{ranking.workload.size:,}" for ranking in neighbours]
        if is_chosen:
            ranges.append(sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}")
    return text.listed(ranges)


def by_count(sweep: list[Ranking]) -> Table:
    table = Table("Time for each record, and the speed-up over the struct as written (aos)", [])
    for ranking in sweep:
        size, written = ranking.workload.size, ranking.named("aos")
        cells = {"records": Cell(f"{size:,}", size)}
        for row in sorted(ranking.rows, key=lambda row: row.contender):
            cells[row.contender] = Cell(text.status_name(row))
            if result := ranking.named(row.contender):
                words = text.duration(seconds := result.time.median / size)
                if written and written is not result:
                    words += f" ({_gain(ranking, written, result)})"
                cells[row.contender] = Cell(words, seconds)
        table.lines.append(Line(cells))
    return table


def _gain(ranking: Ranking, written: TimedRow, result: TimedRow) -> str:
    gain = written.over(result)
    if gain.low is None:
        return text.short_ratio(gain)
    is_open = structs.worth_of(ranking, result.name) is Worth.UNDECIDED
    if is_open or result.relation_to(written) is Relation.UNDECIDED:
        return f"{text.times(gain.median)}, undecided"
    return text.times(gain.median)


def usage(struct: Struct) -> str:
    padding = struct.size - structs.bytes_in(struct.fields)
    record = f"A record is {text.counted(struct.size, 'byte')}, {padding or 'none'} of them padding"
    share = text.percent(structs.line_share(struct))
    return f"{record}. As written, step uses {share} of each cache line that it fetches."


def declarations(struct: Struct | None, sweep: list[Ranking]) -> Block:
    if struct and not _has_fault(sweep) and (advice := structs.advise(sweep)):
        return Code(struct.declarations[advice.winner.name])
    return None
