"""Sentences on pages and caches."""

from itertools import pairwise

from runner.analyse.standings import Standing, headlines
from runner.model import Run
from runner.report import text

HUGE_PAGE = 2 << 20


def huge_pages(run: Run, group: list[Standing]) -> list[str]:
    """Whether the kernel really granted huge pages, and what they bought."""
    races = [s for s in headlines(group) if s.harness == "in-process"]
    large = [r for s in races for r in s.ranked if (r.peak_bytes or 0) >= HUGE_PAGE]
    asked = [r for r in large if r.row.pages != "small" and r.row.huge_page_bytes is not None]
    if not asked:
        return []
    granted = [
        f"{e.name} ({text.memory(e.row.huge_page_bytes)})" for e in asked if e.row.huge_page_bytes
    ]
    mode = f"the kernel's mode is {run.machine.huge_page_mode or 'unknown'}"
    found = [f"Huge pages were granted to {text.listed(granted) or 'no row'}; {mode}."]
    for small in (result for result in large if result.row.pages == "small"):
        same = [result for result in asked if result.row.backend == small.row.backend]
        found += [f"{result.name} is {text.comparison(result, small)}." for result in same[:1]]
    return found


def reads(run: Run) -> list[str]:
    """How many reads fall past each cache, counting only bands wholly beyond it."""
    bands = sorted(run.reads, key=lambda band: band.bytes)
    total = sum(band.seen + band.new for band in bands)
    shares, found = [], []
    for cache in run.machine.caches:
        beyond = [band for below, band in pairwise(bands) if below.bytes >= cache.bytes]
        if far := sum(band.seen + band.new for band in beyond):
            shares.append(f"{text.percent(far / total)} for {cache.name}")
            new = text.percent(sum(band.new for band in beyond) / far)
            found = [f"Beyond {cache.name}, {new} of them find nothing."]
    if not shares:
        return ["No read lands beyond a known cache."] if total else []
    return [f"Reads that land further in than a cache holds: {text.listed(shares)}.", *found]
