"""One run of the counting build tells what each site meets: moved records, plain ones, or both.

A timed build needs a test only where it was both. runtime/counting.c is the other side of this.
"""

import struct
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from pathlib import Path

from relayout.errors import CannotLayOut, OurFailure
from relayout.read import ParsedProgram
from relayout.sites import Escape, Site

VARIABLE = "LAYOUTBENCH_TALLY"
SLICES = 16
HEADER = struct.Struct("5Q")
WORD = struct.Struct("Q")
COUNTS = struct.Struct("3Q")


class Meets(Enum):
    NOTHING = auto()  # the site never ran
    MOVED = auto()
    PLAIN = auto()
    BOTH = auto()


class Trouble(IntEnum):
    """counting.c explains these."""

    NONE = 0
    CRASH = 1
    STRAY_TOKEN = 2
    NOT_ALLOCATING = 3
    INNER_ADDRESS = 4


@dataclass
class AccessCounts:
    """These say how often each site met a record of each kind."""

    moved: Counter[Site] = field(default_factory=Counter)
    plain: Counter[Site] = field(default_factory=Counter)
    sorted: Counter[Site] = field(default_factory=Counter)  # plain copies that qsort worked on

    def __add__(self, other: "AccessCounts") -> "AccessCounts":
        return AccessCounts(
            self.moved + other.moved, self.plain + other.plain, self.sorted + other.sorted
        )

    def __sub__(self, other: "AccessCounts") -> "AccessCounts":
        return AccessCounts(
            self.moved - other.moved, self.plain - other.plain, self.sorted - other.sorted
        )

    def meets(self, site: Site) -> Meets:
        met_plain = self.plain[site] or self.sorted[site]
        if self.moved[site]:
            return Meets.BOTH if met_plain else Meets.MOVED
        return Meets.PLAIN if met_plain else Meets.NOTHING

    @property
    def uses_addresses_as_numbers(self) -> bool:
        return any(isinstance(site, Escape) and site.becomes_a_number for site in self.moved)


@dataclass(frozen=True)
class Observed:
    """This is all that one run of the counting build left behind."""

    counts: AccessCounts
    trouble: Trouble
    troubled_site: Site | None
    last_escape: Site | None


class Tally:
    """The tally is the file that a run of the counting build counts into."""

    def __init__(self, program: ParsedProgram, path: Path) -> None:
        self.program = program
        self.path = path
        self.environment = {VARIABLE: str(path)}
        self.barred: set[Site] = set()  # calls that turned out to allocate something else
        self._sites: list[Site | None] = [None, *program.sites]

    def reset(self) -> None:
        header = HEADER.pack(len(self._sites), 0, 0, 0, 0)
        barred = b"".join(WORD.pack(site in self.barred) for site in self._sites)
        self.path.write_bytes(header + barred + bytes(SLICES * len(self._sites) * COUNTS.size))

    def read(self) -> Observed:
        data = self.path.read_bytes()
        _, _, trouble, troubled_site, last_escape = HEADER.unpack_from(data)
        slices = data[HEADER.size + len(self._sites) * WORD.size :]
        counts = AccessCounts()
        for place, (moved, plain, in_sort) in enumerate(COUNTS.iter_unpack(slices)):
            site = self._sites[place % len(self._sites)]
            if site and moved:
                counts.moved[site] += moved
            if site and plain:
                counts.plain[site] += plain
            if site and in_sort:
                counts.sorted[site] += in_sort
        return Observed(
            counts=counts,
            trouble=Trouble(trouble),
            troubled_site=self._sites[troubled_site],
            last_escape=self._sites[last_escape],
        )


def blame(program: ParsedProgram, observed: Observed, what_happened: str) -> CannotLayOut:
    """Finds why a program went wrong once its records had moved, with no field out of place."""
    site = observed.troubled_site
    if site and observed.trouble is Trouble.INNER_ADDRESS:
        cause = "this record was found from the address of one of its fields"
        return CannotLayOut(f"{cause}, which only the layout as written allows", site.place)

    escape = observed.last_escape
    if isinstance(escape, Escape):
        if escape.becomes_a_number:
            cause = "the program depends on the addresses of the records, which it takes here"
        elif escape.callee and escape.callee not in program.functions:
            cause = f"`{escape.callee}` uses the bytes of the records as they lie"
        else:
            cause = (
                "the bytes of the records are used as they lie, most likely through this pointer"
            )
        advice = "keep the pointer's type and name each field, or copy the record to a local first"
        return CannotLayOut(
            f"{cause}. With the records moved, {what_happened}; {advice}", escape.place
        )

    for place, error in program.unread.items():
        return OurFailure(f"libclang can't read this ({error}), and so {what_happened}", place)
    cause = f"with the records moved and no field out of place, {what_happened}"
    return CannotLayOut(
        f"{cause}. The program may read memory that it never set, or run past the end of an array, "
        "which -fsanitize=address or Valgrind would show. If not, the failure is layoutbench's"
    )
