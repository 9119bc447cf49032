"""Holds an outside program to its last word on each part.

The right number must be in the output, and no other may be offered in its place: none with a
label that it lacks, and none later that is offered as strongly. numbers.py weighs each number.
"""

from runner.errors import Failure
from runner.measure.numbers import Number, Weight, is_unanswered, readings
from runner.model import Answer, Status

MOST_ALIKE = 24  # among more numbers of one form, the right one could be there by chance
NARROWING = (
    "print `Part 1:` and `Part 2:` before the answers, or end the command with `| tail -n 2`"
)


def require(output: str, expected: list[Answer], part: int | None = None) -> None:
    """Raises Failure unless it gives both answers, or the one for `part`, or its size's."""
    every = list(readings(output, [answer.at for answer in expected]))
    if not any(_gives(numbers, [answer.value for answer in expected], part) for numbers in every):
        raise _failure(every[0], expected, part)
    for each, answer in zip([1, 2] if len(expected) == 2 else [part], expected, strict=True):
        if each and is_unanswered(output, each, answer.value):
            raise Failure("wrong", f"its last word on part {each} is not {answer.value}")


def _gives(numbers: list[Number], values: list[int], part: int | None) -> bool:
    if len(values) == 1 and part is None:
        # Given a size, a program's last number is its answer.
        said = [number for number in numbers if number.weight > Weight.ASIDE] or numbers
        whole = [number for number in said if not number.is_float and number.weight > Weight.LOG]
        return values[0] in [each[-1].value for each in (said, whole) if each]
    pool = [number for number in numbers if number.part in (part or 2, None)]
    last = _final(pool, values[-1])
    later = set(_after(pool, last))
    if not last or any(_displaces(other, last, other in later) for other in _rivals(pool, last)):
        return False
    if len(values) == 1:
        return True
    earlier = numbers[: _place(numbers, last)]
    pool = [n for i, n in enumerate(numbers) if n.part == 1 or (not n.part and i < len(earlier))]
    first = _final(pool, values[0])
    if not first or sum(number.form == first.form for number in pool) > MOST_ALIKE:
        return False
    # Unlabelled numbers between the two answers are no rivals: examples and timings stand there.
    later = set(_after(pool, first))
    return not any(
        _displaces(other, first, other in later and other.part == 1)
        or (first.weight == Weight.LOG and other.weight >= Weight.OFFERED)
        for other in _rivals(pool, first)
    )


def _final(numbers: list[Number], value: int) -> Number | None:
    """The strongest and last place where the value stands."""
    same = (number for number in reversed(numbers) if number.value == value)
    return max(same, key=lambda number: number.weight, default=None)


def _place(numbers: list[Number], number: Number | None) -> int:
    return numbers.index(number) if number else len(numbers)


def _after(numbers: list[Number], number: Number | None) -> list[Number]:
    return numbers[_place(numbers, number) + 1 :]


def _rivals(pool: list[Number], right: Number) -> list[Number]:
    others = (n for n in pool if n.value != right.value and n.weight > Weight.LOG)
    return [number for number in others if right.is_float or not number.is_float]


def _displaces(other: Number, right: Number, is_later: bool) -> bool:
    if other.weight == Weight.LABELLED and right.weight < Weight.LABELLED:
        return True
    if right.weight == Weight.ASIDE and other.line == right.line:
        return other.weight >= Weight.OFFERED
    alike = (other.form, other.words) == (right.form, right.words)
    as_strong = other.weight >= max(right.weight, Weight.OFFERED)
    return is_later and (alike or as_strong or right.weight == Weight.LOG)


def _failure(numbers: list[Number], expected: list[Answer], part: int | None) -> Failure:
    wanted = " then ".join(str(answer.value) for answer in expected)
    said = [number for number in numbers if number.weight > Weight.LOG] or numbers
    if not said:
        return Failure("wrong", f"did not give {wanted}, or any number on standard output")
    labelled = {n.part: n.value for n in said if n.weight == Weight.LABELLED}
    parts = [1, 2] if len(expected) == 2 else [part]
    is_labelled = all(each in labelled for each in parts)
    found = [labelled[each] for each in parts] if is_labelled else [n.value for n in said]
    rest = iter(found)
    status: Status = "wrong"
    detail = f"did not give {wanted}"
    if len(expected) < len(found) <= MOST_ALIKE and all(each.value in rest for each in expected):
        how = NARROWING if len(expected) == 2 else "print the answer last, or use `| head`"
        status, detail = "unclear", f"printed {wanted}, but perhaps not as its answers; {how}"
    elif len(expected) == 2 and len(found) != 2:
        alone = [i for i, answer in enumerate(expected, 1) if found[-1:] == [answer.value]]
        detail += f"; if it solves only that part, add --part {alone[0]}" if alone else ""
    shown = ", ".join(["..."] * (len(found) > 6) + [str(value) for value in found[-6:]])
    failure = Failure(status, detail, f"It gave {shown}.")
    failure.found = found
    return failure
