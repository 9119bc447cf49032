"""The command line of bench/run.sh and layoutbench-run."""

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
from runner.model import COMMANDS, DEFAULT_THRESHOLD
from runner.plan import contenders, option_files, tiers
from runner.plan.workloads import Puzzle

DESCRIPTION = (
    "Checks every back end's answers, times them in rounds, and writes a report. "
    "Given commands, it races those instead."
)
EPILOGUE = (
    "Each puzzle adds --PUZZLE FILE for your input (- is standard input), and an option for the "
    "size of the workload `yours`, which may be repeated. @FILE stands for the options in FILE. "
    "Exit 0 is success; 1 a wrong, crashed or timed-out contender, a gate that was not passed, or "
    "another failure; 2 bad usage or input; 3 an input past a limit."
)
FLAGS = {"--quick", "--full", "--check", "--explain", "--same-output", "--help"}

# What each mode has a use for, where that is not everything.
MODES = {
    "check": {"programs", "plugin", "seed", "timeout", "filter"},
    "report": {"out"},
    "commands": {"programs", "tier", "rounds", "timeout", "explain", "out", "threshold", "seed"}
    | {"prepare", "same_output"},
}
PLACES = {"bin", "results", "source"}


def parse(arguments: list[str], puzzles: dict[str, Puzzle]) -> argparse.Namespace:
    parser = _parser(puzzles)
    words = option_files.expand(arguments, _takes_value)
    options, unknown = parser.parse_known_args(_with_commands_marked(words))
    if unknown:
        word = unknown[0].partition("=")[0]
        place = next((place for said, place in words if said == unknown[0]), "")
        known = re.findall(r"--[a-z0-9-]+", parser.format_usage())
        near = difflib.get_close_matches(word, known, n=1, cutoff=0.75)
        hint = f"did you mean {near[0]}?" if near else "see --help"
        raise Refusal(f"{place}unknown option {word!r}; {hint}", placed=bool(place))
    _refuse_what_has_no_effect(options, parser)

    units = {name: puzzle.unit for name, puzzle in puzzles.items()}
    options.programs = contenders.checked(options.programs, units)
    options.inputs = {p: name for p in puzzles if (name := vars(options)[p]) is not None}
    options.sizes = {name: vars(options)[f"{unit}s"] for name, unit in units.items()}
    if list(options.inputs.values()).count("-") > 1:
        raise Refusal("only one input can be standard input")
    options.gated = bool(options.baseline or any(p.was is not None for p in options.programs))
    if options.gated and options.check:
        raise Refusal("--was has no effect with --check")
    if not options.gated and any(word.partition("=")[0] == "--threshold" for word, _ in words):
        raise Refusal("--threshold has no effect without --was or --baseline")

    tier = options.tier
    # The loop of edit and compare stays short.
    if options.commands or options.gated or (tier.name == "quick" and options.filter.pattern):
        tier = dataclasses.replace(tier, latency_bytes=0)
    explains = options.explain or (tier.explains and not options.commands)
    options.tier = dataclasses.replace(tier, exact_rounds=options.rounds, explains=explains)
    return options


def _takes_value(word: str) -> bool:
    return word[:2] == "--" and "=" not in word and word not in FLAGS


def _with_commands_marked(words: list[tuple[str, str]]) -> list[str]:
    """argparse loses the order between options and operands, so a command becomes an option."""
    marked: list[str] = []
    is_race = any(word.partition("=")[0] == "--vs" for word, _ in words)
    for word, place in (pair for pair in words if pair[0] != "--"):
        options = [said for said in marked if said[:2] == "--"]
        if word[:1] == "-" or (marked and _takes_value(marked[-1])) or options[-1:] == ["--report"]:
            marked.append(word)
        elif is_race:
            cause = f"{place}unknown argument {word!r}; quote a command that has spaces"
            raise Refusal(cause, placed=bool(place))
        else:
            marked.append(f"--command={word}")
    return marked


def _refuse_what_has_no_effect(
    options: argparse.Namespace, parser: argparse.ArgumentParser
) -> None:
    changed = {name for name, value in vars(options).items() if value != parser.get_default(name)}
    options.commands = any(program.puzzle == COMMANDS for program in options.programs)
    for mode, useful in MODES.items():
        if vars(options)[mode] and (useless := sorted(changed - useful - PLACES - {mode})):
            name = {"tier": options.tier.name, "programs": "vs"}.get(useless[0], useless[0])
            what = mode if mode == "commands" else f"--{mode}"
            raise Refusal(f"--{name.replace('_', '-')} has no effect with {what}")
    if not options.commands and (options.prepare or options.same_output):
        raise Refusal("--prepare and --same-output are for commands; give some to race")


def _parser(puzzles: dict[str, Puzzle]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="layoutbench-run" if sys.argv[0].endswith(".py") else sys.argv[0],
        description=DESCRIPTION,
        epilog=EPILOGUE,
        allow_abbrev=False,
    )
    tier = parser.add_mutually_exclusive_group()
    for choice, text in (
        (tiers.QUICK, "each puzzle at its real size, in about a minute (the default takes five)"),
        (tiers.FULL, "longer sweeps and more rounds, within 30 minutes"),
    ):
        flag = f"--{choice.name}"
        tier.add_argument(flag, dest="tier", action="store_const", const=choice, help=text)
    parser.set_defaults(tier=tiers.DEFAULT, programs=[], plugin=[], filter=re.compile(""))
    parser.set_defaults(threshold=DEFAULT_THRESHOLD * 100, timeout=60, seed=2020)

    def add(flag: str, value: str, read: Any, text: str, **more: Any) -> None:
        parser.add_argument(flag, metavar=value, type=read, help=text, **more)

    add("operand", "COMMAND", str, "a command to race, as one word; there may be many", nargs="?")
    for name, puzzle in puzzles.items():
        add(f"--{name}", "FILE", str, f"your {puzzle.title} input", action=_Once, dest=name)
    for unit in dict.fromkeys(puzzle.unit for puzzle in puzzles.values()):
        add(f"--{unit}s", "N", str, f"the {unit}s of `yours`", action="append", default=[])
    add("--filter", "REGEX", _pattern, "only back ends whose puzzle/workload/backend matches")
    add("--rounds", "N", _rounds, "exactly N rounds for every row that runs more than once")
    add("--out", "DIR", Path, "a new or empty folder for the results")
    add("--plugin", "FILE.so", Path, "add a back end", action="append")
    add("--baseline", "DIR", Path, "gate every back end against an earlier run's programs")
    add("--threshold", "PERCENT", _positive, "the gate passes a smaller slowdown (default: 10)")

    as_program: dict[str, Any] = {"dest": "programs", "action": "append"}
    add("--vs", "PUZZLE:NAME=COMMAND", contenders.parse_vs, "race a solver", **as_program)
    add("--command", "", _command, argparse.SUPPRESS, **as_program)
    for flag, name, value, read, text in (
        ("--was", "was", "COMMAND", str, "the same before a change, to gate it against"),
        ("--in", "folder", "DIR", _folder, "the folder that it runs in"),
        ("--name", "name", "NAME", str, "its name in the report"),
        ("--own-input", "own_input", "FILE", str, "the input that it finds by itself"),
        ("--part", "part", "1|2", _part, "the one answer that it prints"),
    ):
        text = f"for the command or solver before it: {text}"
        add(flag, value, read, text, dest=name, action=_ForLastProgram)
    add("--prepare", "COMMAND", str, "run this before every run of each command, off the clock")
    add("--timeout", "SECONDS", _positive, "for one run of a command or solver (default: 60)")
    add("--seed", "N", int, "for the order of rounds and for random cases (default: 2020)")
    add("--report", "RUN", Path, "time nothing: report on stored runs, side by side", nargs="+")
    for flag, text in (
        ("--same-output", "a command is wrong if its output differs from the first command's"),
        ("--explain", "add Cachegrind's counts to a --quick run, or to commands"),
        ("--check", "time nothing: try edge cases and random ones"),
    ):
        parser.add_argument(flag, action="store_true", help=text)
    for place in sorted(PLACES):  # the launcher sets these
        add(f"--{place}", "", Path, argparse.SUPPRESS, required=place != "source")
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
        if not options.programs:
            raise Refusal(f"{flag} must follow the --vs or the command that it applies to")
        *others, program = options.programs
        if getattr(program, self.dest):
            raise Refusal(f"{flag} is given twice for {program.name or program.command!r}")
        if program.puzzle == COMMANDS and self.dest in ("own_input", "part"):
            raise Refusal(f"{flag} is for a puzzle's solver, which --vs adds")
        options.programs = [*others, dataclasses.replace(program, **{self.dest: value})]


def _command(text: str) -> contenders.Program:
    return contenders.Program(COMMANDS, "", text)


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
