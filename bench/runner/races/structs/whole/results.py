"""A run's results are its exit code, what it printed, and the files that it wrote.

Some of that varies between runs of the same program, such as a printed time. What varied in the
runs of the original is left out of the comparison, and all the rest must be the same.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.measure.calls import KEPT_BYTES, Digest, Finished
from runner.report import text

OUT = "its standard output"
ERR = "its standard error"
WORD = re.compile(r"[-+]?\d[\w.]*(?:(?<=[eE])[-+]\d+)?|[^\W\d]+")
NUMBER = re.compile(r"[-+]?\d")
MOST_LISTED = 4


@dataclass(frozen=True)
class Output:
    """An output is one stream or one file."""

    digest: Digest
    text: str | None  # None if it is too long to keep, or is no text


@dataclass(frozen=True)
class Results:
    done: Finished
    outputs: dict[str, Output]  # by what a sentence calls each


def results_of(done: Finished, files: dict[str, Path]) -> Results:
    err = done.err.encode()
    outputs = {
        OUT: Output(done.digest, done.out if done.digest.length <= KEPT_BYTES else None),
        ERR: Output(Digest(len(err), zlib.crc32(err)), done.err),
    }
    for name, file in files.items():
        outputs[f"the file {name}"] = _read(file)
    return Results(done, outputs)


def _read(file: Path) -> Output:
    if not file.exists():
        return Output(Digest(), None)
    with file.open("rb") as stream:
        first = stream.read(KEPT_BYTES)
        length = len(first)
        crc = zlib.crc32(first)
        while more := stream.read(KEPT_BYTES):
            length += len(more)
            crc = zlib.crc32(more, crc)
    is_text = length == len(first) and b"\0" not in first
    return Output(Digest(length, crc), first.decode(errors="replace") if is_text else None)


class Pattern:
    """A pattern is what stayed the same in one output. This kind is for when nothing did."""

    @property
    def has_content(self) -> bool:
        return False

    def mismatch(self, output: Output) -> str:
        """Says where another output differs, in words that follow its name. Empty if nowhere."""
        return ""

    def left_out(self, name: str) -> str:
        """Says what is not compared, or nothing."""
        return name


class Exact(Pattern):
    """The output was the same in every run."""

    def __init__(self, output: Output) -> None:
        self.output = output

    @property
    def has_content(self) -> bool:
        is_blank = self.output.text is not None and not self.output.text.strip()
        return self.output.digest.length > 0 and not is_blank

    def mismatch(self, output: Output) -> str:
        if output.digest == self.output.digest:
            return ""
        if output.text is None or self.output.text is None:
            return "differs"
        pairs = zip(self.output.text.splitlines(), output.text.splitlines(), strict=False)
        for number, (right, line) in enumerate(pairs, start=1):
            if line != right:
                return f"differs at line {number}"
        return "differs in its length"

    def left_out(self, name: str) -> str:
        return ""


class ByLine(Pattern):
    """Some lines varied. Of such a line, only the numbers that stayed the same are compared."""

    def __init__(self, runs: Sequence[list[str]]) -> None:
        self.lines = runs[0]
        self.varying: dict[int, list[str]] = {}  # the steady numbers of each, by its index
        for index, versions in enumerate(zip(*runs, strict=True)):
            if len(set(versions)) > 1:
                self.varying[index] = _steady_numbers(versions)

    @property
    def has_content(self) -> bool:
        steady = [line for index, line in enumerate(self.lines) if index not in self.varying]
        return any(line.strip() for line in steady) or any(self.varying.values())

    def mismatch(self, output: Output) -> str:
        lines = (output.text or "").splitlines()
        for index, (right, line) in enumerate(zip(self.lines, lines, strict=False)):
            if index in self.varying:
                is_same = not Counter(self.varying[index]) - Counter(WORD.findall(line))
            else:
                is_same = line == right
            if not is_same:
                return f"differs at line {index + 1}"
        return "" if len(lines) == len(self.lines) else "differs in its length"

    def left_out(self, name: str) -> str:
        numbers = [str(index + 1) for index in self.varying]
        if len(numbers) > MOST_LISTED:
            return f"parts of {len(numbers):,} of the {len(self.lines):,} lines of {name}"
        lines = "lines" if len(numbers) > 1 else "line"
        return f"part of {lines} {text.listed(numbers)} of {name}"


class AnyOrder(Pattern):
    """The lines varied in their number or order, as with threads. The common ones must be there."""

    def __init__(self, runs: Sequence[list[str]]) -> None:
        self.common = Counter(runs[0])
        for lines in runs[1:]:
            self.common &= Counter(lines)
        self.varying = len(runs[0]) - self.common.total()

    @property
    def has_content(self) -> bool:
        return any(line.strip() for line in self.common)

    def mismatch(self, output: Output) -> str:
        missing = self.common - Counter((output.text or "").splitlines())
        return "lacks a line" if missing else ""

    def left_out(self, name: str) -> str:
        if not self.varying:
            return f"the order of the lines of {name}"
        return f"{text.counted(self.varying, 'line')} of {name}, and the order of the rest"


def _steady_numbers(versions: Sequence[str]) -> list[str]:
    """Gives the numbers that stand at the same place in every version of a line.

    A number beside one that varies may be part of it, as the 0 is in "0:07". So it is left out.
    """
    words = [WORD.findall(version) for version in versions]
    if len({len(each) for each in words}) > 1:
        return []
    is_steady = [len(set(column)) == 1 for column in zip(*words, strict=True)]
    steady = []
    for place, word in enumerate(words[0]):
        if NUMBER.match(word) and all(is_steady[max(0, place - 1) : place + 2]):
            steady.append(word)
    return steady


def _pattern_of(outputs: list[Output]) -> Pattern:
    if len({output.digest for output in outputs}) == 1:
        return Exact(outputs[0])
    runs = [output.text.splitlines() for output in outputs if output.text is not None]
    if len(runs) < len(outputs):
        return Pattern()
    if len({len(lines) for lines in runs}) > 1:
        return AnyOrder(runs)
    # If the lines that all runs have are more than those that stay in place, then some have moved.
    by_line = ByLine(runs)
    any_order = AnyOrder(runs)
    return any_order if any_order.varying < len(by_line.varying) else by_line


class Expected:
    """This holds what some runs of one build had in common, which every other run must give."""

    def __init__(self, runs: list[Results]) -> None:
        self.exit_code = runs[0].done.code
        self.patterns: dict[str, Pattern] = {}
        for name in runs[0].outputs:
            if all(name in run.outputs for run in runs):
                self.patterns[name] = _pattern_of([run.outputs[name] for run in runs])
        self.do_names_vary = any(len(run.outputs) > len(self.patterns) for run in runs)

    @property
    def has_anything_to_compare(self) -> bool:
        return any(pattern.has_content for pattern in self.patterns.values())

    def difference(self, results: Results) -> str:
        """Gives the first difference, as a clause. It quotes nothing, as output may be private."""
        for name, pattern in self.patterns.items():
            if name not in results.outputs:
                return f"it did not write {name}"
            if mismatch := pattern.mismatch(results.outputs[name]):
                return f"{name} {mismatch}"
        for name in results.outputs:
            if name not in self.patterns and not self.do_names_vary:
                return f"it also wrote {name}"
        return ""

    def notes(self) -> list[str]:
        parts = [pattern.left_out(name) for name, pattern in self.patterns.items()]
        if self.do_names_vary:
            parts.append("any file whose name varies")
        left_out = [part for part in parts if part]
        if not left_out:
            return []
        if len(left_out) > MOST_LISTED:
            left_out[MOST_LISTED:] = ["more"]
        opening = "Some results vary between runs of the program as written, and were not compared"
        return [f"{opening}: {text.listed(left_out)}."]
