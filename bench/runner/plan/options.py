"""The command line of bench/run.sh and layoutbench-run."""

import argparse
import contextlib
import dataclasses
import difflib
import os
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from runner.errors import Refusal
from runner.model import COMMANDS, DEFAULT_THRESHOLD
from runner.plan import contenders, option_files, tiers
from runner.plan.contenders import Program
from runner.plan.workloads import Puzzle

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
FLAGS = {
    "--same-output": "a command is wrong if its output differs from the first command's",
    "--together": "let the gate run the two versions of a command or solver at once",
    "--explain": "add Cachegrind's counts to a --quick run, or to commands",
    "--check": "time nothing: try edge cases and random ones",
}

# What each mode has a use for, where that is not everything.
MODES = {
    "check": {"programs", "plugin", "seed", "timeout", "filter"},
    "report": {"out"},
    "struct": {"count", "tier", "rounds", "timeout", "explain", "out", "seed"},
    "commands": {"programs", "tier", "rounds", "timeout", "explain", "out", "threshold", "seed"}
    | {"prepare", "same_output", "together"},
}
PLACES = {"bin", "results", "source"}
# The options that hold one value for the whole run.
SINGLE = [
    "--baseline",
    "--filter",
    "--out",
    "--rounds",
    "--seed",
    "--struct",
    "--threshold",
    "--timeout",
]


def parse(arguments: list[str], puzzles: dict[str, Puzzle]) -> argparse.Namespace:
    parser = _parser(puzzles)
    words = option_files.expand(arguments, _takes_value)
    marked = _with_commands_marked(words)
    options, unknown = parser.parse_known_args(marked)
    if unknown:
        word = unknown[0].partition("=")[0]
        place = next((place for said, place in words if said == unknown[0]), "")
        known = re.findall(r"--[a-z0-9-]+", parser.format_usage())
        near = difflib.get_close_matches(word, known, n=1, cutoff=0.75)
        hint = f"did you mean {near[0]}?" if near else "see --help"
        raise Refusal(f"{place}unknown option {word!r}; {hint}", placed=bool(place))
    options.programs = _programs(options.programs)
    options.given = [word.partition("=")[0] for word in marked if word.startswith("--")]
    for flag in SINGLE:
        if options.given.count(flag) > 1:
            raise Refusal(f"{flag} is given twice, and a run can use only one; leave one out")
    _refuse_what_has_no_effect(options, parser.get_default)

    units = {name: puzzle.unit for name, puzzle in puzzles.items()}
    options.programs = contenders.checked(options.programs, units)
    options.programs = contenders.with_preparation(options.programs, options.prepare)
    options.programs = contenders.with_one_shell(options.programs)
    options.inputs = {name: files[0] for name in puzzles if (files := vars(options)[name])}
    if twice := [name for name in options.inputs if vars(options)[name][1:]]:
        raise Refusal(f"--{twice[0]} is given twice; a run takes one input for each puzzle")
    options.sizes = {name: vars(options)[f"{unit}s"] for name, unit in units.items()}
    if list(options.inputs.values()).count("-") > 1:
        raise Refusal("only one input can be standard input")
    options.gated = bool(options.baseline or any(p.was is not None for p in options.programs))
    if options.gated and options.check:
        raise Refusal("--was has no effect with --check")
    if not options.gated and "--threshold" in options.given:
        raise Refusal("--threshold has no effect without --was or --baseline")
    if options.together and all(program.was is None for program in options.programs):
        raise Refusal("--together has no effect without --was")
    if options.together and options.prepare:
        raise Refusal("--together can't go with --prepare, which readies one run at a time")

    tier = options.tier
    # The loop of edit and compare stays short.
    if options.commands or options.gated or (tier.name == "quick" and options.filter.pattern):
        tier = dataclasses.replace(tier, latency_bytes=0)
    if options.struct:  # building and checking its layouts take the rest of the time
        tier = dataclasses.replace(tier, latency_bytes=0, seconds=0.55 * tier.seconds)
    explains = options.explain or (tier.explains and not options.commands)
    options.tier = dataclasses.replace(tier, exact_rounds=options.rounds, explains=explains)
    return options


def _takes_value(word: str) -> bool:
    is_flag = word in [*FLAGS, "--quick", "--full", "--help"]
    return word[:2] == "--" and "=" not in word and not is_flag


def _with_commands_marked(words: list[tuple[str, str]]) -> list[str]:
    """argparse loses the order between options and operands, so a command becomes an option."""
    marked: list[str] = []
    is_race = any(word.partition("=")[0] == "--vs" for word, _ in words)
    is_struct = any(word.partition("=")[0] == "--struct" for word, _ in words)
    for word, place in (pair for pair in words if pair[0] != "--"):
        options = [said for said in marked if said[:2] == "--"]
        if word[:1] == "-" or (marked and _takes_value(marked[-1])) or options[-1:] == ["--report"]:
            marked.append(word)
        elif is_struct:
            cause = f"{place}--struct takes one file, so {word!r} is one too many; #include it"
            raise Refusal(cause, placed=bool(place))
        elif is_race:
            cause = f"{place}unknown argument {word!r}; quote a command that has spaces"
            raise Refusal(cause, placed=bool(place))
        else:
            marked.append(f"--command={word}")
    return marked


def _refuse_what_has_no_effect(options: argparse.Namespace, default: Callable[[str], Any]) -> None:
    changed = {name for name, value in vars(options).items() if value != default(name)}
    changed |= {flag[2:] for flag in SINGLE if flag in options.given}
    options.commands = any(program.puzzle == COMMANDS for program in options.programs)
    for mode, useful in MODES.items():
        if vars(options)[mode] and (useless := sorted(changed - useful - PLACES - {mode, "given"})):
            name = {"tier": options.tier.name, "programs": "vs"}.get(useless[0], useless[0])
            what = mode if mode == "commands" else f"--{mode}"
            raise Refusal(f"--{name.replace('_', '-')} has no effect with {what}")
    if not options.commands and (options.prepare or options.same_output):
        raise Refusal("--prepare and --same-output are for commands; give some to race")
    if options.count and not options.struct:
        raise Refusal("--count is for --struct")


def _parser(puzzles: dict[str, Puzzle]) -> argparse.ArgumentParser:
    name = "layoutbench-run" if sys.argv[0].endswith(".py") else sys.argv[0]
    parser = argparse.ArgumentParser(name, None, DESCRIPTION, EPILOGUE, allow_abbrev=False)
    parser.set_defaults(tier=tiers.DEFAULT, programs=[], plugin=[], count=[], filter=re.compile(""))
    parser.set_defaults(threshold=DEFAULT_THRESHOLD * 100, timeout=60, seed=2020)
    tier, positive = parser.add_mutually_exclusive_group(), _number(float, 10**9)
    quick = "each puzzle at its real size, in about a minute (the default takes five)"
    for each, text in (tiers.QUICK, quick), (tiers.FULL, "longer sweeps, within 30 minutes"):
        flag = f"--{each.name}"
        tier.add_argument(flag, dest="tier", action="store_const", const=each, help=text)

    def add(flag: str, value: str, read: Any, text: str, **more: Any) -> None:
        parser.add_argument(flag, metavar=value, type=read, help=text, **more)

    def in_order(flag: str, value: str, read: Any, text: str) -> None:
        add(flag, value, lambda word: (flag, read(word)), text, dest="programs", action="append")

    add("operand", "COMMAND", str, "a command to race, as one word; there may be many", nargs="?")
    for name, puzzle in puzzles.items():
        add(f"--{name}", "FILE", str, f"your {puzzle.title} input", action="append", dest=name)
    for unit in dict.fromkeys(puzzle.unit for puzzle in puzzles.values()):
        add(f"--{unit}s", "N", str, f"the {unit}s of `yours`", action="append", default=[])
    add("--filter", "REGEX", _pattern, "only back ends whose puzzle/workload/backend matches")
    add("--rounds", "N", _number(int, 1000), "exactly N for every row that runs more than once")
    add("--out", "DIR", Path, "a new or empty folder for the results")
    add("--plugin", "FILE.so", Path, "add a back end", action="append")
    add("--baseline", "DIR", Path, "gate every back end against an earlier run's programs")
    add("--threshold", "PERCENT", positive, "the gate passes a smaller slowdown (default: 10)")
    in_order("--command", "", lambda text: Program(COMMANDS, "", text), argparse.SUPPRESS)
    in_order("--vs", "PUZZLE:NAME=COMMAND", contenders.parse_vs, "race a solver")
    in_order("--was", "COMMAND", str, "gate the command or solver before it against this")
    in_order("--in", "DIR", _folder, "the folder in which the command or solver before it runs")
    in_order("--name", "NAME", str, "the name of the command before it")
    in_order("--own-input", "FILE", str, "the input that the solver before it finds by itself")
    in_order("--part", "1|2", _number(int, 2), "the one answer that the solver before it prints")
    add("--struct", "FILE.c", _file, "race the layouts of that file's struct, and no puzzle")
    add("--count", "N", _count, "the number of records; repeat it for a sweep", action="append")
    before = "run this before every run, off the clock; give it once, or once for each command"
    add("--prepare", "COMMAND", str, before, action="append", default=[])
    add("--timeout", "SECONDS", positive, "for one run of a command or solver (default: 60)")
    add("--seed", "N", int, "for the order of rounds and for random cases (default: 2020)")
    stored = "time nothing: report on stored runs, side by side"
    add("--report", "RUN", Path, stored, nargs="+", action="extend")
    for flag, text in FLAGS.items():
        parser.add_argument(flag, action="store_true", help=text)
    for place in sorted(PLACES):  # the launcher sets these
        add(f"--{place}", "", Path, argparse.SUPPRESS, required=place != "source")
    return parser


def _programs(settings: list[tuple[str, Any]]) -> list[Program]:
    """Each option that describes a program applies to the one before it."""
    found: list[Program] = []
    for flag, value in settings:
        if isinstance(value, Program):
            found.append(value)
            continue
        if not found:
            raise Refusal(f"{flag} must follow the --vs or the command that it applies to")
        program, field = found.pop(), "folder" if flag == "--in" else flag[2:].replace("-", "_")
        if value == "":
            raise Refusal(f"{flag} is empty")
        if getattr(program, field):
            raise Refusal(f"{flag} is given twice for {program.name or program.command!r}")
        if program.puzzle == COMMANDS and field in ("own_input", "part"):
            raise Refusal(f"{flag} is for a puzzle's solver, which --vs adds")
        found.append(dataclasses.replace(program, **{field: value}))
    return found


def _folder(text: str) -> Path:
    folder = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
    if not text or not os.path.isdir(folder):  # noqa: PTH112
        raise Refusal(f"--in {text}: no such folder")
    return folder.absolute()


def _file(text: str) -> Path:
    if not os.path.exists(text) or os.path.isdir(text):  # noqa: PTH110, PTH112
        raise Refusal(f"--struct {text}: no such file")
    return Path(text)


def _count(text: str) -> int:
    """As for a size: 2000000, 2_000_000, 2,000,000 or 2e6."""
    whole = r"\d{1,20}(_\d{1,20})*|\d{1,3}(,\d{3})+|\d{1,20}(\.\d{1,20})?[eE]\+?\d\d?"
    count = Fraction(re.sub("[,_]", "", text)) if re.fullmatch(whole, text[:99], re.ASCII) else 0
    if count < 1 or count % 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(count)


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise Refusal(f"--filter {text!r}: not a regular expression: {error}") from error


def _number(kind: Callable[[str], float], most: int) -> Callable[[str], float]:
    def read(text: str) -> float:
        with contextlib.suppress(ValueError):
            if 0 < kind(text) <= most:
                return kind(text)
        expected = f"a whole number from 1 to {most}" if kind is int else "a number above 0"
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")

    return read
