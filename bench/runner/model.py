"""What a run records. run.json is these classes, field for field; all else is derived from it."""

from dataclasses import dataclass, field
from typing import Literal

FORMAT_VERSION = 2
DEFAULT_THRESHOLD = 0.10

# What stands in place of a puzzle, a workload and a shape when plain commands are raced.
COMMANDS = "commands"
STRUCT = "struct"  # in place of a puzzle, when the layouts of a user's struct are raced

Harness = Literal["in-process", "whole-process"]

Role = Literal[
    "backend",  # built in, or a plug-in
    "auto",  # whichever back end `auto` chose; shown, not ranked
    "outside",  # a command, a --vs program, or a problem's peer
    "parser",  # parsing alone; not ranked
    "limit",  # a problem's lower bound; not a solver, not ranked
    "twin",  # the row named by `of`, timed again; only runs of format 1 have these
    "baseline",  # the row named by `of`, in its earlier version
]

Status = Literal[
    "ok",
    "wrong",
    "unclear",  # an outside program printed the right numbers, but perhaps not as its answers
    "crashed",
    "timed-out",
    "flooded",  # printed more than is kept
    "over-time",  # too slow for this size within the tier's time budget
    "over-memory",  # declined with exit 3
    "skipped",  # can't run on this machine or in this build
    "missing",  # the run ended before this row's first sample
]
# The statuses for which a contender is to blame.
FAULTS = ("wrong", "unclear", "crashed", "timed-out", "flooded")


@dataclass
class Cache:
    name: str  # "L1d", "L2", "L3"
    bytes: int


@dataclass
class Machine:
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
    tools: dict[str, str]  # name to version
    counters_missing: str = ""  # why there are no hardware counters


@dataclass
class Problem:
    """What a report must know of a problem; impls/core/problem.h explains the fields."""

    name: str
    title: str
    subject: str = ""
    unit: str = ""
    work_unit: str = ""


@dataclass
class Backend:
    """What a back end says of itself; layoutbench.h explains the fields."""

    puzzle: str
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
    colour: int = 0


@dataclass
class Answer:
    at: int
    value: int


@dataclass
class Workload:
    puzzle: str
    name: str  # unique within its puzzle
    summary: str
    shape: str  # workloads of one puzzle and shape form a sweep over `size`
    size: int  # the last step
    work: int  # in the problem's work unit: the divisor for time per unit
    input_sha256: str
    answers: list[Answer]
    headline: bool = False  # the puzzle at its real size

    @property
    def is_featured(self) -> bool:
        return self.headline or self.shape == "yours" or self.is_for_outside

    @property
    def is_for_outside(self) -> bool:
        """Made for outside programs that bring their own input, or solve only part 1."""
        return self.shape == "outside"


@dataclass
class Sample:
    """One round of one row, per solve. Samples pair up by `round`."""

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
    """What Cachegrind counted, net of start-up, for each unit of work."""

    instructions: float
    read_misses: float  # of the last-level cache
    write_misses: float
    branch_misses: float


@dataclass
class Simulation:
    """What was counted in place of a workload."""

    puzzle: str
    workload: str
    size: int
    cache_bytes: int


@dataclass
class Row:
    puzzle: str
    workload: str
    harness: Harness
    contender: str  # unique within a workload and harness: "flat", "flat (small pages)"
    backend: str  # without its variant, "flat"; it decides the colour. For `auto`, the choice.
    role: Role
    status: Status
    summary: str = ""
    detail: str = ""  # the cause of a status other than "ok", in our words alone
    of: str = ""
    threads: int = 1  # really used
    pages: str = "auto"
    answers: list[Answer] = field(default_factory=list)  # as given by a back end
    peak_bytes: int | None = None  # in process, held from the allocator; else peak resident
    huge_page_bytes: int | None = None  # really granted
    samples: list[Sample] = field(default_factory=list)
    colour: int = 0  # the report fills it in
    duets: list[Sample] = field(default_factory=list)  # on one core with its baseline; CPU time
    keeps_answers: bool = False  # from one solve to the next, so its time in process means nothing
    first_seconds: float | None = None  # a whole process's first run, less its time on the disk
    notes: list[str] = field(default_factory=list)  # on how an outside program was checked
    counts: Counts | None = None
    has_workers: bool = False  # processes that it never waits for
    own_memory: bool = False  # taken from elsewhere than the allocator, so its peak is unknown

    @property
    def name(self) -> str:
        if self.puzzle == COMMANDS:
            return self.contender
        return f"{self.puzzle}/{self.workload}/{self.contender} ({self.harness})"


@dataclass
class Latency:
    bytes: int  # the working set
    nanoseconds: float  # for one dependent read


@dataclass
class Reads:
    """Reads that land in a flat table below `bytes`, and above the previous entry's."""

    bytes: int
    seen: int  # found an entry
    new: int  # found nothing


@dataclass
class Baseline:
    machine: Machine
    started: str
    threshold: float  # 0.10 fails a significant slowdown of over 10%
    name: str = ""  # of its folder
    could_duet: bool = False  # the user's programs took turns, which --together would change


@dataclass
class Field:
    name: str
    offset: int
    size: int
    is_read: bool  # by `step`
    is_written: bool


@dataclass
class Struct:
    size: int
    fields: list[Field]
    declarations: dict[str, str]  # of each layout, as C
    notes: list[str]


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
    problems: list[Problem] = field(default_factory=list)
    simulations: list[Simulation] = field(default_factory=list)
    counts_missing: str = ""  # why some or all have none
    others_share: float | None = None  # of the machine's CPU time, taken by other programs
    struct: Struct | None = None
    format_version: int = FORMAT_VERSION

    @property
    def threshold(self) -> float:
        return self.baseline.threshold if self.baseline else DEFAULT_THRESHOLD

    def problem(self, name: str) -> Problem:
        return next((each for each in self.problems if each.name == name), Problem(name, name))
