"""Turns runs into tables, sentences and plots, from run.json alone."""

from __future__ import annotations

from pathlib import Path

from runner.analyse import Analysis
from runner.report import colours, markdown, page, spreadsheet, summary
from runner.report.document import Gallery
from runner.report.terminal import tables
from runner.store import write_atomically

__all__ = ["tables", "write"]


def write(runs: list[Analysis], folder: Path) -> None:
    """Write every file of the report, for one run or several."""
    from runner.report.outline import outline  # only this needs matplotlib, which is slow to load

    for analysis in runs:
        colours.fill_in(analysis.run)
    (folder / "plots").mkdir(parents=True, exist_ok=True)
    write_atomically(folder / "results.csv", spreadsheet.render(runs))
    blocks, headline = outline(runs)
    plots = [plot for block in blocks if isinstance(block, Gallery) for plot in block.plots]
    for plot in [headline, *plots]:
        write_atomically(folder / "plots" / f"{plot.name}.svg", plot.svg)
    write_atomically(folder / "summary.md", markdown.render(summary.blocks(runs)))
    write_atomically(folder / "report.md", markdown.render(blocks))
    write_atomically(folder / "report.html", page.render(blocks))
