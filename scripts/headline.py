#!/usr/bin/env python3
"""Keeps a README's headline figures equal to a stored run's."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import quote

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))

from runner import races, store
from runner.analyse.rankings import Ranking, headlines
from runner.errors import EXIT_FAILURE, Refusal, exit_code_of
from runner.report import markdown, tables, text
from runner.report.section import Section
from runner.store.files import write_atomically

OPENING = "<!-- headline -->"
CLOSING = "<!-- /headline -->"
COLUMNS = ["contender", "time", "speed-up", "against best", "peak memory"]


def headline(section: Section, link: str) -> str:
    """Gives the text between the markers. `link` leads from the README to the run's folder."""
    rankings = headlines(section.analysis.rankings)
    parts = [f"![Time and memory of each layout]({link}/plots/headline.svg)"]
    for ranking in rankings:
        table = tables.ranking(ranking, section.palette).only(COLUMNS)
        table.caption = text.full_title(ranking)
        table.lines = table.lines[: len(ranking.ranked)]
        parts.append(markdown.render([table]).rstrip())

    machine = section.run.machine
    method = f"medians of {rounds_in(rankings)}, with parsing and allocation"
    note = f"{machine.cpu}, {machine.compiler}, one thread; {method}."
    note += " A ratio is taken within each round, so it can differ from that of the two medians."
    parts.append(f"{markdown.escape(note)} [Full report]({link}/report.md).")
    return "\n\n".join(parts)


def rounds_in(rankings: list[Ranking]) -> str:
    rounds = [timed.time.rounds for ranking in rankings for timed in ranking.ranked]
    most = text.counted(max(rounds), "round")
    return f"{min(rounds)} to {most}" if min(rounds) < max(rounds) else most


def updated(old: str, folder: Path, readme: Path) -> str:
    if old.count(OPENING) != 1 or old.count(CLOSING) != 1 or old.find(CLOSING) < old.find(OPENING):
        raise Refusal(f"{readme}: needs one {OPENING} and, after it, one {CLOSING}")
    section = races.section_of(store.load(folder))
    if not headlines(section.analysis.rankings) or not (folder / "plots/headline.svg").is_file():
        raise Refusal(f"{folder}: the run has no ranked row, or no report with its plot")

    link = quote(os.fsencode(os.path.relpath(folder, readme.parent)))
    newline = "\r\n" if "\r\n" in old else "\n"
    between = f"\n\n{headline(section, link)}\n\n".replace("\n", newline)
    before = old.partition(OPENING)[0]
    after = old.partition(CLOSING)[2]
    return before + OPENING + between + CLOSING + after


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
        write_atomically(options.readme, new)
    return 0


if __name__ == "__main__":
    sys.exit(main())
