"""The command line of bench/run.sh and layoutbench-run."""

from __future__ import annotations

import argparse
import dataclasses
import difflib
import math
import os
import re
import sys
from pathlib import Path
from typing import Any

from runner.errors import Refusal
from runner.model import DEFAULT_THRESHOLD, PUZZLES, UNIT
from runner.plan import contenders, option_files, tiers

DESCRIPTION = "Checks every back end's answers, times them in rounds, and writes a report."
EXIT_CODES = (
    "Exit 0 is success; 1 a wrong, crashed or timed-out contender, a slowdown against the "
    "baseline, or another failure; 2 bad usage or input; 3 an input past a limit."
)

# What each of the other modes has a use for.
MODES = {
    "check": {"vs", "plugin", "seed", "timeout", "filter"},
    "report": {"out"},
}
PLACES = {"bin", "data", "results", "source"}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = _parser()
    flags = {"--quick", "--full", "--check", "--explain", "--help"}
    words = option_files.expand(
        arguments, lambda w: w[:2] == "--" and "=" not in w and w not in flags
    )
    options, unknown = parser.parse_known_args([word for word, _ in words])
    if unknown:
        word = unknown[0].partition("=")[0]
        place = next((place for said, place in words if said == unknown[0]), "")
        known = re.findall(r"--[a-z0-9-]+", parser.format_usage())
        near = difflib.get_close_matches(word, known, n=1, cutoff=0.75) if word[:1] == "-" else []
        hint = "quote a command that has spaces" if place and word[:1] != "-" else "see --help"
        kind = "option" if word[:1] == "-" else "argument"
        hint = f"did you mean {near[0]}?" if near else hint
        raise Refusal(f"{place}unknown {kind} {word!r}; {hint}", placed=bool(place))
    changed = {name for name, value in vars(options).items() if value != parser.get_default(name)}
    for mode, useful in MODES.items():
        if mode in changed and (useless := sorted(changed - useful - PLACES - {mode})):
            name = options.tier.name if useless[0] == "tier" else useless[0]
            if (mode, name) != ("check", "quick"):
                raise Refusal(f"--{name} has no effect with --{mode}")
    if options.day15 == options.day24 == "-":
        raise Refusal("only one of --day15 and --day24 can read standard input")
    gated = options.baseline or any(program.was for program in options.vs)
    if gated and options.check:
        raise Refusal("--was has no effect with --check")
    if gated and options.rounds and options.rounds < tiers.MIN_ROUNDS:
        raise Refusal(f"--rounds {options.rounds}: judging a slowdown needs {tiers.MIN_ROUNDS}")
    tier = options.tier
    if tier.name == "quick" and options.filter.pattern:  # the loop of edit and compare stays short
        tier = dataclasses.replace(tier, latency_bytes=0)
    explains = tier.explains or options.explain
    options.tier = dataclasses.replace(tier, exact_rounds=options.rounds, explains=explains)
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="layoutbench-run" if sys.argv[0].endswith(".py") else sys.argv[0],
        description=DESCRIPTION,
        epilog=f"@FILE stands for the options in FILE. {EXIT_CODES}",
        allow_abbrev=False,
    )
    tier = parser.add_mutually_exclusive_group()
    for choice, text in (
        (tiers.QUICK, "both puzzles at their real size, within 60 s (the default takes 5 minutes)"),
        (tiers.FULL, "longer sweeps and more rounds, within 30 minutes"),
    ):
        tier.add_argument(
            f"--{choice.name}", dest="tier", action="store_const", const=choice, help=text
        )
    parser.set_defaults(tier=tiers.DEFAULT)

    add = parser.add_argument
    add(
        "--filter",
        metavar="REGEX",
        type=_pattern,
        default=re.compile(""),
        help="only rows whose puzzle/workload/backend matches; outside programs always run",
    )
    for puzzle in PUZZLES:
        text = f"your Day {puzzle[3:]} input, or - for standard input"
        add(f"--{puzzle}", metavar="FILE", action=_Once, help=text)
        text = f"the size of the Day {puzzle[3:]} workload `yours`; repeat it for a sweep"
        add(f"--{UNIT[puzzle]}s", metavar="N", action="append", default=[], help=text)
    add("--explain", action="store_true", help="add Cachegrind's counts to a --quick run")
    add(
        "--rounds",
        metavar="N",
        type=_rounds,
        help="exactly N rounds for every row that runs more than once",
    )
    add("--out", metavar="DIR", type=Path, help="a new or empty folder for the results")
    add("--baseline", metavar="DIR", type=Path, help="race an earlier run's programs too")
    add(
        "--threshold",
        metavar="PERCENT",
        type=_positive,
        default=DEFAULT_THRESHOLD * 100,
        help="the slowdown that fails against --baseline or --was (default: %(default)g)",
    )
    add(
        "--vs",
        metavar="PUZZLE:NAME=COMMAND",
        type=contenders.parse_vs,
        action="append",
        default=[],
        help="race a program; COMMAND may hold {input}, and {turns} or {days}",
    )
    for flag, name, metavar, read, text in (
        ("--in", "folder", "DIR", _folder, "the folder that it runs in"),
        ("--own-input", "own_input", "FILE", str, "the input that it finds by itself"),
        ("--part", "part", "1|2", _part, "the one answer that it prints"),
        ("--was", "was", "COMMAND", str, "the same program before a change, as its baseline"),
    ):
        text = f"for the --vs before it: {text}"
        add(flag, dest=name, metavar=metavar, type=read, action=_ForLastProgram, help=text)
    add(
        "--plugin", metavar="FILE.so", type=Path, action="append", default=[], help="add a back end"
    )
    add(
        "--timeout",
        metavar="SECONDS",
        type=_positive,
        default=60,
        help="for one run of a --vs program (default: %(default)g)",
    )
    add(
        "--seed",
        metavar="N",
        type=int,
        default=2020,
        help="for the order of rounds and for random cases (default: %(default)d)",
    )
    add("--check", action="store_true", help="time nothing: try edge cases and random ones")
    add(
        "--report",
        metavar="RUN",
        type=Path,
        nargs="+",
        help="time nothing: make a report from one stored run, or several side by side",
    )

    # The launcher sets these.
    for place in sorted(PLACES):
        add(f"--{place}", type=Path, required=place != "source", help=argparse.SUPPRESS)
    return parser


class _Once(argparse.Action):
    def __call__(
        self, parser: object, options: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        if getattr(options, self.dest) is not None:
            raise Refusal(f"{flag} is given twice; a run takes one input for each puzzle")
        setattr(options, self.dest, value)


class _ForLastProgram(argparse.Action):
    def __call__(
        self, parser: object, options: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        if not options.vs:
            raise Refusal(f"{flag} must follow the --vs that it applies to")
        *others, program = options.vs
        if getattr(program, self.dest) is not None:
            raise Refusal(f"{flag} is given twice for --vs {program.name!r}")
        program = dataclasses.replace(program, **{self.dest: value})
        if self.dest == "was":
            cause = contenders.fault_in_command(program.earlier)
            if program.sized != program.earlier.sized:
                cause = f"both commands or neither must hold {program.size_placeholder}"
            if cause:
                raise Refusal(f"--was {value!r}: {cause}")
        options.vs = [*others, program]


def _folder(text: str) -> Path:
    folder = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
    if not text or not os.path.isdir(folder):  # noqa: PTH112
        raise Refusal(f"--in {text}: no such folder")
    return folder.absolute()


def _part(text: str) -> int:
    if text not in ("1", "2"):
        raise argparse.ArgumentTypeError(f"expected 1 or 2, not {text!r}")
    return int(text)


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise Refusal(f"--filter {text!r}: not a regular expression: {error}") from error


def _positive(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < 1e9:
        raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")
    return value


def _rounds(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= float(text) <= tiers.MOST_ROUNDS_ASKED):
        raise argparse.ArgumentTypeError(
            f"expected a whole number from 1 to {tiers.MOST_ROUNDS_ASKED}, not {text!r}"
        )
    return int(text)
