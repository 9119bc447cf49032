"""These classes are what a run records. run.json holds them, and all else is derived from it."""

from dataclasses import dataclass, field
from enum import Enum

FORMAT_VERSION = 2
DEFAULT_THRESHOLD = 0.10
MIN_ROUNDS = 6  # with five, even the smallest and largest value miss the median 1 time in 16

# Two shapes of workload are not a puzzle's own.
YOURS = "yours"  # the user's input or size
FOR_OUTSIDE = "outside"  # for a solver that brings its own input, or solves only part 1

# A row asks for huge pages, unless it is there to show what small ones cost.
USUAL_PAGES = "auto"
SMALL_PAGES = "small"

# run.json has other names for these fields.
STORED_NAMES = {"topic": "puzzle", "topics": "problems"}
# A field may have either of these as its metadata.
INLINE = {"inline": True}  # in run.json, its fields stand among those of its owner
NOT_STORED = {"stored": False}


class Word(str, Enum):
    """This is an enum whose members are stored and printed as their values."""

    def __str__(self) -> str:
        return str(self.value)


class Harness(Word):
    """A row is timed in one of these two ways."""

    IN_PROCESS = "in-process"
    WHOLE_PROCESS = "whole-process"


class Role(Word):
    """A row's role says why it is in the run, and so whether it is ranked."""

    BACKEND = "backend"  # a layout: built in, a plug-in, or one of a user's struct
    AUTO = "auto"  # whichever back end `auto` chose; not ranked
    OUTSIDE = "outside"  # a command, a --vs solver, or a puzzle's peer
    PARSER = "parser"  # parsing alone; not ranked
    LIMIT = "limit"  # a puzzle's lower bound; not ranked
    CONTROL = "control"  # a user's struct, unchanged but rewritten like its layouts; not ranked
    TWIN = "twin"  # the row named by `of`, timed again; only runs of format 1 have these
    BASELINE = "baseline"  # the row named by `of`, in its earlier version


class Status(Word):
    """A row's status says whether it has a time, and if not, why."""

    OK = "ok"
    WRONG = "wrong"
    UNCLEAR = "unclear"  # it printed the right numbers, but perhaps not as its answers
    CRASHED = "crashed"
    TIMED_OUT = "timed-out"
    FLOODED = "flooded"  # it printed more than is kept
    OVER_TIME = "over-time"  # it is too slow for this size within the tier's time
    OVER_MEMORY = "over-memory"  # it declined with exit 3
    SKIPPED = "skipped"  # it can't run on this machine or in this build
    MISSING = "missing"  # the run ended before its first sample

    @property
    def is_fault(self) -> bool:
        """Tells whether the contender is to blame."""
        return self in FAULTS


FAULTS = (Status.WRONG, Status.UNCLEAR, Status.CRASHED, Status.TIMED_OUT, Status.FLOODED)


@dataclass
class Cache:
    name: str  # "L1d", "L2", "L3"
    bytes: int


@dataclass
class Machine:
    """This describes the machine and the build that a run was timed on."""

    cpu: str
    cores: int
    caches: list[Cache]
    isa: list[str]
    memory_bytes: int
    kernel: str
    huge_page_mode: str
    governor: str
    load: float
    compiler: str
    flags: str
    commit: str  # ends in "-dirty" if the tree had changes
    tools: dict[str, str]  # the version of each
    counters_missing: str = ""  # why there are no hardware counters


@dataclass(frozen=True)
class Topic:
    """A topic is what a group of rows race at: a puzzle, the user's commands, or a struct."""

    name: str
    title: str
    subject: str = ""  # a few words to follow the title
    unit: str = ""  # what a workload's size counts, such as "day"; empty if it has no size
    work_unit: str = ""  # what a time is divided by, such as "tile"


@dataclass
class Backend:
    """This is what a back end says of itself. layoutbench.h explains the fields."""

    topic: str
    name: str
    summary: str = ""
    skipped: str = ""  # why it can't run here
    threaded: bool = False
    builds_on: str = ""
    change: str = ""
    family: str = ""
    shows_pages: bool = False
    uses_avx512: bool = False
    delegates: bool = False
    plugin: bool = False
    preference: int = 0
    colour: int = 0  # the one that it asks for


@dataclass
class Answer:
    at: int  # the step, such as a turn or a day
    value: int


@dataclass
class Workload:
    """A workload is one piece of work that every contender gets: an input at a size."""

    topic: str
    name: str  # unique within its topic
    summary: str
    shape: str  # workloads of one topic and shape form a sweep over `size`
    size: int  # in the topic's unit
    work: int  # in the topic's work unit
    input_sha256: str
    answers: list[Answer]  # the right ones
    headline: bool = False  # the topic at its real size
    fits_in_cache: bool = False  # so its time is all work, and no waiting for memory

    @property
    def is_featured(self) -> bool:
        """Tells whether the user cares for it in itself, and not as one size in a sweep."""
        return self.headline or self.shape in (YOURS, FOR_OUTSIDE)

    @property
    def is_the_only_one(self) -> bool:
        """Tells whether it is from only_workload, and so has no input and no size."""
        return self.name == self.topic

    @property
    def is_for_outside(self) -> bool:
        return self.shape == FOR_OUTSIDE


def only_workload(topic: str) -> Workload:
    """Makes the workload of a topic that has no inputs or sizes. It takes the topic's name."""
    return Workload(
        topic=topic,
        name=topic,
        summary="",
        shape=topic,
        size=0,
        work=0,
        input_sha256="",
        answers=[],
        headline=True,
    )


@dataclass
class Sample:
    """A sample is what one row measured in one round. Its figures are for a single solve."""

    round: int
    seconds: float
    iterations: int = 1
    page_faults: float | None = None
    cycles: float | None = None
    cache_misses: float | None = None
    branch_misses: float | None = None
    cpu_seconds: float | None = None  # over all threads
    waiting_seconds: float | None = None  # neither on a core nor queued; threads make it < 0


@dataclass
class Counts:
    """This is what Cachegrind counted for each unit of work, without the program's start-up."""

    instructions: float
    read_misses: float  # of the last-level cache
    write_misses: float
    branch_misses: float


@dataclass
class Simulation:
    """Cachegrind is slow, so it counts this smaller job in place of a workload."""

    topic: str
    workload: str
    size: int
    cache_bytes: int


@dataclass
class Result:
    """A result is all that came of running one row."""

    status: Status
    detail: str = ""  # the cause of a status other than "ok", in our words alone
    answers: list[Answer] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    duets: list[Sample] = field(default_factory=list)  # on one core with its baseline; CPU time
    first_seconds: float | None = None  # a whole process's first run, less its time on the disk
    peak_bytes: int | None = None  # in process, held from the allocator; else peak resident
    huge_page_bytes: int | None = None  # really granted
    counts: Counts | None = None
    stepped_instructions: float | None = None  # for each unit of work, where Cachegrind can't count
    keeps_answers: bool = False  # from one solve to the next, so its time in process means nothing
    has_workers: bool = False  # processes that it never waits for
    own_memory: bool = False  # taken from elsewhere than the allocator, so its peak is unknown
    notes: list[str] = field(default_factory=list)  # each to follow its name in a sentence


@dataclass
class Row:
    """A row is one contender on one workload under one harness, with its result."""

    topic: str
    workload: str
    harness: Harness
    contender: str  # unique within a workload and harness: "flat (small pages)"
    backend: str  # the same without its variant: "flat". For `auto`, its choice.
    role: Role
    summary: str = ""
    of: str = ""  # the contender that a baseline or a twin belongs to
    threads: int = 1  # really used
    pages: str = USUAL_PAGES
    is_named_by_user: bool = False  # a command's name then means the same in another run
    result: Result = field(default_factory=lambda: Result(Status.MISSING), metadata=INLINE)

    @property
    def name(self) -> str:
        """Names the row in a message. Where a topic has one workload, the contender says it all."""
        if self.workload == self.topic:
            return self.contender
        return f"{self.topic}/{self.workload}/{self.contender} ({self.harness})"


@dataclass
class Latency:
    bytes: int  # the working set
    nanoseconds: float  # for one dependent read


@dataclass
class Reads:
    """These reads land in a flat table below `bytes`, and above the previous band's `bytes`."""

    bytes: int
    seen: int  # found an entry
    new: int  # found nothing


@dataclass
class Baseline:
    """A run has one of these if it has a gate. It describes the earlier side."""

    machine: Machine
    started: str  # empty if the earlier side is a --was, and not an earlier run
    threshold: float  # 0.10 fails a significant slowdown of over 10%
    name: str = ""  # of its folder
    could_duet: bool = False  # the user's programs took turns, which --together would change


@dataclass
class StructField:
    """This is one field of a user's struct, once any nested structs are taken apart."""

    name: str
    offset: int
    size: int
    is_read: bool  # by the work that was timed
    is_written: bool
    share: float | None = None  # of the accesses to the records that were moved


@dataclass
class Loop:
    """This is a loop that makes many of the accesses to a struct, or a helper of several loops."""

    function: str
    place: str  # "FILE:LINE"
    share: float  # of the accesses
    is_vectorised: dict[str, bool]  # by layout, wherever the compiler could tell


@dataclass
class Struct:
    """This describes a user's struct, and how their program uses it."""

    size: int
    fields: list[StructField]
    declarations: dict[str, str]  # of each layout, as C
    notes: list[str]
    moved_share: float | None = None  # of the accesses; the rest were to records that stayed
    functions: dict[str, float] = field(default_factory=dict)  # each one's share of the accesses
    loops: list[Loop] = field(default_factory=list)
    lines_to_change: dict[str, dict[str, int]] = field(default_factory=dict)  # by layout and file


@dataclass
class Run:
    started: str  # ISO 8601, UTC
    tier: str
    seed: int
    machine: Machine
    workloads: list[Workload] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    latency: list[Latency] = field(default_factory=list)
    reads: list[Reads] = field(default_factory=list)
    baseline: Baseline | None = None
    seconds: float = 0.0
    unfinished: str = ""  # why the run ended early
    backends: list[Backend] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    simulations: list[Simulation] = field(default_factory=list)
    counts_missing: str = ""  # why some or all rows have no counts
    others_share: float | None = None  # of the machine's CPU time, taken by other programs
    struct: Struct | None = None
    format_version: int = FORMAT_VERSION
    # A command's text may be private, so only the terminal shows it. This goes by contender.
    command_lines: dict[str, str] = field(default_factory=dict, metadata=NOT_STORED)

    @property
    def threshold(self) -> float:
        return self.baseline.threshold if self.baseline else DEFAULT_THRESHOLD

    def topic(self, name: str) -> Topic:
        for topic in self.topics:
            if topic.name == name:
                return topic
        return Topic(name, title=name)
