"""The parser turns the command line of bench/run.sh or layoutbench-run into Options."""

import argparse
import dataclasses
import difflib
import itertools
import re

from runner.errors import Refusal
from runner.model import Topic
from runner.options import Options, conflicts, files, flags, lineup, structs, tiers
from runner.options.files import Argument
from runner.options.flags import Setting
from runner.options.programs import Command, Program, Solver
from runner.options.structs import StepFile, WholeProgram

# The field of a program that each of these flags sets.
FIELDS = {
    "--was": "was",
    "--in": "folder",
    "--name": "name",
    "--own-input": "own_input",
    "--part": "part",
}


def parse(words: list[str], puzzles: list[Topic]) -> Options:
    parser = flags.declare(puzzles)
    arguments = _with_commands_marked(_in_long_forms(files.expand(words, flags.takes_value)))
    parsed, unknown = parser.parse_known_args([argument.word for argument in arguments])
    for argument in arguments:
        if argument.word in unknown:
            raise _unknown_option(argument, parser)

    given = [argument.flag for argument in arguments if argument.word.startswith("--")]
    conflicts.refuse_flags_without_effect(given)
    struct = _struct(parsed)
    programs = [] if struct else _programs(parsed.settings)
    commands = [program for program in programs if isinstance(program, Command)]
    solvers = [program for program in programs if isinstance(program, Solver)]
    units = {puzzle.name: puzzle.unit for puzzle in puzzles}

    options = Options(
        bin=parsed.bin,
        results=parsed.results,
        source=parsed.source,
        check=parsed.check,
        reports=parsed.report,
        tier=_tier(parsed),
        seed=parsed.seed,
        out=parsed.out,
        explain=parsed.explain,
        timeout=parsed.timeout,
        is_timeout_given="--timeout" in given,
        baseline=parsed.baseline,
        threshold=parsed.threshold / 100,
        together=parsed.together,
        filter=parsed.filter,
        plugins=parsed.plugin,
        inputs=_inputs(parsed, puzzles),
        sizes={name: getattr(parsed, f"{unit}s") for name, unit in units.items()},
        solvers=lineup.solvers(solvers, units),
        commands=lineup.commands(commands, parsed.prepare, parsed.parameter_list),
        same_output=parsed.same_output,
        ignore_failure=parsed.ignore_failure,
        struct=struct,
    )
    conflicts.refuse_a_gate_without_effect(options, given)
    return options


def _in_long_forms(arguments: list[Argument]) -> list[Argument]:
    """Spells out -i and -L. The values of -L join their flag, as they may look like flags."""
    spelt_out: list[Argument] = []
    remaining = iter(arguments)
    for argument in remaining:
        is_value = bool(spelt_out) and flags.takes_value(spelt_out[-1].word)
        word = argument.word if is_value else flags.SHORT_FORMS.get(argument.word, argument.word)
        if word == "--parameter-list" and not is_value:
            values = [each.word for each in itertools.islice(remaining, 2)]
            if len(values) < 2:
                raise argument.refusal("-L needs a name and its values, as in -L level 1,5,9")
            word += f"={values[0]} {values[1]}"
        spelt_out.append(Argument(word, argument.place))
    return spelt_out


def _with_commands_marked(arguments: list[Argument]) -> list[Argument]:
    """Gives each command a flag, so that it keeps its place among the flags that describe it."""
    given = {argument.flag for argument in arguments}
    marked: list[Argument] = []
    last_flag = ""
    for argument in arguments:
        word = argument.word
        if word == "--":
            continue
        if word.startswith("--"):
            last_flag = word
        is_value = bool(marked) and flags.takes_value(marked[-1].word)
        if word.startswith("-") or is_value or last_flag == "--report":
            marked.append(argument)
        elif "--struct" in given and "--build" not in given:
            advice = (
                "#include it" if word.endswith(".c") else "to race a whole program, add --build"
            )
            raise argument.refusal(
                f"--struct takes one file, so {word!r} is one too many; {advice}"
            )
        elif "--vs" in given:
            raise argument.refusal(f"unknown argument {word!r}; quote a command that has spaces")
        else:
            marked.append(Argument(f"{flags.COMMAND}={word}", argument.place))
    return marked


def _unknown_option(argument: Argument, parser: argparse.ArgumentParser) -> Refusal:
    known = re.findall(r"--[a-z0-9-]+", parser.format_usage())
    near = difflib.get_close_matches(argument.flag, known, n=1, cutoff=0.75)
    hint = f"did you mean {near[0]}?" if near else "see --help"
    return argument.refusal(f"unknown option {argument.flag!r}; {hint}")


def _tier(parsed: argparse.Namespace) -> tiers.Tier:
    tier = tiers.DEFAULT
    if parsed.quick:
        tier = tiers.QUICK
    if parsed.full:
        tier = tiers.FULL
    return dataclasses.replace(tier, exact_rounds=parsed.rounds)


def _inputs(parsed: argparse.Namespace, puzzles: list[Topic]) -> dict[str, str]:
    inputs = {}
    for puzzle in puzzles:
        names = getattr(parsed, puzzle.name)
        if len(names) > 1:
            raise Refusal(f"--{puzzle.name} is given twice; a run takes one input for each puzzle")
        if names:
            inputs[puzzle.name] = names[0]
    if list(inputs.values()).count("-") > 1:
        raise Refusal("only one input can be standard input")
    return inputs


def _struct(parsed: argparse.Namespace) -> StepFile | WholeProgram | None:
    if parsed.struct is None:
        return None
    if parsed.build is None:
        return structs.step_file(parsed.struct, parsed.count)
    commands = [setting.value for setting in parsed.settings if setting.flag == flags.COMMAND]
    folders = [setting.value for setting in parsed.settings if setting.flag == "--in"]
    return structs.whole_program(parsed.struct, parsed.build, commands, folders)


def _programs(settings: list[Setting]) -> list[Program]:
    programs: list[Program] = []
    for setting in settings:
        if setting.flag == flags.COMMAND:
            programs.append(Command(name="", command=setting.value))
        elif setting.flag == "--vs":
            programs.append(setting.value)
        elif programs:
            programs[-1] = _described(programs[-1], setting)
        else:
            raise Refusal(f"{setting.flag} must follow the --vs or the command that it applies to")
    return programs


def _described(program: Program, setting: Setting) -> Program:
    field = FIELDS[setting.flag]
    if setting.value == "":
        raise Refusal(f"{setting.flag} is empty")
    if not hasattr(program, field):
        raise Refusal(f"{setting.flag} is for a puzzle's solver, which --vs adds")
    if getattr(program, field):
        raise Refusal(f"{setting.flag} is given twice for {program.name or program.command!r}")
    return dataclasses.replace(program, **{field: setting.value})
