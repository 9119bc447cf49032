"""Chooses the counts, and makes a row of each layout at each."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace

from runner import model
from runner.errors import EXIT_FAILURE, EXIT_TOO_BIG, Failure, Refusal
from runner.measure.contender import Context, new_row
from runner.model import Harness, Role, Run, Topic, Workload
from runner.options.tiers import Tier
from runner.races.structs.build import Builder
from runner.races.structs.check import LEAST_RECORDS, Check
from runner.races.structs.layouts import record_of
from runner.races.structs.program import LayoutContender
from runner.races.structs.rewrite import READ, WRITE
from runner.races.structs.source import Compiler, Source

MOST_BYTES = 3 << 29  # static arrays must stay within 2 GiB
PAST_THE_CACHE = 4  # the last count takes at least this many times the last-level cache
COLOURS = {"aos": 0xBD1F01, "reordered": 0xFFA90E, "hot-cold": 0x832DB6, "soa": 0x3F90DA}
STRUCT = "struct"
SHAREABLE_FLAG = re.compile(r"-(O|m|f|std)[^/]*")  # a path or a definition may be private


def contenders(run: Run, context: Context, tier: Tier) -> list[LayoutContender]:
    """Also describes the struct and its compiler in `run`."""
    options = replace(context.options, tier=tier)
    scratch = context.scratch
    assert options.struct
    source = Source(options.struct, Compiler(), scratch)
    size = source.record.get_size()
    counts = _counts(options.counts, size, run.machine)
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
    run.topics = [Topic(STRUCT, source.record_name, "", "record", "record")]
    return list(_contenders(check, context))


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


def _contenders(check: Check, context: Context) -> Iterator[LayoutContender]:
    digest = hashlib.sha256(check.source.text.encode()).hexdigest()
    for count, steps in check.steps.items():
        workload = Workload(
            topic=STRUCT,
            name=f"records-{count}",
            summary=f"{steps:,} steps from a fresh fill",
            shape="records",
            size=count,
            work=count,
            input_sha256=digest,
            answers=[],
            headline=count == max(check.steps),
        )
        for layout, path in zip(check.layouts, check.programs, strict=True):
            outcome = check.outcomes[path, count]
            row = new_row(workload, Harness.IN_PROCESS, layout.name, Role.BACKEND, layout.change)
            row.result.peak_bytes = outcome.bytes
            contender = LayoutContender(
                context=context,
                row=row,
                workload=workload,
                program=path,
                steps=steps,
                digest=outcome.digest,
            )
            contender.solve_seconds = max(1e-12, outcome.sample.seconds)
            contender.cost = check.costs[path, count]
            contender.warm_bytes = outcome.bytes
            yield contender
