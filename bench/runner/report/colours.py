"""A back end has the colour that it asks for, or else one that follows from its name."""

from __future__ import annotations

import zlib

from runner.model import Row

# Petroff's ten colours for readers with colour-vision deficiency (matplotlib's "petroff10").
# Two names may share one, so plots also name every line and point.
PALETTE = [
    *("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
]
MARKERS = "osD^vP"


def _hash(row: Row) -> int:
    return zlib.crc32(row.backend.encode(errors="backslashreplace"))


def colour(row: Row) -> str:
    return f"#{row.colour & 0xFFFFFF:06x}" if row.colour else PALETTE[_hash(row) % len(PALETTE)]


def marker(row: Row) -> str:
    return MARKERS[_hash(row) // len(PALETTE) % len(MARKERS)]
