"""The report turns runs into tables, sentences and plots, from run.json alone.

This folder is its frame, and knows no kind of race. Each race fills the frame with a Section.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from runner.errors import Refusal
from runner.report import document, markdown, outline, page, spreadsheet, summary
from runner.report.document import Plot
from runner.report.section import Section
from runner.store.files import write_atomically

LONGEST_FILE_NAME = 80
# This is how each kind of file begins if a report wrote it. No other file is ever replaced.
OURS = {
    ".csv": rb"run,puzzle,workload,shape,",
    ".md": rb"##? layoutbench( report|: .*?)?\n\n",
    ".html": rb".*<title>layoutbench report</title>",
    ".svg": rb".*text{font-family:Helvetica,Arial,sans-serif!important}",
}


def write(sections: Sequence[Section], folder: Path) -> None:
    """Writes every file of the report, for one run or several."""
    blocks = outline.blocks(sections)
    plots = document.plots_in([outline.headline(sections[0]), *blocks])
    _give_file_names(plots)

    files = {folder / "plots" / f"{plot.name}.svg": plot.svg for plot in plots}
    files[folder / "results.csv"] = spreadsheet.render([each.analysis for each in sections])
    files[folder / "summary.md"] = markdown.render(summary.blocks(sections))
    files[folder / "report.md"] = markdown.render(blocks)
    files[folder / "report.html"] = page.render(blocks)

    for path in files:
        if path.exists() and not _is_ours(path):
            raise Refusal(f"{path}: layoutbench did not write this file; give --out a new folder")
    (folder / "plots").mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_atomically(path, content)


def _give_file_names(plots: list[Plot]) -> None:
    """Makes their names safe and distinct, whatever a workload is called."""
    uses: Counter[str] = Counter()
    for plot in plots:
        name = re.sub(r"[^a-z0-9]+", "-", plot.name.lower())[:LONGEST_FILE_NAME].strip("-")
        uses[name] += 1
        plot.name = name if uses[name] == 1 else f"{name}_{uses[name]}"


def _is_ours(path: Path) -> bool:
    return path.is_file() and bool(re.match(OURS[path.suffix], path.read_bytes(), re.DOTALL))
