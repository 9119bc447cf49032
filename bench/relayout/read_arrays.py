"""Global, static and local arrays of records move to the pool too, wherever they can."""

import contextlib
import re
from collections.abc import Iterator

from relayout.record import Record
from relayout.sites import Array, ArrayDefinition, ArrayUse, Site
from relayout.source import Source, Span, as_identifier
from relayout.syntax import Node

# Nobody would convert a smaller array. It is a lookup table, or room for a few copies.
FEWEST_RECORDS = 64
ONLY_ZEROS = re.compile(r"\{[\s{},0]*\}")
LABELS = ("LABEL_STMT", "CASE_STMT", "DEFAULT_STMT")


class ArrayReader:
    """This keeps track of the arrays in one source."""

    def __init__(self, source: Source, external: dict[str, Array]) -> None:
        """`external` has the arrays that all sources share, by name. This adds to it."""
        self.source = source
        self.external = external
        self.known: dict[int, Array] = {}  # by the identity of their declarations
        self._function = Span(0, 0)
        self._blocks: list[Node] = []

    def enter_function(self, function: Node) -> None:
        self._function = function.span

    @contextlib.contextmanager
    def block(self, block: Node) -> Iterator[None]:
        self._blocks.append(block)
        yield
        self._blocks.pop()

    def find(self, variable: Node) -> Array | None:
        return self.known.get(variable.identity) if variable.kind == "VAR_DECL" else None

    def keep_those_in(self, site: Site, reason: str) -> None:
        for inner in site.with_descendants():
            if isinstance(inner, ArrayUse):
                inner.array.why_it_stays = reason

    def declare(self, variable: Node, record: Record, in_function: bool) -> ArrayDefinition | None:
        """Notes a declaration of an array. It gives a site if that is the array's definition."""
        is_local = in_function and variable.storage not in ("STATIC", "EXTERN")
        place = self.source.place_at(variable.offset)
        array = self.find(variable) or Array(name=variable.name, place=place, is_local=is_local)
        if variable.is_external:
            array = self.external.setdefault(variable.name, array)
        self.known[variable.identity] = array

        initialiser = self._initialiser(variable)
        if variable.storage == "EXTERN" and not initialiser:
            return None
        array.place = place
        array.is_defined = True
        array.count = max(array.count, variable.type.size // record.size)
        has_contents = bool(initialiser) and not ONLY_ZEROS.fullmatch(initialiser)
        if reason := self._why_it_stays(variable, array, has_contents and in_function):
            array.why_it_stays = reason
        # A local array starts as whatever the pool last held, so even its zeros must be copied.
        needs_copying = bool(initialiser) if is_local else has_contents
        end = Span(variable.span.end, variable.span.end)
        return ArrayDefinition(span=end, array=array, has_contents=needs_copying)

    def _initialiser(self, variable: Node) -> str:
        lists = [child for child in variable.children if child.kind == "INIT_LIST_EXPR"]
        return self.source[lists[-1].span] if lists else ""

    def _why_it_stays(self, variable: Node, array: Array, is_filled_in_function: bool) -> str:
        if 0 < array.count < FEWEST_RECORDS:
            return f"it has fewer than {FEWEST_RECORDS} records"
        if variable.is_thread_local or self._is_private_in_openmp(variable):
            return "each thread has its own copy"
        if not array.is_local:
            return "it is a static local with an initialiser" if is_filled_in_function else ""
        if self._can_be_jumped_over(variable):
            return "a jump may pass over its declaration"
        return ""

    def _is_private_in_openmp(self, variable: Node) -> bool:
        name = re.escape(as_identifier(variable.name))
        clause = rf"(?m)^\s*#\s*pragma\s+omp\b.*private\s*\([^)]*\b{name}\b"
        return bool(re.search(clause, self.source.text))

    def _can_be_jumped_over(self, variable: Node) -> bool:
        """That takes a label after it in its block, and a `goto` or `switch` before it."""
        before = self.source[Span(self._function.start, variable.span.start)]
        if not self._blocks or not re.search(r"\b(goto|switch)\b", before):
            return False
        later = [each for each in self._blocks[-1].children if each.span.start > variable.offset]
        return any(statement.kind in LABELS for statement in later)
