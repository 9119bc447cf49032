"""Sentences on pages and caches."""

from __future__ import annotations

from itertools import pairwise

from runner.analyse.standings import Standing, headlines
from runner.model import Run
from runner.report import text


def huge_pages(run: Run, group: list[Standing]) -> list[str]:
    """Whether the kernel really granted huge pages, and what they bought."""
    standing = next(iter(headlines(group)), None)
    if standing is None:
        return []
    asked = [e for e in standing.ranked if e.row.pages != "small"]
    granted = [
        f"{e.name} ({text.memory(e.row.huge_page_bytes)})" for e in asked if e.row.huge_page_bytes
    ]
    mode = f"the kernel's mode is {run.machine.huge_page_mode or 'unknown'}"
    if granted:
        found = [f"Huge pages were granted to {text.listed(granted)}; {mode}."]
    elif any(result.row.huge_page_bytes is not None for result in asked):
        found = [f"No huge pages were granted, so every row ran on small pages; {mode}."]
    else:
        found = [f"Whether huge pages were granted was not recorded; {mode}."]
    for small in (result for result in standing.ranked if result.row.pages == "small"):
        same = [result for result in asked if result.row.backend == small.row.backend]
        found += [f"{result.name} is {text.comparison(result, small)}." for result in same[:1]]
    return found


def reads(run: Run) -> list[str]:
    """How many Day 15 reads fall past each cache, counting only bands wholly beyond it."""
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
