"""A field's heat is how often the program used it. This sums the counts, by field and by loop."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from relayout.count import AccessCounts
from relayout.read import ParsedProgram
from relayout.record import Field
from relayout.sites import Access, Scope, Use
from relayout.source import Place

HOT_SHARE = 0.9  # the hot scopes are the fewest that make this share of the accesses
MOST_HOT_SCOPES = 6


@dataclass
class Heat:
    """All its figures count the accesses to leaves. A copy of a struct uses each of its leaves."""

    by_scope: dict[Scope, Counter[Field]]  # of the records that moved
    by_function: Counter[str]
    unmoved: Counter[Place]  # the accesses to records that stayed as written
    read: set[Field]
    written: set[Field]

    @property
    def by_field(self) -> Counter[Field]:
        return sum(self.by_scope.values(), Counter())

    @property
    def moved(self) -> int:
        return self.by_function.total()

    @property
    def moved_share(self) -> float:
        return self.moved / max(1, self.moved + self.unmoved.total())

    @property
    def hot_scopes(self) -> list[Scope]:
        hot: list[Scope] = []
        covered = 0
        for scope in sorted(self.by_scope, key=lambda scope: -self.by_scope[scope].total()):
            if covered >= HOT_SHARE * self.moved or len(hot) == MOST_HOT_SCOPES:
                break
            hot.append(scope)
            covered += self.by_scope[scope].total()
        return hot


def heat_of(program: ParsedProgram, counts: AccessCounts) -> Heat:
    heat = Heat(defaultdict(Counter), Counter(), Counter(), set(), set())
    callers = _callers(program)
    for site in program.sites:
        if not isinstance(site, Access) or not site.scope:
            continue
        leaves = site.field.leaves if site.needed is None else site.needed
        if plain := counts.plain[site]:
            heat.unmoved[site.place] += plain * len(leaves)
        if (moved := counts.moved[site]) and leaves:
            heat.by_function[site.scope.function] += moved * len(leaves)
            heat.by_scope[_driving_loop(site.scope, callers)].update(dict.fromkeys(leaves, moved))
            if site.use is not Use.WRITE:
                heat.read.update(leaves)
            if site.use is not Use.READ:
                heat.written.update(leaves)
    return heat


def _callers(program: ParsedProgram) -> dict[str, set[Scope]]:
    callers = defaultdict(set)
    for scope, function in program.calls:
        callers[function].add(scope)
    return callers


def _driving_loop(scope: Scope, callers: dict[str, set[Scope]]) -> Scope:
    """A helper with no loop of its own belongs to the loop that calls it, if there is just one."""
    current = scope
    passed = set()
    while not current.is_loop and current not in passed and len(callers[current.function]) == 1:
        passed.add(current)
        (current,) = callers[current.function]
    return current if current.is_loop else scope


def is_vectorised(loop: Scope, remarks: set[Place], program: ParsedProgram) -> bool:
    """`remarks` has the lines that the compiler said it vectorised.

    A short inner loop is often unrolled, and the loop round it vectorised. That counts too.
    """
    nest = []
    scope: Scope | None = loop
    while scope:
        nest.append(scope)
        scope = scope.outer
    for remark in remarks:
        holders = [each for each in program.loops if each.holds(remark)]
        shortest = min((each.last_line - each.place.line for each in holders), default=0)
        innermost = [each for each in holders if each.last_line - each.place.line == shortest]
        if any(each in nest for each in innermost):
            return True
    return False
