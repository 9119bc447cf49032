"""Each workload gets a file for its input here, and the answers that contenders are held to."""

import errno
import hashlib
import sys
from dataclasses import dataclass, field
from pathlib import Path

from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, EXIT_USAGE, Refusal
from runner.measure import children
from runner.measure.build import PATIENCE_SECONDS
from runner.model import Answer
from runner.races.lesson.library import Library
from runner.races.lesson.puzzles import Puzzle, PuzzleWorkload, Recipe, Size

MOST_INPUT_BYTES = 256 << 20


def read_input(name: str) -> bytes:
    """Reads one byte past the limit, which is enough for the parser to refuse an endless stream."""
    if not name:
        raise Refusal("the name of an input file is empty")
    if name == "-":
        return sys.stdin.buffer.read(MOST_INPUT_BYTES + 1) if sys.stdin else b""
    try:
        with Path(name).open("rb") as file:
            return file.read(MOST_INPUT_BYTES + 1)
    except OSError as error:
        cause = "is a folder, not a file" if error.errno == errno.EISDIR else error.strerror
        raise Refusal(f"{name}: {cause}") from error


@dataclass(frozen=True)
class Inputs:
    library: Library
    scratch: Path
    texts: dict[str, bytes] = field(default_factory=dict)  # the user's own inputs, by puzzle

    def generated(self, puzzle: Puzzle, recipe: Recipe) -> bytes:
        words = ["gen", puzzle.name, f"--shape={recipe.shape}", f"--seed={recipe.seed}"]
        return self.library.build.ask(*words).encode()

    def workload(
        self, puzzle: Puzzle, recipe: Recipe, size: Size, text: bytes = b""
    ) -> PuzzleWorkload:
        """Makes a workload of the recipe's input, or of `text` if there is any."""
        text = text or self.generated(puzzle, recipe)
        path = self._saved(text)
        is_on_record = recipe.work and size == (recipe.last or None)
        if is_on_record:
            steps = [recipe.last] if recipe.last else puzzle.parts
            answers = [Answer(at, value) for at, value in zip(steps, recipe.values, strict=False)]
            work = recipe.work
        else:
            answers = self.library.agreed_answers(puzzle, path, size)
            work = self.library.work(puzzle, path, answers[-1].at)

        last = answers[-1].at
        kind_of_input = puzzle.shapes.get(recipe.shape, "your choice")
        return PuzzleWorkload(
            topic=puzzle.name,
            name=recipe.name,
            summary=f"{kind_of_input}, {last:,} {puzzle.unit}s",
            shape=recipe.shape,
            size=last,
            work=work,
            input_sha256=hashlib.sha256(text).hexdigest(),
            answers=answers,
            headline=size is None,
            fits_in_cache=recipe.fits_in_cache,
            puzzle=puzzle,
            path=path,
            is_long=recipe.is_long,
            max_memory=recipe.max_memory,
        )

    def require_valid(self, puzzle: Puzzle, name: str, text: bytes) -> None:
        """Passes on the reader's error or notice, under the name that the user gave the input."""
        path = self._saved(text)
        command = [str(self.library.build.cli), puzzle.name, str(path), *puzzle.size_option(1)]
        done = children.run(command, PATIENCE_SECONDS)
        message = done.err.strip().replace(str(path), "<stdin>" if name == "-" else name)
        if done.code != 0:
            code = done.code if done.code in (EXIT_USAGE, EXIT_TOO_BIG) else EXIT_FAILURE
            raise Refusal(message or f"layoutbench {done.ending()}", code, placed=True)
        if message:
            print(message, file=sys.stderr)

    def _saved(self, text: bytes) -> Path:
        """Contenders get a copy, because a pipe can be read only once and a file may change."""
        path = self.scratch / f"input-{hashlib.sha256(text).hexdigest()[:12]}.txt"
        path.write_bytes(text)
        return path
