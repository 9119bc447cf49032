"""These are the counts of records at which a `step` is raced."""

import resource

from runner.errors import EXIT_TOO_BIG, Refusal
from runner.measure.build import Build
from runner.model import Machine

MOST_BYTES = 3 << 29  # 1.5 GiB
FEWEST = 10
PAST_THE_CACHE = 4  # the last count takes at least this many times the last-level cache
USUAL_CACHES = [32 << 10, 32 << 20]  # where the machine does not tell its own


def most_records(record_size: int, machine: Machine, build: Build) -> int:
    """The records may take half of the memory, or of what a container or `ulimit` leaves."""
    memory = min(machine.memory_bytes, int(build.about["memory-left"]))
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        memory = min(memory, address_space // 8)  # the pool reserves far more than it touches
    return min(MOST_BYTES, memory // 2) // record_size


def to_race(given: list[int], record_size: int, most: int, machine: Machine) -> list[int]:
    """By default they go 10, 30, 100 and so on, from within the first cache to past the last."""
    largest = max(given, default=FEWEST)
    if largest > most:
        limit = f"the limit is {most:,} for records of {record_size:,} bytes"
        raise Refusal(f"{largest:,} records are too many; {limit}", EXIT_TOO_BIG)
    if given:
        return sorted(set(given))

    caches = [cache.bytes for cache in machine.caches] or USUAL_CACHES
    counts = []
    for power in range(1, 10):
        counts += [10**power, 3 * 10**power]
    counts = [count for count in counts if count <= most]
    within_the_first = [count for count in counts if count * record_size <= caches[0]]
    past_the_last = [n for n in counts if n * record_size >= PAST_THE_CACHE * caches[-1]]
    first = max(within_the_first, default=FEWEST)
    last = min(past_the_last, default=most)
    return [count for count in counts if first <= count <= last]
