"""Chooses the counts, and makes a row of each layout at each."""

import argparse
import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from runner import model
from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, Failure, Refusal
from runner.model import STRUCT, Run, Workload
from runner.plan.contenders import Compiled
from runner.plan.rows import Entry, new_row
from runner.plan.workloads import Job, Puzzle
from runner.structs.build import Builder
from runner.structs.check import LEAST_RECORDS, Check
from runner.structs.layouts import record_of
from runner.structs.rewrite import READ, WRITE
from runner.structs.source import Compiler, Source

MOST_BYTES = 3 << 29  # static arrays must stay within 2 GiB
PAST_THE_CACHE = 4  # the last count takes at least this many times the last-level cache
COLOURS = {"aos": 0xBD1F01, "reordered": 0xFFA90E, "hot-cold": 0x832DB6, "soa": 0x3F90DA}
MOST_COUNTED_BYTES = 32 << 20  # by Cachegrind
SHAREABLE_FLAG = re.compile(r"-(O|m|f|std)[^/]*")  # a path or a definition may be private


def entries(options: argparse.Namespace, run: Run, scratch: Path) -> list[Entry]:
    """Also describes the struct and its compiler in `run`."""
    source = Source(options.struct, Compiler(), scratch)
    size = source.record.get_size()
    counts = _counts(options.count, size, run.machine)
    try:
        check = Check(Builder(source, scratch, max(LEAST_RECORDS, *counts)), counts, options)
    except Failure as failure:
        message = f"{options.struct}: {failure.detail}\n{failure.output}".rstrip()
        raise Refusal(message, EXIT_FAILURE) from None

    run.machine.compiler = source.compiler.name
    run.machine.flags = " ".join(filter(SHAREABLE_FLAG.fullmatch, source.compiler.flags))
    declarations = {layout.name: layout.declarations(source) for layout in check.layouts[1:]}
    run.struct = model.Struct(size, list(_fields(check)), declarations, check.notes)
    for layout in check.layouts:
        backend = model.Backend(STRUCT, layout.name, layout.change, change=layout.change)
        backend.builds_on, backend.colour = "aos" * (layout.name != "aos"), COLOURS[layout.name]
        run.backends.append(backend)
    return list(_entries(check, scratch))


def _counts(given: list[int], size: int, machine: model.Machine) -> list[int]:
    """By default 10, 30, 100 and so on, from within the first cache to past the last."""
    most = min(MOST_BYTES, machine.memory_bytes // 2) // size
    if max(given, default=10) > most:
        limit = f"the limit is {most:,} for records of {size:,} bytes"
        raise Refusal(f"{max(given, default=10):,} records are too many; {limit}", EXIT_TOO_BIG)
    caches = [cache.bytes for cache in machine.caches] or [32 << 10, 32 << 20]
    every = [n for power in range(1, 10) for n in (10**power, 3 * 10**power) if n <= most]
    first = max((n for n in every if n * size <= caches[0]), default=0)
    last = min((n for n in every if n * size >= PAST_THE_CACHE * caches[-1]), default=most)
    return sorted(set(given)) or [n for n in every if first <= n <= last]


def _fields(check: Check) -> Iterator[model.Field]:
    for field in record_of(check.source).pieces():
        name = " / ".join(".".join(member.path) for member in field.members)
        start, end = field.offset // 8, (field.offset + field.width + 7) // 8
        is_read, is_written = (field.overlaps(check.survey.uses[use]) for use in (READ, WRITE))
        yield model.Field(name, start, end - start, is_read, is_written)


def _entries(check: Check, scratch: Path) -> Iterator[Entry]:
    source, digest = check.source, hashlib.sha256(check.source.text.encode()).hexdigest()
    puzzle = Puzzle(STRUCT, source.record_name, "", "record", "record", dimensions=1)
    puzzle = replace(puzzle, most_counted=MOST_COUNTED_BYTES // source.record.get_size() + 1)
    for count, steps in check.steps.items():
        names = f"records-{count}", f"{steps:,} steps from a fresh fill", "records"
        is_last = count == max(check.steps)
        job = Job(puzzle, Workload(STRUCT, *names, count, count, digest, [], is_last), scratch)
        for layout, path in zip(check.layouts, check.programs, strict=True):
            row = new_row(job, "in-process", layout.name, "backend", layout.change)
            outcome, cost = check.outcomes[path, count], check.costs[path, count]
            row.peak_bytes, seconds = outcome.bytes, max(1e-12, outcome.sample.seconds)
            contender = Compiled(path, steps, outcome.digest)
            yield Entry(row, job, contender, None, seconds, cost, warm_bytes=outcome.bytes)
