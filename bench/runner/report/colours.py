"""A back end has the colour that it asks for, or else a free one that follows from its name."""

import zlib

from runner.model import Row, Run

# Petroff's ten colours for readers with colour-vision deficiency (matplotlib's "petroff10").
PALETTE = [
    *("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
]
MARKERS = "osD^vP"


def _hash(row: Row) -> int:
    return zlib.crc32(row.backend.encode(errors="backslashreplace"))


def fill_in(run: Run) -> None:
    """Gives each contender without a colour the next one that its puzzle's others leave free."""
    given = {(row.puzzle, row.backend): row.colour for row in run.rows if row.colour}
    for row in (row for row in run.rows if row.role in ("backend", "outside")):
        taken = {value for (puzzle, _), value in given.items() if puzzle == row.puzzle}
        start = _hash(row) % len(PALETTE)
        values = [int(name[1:], 16) for name in PALETTE[start:] + PALETTE[:start]]
        given.setdefault((row.puzzle, row.backend), min(values, key=taken.__contains__))
    for row in run.rows:
        row.colour = given.get((row.puzzle, row.backend), 0)


def colour(row: Row) -> str:
    return f"#{row.colour & 0xFFFFFF:06x}" if row.colour else PALETTE[_hash(row) % len(PALETTE)]


def marker(row: Row) -> str:
    return MARKERS[_hash(row) // len(PALETTE) % len(MARKERS)]
