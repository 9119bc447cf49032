"""Each contender of a puzzle gets a colour of its own: the one that it asks for, if that's free."""

import itertools
import math
import zlib

from runner.model import Row, Run

# Petroff's ten colours for readers with colour-vision deficiency (matplotlib's "petroff10").
PALETTE = [0x3F90DA, 0xFFA90E, 0xBD1F01, 0x94A4A2, 0x832DB6]
PALETTE += [0xA96B59, 0xE76300, 0xB9AC70, 0x717581, 0x92DADD]
# For when those run out: any that shows on both light and dark paper.
SPARE = [bytes(c) for c in itertools.product(range(32, 256, 48), repeat=3) if 220 < sum(c) < 520]
APART = 55  # the distance in RGB at which two colours can be told apart


def fill_in(run: Run) -> None:
    asked = {(backend.puzzle, backend.name): backend.colour for backend in run.backends}
    given: dict[tuple[str, str], bytes] = {}
    racing = [row for row in run.rows if row.role in ("backend", "outside")]
    for row in racing:
        row.colour = asked.get((row.puzzle, row.backend), row.colour) & 0xFFFFFF
    for row in sorted(racing, key=lambda row: (row.contender != row.backend, not row.colour)):
        if (row.puzzle, row.contender) not in given:
            taken = [rgb for (puzzle, _), rgb in given.items() if puzzle == row.puzzle]
            given[row.puzzle, row.contender] = _free(row, taken)
    for row in run.rows:
        rgb = given.get((row.puzzle, row.contender)) or given.get((row.puzzle, row.backend), b"")
        row.colour = int.from_bytes(rgb, "big")


def _free(row: Row, taken: list[bytes]) -> bytes:
    def room(rgb: bytes) -> float:
        return min((math.dist(rgb, other) for other in taken), default=APART)

    start = _hash(row) % len(PALETTE)
    wishes = (c.to_bytes(3, "big") for c in [row.colour, *PALETTE[start:], *PALETTE[:start]] if c)
    return next((rgb for rgb in wishes if room(rgb) >= APART), None) or max(SPARE, key=room)


def _hash(row: Row) -> int:
    return zlib.crc32(row.backend.encode(errors="backslashreplace"))


def colour(row: Row) -> str:
    """A row that is no contender is grey."""
    return f"#{row.colour or 0x808080:06x}"


def marker(row: Row) -> str:
    return "osD^vP"[_hash(row) // len(PALETTE) % 6]
