"""The verdicts on rankings are put into words here. Each claims no more than its interval shows."""

from runner.analyse import sweeps
from runner.analyse.lead import Kind, Lead, lead_of
from runner.analyse.rankings import Ranking
from runner.analyse.stats import TIE_MARGIN
from runner.analyse.timed import Relation, TimedRow
from runner.model import Role, Status
from runner.report import text

TIED = f"tied within {TIE_MARGIN:.0%}"
ORDER_IS_OPEN = "the order is undecided"
TOO_FEW_ROUNDS = "too few rounds to tell"


def winner(ranking: Ranking) -> str:
    """Says who won, and by how much over the next row and the last."""
    lead = lead_of(ranking)
    opening = _who_leads(lead)
    if not lead.beaten:
        return opening
    rivals = text.distinct([lead.beaten[0], lead.beaten[-1]])
    margins = ", and ".join(comparison(ranking.best, rival) for rival in rivals)
    subject = ranking.best.name if len(lead.leaders) > 1 else "It"
    return f"{opening} {subject} is {margins}."


def _who_leads(lead: Lead) -> str:
    names = text.listed([leader.name for leader in lead.leaders])
    medians = [leader.time.median for leader in lead.leaders]
    time = " to ".join(text.distinct([text.duration(min(medians)), text.duration(max(medians))]))
    match lead.kind:
        case Kind.ALONE:
            return f"{names} takes {time}; nothing else was ranked."
        case Kind.FASTEST:
            return f"{names} is fastest, at {time}."
        case Kind.LOWEST_TIME:
            return f"{names} has the lowest time, at {time}."
        case Kind.LEVEL:
            return f"{names} are level, at {time} ({TIED})."
    why = ORDER_IS_OPEN if lead.kind is Kind.UNDECIDED else TOO_FEW_ROUNDS
    return f"{names} take {time}, and none is shown to be the fastest ({why})."


def comparison(timed: TimedRow, other: TimedRow, other_name: str = "") -> str:
    """Says how one row stands to another, in words that follow "is"."""
    name = other_name or other.name
    ratio = timed.over(other)
    match timed.relation_to(other):
        case Relation.LEVEL:
            return f"level with {name} ({TIED})"
        case Relation.UNDECIDED:
            why = ORDER_IS_OPEN if ratio.has_interval else TOO_FEW_ROUNDS
            return f"not shown to be faster or slower than {name} ({why})"
        case Relation.FASTER:
            # The gain has a median of its own, which for an even count is not quite the inverse.
            ratio = other.over(timed)
            claim = f"{text.times(ratio.median)} faster than {name}"
        case Relation.SLOWER:
            claim = f"{text.times(ratio.median)} slower than {name}"
    if ratio.has_interval:
        return f"{claim} {text.interval(ratio)}"
    return f"about {claim} (too few rounds to be sure)"


def against_best(timed: TimedRow, ranking: Ranking) -> str:
    """Gives a row's place in a word or a figure, which is no surer than its table."""
    ratio = ranking.against_best(timed)
    if not ratio:
        return "not ranked"
    if timed is not ranking.best:
        return "level" if timed.is_level_with(ranking.best) else text.short_ratio(ratio)
    if ranking.is_rank_open(timed):
        return "best?"
    return "level" if len(ranking.leaders) > 1 else "best"


def crossovers(sweep: sweeps.Sweep) -> list[str]:
    found = []
    for each in sweeps.crossovers(sweep):
        sizes = f"between {each.after:,} and {each.by:,} {sweep[0].topic.unit}s"
        found.append(f"{each.new_leader} overtakes {each.old_leader} {sizes}.")
    return found


def notes(rankings: list[Ranking]) -> list[str]:
    """Gives what a reader should know of single rows."""
    found = []
    for ranking in rankings:
        for row in ranking.untimed:
            if row.result.status == Status.SKIPPED and row.role != Role.BASELINE:
                found.append(f"{row.contender} was skipped: {row.result.detail}.")
    for ranking in rankings:
        for timed in ranking.with_role(Role.OUTSIDE):
            found += [f"{timed.name} {note}." for note in _notes_on_a_program(timed)]
    return text.distinct(found)


def _notes_on_a_program(timed: TimedRow) -> list[str]:
    found = list(timed.row.result.notes)
    if timed.uses_several_cores:
        found.append("used more than one core: its CPU time is above its wall time")
    if timed.row.result.has_workers:
        known = "counted in its memory" if timed.peak_bytes else "still running as it ends"
        found.append(f"has workers that it never waits for; they are {known}")
    return found
