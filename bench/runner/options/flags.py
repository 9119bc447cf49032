"""Every flag of bench/run.sh is declared here, with its line in --help."""

import argparse
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.model import DEFAULT_THRESHOLD, Topic
from runner.options import programs, values

DESCRIPTION = (
    "Checks every back end's answers, times them in rounds, and writes a report. "
    "Given commands or --struct, it races those instead."
)
EPILOGUE = (
    "Each puzzle adds --PUZZLE FILE for your input (- is standard input), and an option for the "
    "size of the workload `yours`, which may be repeated. @FILE stands for the options in FILE. "
    "Exit 0 is success; 1 a wrong, crashed or timed-out contender, a gate that was not passed, or "
    "another failure; 2 bad usage or input; 3 an input past a limit."
)

TIERS = {
    "--quick": "each puzzle at its real size, in about a minute (the default takes five)",
    "--full": "longer sweeps, within 30 minutes",
}
SWITCHES = {
    "--same-output": "a command is wrong if its output differs from the first command's",
    "--ignore-failure": "or -i: a command may exit with any code, if it is the same in every run",
    "--together": "let the gate run the two versions of a command or solver at once",
    "--explain": "add Cachegrind's counts to a --quick run, or to commands",
    "--check": "time nothing: try edge cases and random ones",
}
SHORT_FORMS = {"-i": "--ignore-failure", "-L": "--parameter-list"}
FROM_THE_LAUNCHER = ["--bin", "--results", "--source"]
# argparse loses the order between options and operands, so each command is given this flag.
COMMAND = "--command"


@dataclass(frozen=True)
class Setting:
    """A setting is a flag that adds a program, or describes the one before it, with its value."""

    flag: str
    value: Any


def takes_value(word: str) -> bool:
    """Tells whether the word after this one is its value."""
    if word in (*SWITCHES, *TIERS, "--help"):
        return False
    return word.startswith("--") and "=" not in word


def declare(puzzles: list[Topic]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="layoutbench-run" if sys.argv[0].endswith(".py") else sys.argv[0],
        description=DESCRIPTION,
        epilog=EPILOGUE,
        allow_abbrev=False,
    )
    tier = parser.add_mutually_exclusive_group()
    for flag, text in TIERS.items():
        tier.add_argument(flag, action="store_true", help=text)
    _declare_puzzles(parser, puzzles)
    _declare_programs(parser)
    _declare_struct(parser)
    _declare_gate(parser)
    _declare_the_rest(parser)
    for flag, text in SWITCHES.items():
        parser.add_argument(flag, action="store_true", help=text)
    for flag in FROM_THE_LAUNCHER:
        parser.add_argument(flag, type=Path, required=flag != "--source", help=argparse.SUPPRESS)
    return parser


def _add(parser: argparse.ArgumentParser, usage: str, text: str, **options: Any) -> None:
    """`usage` is the flag and the name of its value, as --help shows them."""
    flag, _, value = usage.partition(" ")
    parser.add_argument(flag, metavar=value, help=text, **options)


def _add_repeated(parser: argparse.ArgumentParser, usage: str, text: str, **options: Any) -> None:
    _add(parser, usage, text, action="append", default=[], **options)


def _add_setting(
    parser: argparse.ArgumentParser, usage: str, text: str, read: Callable[[str], Any] = str
) -> None:
    """All settings go into one list, which keeps their order."""

    def read_setting(word: str) -> Setting:
        return Setting(usage.split()[0], read(word))

    _add_repeated(parser, usage, text, type=read_setting, dest="settings")


def _declare_puzzles(parser: argparse.ArgumentParser, puzzles: list[Topic]) -> None:
    for puzzle in puzzles:
        text = f"your {puzzle.title} input"
        _add_repeated(parser, f"--{puzzle.name} FILE", text, dest=puzzle.name)
    units = dict.fromkeys(puzzle.unit for puzzle in puzzles)
    for unit in units:
        _add_repeated(parser, f"--{unit}s N", f"the {unit}s of `yours`")
    _add(
        parser,
        "--filter REGEX",
        "only back ends whose puzzle/workload/backend matches",
        type=values.pattern,
        default=re.compile(""),
    )
    _add_repeated(parser, "--plugin FILE.so", "add a back end", type=Path)


def _declare_programs(parser: argparse.ArgumentParser) -> None:
    _add(parser, "operand COMMAND", "a command to race, as one word; there may be many", nargs="?")
    _add_setting(parser, f"{COMMAND} COMMAND", argparse.SUPPRESS)
    _add_setting(parser, "--vs PUZZLE:NAME=COMMAND", "race a solver", programs.parse_solver)
    _add_setting(parser, "--was COMMAND", "gate the command or solver before it against this")
    _add_setting(
        parser,
        "--in DIR",
        "the folder of the command or solver before it, or of a --struct's program",
        values.folder,
    )
    _add_setting(parser, "--name NAME", "the name of the command before it")
    _add_setting(parser, "--own-input FILE", "the input that the solver before it finds by itself")
    _add_setting(
        parser,
        "--part 1|2",
        "the one answer that the solver before it prints",
        values.whole_number(2),
    )
    _add_repeated(
        parser,
        "--prepare COMMAND",
        "run this before every run, off the clock; give it once, or once for each command",
    )
    _add_repeated(
        parser,
        "--parameter-list NAME a,b,c",
        "or -L: race each command once for each value, in place of {NAME}",
    )
    _add(
        parser,
        "--timeout SECONDS",
        "for one run of a command or solver (default: 60)",
        type=values.positive_number,
        default=60,
    )


def _declare_struct(parser: argparse.ArgumentParser) -> None:
    _add(
        parser,
        "--struct NAME|FILE.c",
        "race the layouts of that struct in the program that --build makes and COMMAND runs; "
        "or of the struct that the file's `fill` and `step` take",
    )
    _add(parser, "--build COMMAND", "builds the program for --struct, in a copy of its folder")
    _add_repeated(
        parser, "--count N", "the records for `step`; repeat it for a sweep", type=values.count
    )


def _declare_gate(parser: argparse.ArgumentParser) -> None:
    _add(
        parser, "--baseline DIR", "gate every back end against an earlier run's programs", type=Path
    )
    _add(
        parser,
        "--threshold PERCENT",
        "the gate passes a smaller slowdown (default: 10)",
        type=values.positive_number,
        default=DEFAULT_THRESHOLD * 100,
    )


def _declare_the_rest(parser: argparse.ArgumentParser) -> None:
    _add(
        parser,
        "--rounds N",
        "exactly N for every row that runs more than once",
        type=values.whole_number(1000),
    )
    _add(parser, "--out DIR", "a new or empty folder for the results", type=Path)
    _add(
        parser,
        "--seed N",
        "for the order of rounds and for random cases (default: 2020)",
        type=int,
        default=2020,
    )
    _add(
        parser,
        "--report RUN",
        "time nothing: report on stored runs, side by side",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
    )
