"""`@FILE` on the command line stands for the options in that file."""

import io
import shlex
from collections.abc import Callable
from pathlib import Path

from runner.errors import Refusal

MOST_BYTES = 1 << 20


def expand(words: list[str], takes_value: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Each word, with the place that it came from, as `FILE:LINE: ` or nothing."""
    found: list[tuple[str, str]] = []
    for word in words:
        is_value = bool(found) and takes_value(found[-1][0])
        found += _read(word[1:]) if word[:1] == "@" and not is_value else [(word, "")]
    return found


def _read(name: str) -> list[tuple[str, str]]:
    """Words are split as a shell would, with # for comments and \\ to continue a line."""
    try:
        with Path(name).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise Refusal(f"@{name}: is over the limit of {MOST_BYTES >> 20} MiB")
        lines = data.decode("utf-8-sig").splitlines()
    except OSError as error:
        raise Refusal(f"@{name}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"@{name}: byte {error.start} is not UTF-8 text; save it as UTF-8") from error
    found = []
    for number, line in enumerate(lines, start=1):
        place = f"{name}:{number}: "
        try:
            found += [(word, place) for word in _split(line.rstrip().removesuffix("\\"))]
        except ValueError as error:
            raise Refusal(f"{place}{str(error).lower()}", placed=True) from error
    return found


def _split(line: str) -> list[str]:
    """shlex would start a comment within a word too, as in the name of `puzzle:c#=./solve`."""
    stream, words = io.StringIO(line), []
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    while not line[stream.tell() :].lstrip().startswith("#"):
        if (word := lexer.get_token()) is None:
            break
        words.append(word)
    return words
