"""A run's results are its exit code, what it printed, and the files that it wrote.

Some of that varies between runs of the same program, such as a printed time. What varied in the
runs of the original is left out of the comparison, and all the rest must be the same.
"""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from runner.measure.calls import KEPT_BYTES, Digest, Finished
from runner.races.structs.whole.patterns import MOST_LISTED, Exact, Output, Pattern, pattern_of
from runner.report import text

OUT = "its standard output"
ERR = "its standard error"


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
    if file.is_symlink():  # what it leads to may be the program itself, which differs
        target = os.fsencode(file.readlink())
        return Output(Digest(len(target), zlib.crc32(target)), target.decode(errors="replace"))
    if not file.is_file():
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


class Expected:
    """This holds what some runs of one build had in common, which every other run must give."""

    def __init__(self, runs: list[Results]) -> None:
        self.exit_code = runs[0].done.code
        self.patterns: dict[str, Pattern] = {}
        for name in runs[0].outputs:
            if all(name in run.outputs for run in runs):
                self.patterns[name] = pattern_of([run.outputs[name] for run in runs])
        self.do_names_vary = any(len(run.outputs) > len(self.patterns) for run in runs)

    @property
    def has_anything_to_compare(self) -> bool:
        """If anything varies, that may be the result itself, so a steady heading is not enough."""
        patterns = self.patterns.values()
        if all(isinstance(pattern, Exact) for pattern in patterns):
            return any(pattern.has_content for pattern in patterns)
        return any(pattern.has_a_result for pattern in patterns)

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
