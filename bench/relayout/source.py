"""A source is one preprocessed C file. It knows where each of its lines came from.

Macros and headers are all expanded, so every expression is a plain slice of the text. The text has
a character for each byte, because libclang counts in bytes.
"""

import bisect
import os
import re
from dataclasses import dataclass
from pathlib import Path

from relayout.compilers import Compilation

ONE_CHARACTER_A_BYTE = "latin-1"
# The preprocessor writes `# 12 "file.h" 3` before what is line 12 of that file. Flag 3 marks a
# system header.
LINE_MARKER = re.compile(r'^# (\d+) "(.*)"([ \d]*)$', re.MULTILINE)
SYSTEM_HEADER = "3"
# A match is a bracket or a semicolon, or else a literal that could hide one.
PUNCTUATION = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[][(){};]""")


@dataclass(frozen=True, order=True)
class Place:
    file: str  # relative to the program's folder, or just its name if it lies elsewhere
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Span:
    """A span is a stretch of a source's text, from `start` to just before `end`."""

    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True)
class _Marker:
    line_in_text: int  # the first that it applies to
    line_in_file: int
    file: str
    is_system: bool


class Source:
    def __init__(self, compilation: Compilation, root: Path) -> None:
        """Places are given relative to `root`."""
        self.compilation = compilation
        self._root = root
        marked = compilation.preprocessed.read_bytes().decode(ONE_CHARACTER_A_BYTE)
        self.text = LINE_MARKER.sub(lambda marker: " " * len(marker[0]), marked)
        self._line_starts = [0] + [newline.end() for newline in re.finditer("\n", self.text)]

        self._markers = [_Marker(1, 1, "", is_system=True)]
        names: dict[str, str] = {}
        for marker in LINE_MARKER.finditer(marked):
            line, quoted, flags = marker.groups()
            if quoted not in names:
                names[quoted] = self.name_of(_unquoted(quoted))
            next_line = self.line_at(marker.start()) + 1
            self._markers.append(
                _Marker(next_line, int(line), names[quoted], SYSTEM_HEADER in flags)
            )

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @property
    def main_file(self) -> str:
        """Gives the file that was compiled, which the first marker names."""
        return self._markers[:2][-1].file

    def readable(self, span: Span) -> str:
        """Gives that stretch on one line, as text for a person."""
        return " ".join(self[span].encode(ONE_CHARACTER_A_BYTE).decode(errors="replace").split())

    def name_of(self, file: str) -> str:
        """Turns a file's name as the compiler gave it into that of a Place."""
        path = Path(os.path.normpath(self.compilation.folder / file))
        return str(path.relative_to(self._root)) if path.is_relative_to(self._root) else path.name

    def line_at(self, offset: int) -> int:
        """Gives the line of the text itself, counted from 1."""
        return bisect.bisect(self._line_starts, offset)

    def place_at(self, offset: int) -> Place:
        return self.place_of_line(self.line_at(offset))

    def place_of_line(self, line: int) -> Place:
        marker = self._marker_for(line)
        return Place(marker.file, marker.line_in_file + line - marker.line_in_text)

    def is_system_at(self, offset: int) -> bool:
        return self._marker_for(self.line_at(offset)).is_system

    def _marker_for(self, line: int) -> _Marker:
        after = bisect.bisect(self._markers, line, key=lambda marker: marker.line_in_text)
        return self._markers[max(0, after - 1)]

    def end_of_declaration(self, start: int) -> int:
        """Finds the end of the declaration that starts there, just past its semicolon."""
        depth = 0
        for match in PUNCTUATION.finditer(self.text, start):
            if match[0] in ("(", "[", "{"):
                depth += 1
            elif match[0] in (")", "]", "}"):
                depth -= 1
            elif match[0] == ";" and depth <= 0:
                return match.end()
        return len(self.text)


def _unquoted(name: str) -> str:
    """A marker writes a file's name as a C string, with octal escapes for some bytes."""
    escaped = name.encode(ONE_CHARACTER_A_BYTE)
    return os.fsdecode(escaped.decode("unicode_escape").encode(ONE_CHARACTER_A_BYTE))


def as_identifier(name: str) -> str:
    """Spells a name in ASCII, as every compiler reads it in a preprocessed file."""
    return "".join(letter if letter.isascii() else f"\\U{ord(letter):08x}" for letter in name)
