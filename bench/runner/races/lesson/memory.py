"""These sentences say what huge pages bought, and how many reads fall beyond each cache."""

import itertools

from runner.analyse.rankings import Ranking
from runner.model import SMALL_PAGES, Run
from runner.report import sentences, text

HUGE_PAGE = 2 << 20


def huge_pages(run: Run, ranking: Ranking) -> list[str]:
    granted = []
    gains = []
    for timed in ranking.ranked:
        row = timed.row
        if (timed.peak_bytes or 0) < HUGE_PAGE:
            continue
        if row.pages == SMALL_PAGES:
            if on_huge_pages := ranking.named(row.backend):
                gains.append(f"{row.backend} is {sentences.comparison(on_huge_pages, timed)}.")
        elif row.result.huge_page_bytes is not None:
            amount = (
                text.memory(row.result.huge_page_bytes) if row.result.huge_page_bytes else "none"
            )
            granted.append(f"{amount} to {timed.name}")
    if not granted:
        return gains
    mode = run.machine.huge_page_mode or "unknown"
    return [f"Huge pages granted: {text.listed(granted)}; the kernel's mode is {mode}.", *gains]


def reads(run: Run) -> str:
    """A band of the table counts as beyond a cache only if all of it is."""
    total = sum(band.seen + band.new for band in run.reads)
    shares = []
    on_the_last_cache = ""
    for cache in run.machine.caches:
        beyond = [
            band for below, band in itertools.pairwise(run.reads) if below.bytes >= cache.bytes
        ]
        far_reads = sum(band.seen + band.new for band in beyond)
        if far_reads:
            shares.append(f"{text.percent(far_reads / total)} for {cache.name}")
            in_vain = text.percent(sum(band.new for band in beyond) / far_reads)
            on_the_last_cache = f"Beyond {cache.name}, {in_vain} of them find nothing."
    if not shares:
        return ""
    opening = "Reads that land further in than a cache holds"
    return f"{opening}: {text.listed(shares)}. {on_the_last_cache}"
