"""The answer on a user's struct: a sentence, a table by count, and the declarations to paste."""

from runner.analyse import structs
from runner.analyse.standings import Standing
from runner.model import Struct
from runner.report import text
from runner.report.document import Block, Cell, Code, Line, Table


def sentence(sweep: list[Standing]) -> str:
    if any(standing.untimed for standing in sweep):
        return "There is no verdict, because not every layout has a time."
    if not (advice := structs.advise(sweep)):
        if counts := [f"{each.workload.size:,}" for each in sweep if structs.is_doubtful(each)]:
            doubt = f"the noise is too great to rule one out at {text.listed(counts)} records"
            return f"No layout was shown to be worth the change, but {doubt}."
        return "No layout is worth the change: none is 10% faster than the struct as written."
    gain = text.comparison(advice.winner, advice.written).replace("than aos", "than as written")
    reach = "up" if advice.last == sweep[-1].workload.size else "to there, but not beyond"
    worth = f", and worth the change from {advice.first:,} records {reach}" * (len(sweep) > 1)
    return f"{advice.winner.name} is {gain} at {advice.last:,} records{worth}."


def by_count(sweep: list[Standing]) -> Table:
    table = Table("Time for each record, and the speed-up over the struct as written (aos)", [])
    for standing in sweep:
        size, written = standing.workload.size, standing.named("aos")
        cells = {"records": Cell(f"{size:,}", size)}
        for row in sorted(standing.rows, key=lambda row: row.contender):
            cells[row.contender] = Cell(text.status_name(row))
            if result := standing.named(row.contender):
                words = text.duration(seconds := result.time.median / size)
                if written and written is not result:
                    words += f" ({text.ratio(written.over(result)).split()[0]})"
                cells[row.contender] = Cell(words, seconds)
        table.lines.append(Line(cells))
    return table


def usage(struct: Struct) -> str:
    padding = struct.size - len(structs.bytes_of(struct.fields))
    record = f"A record is {text.counted(struct.size, 'byte')}, {padding or 'none'} of them padding"
    share = text.percent(structs.line_share(struct))
    return f"{record}. As written, step uses {share} of each cache line that it fetches."


def declarations(struct: Struct | None, sweep: list[Standing]) -> Block:
    if struct and not any(each.untimed for each in sweep) and (advice := structs.advise(sweep)):
        return Code(struct.declarations[advice.winner.name])
    return None
