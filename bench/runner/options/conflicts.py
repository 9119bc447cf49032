"""No option is dropped in silence. One that can have no effect is refused here."""

from runner.errors import Refusal
from runner.options import Options
from runner.options.flags import COMMAND, FROM_THE_LAUNCHER, TIERS

# A run can use only one value of each of these.
SINGLE = [
    "--baseline",
    "--build",
    "--filter",
    "--out",
    "--rounds",
    "--seed",
    "--struct",
    "--threshold",
    "--timeout",
]

FOR_ANY_RACE = {*TIERS, "--rounds", "--timeout", "--explain", "--out", "--seed"}
FOR_A_PROGRAM = {"--was", "--in", "--name", "--own-input", "--part"}
ONLY_FOR_COMMANDS = {"--prepare", "--same-output", "--ignore-failure", "--parameter-list"}
FOR_COMMANDS = {*ONLY_FOR_COMMANDS, "--threshold", "--together"}

# The first of these flags that is given sets what the run does, and leaves a use for only some.
USEFUL_WITH = {
    "--check": {*FOR_A_PROGRAM, "--vs", "--plugin", "--seed", "--timeout", "--filter"},
    "--report": {"--out"},
    "--build": {*FOR_ANY_RACE, "--struct", "--in", COMMAND},
    "--struct": {*FOR_ANY_RACE, "--count"},
    COMMAND: {*FOR_ANY_RACE, *FOR_A_PROGRAM, *FOR_COMMANDS},
}


def refuse_flags_without_effect(given: list[str]) -> None:
    """`given` has each flag as often as it stands on the command line."""
    for flag in SINGLE:
        if given.count(flag) > 1:
            raise Refusal(f"{flag} is given twice, and a run can use only one; leave one out")

    if "--build" in given and "--struct" not in given:
        raise Refusal("--build is for --struct; name the struct whose layouts are to be raced")
    if modes := [mode for mode in USEFUL_WITH if mode in given]:
        mode = modes[0]
        if useless := sorted(set(given) - USEFUL_WITH[mode] - {mode, *FROM_THE_LAUNCHER}):
            what = "a command" if useless[0] == COMMAND else useless[0]
            beside = "commands" if mode == COMMAND else mode
            raise Refusal(f"{what} has no effect with {beside}")

    if COMMAND not in given and "--parameter-list" in given:
        raise Refusal("-L takes a name, its values and a command, as in -L n 1,5,9 'seq {n}'")
    if COMMAND not in given and not ONLY_FOR_COMMANDS.isdisjoint(given):
        raise Refusal("--prepare, --same-output and -i are for commands; give some to race")
    if "--count" in given and "--struct" not in given:
        raise Refusal("--count is for --struct")


def refuse_a_gate_without_effect(options: Options, given: list[str]) -> None:
    if options.is_gated and options.check:
        raise Refusal("--was has no effect with --check")
    if "--threshold" in given and not options.is_gated:
        raise Refusal("--threshold has no effect without --was or --baseline")
    if options.together and not options.has_was:
        raise Refusal("--together has no effect without --was")
    if options.together and "--prepare" in given:
        raise Refusal("--together can't go with --prepare, which readies one run at a time")
