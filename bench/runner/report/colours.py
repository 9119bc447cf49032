"""A back end's colour follows from its name alone, so it is the same in every plot and run."""

from __future__ import annotations

import hashlib

# Petroff's ten colours for readers with colour-vision deficiency (matplotlib's "petroff10").
PALETTE = [
    *("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
]
MARKERS = "osD^vP"

# Chosen so that no two built-in back ends of a puzzle share a colour. A new name may share one,
# so plots also name every line, bar and point.
SALT = 3851757


def _digest(backend: str) -> bytes:
    return hashlib.sha256(f"{SALT}:{backend}".encode(errors="backslashreplace")).digest()


def colour(backend: str) -> str:
    return PALETTE[_digest(backend)[0] % len(PALETTE)]


def marker(backend: str) -> str:
    return MARKERS[_digest(backend)[1] % len(MARKERS)]
