"""Some records can't be moved, and stay as they are written. This says which, and why."""

from relayout.heat import Heat
from relayout.read import ParsedProgram

MOST_ARRAYS = 3
WHAT_STAYS = (
    "A record stays if it is inside another struct or is a single variable. So it does unless its "
    "memory is a whole number of records from malloc or its kin, and becomes a pointer to records "
    "in the function that asked for it."
)


def reasons(program: ParsedProgram, heat: Heat) -> list[str]:
    """Gives nothing if every record that was used has moved."""
    if not heat.unmoved:
        return []
    ((place, _),) = heat.unmoved.most_common(1)
    found = [f"The records that stay as written are used most at {place}.", WHAT_STAYS]
    staying = [array for array in program.arrays if array.why_it_stays]
    for array in staying[:MOST_ARRAYS]:
        found.append(f"The array {array.name} at {array.place} stays, as {array.why_it_stays}.")
    return found
