"""A layout deals the fields into groups, and each group is an array of small structs.

The layouts are chosen from the counts, and not from which fields the code happens to name.
"""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from relayout.count import AccessCounts, Meets
from relayout.heat import Heat
from relayout.read import ParsedProgram
from relayout.record import Field, Record, Shape
from relayout.sites import Access, Use

CONTROL = "control"
REORDERED = "reordered"
HOT_COLD = "hot-cold"
BY_USE = "by-use"
SOA = "soa"

# Fields are parted into hot and cold at the largest step in their heat, if it is at least this.
LEAST_STEP = 1.5
COLD_SHARE = 0.01  # of the hottest field's heat; all that is below is about equally cold
USED_SHARE = 0.05  # a loop uses a field if it has this share of the heat of the loop's hottest


@dataclass(frozen=True)
class FieldGroup:
    name: str
    fields: tuple[Field, ...]
    is_split: bool = False  # its one field is a small array, and each element gets its own array

    @property
    def array_count(self) -> int:
        return self.fields[0].length if self.is_split else 1

    @property
    def size(self) -> int:
        """Gives the bytes that it takes for each record, laid out as the compiler would."""
        bits = 0
        for field in self.fields:
            unit = 8 * field.alignment
            fits_its_unit = field.shape is Shape.BITS and bits % unit + field.bits <= unit
            if not fits_its_unit:
                bits = _rounded_up(bits, unit)
            bits += field.bits
        return _rounded_up(bits, 8 * self.alignment) // 8

    @property
    def alignment(self) -> int:
        return max(field.alignment for field in self.fields)


@dataclass(frozen=True)
class Layout:
    name: str
    summary: str  # to follow its name in a sentence
    groups: tuple[FieldGroup, ...]

    @property
    def size(self) -> int:
        return sum(group.size for group in self.groups)

    def holder_of(self, field: Field) -> tuple[int, int] | None:
        """Finds the group, and the member of it, that holds all of a field. There may be none."""
        for number, group in enumerate(self.groups):
            for place, member in enumerate(group.fields):
                if field in member.parts():
                    return number, place
        return None

    @property
    def partition(self) -> Hashable:
        """Two layouts are the same if this is."""
        groups = set()
        for group in self.groups:
            leaves = frozenset(leaf for field in group.fields for leaf in field.leaves)
            groups.add((leaves, group.is_split))
        return frozenset(groups)


def control(record: Record) -> Layout:
    summary = "is the same struct through the same rewriting, and shows what that alone changes"
    return Layout(CONTROL, summary, (FieldGroup("all", (record.whole,)),))


def kept_whole(program: ParsedProgram, counts: AccessCounts) -> dict[Field, Access]:
    """Finds the structs and small arrays that the code needs the address of, with a place for each.

    Whatever it does through that address would go wrong if they were taken apart.
    """
    whole: dict[Field, Access] = {}
    for site in program.sites:
        if not isinstance(site, Access) or site.use is not Use.ADDRESS or site.is_embedded:
            continue
        has_parts = site.field.shape in (Shape.STRUCT, Shape.SMALL_ARRAY)
        if has_parts and counts.meets(site) is not Meets.PLAIN:
            whole.setdefault(site.field, site)
    return whole


def choose(record: Record, heat: Heat, whole: set[Field]) -> list[Layout]:
    """Gives every layout that is worth racing, and no two that are the same."""
    pieces = _pieces(record.whole, whole)
    soa = _soa(pieces, whole)
    layouts = [layout for layout in [_reordered(record)] if layout]
    seen = {control(record).partition, soa.partition}
    for layout in _hot_cold(record, pieces, heat), _by_use(record, pieces, heat):
        if layout.partition not in seen:
            seen.add(layout.partition)
            layouts.append(layout)
    if soa.partition != control(record).partition:
        layouts.append(soa)
    return layouts


def _pieces(field: Field, whole: set[Field]) -> list[Field]:
    """Takes a field apart as far as it may be."""
    if field.shape is not Shape.STRUCT or field in whole:
        return [field]
    return [piece for inner in field.fields for piece in _pieces(inner, whole)]


def _tight(fields: list[Field]) -> tuple[Field, ...]:
    """With the widest alignment first, there is no padding between fields."""
    return tuple(sorted(fields, key=lambda field: (field.shape is Shape.BITS, -field.alignment)))


def _reordered(record: Record) -> Layout | None:
    group = FieldGroup("all", _tight(list(record.whole.fields)))
    is_padded_on_purpose = record.whole.alignment > group.alignment
    if group.size >= record.size or is_padded_on_purpose:
        return None
    return Layout(REORDERED, "orders the fields to leave out padding", (group,))


def _hot_cold(record: Record, pieces: list[Field], heat: Heat) -> Layout:
    by_field = heat.by_field
    heats = {piece: max(by_field[leaf] for leaf in piece.leaves) for piece in pieces}
    floor = COLD_SHARE * max(1, *heats.values())
    least_hot = 0
    largest_step = LEAST_STEP
    for hotter, colder in itertools.pairwise(sorted(heats.values(), reverse=True)):
        step = (hotter + floor) / (colder + floor)
        if step >= largest_step:
            least_hot = hotter
            largest_step = step

    groups = _grouped(record, pieces, lambda piece: "hot" if heats[piece] >= least_hot else "cold")
    groups.sort(key=lambda group: group.name != "hot")
    return Layout(
        HOT_COLD, "keeps the fields that are used most apart from the rest", tuple(groups)
    )


def _by_use(record: Record, pieces: list[Field], heat: Heat) -> Layout:
    """Fields share a group if the same hot loops use them."""
    hot_loops = [heat.by_scope[scope] for scope in heat.hot_scopes]
    names: dict[tuple[bool, ...], str] = {}

    def group_name(piece: Field) -> str:
        is_used = []
        for loop in hot_loops:
            uses = max(loop[leaf] for leaf in piece.leaves)
            is_used.append(uses >= USED_SHARE * max(loop.values()))
        if not any(is_used):
            return "cold"
        return names.setdefault(tuple(is_used), f"group{len(names) + 1}")

    groups = _grouped(record, pieces, group_name)
    groups.sort(key=lambda group: group.name == "cold")
    return Layout(BY_USE, "groups the fields that the hot loops use together", tuple(groups))


def _soa(pieces: list[Field], whole: set[Field]) -> Layout:
    groups = []
    for piece in pieces:
        is_split = piece.shape is Shape.SMALL_ARRAY and piece not in whole
        groups.append(FieldGroup("_".join(piece.paths[0]), (piece,), is_split))
    return Layout(SOA, "gives each field an array of its own", tuple(groups))


def _grouped(
    record: Record, pieces: list[Field], name_of: Callable[[Field], str]
) -> list[FieldGroup]:
    """A nested struct stays in one piece if all of it goes to one group, and it has no padding."""
    names = {leaf: name_of(piece) for piece in pieces for leaf in piece.leaves}
    members: dict[str, list[Field]] = {}

    def deal(field: Field) -> None:
        its_groups = {names[leaf] for leaf in field.leaves}
        if field in pieces or (len(its_groups) == 1 and field.path and not field.has_padding):
            members.setdefault(its_groups.pop(), []).append(field)
        else:
            for inner in field.fields:
                deal(inner)

    deal(record.whole)
    return [FieldGroup(name, _tight(fields)) for name, fields in members.items()]


def _rounded_up(value: int, multiple: int) -> int:
    return (value + multiple - 1) // multiple * multiple
