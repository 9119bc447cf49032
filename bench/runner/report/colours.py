"""Each contender of a topic gets a colour of its own: the one that it asks for, if that's free."""

import itertools
import math
import zlib

from runner.model import Role, Row, Run

# These are Petroff's ten colours for readers with colour-vision deficiency.
USUAL = [
    0x3F90DA,
    0xFFA90E,
    0xBD1F01,
    0x94A4A2,
    0x832DB6,
    0xA96B59,
    0xE76300,
    0xB9AC70,
    0x717581,
    0x92DADD,
]
GREY = "#808080"
APART = 55  # the distance in RGB at which two colours can be told apart
MARKERS = "osD^vP"  # as matplotlib names them


class Palette:
    """A palette holds the colours of one run."""

    def __init__(self, run: Run) -> None:
        self._given: dict[str, dict[str, int]] = {}  # by topic, and then by contender
        asked = {(backend.topic, backend.name): backend.colour for backend in run.backends}

        def wish_of(row: Row) -> int:
            return asked.get((row.topic, row.backend), 0) & 0xFFFFFF

        def place_in_line(row: Row) -> tuple[bool, bool]:
            """A back end comes before its variants, and one that has a wish before the rest."""
            return row.contender != row.backend, not wish_of(row)

        contenders = [row for row in run.rows if row.role in (Role.BACKEND, Role.OUTSIDE)]
        for row in sorted(contenders, key=place_in_line):
            given = self._given.setdefault(row.topic, {})
            if row.contender not in given:
                given[row.contender] = _free_colour(row, wish_of(row), list(given.values()))

    def swatch(self, row: Row) -> str:
        """Gives a row's colour as CSS, or nothing if it stands for no contender."""
        given = self._given.get(row.topic, {})
        colour = given.get(row.contender) or given.get(row.backend)
        return f"#{colour:06x}" if colour else ""

    def colour(self, row: Row) -> str:
        return self.swatch(row) or GREY


def marker(row: Row) -> str:
    return MARKERS[_hash(row) // len(USUAL) % len(MARKERS)]


def distance(a: int, b: int) -> float:
    return math.dist(a.to_bytes(3, "big"), b.to_bytes(3, "big"))


def _free_colour(row: Row, wish: int, taken: list[int]) -> int:
    """Without a wish, a row starts from its name's hash, and so keeps its colour between runs."""

    def room(colour: int) -> float:
        return min((distance(colour, other) for other in taken), default=APART)

    start = _hash(row) % len(USUAL)
    for colour in [wish, *USUAL[start:], *USUAL[:start]]:
        if colour and room(colour) >= APART:
            return colour
    return max(_spare_colours(), key=room)


def _spare_colours() -> list[int]:
    """These are for when the usual ones run out. They show on both light and dark paper."""
    colours = []
    for rgb in itertools.product(range(32, 256, 48), repeat=3):
        if 220 < sum(rgb) < 520:
            colours.append(int.from_bytes(bytes(rgb), "big"))
    return colours


def _hash(row: Row) -> int:
    return zlib.crc32(row.backend.encode(errors="backslashreplace"))
