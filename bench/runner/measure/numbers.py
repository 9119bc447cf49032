"""Finds the whole numbers in a program's output, and how strongly each is offered as an answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from runner.children import COLOUR

MOST_LINES, LONGEST_LINE = 2500, 200  # from each end; answers are not in the middle of more
LONGEST_NUMBER = 19
SHORTEST_NUMBERED_LOG, SHORTEST_LOG = 6, 25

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
NOT_ITS_OWN = re.compile(r"(expect\w*|should be|want\w*|instead of|\bnot|!=)\W*$")


class Weight(IntEnum):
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


def readings(output: str, sizes: list[int]) -> Iterator[list[Number]]:
    """`sizes` are the steps that were asked for."""
    lines = [line for line in COLOUR.sub("", output).lower().splitlines() if re.search(r"\d", line)]
    del lines[MOST_LINES:-MOST_LINES]
    lines = [_short(line) for line in lines]
    forms = [re.sub(r"\s*-?\d+(?:[,_.]\d+)*\s*", "#", line).strip() for line in lines]
    in_logs = _log_lines(lines, forms, sizes)
    for pattern in READINGS:
        numbers = []
        for i in (i for i in range(len(lines)) if in_logs.get(i, True)):
            for number in _numbers_in(lines[i], i, forms[i], pattern, sizes):
                number.weight = min(number.weight, Weight.LOG) if i in in_logs else number.weight
                numbers.append(number)
        # A label that was copied without change, as in `part 1: 7` and then `part 1: 9`.
        labelled = [number for number in numbers if number.weight == Weight.LABELLED]
        if len(labelled) == len(sizes) == 2 and all(number.part != 2 for number in numbers):
            labelled[1].part = 2
        yield numbers


def is_unanswered(output: str, part: int, value: int) -> bool:
    """Whether the part has a label of its own, as in `Part 2: None`, but the value is not there.

    It may stand on the label's line or on any later one. A timing or an example is no answer.
    """
    text = COLOUR.sub("", output).lower()
    label = rf"\bpart[ _-]?(?:{part}|{('one', 'two')[part - 1]})(?: \([a-z ]*\))?[ \t]*[:=](.*)"
    lines = re.finditer(rf"(?m)^.{{0,{LONGEST_LINE}}}?{label}", text)
    said = [each for each in lines if not re.search(f"{EXAMPLE_WORDS.pattern}|{TIMING}", each[0])]
    if not said:
        return False
    has_value = str(value) in re.sub("[,_]", "", text[said[0].start() :])
    return not has_value or bool(NO_ANSWER.fullmatch(said[-1][1].strip()))


def _short(line: str) -> str:
    too_long = len(line) > 2 * LONGEST_LINE
    return f"{line[:LONGEST_LINE]} {line[-LONGEST_LINE:]}" if too_long else line


def _log_lines(lines: list[str], forms: list[str], sizes: list[int]) -> dict[int, bool]:
    """Each line of a log, and whether it is one that could hold an answer."""
    by_form: dict[str, list[int]] = defaultdict(list)
    for i, form in enumerate(forms):
        by_form[form].append(i)
    found = {}
    for form, same in by_form.items():
        integers = {
            i: [int(n[:LONGEST_NUMBER]) for n in re.findall(r"\d+", lines[i])] for i in same
        }
        numbered = all(integers[a][0] < integers[b][0] for a, b in pairwise(same))
        if len(same) < (SHORTEST_NUMBERED_LOG if numbered else SHORTEST_LOG):
            continue
        # Bare answers look just like a bare log, but that has no more lines than there are steps.
        log = same[: max(sizes) + 1] if form == "#" else same
        for place, i in enumerate(log, start=1):
            is_asked = not set(sizes).isdisjoint([place, *integers[i][:-1]])
            found[i] = is_asked or place in (1, len(log))
    return found


def _numbers_in(
    line: str, index: int, form: str, pattern: re.Pattern[str], sizes: list[int]
) -> Iterator[Number]:
    tokens, part, follows_label = list(pattern.finditer(line)), None, False
    first = opened = None  # where the first number is, and the bracket that is open
    is_example = EXAMPLE_WORDS.search(line)
    is_bare = not re.search(r"[a-z]", pattern.sub("", line))
    starts, ends = [t.start() for t in tokens[1:]] + [len(line)], [0] + [t.end() for t in tokens]
    for token, since, until in zip(tokens, ends, starts, strict=False):
        before, digits = line[since : token.start()], token["whole"] or token["number"]
        if brackets := re.findall(r"[][()]", before):
            opened = token.start() if brackets[-1] in "([" else None
        if token["label"]:
            part, follows_label = 2 if re.search(r"(2|two|b|ii)$", token["label"]) else 1, True
        if not digits:
            continue
        leading = re.findall(r"[a-z]+", re.split(r"[,;|]", before)[-1])
        words = (*leading, *re.findall(r"^[ \t]*([a-z]+)", line[token.end() : until]))
        value = re.sub("[,_]", "", digits)
        if len(value) <= LONGEST_NUMBER and not NOT_ITS_OWN.search(before):
            is_named = not ANSWER_WORDS.isdisjoint(words)
            is_measure = not MEASURE_WORDS.isdisjoint(leading[-2:])
            is_size = int(value) in sizes and SIZE_WORDS.search(" ".join(words))
            in_brackets = opened is not None and first is not None and first < opened
            if is_measure or is_size or in_brackets or is_example:
                weight = Weight.ASIDE
            elif part and (is_named or follows_label and LINKING_WORDS.issuperset(leading)):
                weight = Weight.LABELLED
            else:
                weight = Weight.OFFERED if is_bare or is_named else Weight.MENTIONED
            yield Number(int(value), index, part, weight, form, words, bool(token["whole"]))
        follows_label, first = False, token.start() if first is None else first
