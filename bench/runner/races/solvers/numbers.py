"""This finds the numbers in a solver's output, and how strongly each is offered as an answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from runner.measure.calls import COLOUR_CODE

# Only this much is read from each end of the output and of a line. No answer lies deeper.
MOST_LINES = 2500
LONGEST_LINE = 200
LONGEST_NUMBER = 19
# This many lines of one form are a log, and fewer are enough if their first numbers rise.
SHORTEST_LOG = 25
SHORTEST_NUMBERED_LOG = 6

# A token is a label, a number, or something with digits that is neither and is passed over.
_TOKENS = r"""
      (?<![a-z]) parts? [ ]* 1 [ ]* (?:[,&+/]|and) [ ]* (?:part [ ]*)? 2 (?!\d)  # Parts 1 and 2
    | (?P<label> (?<![a-z]) (?:
          (?:part|pt|p|star|task) [ \t#._-]* 0?[12] (?!\d|,\d{3})
        | part [ _-]? (?:one|two|a|b|ii?) \b
        | (?:answer|solution|result|puzzle|problem) [ \t#._-]* [12] (?=[ \t]*[:=)]) ))
    | (?<![a-z]) (?:day|d) [ \t#._-]* (?:[12]\d) (?!\d|,\d{3})                 # a puzzle's day
    | (?<![a-z]) (?:day|turn|puzzle|problem) [ \t#._-]* \d[\d,_]{0,20} (?=[ \t]*[:=)])
    | (?<![a-z]) (?:aoc|advent[ ]of[ ]code) [ \t#._-]* 2020 (?!\d)
    | \d{1,20} (?:,\d{3}){0,6} (?:st|nd|rd|th) \b                               # 2020th
    | \d{1,20} (?:,\d{3}){0,6} (?:\.\d+)? [ ]?                                  # 12 ms, 3 MB
        (?: (?:[nuµμm]?s|(?:nano|micro|milli|[num])?sec(?:ond)?s?|min(?:ute)?s?|[kmg]i?b) \b | % )
    | \d{1,2} (?::\d\d){2} (?:\.\d+)? | \d{1,2} : \d\d \. \d+                   # 0:00:01.25
    | (?P<whole> \d+ ) \. 0+ (?![\de]|\.\d)                                     # 527.0
    | \d+ (?:\.\d+)+ (?:e[+-]?\d+)?                                             # 0.436
    | (?<![\w:=-]) - \d+ | (?<=[:=]) - \d+                                      # -436
    | (?P<number> NUMBER )
"""
# A comma may part two answers or group the digits of one, so an output has two readings.
READINGS = [
    re.compile(_TOKENS.replace("NUMBER", number), re.IGNORECASE | re.VERBOSE | re.ASCII)
    for number in (r"\d{1,3}(?:[,_]\d{3})+(?!\d) | \d+", r"\d+")
]
ANSWER_WORDS = {"answer", "ans", "result", "solution", "black", "spoken", "final"}
LINKING_WORDS = ANSWER_WORDS | {"is", "the"}
MEASURE_WORDS = {"time", "timing", "took", "elapsed", "duration", "runtime", "memory"}
SIZE_WORDS = re.compile(r"day|turn|step|round|number|iteration|generation")
EXAMPLE_WORDS = re.compile(r"example|sample\b|(?<![a-z])test")
TIMING = r"\d ?(?:[nuµμm]?s|sec|milli|micro|nano)|\d:\d\d"
NO_ANSWER = re.compile(r"\W*(none|null|nil|nan|undefined|nothing|todo|error|n/a)\W*|\?+|-\d+")
LABEL_OF_PART_2 = re.compile(r"(2|two|b|ii)$")
NOT_ITS_OWN = re.compile(r"(expect\w*|should be|want\w*|instead of|\bnot|!=)\W*$")


class Weight(IntEnum):
    """A number's weight says how strongly it is offered as an answer."""

    ASIDE = 0  # a timing, a size, an example's answer, or in brackets after another number
    LOG = 1  # on one of many lines of the same form
    MENTIONED = 2  # among words that say nothing either way
    OFFERED = 3  # with no words at all, or with one such as "answer"
    LABELLED = 4  # as in "Part 2: 3700"


@dataclass(eq=False)
class Number:
    value: int
    line: int
    part: int | None  # that of the label before it on its line
    weight: Weight
    form: str  # of its line, with the numbers taken out
    words: tuple[str, ...]  # those next to it
    is_float: bool


@dataclass(frozen=True)
class OutputLine:
    index: int
    text: str
    form: str  # the text with its numbers taken out, which all the lines of a log share


def readings(output: str, sizes: list[int]) -> Iterator[list[Number]]:
    """Gives the numbers in each way of reading the output. `sizes` are the steps asked for."""
    lines = _lines_with_digits(output)
    in_logs = _log_lines(lines, sizes)
    for pattern in READINGS:
        numbers = []
        for line in lines:
            if line not in in_logs:
                numbers += _numbers_in(line, pattern, sizes)
            elif in_logs[line]:
                for number in _numbers_in(line, pattern, sizes):
                    number.weight = min(number.weight, Weight.LOG)
                    numbers.append(number)
        if len(sizes) == 2:
            _mend_a_copied_label(numbers)
        yield numbers


def is_unanswered(output: str, part: int, value: int) -> bool:
    """Tells whether the part has a label, as in `Part 2: None`, but the value is not there.

    The value may stand on the label's line or on any later one. A timing or an example is no label.
    """
    text = COLOUR_CODE.sub("", output).lower()
    word = "one" if part == 1 else "two"
    label = rf"\bpart[ _-]?(?:{part}|{word})(?: \([a-z ]*\))?[ \t]*[:=](?P<rest>.*)"
    labelled = []
    for line in re.finditer(rf"(?m)^.{{0,{LONGEST_LINE}}}?{label}", text):
        if not EXAMPLE_WORDS.search(line[0]) and not re.search(TIMING, line[0]):
            labelled.append(line)
    if not labelled:
        return False
    from_the_label_on = re.sub("[,_]", "", text[labelled[0].start() :])
    if str(value) not in from_the_label_on:
        return True
    return bool(NO_ANSWER.fullmatch(labelled[-1]["rest"].strip()))


def _lines_with_digits(output: str) -> list[OutputLine]:
    texts = COLOUR_CODE.sub("", output).lower().splitlines()
    texts = [text for text in texts if re.search(r"\d", text)]
    del texts[MOST_LINES:-MOST_LINES]
    lines = []
    for index, text in enumerate(texts):
        if len(text) > 2 * LONGEST_LINE:
            text = f"{text[:LONGEST_LINE]} {text[-LONGEST_LINE:]}"
        form = re.sub(r"\s*-?\d+(?:[,_.]\d+)*\s*", "#", text).strip()
        lines.append(OutputLine(index, text, form))
    return lines


def _mend_a_copied_label(numbers: list[Number]) -> None:
    """A solver may print `part 1: 7` and then `part 1: 9`. The second means part 2."""
    labelled = [number for number in numbers if number.weight == Weight.LABELLED]
    if len(labelled) == 2 and all(number.part != 2 for number in numbers):
        labelled[1].part = 2


def _log_lines(lines: list[OutputLine], sizes: list[int]) -> dict[OutputLine, bool]:
    """Gives each line of a log, and whether it could hold an answer.

    That is so for the first, the last, and any for a step that was asked for.
    """
    by_form: dict[str, list[OutputLine]] = defaultdict(list)
    for line in lines:
        by_form[line.form].append(line)

    found = {}
    for form, log in by_form.items():
        if not _is_a_log(log):
            continue
        if form == "#":
            # Bare answers look just like a bare log, but that has no more lines than steps.
            log = log[: max(sizes) + 1]
        for place, line in enumerate(log, start=1):
            steps = [place, *_integers_in(line)[:-1]]
            is_asked_for = any(step in sizes for step in steps)
            found[line] = is_asked_for or place in (1, len(log))
    return found


def _is_a_log(alike: list[OutputLine]) -> bool:
    firsts = [_integers_in(line)[:1] for line in alike]
    is_numbered = all(earlier < later for earlier, later in pairwise(firsts))
    return len(alike) >= (SHORTEST_NUMBERED_LOG if is_numbered else SHORTEST_LOG)


def _integers_in(line: OutputLine) -> list[int]:
    return [int(digits[:LONGEST_NUMBER]) for digits in re.findall(r"\d+", line.text)]


def _numbers_in(line: OutputLine, pattern: re.Pattern[str], sizes: list[int]) -> list[Number]:
    reader = _LineReader(line, pattern, sizes)
    tokens = list(pattern.finditer(line.text))
    # The text between the tokens, with what stands before the first and after the last.
    gaps = []
    end = 0
    for token in tokens:
        gaps.append(line.text[end : token.start()])
        end = token.end()
    gaps.append(line.text[end:])

    numbers = []
    for token, (before, after) in zip(tokens, pairwise(gaps), strict=True):
        if number := reader.read(token, before, after):
            numbers.append(number)
    return numbers


class _LineReader:
    """This reads the tokens of one line from left to right, and remembers what it has passed."""

    def __init__(self, line: OutputLine, pattern: re.Pattern[str], sizes: list[int]) -> None:
        self.line = line
        self.sizes = sizes
        self.is_example = bool(EXAMPLE_WORDS.search(line.text))
        self.is_bare = not re.search(r"[a-z]", pattern.sub("", line.text))
        self.part: int | None = None  # of the last label
        self.follows_label = False  # with no number in between
        self.has_passed_a_number = False
        self.is_in_brackets = False  # that opened after a number

    def read(self, token: re.Match[str], before: str, after: str) -> Number | None:
        if brackets := re.findall(r"[][()]", before):
            self.is_in_brackets = brackets[-1] in "([" and self.has_passed_a_number
        if token["label"]:
            self.part = 2 if LABEL_OF_PART_2.search(token["label"]) else 1
            self.follows_label = True
        if not token["whole"] and not token["number"]:
            return None
        number = self._number(token, before, after)
        self.follows_label = False
        self.has_passed_a_number = True
        return number

    def _number(self, token: re.Match[str], before: str, after: str) -> Number | None:
        digits = re.sub("[,_]", "", token["whole"] or token["number"])
        if len(digits) > LONGEST_NUMBER or NOT_ITS_OWN.search(before):
            return None
        last_clause = re.split(r"[,;|]", before)[-1]
        leading = re.findall(r"[a-z]+", last_clause)
        words = (*leading, *re.findall(r"^[ \t]*([a-z]+)", after))
        return Number(
            value=int(digits),
            line=self.line.index,
            part=self.part,
            weight=self._weight(int(digits), leading, words),
            form=self.line.form,
            words=words,
            is_float=bool(token["whole"]),
        )

    def _weight(self, value: int, leading: list[str], words: tuple[str, ...]) -> Weight:
        is_measure = not MEASURE_WORDS.isdisjoint(leading[-2:])
        is_size = value in self.sizes and SIZE_WORDS.search(" ".join(words))
        if is_measure or is_size or self.is_in_brackets or self.is_example:
            return Weight.ASIDE
        is_called_an_answer = not ANSWER_WORDS.isdisjoint(words)
        is_right_after_label = self.follows_label and LINKING_WORDS.issuperset(leading)
        if self.part and (is_called_an_answer or is_right_after_label):
            return Weight.LABELLED
        return Weight.OFFERED if self.is_bare or is_called_an_answer else Weight.MENTIONED
