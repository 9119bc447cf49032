"""A user's struct: its layouts against the count, and a picture of its bytes."""

from collections.abc import Sequence

from runner.analyse.rankings import Ranking
from runner.model import Cache, Field, Struct
from runner.races.structs import words
from runner.races.structs.advice import LINE as CACHE_LINE
from runner.report import text
from runner.report.colours import Palette
from runner.report.document import Plot
from runner.report.plots import curves
from runner.report.plots.sheet import LINE, MARGIN, ROOM, Sheet
from runner.report.plots.svg import INK, MUTED, RULE

# By whether `step` reads a field and whether it writes it.
USES = {
    (True, True): ("read and written", "#832db6"),
    (True, False): ("read", "#3f90da"),
    (False, True): ("written", "#e76300"),
    (False, False): ("not used", "#94a4a2"),
}


def by_count(
    sweep: list[Ranking], struct: Struct, caches: Sequence[Cache], palette: Palette
) -> Plot | None:
    if not (timed := [ranking for ranking in sweep if ranking.ranked]):
        return None
    sheet = Sheet("struct counts")
    sheet.title(f"{sweep[0].topic.title}: each layout by count")
    curves.mark_caches(sheet, curves.time_by_size(sheet, timed, palette).xaxis, caches, struct.size)
    sheet.note("Past a dotted line, the records as written no longer fit in that cache.")
    return sheet.finish()


def picture(name: str, struct: Struct) -> Plot:
    """A line for each field and each gap, with a bar where it lies in the record."""
    sheet, parts, end = Sheet("struct fields"), [], 0
    sheet.title(f"{name}: its bytes", words.usage(struct), "Ticks are the ends of cache lines.")
    for field in [*struct.fields, Field("", struct.size, 0, False, False)]:
        parts += [Field("", end, field.offset - end, False, False), field]
        end = max(end, field.offset + field.size)
    scale = ROOM / max(CACHE_LINE, struct.size)
    ends = range(0, max(CACHE_LINE, struct.size) + 1, CACHE_LINE)
    ticks = [MARGIN + at * scale for at in ends[:: len(ends) // 64 + 1]]
    for part in (part for part in parts if part.size > 0):
        use, paint = USES[part.is_read, part.is_written] if part.name else ("padding", "#ffa90e")
        place = f"{text.counted(part.size, 'byte')} at {part.offset}"
        is_used, start = part.is_read or part.is_written, MARGIN + part.offset * scale
        sheet.note(f"{part.name}: {place}, {use}".lstrip(": "), INK if is_used else MUTED)
        sheet.top -= 3
        sheet.stroke([MARGIN, MARGIN + struct.size * scale], color=RULE, lw=1)
        bar = [start, start + max(1, part.size * scale)]
        sheet.stroke(bar, color=paint, lw=6, solid_capstyle="butt")
        sheet.stroke(ticks, ls="", marker="|", color=MUTED)
        sheet.top += LINE - 1
    return sheet.finish()
