"""A site is a place in a source that may have to change when the records move.

Sites nest as their expressions do. In `p[i].next->x`, the access to `x` holds that to `next`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from relayout.record import Field, Path
from relayout.source import Place, Span


@dataclass(frozen=True)
class Scope:
    """A scope is a loop, or else a whole function. A site belongs to the innermost one."""

    function: str
    place: Place
    last_line: int
    outer: Scope | None = None  # only a loop has one

    @property
    def is_loop(self) -> bool:
        return self.outer is not None

    def holds(self, place: Place) -> bool:
        return place.file == self.place.file and self.place.line <= place.line <= self.last_line


@dataclass(eq=False, kw_only=True)
class Site:
    span: Span
    children: list[Site] = field(default_factory=list)
    # The reader fills these in.
    number: int = 0  # within the whole program, from 1
    place: Place = Place("", 0)
    scope: Scope | None = None  # None in the initialiser of a static variable

    def with_descendants(self) -> Iterator[Site]:
        yield self
        for child in self.children:
            yield from child.with_descendants()


class Use(Enum):
    READ = auto()
    WRITE = auto()
    UPDATE = auto()  # as in `+=` and `++`
    ADDRESS = auto()


@dataclass(eq=False, kw_only=True)
class Access(Site):
    """An access uses a field or a whole record, as in `p->x`, `p[i].at.y` or `*p = q`.

    If it writes, its span is the whole assignment, and `target` is the part that names the field.
    """

    target: Span
    pointer: Span
    index: Span | None
    is_embedded: bool  # the record is a member of another struct, so `pointer` is the record itself
    field: Field
    path: Path
    element: Span | None  # the subscript, if the field is an array and has one
    is_bit_field: bool
    use: Use
    value: Span | None = None  # what a plain `=` assigns
    # If it copies the record to a variable, these are the leaves that are ever used there. The
    # compiler loads no others.
    needed: set[Field] | None = None


class Form(Enum):
    """A pointer can be moved in these ways."""

    SUM = auto()  # p + n
    SUBSCRIPT = auto()  # p[n], for its address or for one row of a grid
    UPDATE = auto()  # p += n, and ++p
    POSTFIX = auto()  # p++


@dataclass(eq=False, kw_only=True)
class Move(Site):
    """A move is arithmetic on a pointer to records."""

    form: Form
    pointer: Span
    amount: Span | None  # None stands for 1
    is_backwards: bool = False
    is_variable: bool = False  # the pointer is a plain variable, so it can be named twice
    is_of_rows: bool = False  # it points to arrays of records, as in a grid


@dataclass(eq=False, kw_only=True)
class Distance(Site):
    """A distance is the difference of two pointers to records."""

    pointer: Span
    origin: Span
    is_of_rows: bool


@dataclass(eq=False, kw_only=True)
class Escape(Site):
    """A pointer that may be to records becomes another kind of pointer here, or a number.

    That is often harmless. If the program then fails, the last escape is the likely cause.
    """

    becomes_a_number: bool
    callee: str = ""  # the function that it is handed to, if any


class Gives(Enum):
    """A call that allocates records can give them in these ways."""

    AS_RESULT = auto()
    THROUGH_ARGUMENT = auto()  # with some other result, as posix_memalign has
    WITHOUT_RESULT = auto()


@dataclass(eq=False, kw_only=True)
class Allocation(Site):
    """An allocation is a call that may allocate records, directly or through any wrappers."""

    gives: Gives
    is_likely: bool = True  # one whose result goes into a `void *` is so only if that is converted


@dataclass(eq=False, kw_only=True)
class LibraryName(Site):
    """This names a function of the C library for which the runtime has a stand-in."""

    name: str


@dataclass(eq=False, kw_only=True)
class BulkCall(Site):
    """This calls memcpy or its like. Those are often inlined, so only calls on records change."""

    name: str
    callee: Span
    pointers: list[Span]


@dataclass(eq=False, kw_only=True)
class Array:
    """An array is a global, static or local variable that holds records."""

    name: str
    place: Place
    is_local: bool
    count: int = 0  # of records; 0 while it is unknown, as it always is for a variable length
    is_defined: bool = False
    why_it_stays: str = ""
    first_index: int = 0  # a static array's place in the pool


@dataclass(eq=False, kw_only=True)
class ArrayUse(Site):
    array: Array


@dataclass(eq=False, kw_only=True)
class ArrayDefinition(Site):
    """This has an empty span, just past the array's declarator."""

    array: Array
    has_contents: bool  # its initialiser gives it more than zeros
