"""Made-up runs with known winners, for the tests of the statistics and the report."""

import dataclasses
import random

from runner.model import (
    Answer,
    Backend,
    Cache,
    Harness,
    Latency,
    Machine,
    Reads,
    Result,
    Role,
    Row,
    Run,
    Sample,
    Status,
    Topic,
    Workload,
)

TOPICS = [
    Topic("day15", "Day 15", "the memory game", "turn", "turn"),
    Topic("day24", "Day 24", "the hex floor", "day", "tile"),
]


def machine():
    caches = [Cache("L1d", 32 << 10), Cache("L2", 512 << 10), Cache("L3", 32 << 20)]
    return Machine(
        *("Example CPU", 2, caches, ["avx2"], 8 << 30, "6.1", "madvise", "performance", 0.1),
        *("GCC 12", "-O3", "0123abc", {"hyperfine": "1.15"}, "the kernel offers none"),
    )


def samples(seconds):
    return [Sample(number, value, page_faults=3) for number, value in enumerate(seconds)]


def workload(name="real", puzzle="day15", size=1000, shape="game", headline=True):
    work = size if puzzle == "day15" else size**3
    return Workload(puzzle, name, "", shape, size, work, "ab" * 32, [Answer(size, 42)], headline)


def row(of_workload, contender, seconds, rounds=12, **fields):
    """`seconds` is a list, or one figure that gets 1% of seeded noise."""
    if not isinstance(seconds, list):
        noise = random.Random(ascii((of_workload.name, contender)))
        seconds = [seconds * noise.uniform(0.99, 1.01) for _ in range(rounds)]
    result = Result(Status(fields.pop("status", "ok")))
    result.answers = of_workload.answers
    result.samples = samples(seconds)
    for name in {field.name for field in dataclasses.fields(Result)} & set(fields):
        setattr(result, name, fields.pop(name))
    return Row(
        topic=of_workload.topic,
        workload=of_workload.name,
        harness=Harness(fields.pop("harness", "in-process")),
        contender=contender,
        backend=fields.pop("backend", contender.partition(" (")[0]),
        role=Role(fields.pop("role", "backend")),
        result=result,
        **fields,
    )


def run(workloads, rows, **fields):
    return Run(
        "2020-12-25T00:00:00Z",
        "default",
        1,
        machine(),
        workloads,
        rows,
        topics=TOPICS,
        **fields,
    )


def _day15(size):
    w = workload(f"turns-{size}", size=size, headline=size == 30_000_000)
    far, time = size > 100_000, size * 1e-9
    rows = [
        row(w, "naive", time * (200 if far else 40), rounds=1, peak_bytes=size * 12),
        row(w, "hash", time * (40 if far else 9), peak_bytes=size * 2),
        row(w, "flat", time * (20 if far else 2), peak_bytes=size * 4, summary="an array"),
        row(w, "filtered", time * (8 if far else 3), peak_bytes=size * 5, huge_page_bytes=size * 4),
        row(w, "no read waits", time * 1.5, role="limit"),
        row(w, "auto", time * (8 if far else 2.4), role="auto", backend="filtered"),
    ]
    if w.headline:
        whole = {"harness": "whole-process"}
        rows += [
            row(w, "flat (small pages)", time * 30, peak_bytes=size * 4, pages="small"),
            row(w, "flat", time * 21, peak_bytes=size * 4, **whole),
            row(w, "mine", time * 300, role="outside", **whole),
            row(w, "cheat", time / 100, role="outside", status="wrong", **whole),
            row(w, "fragile", [], role="outside", status="crashed", detail="no such file", **whole),
        ]
    return w, rows


def _day24(shape, size):
    w = workload(f"{shape}-{size}", "day24", size, shape, (shape, size) == ("lobby", 100))
    time, sparse = w.work * 1e-11, shape == "clusters"
    rows = [
        row(
            w,
            "naive",
            time * 3000,
            peak_bytes=size**2 * 90,
            status="over-time" if size > 100 else "ok",
        ),
        row(
            w, "dense", time * 12, peak_bytes=size**2 * 8, status="over-memory" if sparse else "ok"
        ),
        row(w, "bitset-avx2", time * (50 if sparse else 1), peak_bytes=size**2),
        row(w, "tiled", time * 3, peak_bytes=size**2 * 2),
        row(w, "bitset-neon", [], status="skipped", detail="needs NEON"),
        row(w, "parser", 1e-8, role="parser"),
    ]
    if size == 1000:
        rows.append(row(w, "bitset-avx2 (2 threads)", time * 0.6, threads=2, peak_bytes=size**2))
    return w, rows


def full_run():
    """Something for every table and plot. filtered overtakes flat; tiled wins on clusters."""
    parts = [_day15(size) for size in (2020, 100_000, 1_000_000, 30_000_000)]
    parts += [_day24("lobby", size) for size in (10, 100, 1000)] + [_day24("clusters", 100)]
    return run(
        [w for w, _ in parts],
        [r for _, rows in parts for r in rows],
        backends=[Backend("day24", "tiled", colour=0x123456)],
        latency=[Latency(1 << power, 1.5 ** (power - 12)) for power in range(12, 28, 2)],
        reads=[Reads(1 << power, 100 * (28 - power), power**2 // 9) for power in range(12, 28)],
    )


ODD_NAMES = [
    *("<b>bold</b>", "$x^$ and $y$", 'it\'s "100%" &amp; #1', "_a|b", "\\$1 速い"),
    *("=1+1", " @A1;-2", "\x1b[31mred\r\n\udcff\u202e", "../up/" + "long " * 40),
]


def odd_run():
    """Names that mean something to HTML, Markdown, matplotlib, spreadsheets or terminals."""
    everything = " ".join(ODD_NAMES)
    workloads = [workload(everything + "!" * i, size=10**i, shape=everything) for i in (1, 2)]
    rows = []
    for w in workloads:
        rows += [row(w, name, i, peak_bytes=i * 100) for i, name in enumerate(ODD_NAMES, 1)]
        rows.append(row(w, "+broken", [], status="crashed", detail=everything))
    odd = run(workloads, rows, unfinished=everything)
    odd.machine.cpu = odd.machine.flags = everything
    return odd
