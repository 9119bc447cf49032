"""These plots show a struct's layouts against the count of records, and a picture of its bytes."""

from collections.abc import Sequence

from runner.analyse.rankings import Ranking
from runner.model import Cache, Struct, StructField
from runner.races.structs.verdict import CACHE_LINE
from runner.report import text
from runner.report.colours import Palette
from runner.report.document import Plot
from runner.report.plots import curves
from runner.report.plots.sheet import LINE, MARGIN, ROOM, Sheet
from runner.report.plots.svg import INK, MUTED, RULE

# These go by whether a field is read, and whether it is written.
USES = {
    (True, True): ("read and written", "#832db6"),
    (True, False): ("read", "#3f90da"),
    (False, True): ("written", "#e76300"),
    (False, False): ("not used", "#94a4a2"),
}
PADDING_COLOUR = "#ffa90e"
MOST_TICKS = 64
SHARE_WIDTH = 40  # the room for a field's share, before its name


def by_count(
    sweep: list[Ranking], struct: Struct, caches: Sequence[Cache], palette: Palette
) -> Plot | None:
    timed = [ranking for ranking in sweep if ranking.ranked]
    if not timed:
        return None
    sheet = Sheet("struct counts")
    sheet.title(f"{sweep[0].topic.title}: each layout by count")
    axes = curves.time_by_size(sheet, timed, palette)
    curves.mark_caches(sheet, axes.xaxis, caches, struct.size)
    sheet.note("Past a dotted line, the records as written no longer fit in that cache.")
    return sheet.finish()


def picture(name: str, struct: Struct, finding: str) -> Plot:
    """Draws a line for each field and each gap, with a bar where it lies in the record."""
    has_shares = any(field.share is not None for field in struct.fields)
    key = "Ticks are the ends of cache lines."
    if has_shares:
        key = f"Each field has its share of the accesses. {key}"
    sheet = Sheet("struct fields")
    sheet.title(f"{name}: its bytes", finding, key)

    shown_bytes = max(CACHE_LINE, struct.size)
    scale = ROOM / shown_bytes
    line_ends = range(0, shown_bytes + 1, CACHE_LINE)
    ticks = [MARGIN + end * scale for end in line_ends[:: len(line_ends) // MOST_TICKS + 1]]
    for part in _with_padding(struct):
        colour = _describe(sheet, part, has_shares)
        start = MARGIN + part.offset * scale
        end = start + max(1, part.size * scale)
        sheet.top -= 3
        sheet.stroke([MARGIN, MARGIN + struct.size * scale], color=RULE, lw=1)
        sheet.stroke([start, end], color=colour, lw=6, solid_capstyle="butt")
        sheet.stroke(ticks, ls="", marker="|", color=MUTED)
        sheet.top += LINE - 1
    return sheet.finish()


def _with_padding(struct: Struct) -> list[StructField]:
    """Gives the fields, and each gap as a field with no name."""
    parts = []
    end = 0
    for field in struct.fields:
        parts.append(_padding(end, field.offset))
        parts.append(field)
        end = max(end, field.offset + field.size)
    parts.append(_padding(end, struct.size))
    return [part for part in parts if part.size > 0]


def _padding(start: int, end: int) -> StructField:
    return StructField("", start, end - start, is_read=False, is_written=False)


def _describe(sheet: Sheet, part: StructField, has_shares: bool) -> str:
    """Writes a part's line of text, and gives the colour of its bar."""
    x = MARGIN + SHARE_WIDTH if has_shares else MARGIN
    place = f"{text.counted(part.size, 'byte')} at {part.offset}"
    if not part.name:
        sheet.note(f"{place}, padding", MUTED, x)
        return PADDING_COLOUR
    use, colour = USES[part.is_read, part.is_written]
    if part.share:
        sheet.write(text.percent(part.share), MARGIN, weight="bold")
    sheet.note(f"{part.name}: {place}, {use}", INK if part.is_read or part.is_written else MUTED, x)
    return colour
