"""The judge checks the last answer that a solver prints for each part.

The right number must be in the output, and no other may be offered in its place. Another number
takes its place if only that one has a label, or if it comes later and is offered as strongly.
numbers.py says how strongly each number is offered.
"""

from runner.errors import Failure
from runner.model import Answer, Status
from runner.races.solvers.numbers import Number, Weight, is_unanswered, readings

MOST_ALIKE = 24  # among more numbers of one form, the right one could be there by chance
MOST_SHOWN = 6
FOR_BOTH_PARTS = (
    "print `Part 1:` and `Part 2:` before the answers, or end the command with `| tail -n 2`"
)
FOR_ONE_ANSWER = "print the answer last, or use `| head`"


class OtherNumbers(Failure):
    """A solver's output came down to numbers other than the right answers."""

    def __init__(self, status: Status, detail: str, given: list[int]) -> None:
        shown = [str(value) for value in given[-MOST_SHOWN:]]
        if len(given) > MOST_SHOWN:
            shown.insert(0, "...")
        super().__init__(status, detail, f"It gave {', '.join(shown)}.")
        self.given = given


def numbers_given(failure: Failure) -> list[int]:
    return failure.given if isinstance(failure, OtherNumbers) else []


def require(output: str, expected: list[Answer], part: int | None = None) -> None:
    """Raises Failure unless the output gives the expected answers.

    Those are both parts, or the one for `part`, or with no part the one for the size asked for.
    """
    values = [answer.value for answer in expected]
    parts: list[int | None] = [1, 2] if len(expected) == 2 else [part]
    every_reading = list(readings(output, [answer.at for answer in expected]))
    if not any(_gives(numbers, values, part) for numbers in every_reading):
        raise _failure(every_reading[0], values, parts)
    for each, value in zip(parts, values, strict=True):
        if each and is_unanswered(output, each, value):
            raise Failure(Status.WRONG, f"its last word on part {each} is not {value}")


def _gives(numbers: list[Number], values: list[int], part: int | None) -> bool:
    if len(values) == 2:
        second = _answer_to(2, values[1], numbers)
        return second is not None and _gives_part_1(values[0], numbers, second)
    if part:
        return _answer_to(part, values[0], numbers) is not None
    return _ends_with(values[0], numbers)


def _ends_with(value: int, numbers: list[Number]) -> bool:
    """Given a size, a solver's answer is its last number, or its last whole one outside a log."""
    said = [number for number in numbers if number.weight > Weight.ASIDE] or numbers
    whole = [number for number in said if not number.is_float and number.weight > Weight.LOG]
    return any(number.value == value for number in said[-1:] + whole[-1:])


def _answer_to(part: int, value: int, numbers: list[Number]) -> Number | None:
    """Finds where the value stands as that part's answer, unless another number displaces it."""
    candidates = [number for number in numbers if number.part in (part, None)]
    right = _strongest(value, candidates)
    if not right:
        return None
    later = set(candidates[candidates.index(right) + 1 :])
    for rival in _rivals(right, candidates):
        if _displaces(rival, right, is_later=rival in later):
            return None
    return right


def _gives_part_1(value: int, numbers: list[Number], second: Number) -> bool:
    """Part 1's answer has its label, or else stands before part 2's."""
    before_second = set(numbers[: numbers.index(second)])
    candidates = []
    for number in numbers:
        if number.part == 1 or (number.part is None and number in before_second):
            candidates.append(number)
    right = _strongest(value, candidates)
    if not right or sum(number.form == right.form for number in candidates) > MOST_ALIKE:
        return False

    later = set(candidates[candidates.index(right) + 1 :])
    for rival in _rivals(right, candidates):
        # Examples and timings stand between the two answers, so there only a label makes a rival.
        if _displaces(rival, right, is_later=rival in later and rival.part == 1):
            return False
        if right.weight == Weight.LOG and rival.weight >= Weight.OFFERED:
            return False
    return True


def _strongest(value: int, numbers: list[Number]) -> Number | None:
    """Finds where the value is offered most strongly, and of those places the last."""
    places = [number for number in reversed(numbers) if number.value == value]
    return max(places, key=lambda number: number.weight, default=None)


def _rivals(right: Number, numbers: list[Number]) -> list[Number]:
    """Gives the other numbers that a reader could take for the answer."""
    others = [each for each in numbers if each.value != right.value and each.weight > Weight.LOG]
    return [number for number in others if right.is_float or not number.is_float]


def _displaces(rival: Number, right: Number, is_later: bool) -> bool:
    if rival.weight == Weight.LABELLED and right.weight < Weight.LABELLED:
        return True
    if right.weight == Weight.ASIDE and rival.line == right.line:
        return rival.weight >= Weight.OFFERED
    if not is_later:
        return False
    is_alike = (rival.form, rival.words) == (right.form, right.words)
    is_as_strong = rival.weight >= max(right.weight, Weight.OFFERED)
    return is_alike or is_as_strong or right.weight == Weight.LOG


def _failure(numbers: list[Number], values: list[int], parts: list[int | None]) -> Failure:
    wanted = " then ".join(str(value) for value in values)
    given = _comes_down_to(numbers, parts)
    if not given:
        return Failure(Status.WRONG, f"did not give {wanted}, or any number on standard output")

    if len(values) < len(given) <= MOST_ALIKE and _holds_in_order(given, values):
        advice = FOR_BOTH_PARTS if len(values) == 2 else FOR_ONE_ANSWER
        detail = f"printed {wanted}, but perhaps not as its answers; {advice}"
        return OtherNumbers(Status.UNCLEAR, detail, given)

    detail = f"did not give {wanted}"
    if len(values) == 2 and len(given) != 2 and given[-1] in values:
        detail += f"; if it solves only that part, add --part {values.index(given[-1]) + 1}"
    return OtherNumbers(Status.WRONG, detail, given)


def _comes_down_to(numbers: list[Number], parts: list[int | None]) -> list[int]:
    """Gives the labelled answers if every part has one, or else all that could be answers."""
    said = [number for number in numbers if number.weight > Weight.LOG] or numbers
    labelled = {number.part: number.value for number in said if number.weight == Weight.LABELLED}
    if all(part in labelled for part in parts):
        return [labelled[part] for part in parts]
    return [number.value for number in said]


def _holds_in_order(given: list[int], values: list[int]) -> bool:
    rest = given
    for value in values:
        if value not in rest:
            return False
        rest = rest[rest.index(value) + 1 :]
    return True
