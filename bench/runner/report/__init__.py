"""Turns runs into tables, sentences and plots, from run.json alone."""

import re
from collections import Counter
from pathlib import Path

from runner.analyse import Analysis
from runner.errors import Refusal
from runner.report import colours, document, markdown, page, spreadsheet, summary
from runner.store import write_atomically

# How each kind of file begins if a report wrote it. No other file is ever replaced.
OURS = {
    ".csv": rb"run,puzzle,workload,shape,",
    ".md": rb"##? layoutbench( report|: .*?)?\n\n",
    ".html": rb".*<title>layoutbench report</title>",
    ".svg": rb".*text{font-family:Helvetica,Arial,sans-serif!important}",
}


def write(runs: list[Analysis], folder: Path) -> None:
    """Write every file of the report, for one run or several."""
    from runner.report import outline  # only this needs matplotlib, which is slow to load

    for analysis in runs:
        colours.fill_in(analysis.run)
    blocks, files, uses = outline.blocks(runs), {}, Counter[str]()
    # File names are safe and distinct, whatever a workload is called.
    for plot in document.plots_in([outline.headline(runs[0]), *blocks]):
        name = re.sub(r"[^a-z0-9]+", "-", plot.name.lower())[:80].strip("-")
        uses[name] += 1
        plot.name = name if uses[name] == 1 else f"{name}_{uses[name]}"
        files[folder / "plots" / f"{plot.name}.svg"] = plot.svg
    files[folder / "results.csv"] = spreadsheet.render(runs)
    files[folder / "summary.md"] = markdown.render(summary.blocks(runs))
    files[folder / "report.md"] = markdown.render(blocks)
    files[folder / "report.html"] = page.render(blocks)
    for path in (path for path in files if path.exists()):
        if not path.is_file() or not re.match(OURS[path.suffix], path.read_bytes(), re.DOTALL):
            raise Refusal(f"{path}: layoutbench did not write this file; give --out a new folder")
    (folder / "plots").mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_atomically(path, content)
