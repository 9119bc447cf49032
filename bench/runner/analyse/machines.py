"""This finds what sets two machines or builds apart, and what makes one unfit for timing."""

import re

from runner.model import Machine, Run

BUSY_SHARE = 0.2  # of the machine's CPU time


def is_built_for_timing(machine: Machine) -> bool:
    if "-fsanitize" in machine.flags:
        return False
    levels = re.findall(r"(?<!\S)-O(\w*)", machine.flags)
    level = levels[-1] if levels else ""  # the last one wins
    return level == "fast" or (level.isdigit() and int(level) >= 2)


def was_busy(run: Run) -> bool:
    """The load at the start may be the build's own, so what was seen during the run comes first."""
    if run.others_share is not None:
        return run.others_share > BUSY_SHARE
    return run.machine.load > 0.75 * run.machine.cores + 0.5


def differences(first: Machine, second: Machine) -> list[str]:
    """Lists what differs and could change a time, as in "flags: -O3, against -O1"."""
    theirs = conditions(second)
    found = []
    for what, value in conditions(first).items():
        if value != theirs[what]:
            found.append(f"{what}: {value or 'none'}, against {theirs[what] or 'none'}")
    return found


def conditions(machine: Machine) -> dict[str, str]:
    return {
        "CPU": machine.cpu,
        "cores": str(machine.cores),
        "caches": " + ".join(f"{each.name} {each.bytes // 1024} KiB" for each in machine.caches),
        "instruction sets": " ".join(sorted(machine.isa)),
        "memory": f"{machine.memory_bytes / 2**30:.0f} GiB",  # the exact figure varies by boot
        "kernel": machine.kernel,
        "huge pages": machine.huge_page_mode,
        "governor": machine.governor,
        "compiler": machine.compiler,
        "flags": re.sub(r"(?<!\S)-g\S* ?", "", machine.flags).strip(),  # -g changes no code
    }
