"""`@FILE` on the command line stands for the options in that file."""

import io
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Refusal

MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class Argument:
    """An argument is one word of the command line, with the place that it came from."""

    word: str
    place: str = ""  # "FILE:LINE: ", unless it was typed

    @property
    def flag(self) -> str:
        """Gives the word without any "=VALUE"."""
        return self.word.partition("=")[0]

    def refusal(self, cause: str) -> Refusal:
        return Refusal(self.place + cause, placed=bool(self.place))


def expand(words: list[str], takes_value: Callable[[str], bool]) -> list[Argument]:
    """Replaces each `@FILE` with its words, unless it is the value of an option."""
    arguments: list[Argument] = []
    for word in words:
        is_value = bool(arguments) and takes_value(arguments[-1].word)
        if word.startswith("@") and not is_value:
            arguments += _arguments_in(word.removeprefix("@"))
        else:
            arguments.append(Argument(word))
    return arguments


def _arguments_in(name: str) -> list[Argument]:
    """Words are split as a shell would, with # for comments and \\ to continue a line."""
    arguments = []
    for number, line in enumerate(_read(name).splitlines(), start=1):
        place = f"{name}:{number}: "
        try:
            words = _split(line.rstrip().removesuffix("\\"))
        except ValueError as error:
            raise Refusal(f"{place}{str(error).lower()}", placed=True) from error
        arguments += [Argument(word, place) for word in words]
    return arguments


def _read(name: str) -> str:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise Refusal(f"@{name}: is over the limit of {MOST_BYTES >> 20} MiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise Refusal(f"@{name}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"@{name}: byte {error.start} is not UTF-8 text; save it as UTF-8") from error


def _split(line: str) -> list[str]:
    """Only a # at the start of a word begins a comment. A solver may be called `c#`."""
    stream = io.StringIO(line)
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    words = []
    while not line[stream.tell() :].lstrip().startswith("#"):
        word = lexer.get_token()
        if word is None:
            break
        words.append(word)
    return words
