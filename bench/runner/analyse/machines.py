"""What sets two machines or builds apart, and what makes one unfit for timing."""

import re

from runner.model import Machine, Run

BUSY_SHARE = 0.2


def is_built_for_timing(machine: Machine) -> bool:
    levels = re.findall(r"(?<!\S)-O(\w*)", machine.flags)  # the last one wins
    return levels[-1:] in (["2"], ["3"], ["fast"]) and "-fsanitize" not in machine.flags


def was_busy(run: Run) -> bool:
    """The load at the start may be the build's own, so what was seen during the run comes first."""
    is_loaded = run.machine.load > 0.75 * run.machine.cores + 0.5
    return is_loaded if run.others_share is None else run.others_share > BUSY_SHARE


def differences(a: Machine, b: Machine) -> list[str]:
    """What differs that could change a time, as "what: a's, against b's"."""
    first, second = conditions(a), conditions(b)
    pairs = {what: (first[what] or "none", second[what] or "none") for what in first}
    return [f"{what}: {x}, against {y}" for what, (x, y) in pairs.items() if x != y]


def conditions(machine: Machine) -> dict[str, str]:
    return {
        "CPU": machine.cpu,
        "cores": str(machine.cores),
        "caches": " + ".join(f"{c.name} {c.bytes // 1024} KiB" for c in machine.caches),
        "instruction sets": " ".join(sorted(machine.isa)),
        "memory": f"{machine.memory_bytes / 2**30:.0f} GiB",  # the exact figure varies by boot
        "kernel": machine.kernel,
        "huge pages": machine.huge_page_mode,
        "governor": machine.governor,
        "compiler": machine.compiler,
        "flags": re.sub(r"(?<!\S)-g\S* ?", "", machine.flags).strip(),  # -g changes no code
    }
