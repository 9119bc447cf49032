"""A subject is a program whose struct is raced. It is built many times, each under a name."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relayout import layouts
from relayout.compilers import Compilers
from relayout.count import AccessCounts, Observed, Tally
from relayout.read import NotFound
from runner import progress
from runner.errors import Refusal
from runner.measure import children
from runner.measure.calls import Finished
from runner.measure.contender import Contender, new_row
from runner.model import Harness, Role, Row, Run, Status, Topic, Workload

TOPIC = "struct"
AS_WRITTEN = "aos"
ASKING_SECONDS = 120
# The counting build is slow, so its run may take this many times as long as the program's own.
COUNTING_SLOWDOWN = 50
NOT_COUNTED = "What memcpy, qsort and their like do with whole records is not counted."


@dataclass(frozen=True)
class Entrant:
    """An entrant is a layout that gets a row, whether it came through its checks or not."""

    name: str
    summary: str
    record_size: int
    reference: str  # the build whose results it must give in every run
    why_it_is_left_out: str = ""

    def row_on(self, workload: Workload, harness: Harness) -> Row:
        role = Role.CONTROL if self.name == layouts.CONTROL else Role.BACKEND
        row = new_row(workload, harness, self.name, role, self.summary)
        if self.why_it_is_left_out:
            row.result.status = Status.SKIPPED
            row.result.detail = self.why_it_is_left_out
        return row


@dataclass(frozen=True)
class Difference:
    """A difference is how one build's run failed to match another's."""

    what: str  # as a clause, such as "its standard output differs at line 3"
    ran_to_its_end: bool  # and so may differ only in its rounding


@dataclass(frozen=True)
class Counted:
    """This is what came of running the counting build."""

    last: Observed  # in its last run
    in_all: AccessCounts  # which says what each site can meet
    in_timed_work: AccessCounts  # which gives the heat
    difference: Difference | None  # only if it did not run to its end


class Subject(ABC):
    struct_name: str
    root: Path  # the places in its source are given relative to this
    notes: list[str]  # for the report
    read_only: Path | None = None  # a folder that no build may write into
    own_file = ""  # a source of ours, which the user must never be told to change
    own_flags: Sequence[str] = ()  # of ours, which are not shown as the user's
    # Under these flags a compiler rounds the same in every layout, however it vectorises.
    exact_flags: Sequence[str] = ("-fno-fast-math", "-ffp-contract=off")

    @abstractmethod
    def build(self, name: str, compilers: Compilers) -> Finished:
        """Builds it afresh under that name, with the orders that the compilers have been given."""

    def discard(self, name: str) -> None:  # noqa: B027 (a small build can stay)
        """Frees the room of a build that will not run again."""

    @abstractmethod
    def why_it_does_not_build(self, done: Finished) -> Refusal:
        """Says so of the program as written."""

    @abstractmethod
    def why_it_lacks_the_struct(self, not_found: NotFound, compiled: int) -> Refusal:
        """`compiled` is the number of C files that the build compiled."""

    @abstractmethod
    def learn_what_is_right(self, compiler: str) -> None:
        """Runs the program as written. Raises Refusal unless that can be raced."""

    @abstractmethod
    def count(self, name: str, tally: Tally) -> Counted:
        """Runs the counting build."""

    @abstractmethod
    def difference(self, name: str, reference: str, is_exact: bool = False) -> Difference | None:
        """Runs one build, and holds it to the results of another."""

    @abstractmethod
    def why_nothing_was_accessed(self) -> Refusal:
        """Says so of a run that used no record at all."""

    def require_compiled_work(self, compilers: Compilers) -> None:  # noqa: B027 (only for a step)
        """Raises Refusal if the compiler deleted the accesses that were counted."""

    @abstractmethod
    def topic(self, title: str) -> Topic:
        """Gives the topic of its rows."""

    @abstractmethod
    def contenders(self, entrants: list[Entrant]) -> list[Contender]:
        """Makes a contender of each entrant, on each of its workloads."""

    @abstractmethod
    def count_with_cachegrind(self, run: Run) -> None:
        """Adds simulated counts to the rows of its main workload."""


def ask(command: Sequence[str | Path]) -> str | None:
    """This is how bench/relayout runs a tool."""
    done = children.run(command, ASKING_SECONDS)
    return done.out if done.code == 0 else None


def show_progress(text: str) -> None:
    children.raise_if_interrupted()
    progress.show(text)
