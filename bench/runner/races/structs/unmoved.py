"""Some records can't be moved, and stay as they are written. This says which, and why."""

from relayout.heat import Heat
from relayout.read import Program

MOST_ARRAYS = 3
WHAT_STAYS = (
    "A record stays if it is inside another struct, is a single variable, or comes from an "
    "allocation that is not just a whole number of records."
)


def reasons(program: Program, heat: Heat) -> list[str]:
    """Gives nothing if every record that was used has moved."""
    if not heat.unmoved:
        return []
    ((place, _),) = heat.unmoved.most_common(1)
    found = [f"The records that stay as written are used most at {place}.", WHAT_STAYS]
    staying = [array for array in program.arrays if array.why_it_stays]
    for array in staying[:MOST_ARRAYS]:
        found.append(f"The array {array.name} at {array.place} stays, as {array.why_it_stays}.")
    return found
