#!/usr/bin/env python3
"""Keeps a README's headline figures equal to a stored run's."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import quote

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))

from runner import store
from runner.analyse.standings import headlines, standings_of
from runner.errors import EXIT_FAILURE, Refusal, exit_code_of
from runner.model import Run
from runner.report import markdown, tabular, text

OPENING, CLOSING = "<!-- headline -->", "<!-- /headline -->"
COLUMNS = ["contender", "time", "speed-up", "against best", "peak memory"]


def headline(run: Run, link: str) -> str:
    """The text between the markers. `link` leads from the README to the run's folder."""
    races = headlines(standings_of(run))
    parts = [f"![Time and memory of each layout]({link}/plots/headline.svg)"]
    for standing in races:
        table = tabular.ranking(standing)
        table.caption, table.lines = text.full_title(standing), table.lines[: len(standing.ranked)]
        parts.append(markdown.render([table.only(COLUMNS)]).rstrip())
    rounds = sorted({result.time.rounds for standing in races for result in standing.ranked})
    span = f"{rounds[0]} to " * (len(rounds) > 1) + text.counted(rounds[-1], "round")
    machine = f"{run.machine.cpu}, {run.machine.compiler}, one thread"
    note = f"{machine}; medians of {span}, with parsing and allocation."
    parts.append(f"{markdown.escape(note)} [Full report]({link}/report.md).")
    return "\n\n".join(parts)


def updated(old: str, folder: Path, readme: Path) -> str:
    if old.count(OPENING) != 1 or old.count(CLOSING) != 1 or old.find(CLOSING) < old.find(OPENING):
        raise Refusal(f"{readme}: needs one {OPENING} and, after it, one {CLOSING}")
    run, plot = store.load(folder), folder / "plots" / "headline.svg"
    if not headlines(standings_of(run)) or not plot.is_file():
        raise Refusal(f"{folder}: the run has no ranked row, or no report with its plot")
    link = quote(os.fsencode(os.path.relpath(folder, readme.parent)))
    newline = "\r\n" if "\r\n" in old else "\n"
    section = f"\n\n{headline(run, link)}\n\n".replace("\n", newline)
    return old.partition(OPENING)[0] + OPENING + section + CLOSING + old.partition(CLOSING)[2]


def main(arguments: list[str] | None = None) -> int:
    return exit_code_of(lambda: update(arguments))


def update(arguments: list[str] | None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_folder", type=Path)
    parser.add_argument("readme", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if it differs")
    options = parser.parse_args(arguments)
    try:
        old = options.readme.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise Refusal(f"{options.readme}: byte {error.start} is not UTF-8 text") from error
    new = updated(old, options.run_folder, options.readme)
    if new != old and options.check:
        stale = f"its headline is not that of {options.run_folder}; run this again without --check"
        raise Refusal(f"{options.readme}: {stale}", EXIT_FAILURE)
    if new != old:
        store.write_atomically(options.readme, new)
    return 0


if __name__ == "__main__":
    sys.exit(main())
