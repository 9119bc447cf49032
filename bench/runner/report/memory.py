"""Sentences on pages and caches."""

from itertools import pairwise

from runner.analyse.standings import Standing
from runner.model import Run
from runner.report import text

HUGE_PAGE = 2 << 20


def huge_pages(run: Run, standing: Standing) -> list[str]:
    """The huge pages that the kernel really granted, and what they bought."""
    large = [r for r in standing.ranked if (r.peak_bytes or 0) >= HUGE_PAGE]
    asked = [r for r in large if r.row.pages != "small" and r.row.huge_page_bytes is not None]
    shares = [f"{r.name} {text.memory(r.row.huge_page_bytes or 0)}" for r in asked]
    mode = f"the kernel's mode is {run.machine.huge_page_mode or 'unknown'}"
    found = [f"Huge pages granted: {text.listed(shares)}; {mode}."] if asked else []
    for small in (result for result in large if result.row.pages == "small"):
        if huge := standing.named(small.row.backend):
            found.append(f"{huge.name} is {text.comparison(huge, small)}.")
    return found


def reads(run: Run) -> str:
    """How many reads fall past each cache, counting only bands wholly beyond it."""
    total = sum(band.seen + band.new for band in run.reads)
    shares, furthest = [], ""
    for cache in run.machine.caches:
        beyond = [band for below, band in pairwise(run.reads) if below.bytes >= cache.bytes]
        if far := sum(band.seen + band.new for band in beyond):
            shares.append(f"{text.percent(far / total)} for {cache.name}")
            new = text.percent(sum(band.new for band in beyond) / far)
            furthest = f"Beyond {cache.name}, {new} of them find nothing."
    opening = "Reads that land further in than a cache holds"
    return f"{opening}: {text.listed(shares)}. {furthest}" if shares else ""
