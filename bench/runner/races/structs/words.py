"""The answer on a user's struct is put into sentences and tables here."""

import itertools

from runner.analyse.rankings import Ranking
from runner.analyse.timed import Relation, TimedRow
from runner.model import Run, Struct
from runner.races.structs import verdict
from runner.races.structs.subject import AS_WRITTEN
from runner.races.structs.verdict import Advice, Obstacle, Worth
from runner.report import sentences, text
from runner.report.document import Cell, Line, Table, measured

GAIN = f"{verdict.WORTH - 1:.0%} faster"
RULE = f"shown to be at least {GAIN}"
FULL_NAMES = {AS_WRITTEN: "aos (an array of structs)", "soa": "soa (a struct of arrays)"}
MOST_FILES = 5
BAR_LENGTH = 20


def answer(struct: Struct, sweep: list[Ranking]) -> str:
    match verdict.obstacle(struct, sweep):
        case Obstacle.FEW_MOVED:
            share = text.percent(struct.moved_share or 0)
            return f"There is no verdict, because only {share} of the accesses were moved."
        case Obstacle.NO_REFERENCE:
            return "There is no verdict, because the struct as written or the control failed."
        case Obstacle.NO_CANDIDATE:
            return "There is no verdict, because no other layout has a time."
    advice = verdict.advise(sweep)
    return _advice(advice, sweep) if advice else _no_advice(sweep)


def _advice(advice: Advice, sweep: list[Ranking]) -> str:
    name = advice.winner.name
    full_name = FULL_NAMES.get(name, name)
    gain = sentences.comparison(advice.winner, advice.written, "as written")
    if advice.control:
        gain += f", and {sentences.comparison(advice.winner, advice.control, 'the control')}"
    workload = advice.ranking.workload
    if workload.is_the_only_one:
        return f"{full_name} is worth the change: with it, the whole program is {gain}."

    found = [f"{full_name} is {gain} at {workload.size:,} records."]
    forms = {
        Worth.YES: f"It is worth the change, which means {RULE}, at {{}} records.",
        Worth.NO: "It is not worth it at {} records.",
        Worth.UNDECIDED: "That is undecided at {} records.",
    }
    for worth, form in forms.items():
        if chosen := [ranking for ranking in sweep if verdict.worth_of(ranking, name) is worth]:
            found.append(form.format(_counts(chosen, sweep)))
    return " ".join(found)


def _no_advice(sweep: list[Ranking]) -> str:
    ruled_out = [ranking for ranking in sweep if verdict.is_ruled_out(ranking, sweep)]
    undecided = [ranking for ranking in sweep if ranking not in ruled_out]
    layout = "layout that raced" if verdict.left_out(sweep) else "layout"
    has_control = len(verdict.references(sweep[-1])) > 1
    rivals = (
        "both the struct as written and the control" if has_control else "the struct as written"
    )
    none = f"none is {GAIN} than {rivals}"
    if not undecided:
        return f"No {layout} is worth the change: {none}."

    question = f"undecided whether any {layout} is worth the change, which means {RULE}"
    if sweep[0].workload.is_the_only_one:
        return f"It is {question}. More rounds may tell: leave out --quick, or give --rounds."
    said = f"At {_counts(undecided, sweep)} records, it is {question}."
    return f"{said} At {_counts(ruled_out, sweep)} records, {none}." if ruled_out else said


def _counts(chosen: list[Ranking], sweep: list[Ranking]) -> str:
    """Gives their counts of records with neighbours joined, as in "10 to 300 and 3,000"."""
    ranges = []
    for is_chosen, neighbours in itertools.groupby(sweep, chosen.__contains__):
        sizes = [f"{ranking.workload.size:,}" for ranking in neighbours]
        if is_chosen:
            ranges.append(sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}")
    return text.listed(ranges)


def on_the_control(ranking: Ranking) -> list[str]:
    ratio = verdict.control_if_far_off(ranking)
    if not ratio:
        return []
    differs = f"The control is {text.faster_or_slower(ratio.median)} than the struct as written."
    if ratio.median < 1:
        return [
            f"{differs} That gain is not the layout's: it may come from allocating in one pool."
        ]
    return [
        f"{differs} The layouts may pay that too. It may come from our rewriting, or from records "
        "that no longer lie beside the data that they are used with."
    ]


def lines_to_change(struct: Struct, name: str) -> list[str]:
    by_file = struct.lines_to_change.get(name)
    if not by_file:
        return []
    files = [f"{file} ({count:,})" for file, count in by_file.items()]
    if len(files) == 1:
        files = list(by_file)
    elif len(files) > MOST_FILES:
        files[MOST_FILES - 1 :] = [f"{len(files) - MOST_FILES + 1} more files"]
    lines = text.counted(sum(by_file.values()), "line")
    return [f"To make {name} by hand, about {lines} must change, in {text.listed(files)}."]


def usage(struct: Struct, is_whole_program: bool) -> str:
    padding = struct.size - verdict.bytes_in(struct.fields)
    said = f"A record is {text.counted(struct.size, 'byte')}, {padding or 'none'} of them padding."
    if not is_whole_program:
        share = text.percent(verdict.line_share(struct))
        said += f" As written, step uses {share} of each cache line that it fetches."
    return said


def accesses(struct: Struct) -> list[str]:
    if struct.moved_share is None:
        return []
    # Rounding must not make it "100%" while some have stayed.
    moved = "All" if struct.moved_share == 1 else text.percent(min(struct.moved_share, 0.99))
    functions = [f"{name} ({text.percent(share)})" for name, share in struct.functions.items()]
    return [f"{moved} of the accesses were moved. They are made by {text.listed(functions)}."]


def names(sweep: list[Ranking]) -> list[str]:
    """Says what each layout is, in the order in which they build on each other."""
    summaries = {row.contender: row.summary for ranking in sweep for row in ranking.rows}
    order = [AS_WRITTEN, "reordered", "hot-cold", "by-use", "soa", "control"]
    shown = [name for name in order if summaries.get(name)]
    return [f"{FULL_NAMES.get(name, name)} {summaries[name]}." for name in shown]


def fields(struct: Struct) -> Table:
    """This is the struct's picture, for where there can be no plot."""
    lines = []
    largest = max((field.share or 0 for field in struct.fields), default=0)
    for field in struct.fields:
        if field.share is not None and largest:
            cells = {
                "field": Cell(field.name),
                "at byte": Cell(f"{field.offset:,}", field.offset),
                "bytes": Cell(f"{field.size:,}", field.size),
                "accesses": measured(field.share, text.percent),
                " ": Cell("#" * round(BAR_LENGTH * field.share / largest)),
            }
            lines.append(Line(cells))
    return Table("Each field's share of the accesses", lines)


def loops(struct: Struct, run: Run) -> Table:
    lines = []
    for loop in struct.loops:
        cells = {
            "loop": Cell(f"{loop.function}, {loop.place}"),
            "accesses": measured(loop.share, text.percent),
        }
        for name, is_vectorised in loop.is_vectorised.items():
            cells[name] = Cell("yes" if is_vectorised else "no")
        lines.append(Line(cells))

    flags = f"with {run.machine.flags}" if run.machine.flags else "with no flags for speed"
    built = f"The program was built by {run.machine.compiler}, {flags}."
    notes = [built]
    if untold := [loop.function for loop in struct.loops if not loop.is_vectorised]:
        unknown = f"The compiler's remarks don't tell about {text.listed(text.distinct(untold))}"
        cause = "that is so for code outside any one loop, and for Clang with -flto"
        notes.append(f"{unknown}; {cause}.")
    return Table("The hottest loops, and whether the compiler vectorised them", lines, notes)


def gains(ranking: Ranking) -> Table:
    """This is for a whole program. It has a line for each layout that has a time."""
    written = ranking.named(AS_WRITTEN)
    lines = []
    for timed in ranking.timed:
        cells = {
            "layout": Cell(timed.name),
            "time": measured(timed.time.median, text.duration),
            "speed-up": None,
            "worth it": None,
            "peak memory": measured(timed.peak_bytes, text.memory),
            "rounds": measured(timed.time.rounds, str),
        }
        if written and timed is not written:
            gain = written.over(timed)
            cells["speed-up"] = Cell(text.ratio(gain), gain.median)
        if timed in verdict.candidates(ranking):
            cells["worth it"] = Cell(verdict.worth_of(ranking, timed.name).name.lower())
        lines.append(Line(cells))
    return Table("The whole program's time, and its speed-up over the struct as written", lines)


def by_count(sweep: list[Ranking]) -> Table:
    lines = []
    for ranking in sweep:
        size = ranking.workload.size
        cells = {"records": Cell(f"{size:,}", size)}
        for row in sorted(ranking.rows, key=lambda row: row.contender):
            timed = ranking.named(row.contender)
            cells[row.contender] = (
                _per_record(timed, ranking) if timed else Cell(text.status_name(row))
            )
        lines.append(Line(cells))
    return Table("Time for each record, and the speed-up over the struct as written (aos)", lines)


def _per_record(timed: TimedRow, ranking: Ranking) -> Cell:
    seconds = timed.time.median / ranking.workload.size
    written = ranking.named(AS_WRITTEN)
    if not written or written is timed:
        return Cell(text.duration(seconds), seconds)
    return Cell(f"{text.duration(seconds)} ({_gain(timed, written, ranking)})", seconds)


def _gain(timed: TimedRow, written: TimedRow, ranking: Ranking) -> str:
    gain = written.over(timed)
    if not gain.has_interval:
        return text.short_ratio(gain)
    is_candidate = timed in verdict.candidates(ranking)
    is_open = is_candidate and verdict.worth_of(ranking, timed.name) is Worth.UNDECIDED
    if is_open or timed.relation_to(written) is Relation.UNDECIDED:
        return f"{text.times(gain.median)}, undecided"
    return text.times(gain.median)
