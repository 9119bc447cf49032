"""A pattern is what stayed the same in one stream or file, over some runs of one program."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from runner.measure.calls import Digest
from runner.report import text

# A word is a number with all that may be part of it, as in 1,250 and 0:07.5, or else a name.
WORD = re.compile(r"[-+]?\d(?:[\w.]|(?<=[eE])[-+]|,(?=\d{3}(?!\d))|:(?=\d\d))*|[^\W\d]\w*")
NUMBER = re.compile(r"[-+]?\d")
LONGEST_UNIT = 3
MOST_LISTED = 4


@dataclass(frozen=True)
class Output:
    """An output is one stream or one file."""

    digest: Digest
    text: str | None  # None if it is too long to keep, or is no text


class Pattern:
    """This plain kind is for an output of which nothing can be compared."""

    @property
    def has_content(self) -> bool:
        return False

    @property
    def has_a_result(self) -> bool:
        """Tells whether its content has a number, and so is more than a heading."""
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

    @property
    def has_a_result(self) -> bool:
        if self.output.text is None:
            return self.has_content
        return _has_a_number(self.output.text)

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


class VaryingLine:
    """This is a line that varied. Its words that stayed the same must stay so, and in order."""

    def __init__(self, versions: Sequence[str]) -> None:
        words = [WORD.findall(version) for version in versions]
        # If the number of words varies, only those before the first change keep their places.
        self.is_regular = len({len(each) for each in words}) == 1
        self.steady: list[str | None] = []
        self.numbers: set[int] = set()  # the places of the words that varied, but were numbers
        for place, column in enumerate(zip(*words, strict=False)):
            is_steady = len(set(column)) == 1
            if not is_steady and not self.is_regular:
                break
            # The word after a number that varies may be its unit, which can change with it.
            may_be_a_unit = place - 1 in self.numbers and len(column[0]) <= LONGEST_UNIT
            is_a_number = all(NUMBER.match(word) for word in column)
            if is_steady and (is_a_number or not may_be_a_unit):
                self.steady.append(column[0])
            else:
                self.steady.append(None)
            if is_a_number and not is_steady:
                self.numbers.add(place)

    @property
    def has_a_result(self) -> bool:
        return any(word and NUMBER.match(word) for word in self.steady)

    def matches(self, line: str) -> bool:
        words = WORD.findall(line)
        if len(words) < len(self.steady):
            return False
        for place, right in enumerate(self.steady):
            if right is not None and words[place] != right:
                return False
            if place in self.numbers and words[place].lower() == "nan":
                return False
        return True


class ByLine(Pattern):
    """Some lines varied, and each kept its place."""

    def __init__(self, runs: Sequence[list[str]]) -> None:
        self.lines = runs[0]
        self.varying: dict[int, VaryingLine] = {}  # by their index
        for index, versions in enumerate(zip(*runs, strict=True)):
            if len(set(versions)) > 1:
                self.varying[index] = VaryingLine(versions)

    @property
    def has_a_result(self) -> bool:
        steady = [line for index, line in enumerate(self.lines) if index not in self.varying]
        return _has_a_result(steady, self.varying.values())

    def mismatch(self, output: Output) -> str:
        lines = (output.text or "").splitlines()
        for index, (right, line) in enumerate(zip(self.lines, lines, strict=False)):
            is_same = self.varying[index].matches(line) if index in self.varying else line == right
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
    """The lines varied in their number or order, as with threads or reports of progress.

    Those that all runs had must be there. So must a varying line whose form each run had once.
    """

    def __init__(self, runs: Sequence[list[str]]) -> None:
        self.common = Counter(runs[0])
        for lines in runs[1:]:
            self.common &= Counter(lines)
        self.varying_count = len(runs[0]) - self.common.total()

        by_form = [_by_form(Counter(lines) - self.common) for lines in runs]
        self.varying: dict[str, VaryingLine] = {}  # by their form
        for form in by_form[0]:
            if all(len(forms.get(form, [])) == 1 for forms in by_form):
                self.varying[form] = VaryingLine([forms[form][0] for forms in by_form])

    @property
    def has_a_result(self) -> bool:
        return _has_a_result(self.common, self.varying.values())

    def mismatch(self, output: Output) -> str:
        lines = Counter((output.text or "").splitlines())
        if self.common - lines:
            return "lacks a line"
        by_form = _by_form(lines - self.common)
        for form, varying in self.varying.items():
            if not any(varying.matches(line) for line in by_form.get(form, [])):
                return "lacks a line"
        return ""

    def left_out(self, name: str) -> str:
        if not self.varying_count:
            return f"the order of the lines of {name}"
        return f"parts of {text.counted(self.varying_count, 'line')} of {name}, and their order"


def _has_a_number(words: str) -> bool:
    return any(NUMBER.match(word[0]) for word in WORD.finditer(words))


def _has_a_result(steady: Iterable[str], varying: Iterable[VaryingLine]) -> bool:
    return any(map(_has_a_number, steady)) or any(line.has_a_result for line in varying)


def _by_form(lines: Counter[str]) -> dict[str, list[str]]:
    """A line's form is its words without its numbers."""
    by_form: dict[str, list[str]] = {}
    for line in lines.elements():
        form = " ".join(word for word in WORD.findall(line) if not NUMBER.match(word))
        by_form.setdefault(form, []).append(line)
    return by_form


def pattern_of(outputs: list[Output]) -> Pattern:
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
    return any_order if any_order.varying_count < len(by_line.varying) else by_line
