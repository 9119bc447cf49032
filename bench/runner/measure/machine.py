"""This describes the machine and the build, with no host name, user name or path."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Refusal
from runner.measure import children, hyperfine
from runner.measure.build import Build, output_of
from runner.measure.calls import Call
from runner.model import Cache, Latency, Machine

CPU = Path("/sys/devices/system/cpu/cpu0")
HUGE_PAGE_MODES = Path("/sys/kernel/mm/transparent_hugepage/enabled")
UNKNOWN = "unknown"
BYTES_IN = {"K": 1 << 10, "M": 1 << 20}
# Results are not source, so a change among them leaves the tree clean.
SOURCES = ["CMakeLists.txt", "impls", "bench", "scripts"]


def describe(build: Build, source: Path | None) -> Machine:
    about = build.about
    tools = {
        "layoutbench": about["version"],
        "Google Benchmark": about["benchmark"],
        "hyperfine": _hyperfine_version(),
        "C library": " ".join(platform.libc_ver()).strip(),
        "Valgrind": version_of(["valgrind", "--version"]),
        "Python": platform.python_version(),
    }
    return Machine(
        cpu=_cpu_name(),
        cores=int(about["cores"]),
        caches=_caches(),
        isa=[platform.machine(), *about["isa"].split()],
        memory_bytes=os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        kernel=f"{platform.system()} {platform.release()}",
        huge_page_mode=_huge_page_mode(),
        governor=_read(CPU / "cpufreq/scaling_governor") or UNKNOWN,
        load=round(os.getloadavg()[0], 2),
        compiler=about["compiler"],
        flags=about["flags"],
        commit=_commit(source),
        tools={name: version for name, version in tools.items() if version},
        counters_missing=about["counters-missing"],
    )


def version_of(command: list[str]) -> str:
    """Gives the first version number that the command prints, or nothing."""
    done = children.run(command, 30)
    version = re.search(r"\d+(\.\d+)+", done.out + done.err)
    return version[0] if version else ""


@dataclass(frozen=True)
class CpuUse:
    """These are the machine's CPU seconds so far."""

    by_others: float  # spent on programs other than ours
    total: float  # idle time included


def cpu_use() -> CpuUse:
    # The first line of /proc/stat has the ticks of eight states. The 4th and 5th are idle.
    ticks = [int(word) for word in _read(Path("/proc/stat")).split()[1:9]]
    ticks_a_second = os.sysconf("SC_CLK_TCK")
    total = sum(ticks) / ticks_a_second
    idle = sum(ticks[3:5]) / ticks_a_second
    ours = sum(os.times()[:4])
    return CpuUse(by_others=total - idle - ours, total=total)


def others_share(since: CpuUse) -> float | None:
    """Gives the share of the machine that other programs have used, or None if it is too soon."""
    now = cpu_use()
    total = now.total - since.total
    if total <= 1:
        return None
    return round(max(0, (now.by_others - since.by_others) / total), 3)


def read_latency(build: Build, largest_bytes: int) -> list[Latency]:
    points = []
    for line in output_of(Call([build.micro, "latency", str(largest_bytes)])).splitlines():
        size, nanoseconds = line.split()
        points.append(Latency(int(size), float(nanoseconds)))
    return points


def _hyperfine_version() -> str:
    version = version_of(["hyperfine", "--version"])
    if not version:
        raise Refusal("hyperfine is missing; apt, Homebrew and conda all have it by that name")
    if tuple(map(int, version.split("."))) < hyperfine.OLDEST_VERSION:
        oldest = ".".join(map(str, hyperfine.OLDEST_VERSION))
        raise Refusal(f"hyperfine {version} is too old; install {oldest} or later, as conda has")
    return version


def _huge_page_mode() -> str:
    """The kernel lists every mode, and puts the one in force in brackets."""
    mode = re.search(r"\[(\w+)\]", _read(HUGE_PAGE_MODES))
    return mode[1] if mode else UNKNOWN


def _cpu_name() -> str:
    # Arm Linux names the core only through lscpu.
    listing = _read(Path("/proc/cpuinfo")) + "\n" + children.ask(["env", "LC_ALL=C", "lscpu"])
    if name := re.search(r"(?im)^model name\s*:\s*(.+)", listing):
        return name[1]
    return _sysctl("machdep.cpu.brand_string") or platform.machine()


def _caches() -> list[Cache]:
    return _caches_on_linux() or _caches_on_macos()


def _caches_on_linux() -> list[Cache]:
    caches = []
    for index in sorted(CPU.glob("cache/index*")):
        kind = _read(index / "type")
        size = re.fullmatch(r"(\d+)([KM])", _read(index / "size"))
        if size and kind != "Instruction":
            suffix = "d" if kind == "Data" else ""
            name = f"L{_read(index / 'level')}{suffix}"
            caches.append(Cache(name, int(size[1]) * BYTES_IN[size[2]]))
    return caches


def _caches_on_macos() -> list[Cache]:
    # On Apple's chips the plain names are those of the slow cores.
    group = "hw.perflevel0" if _sysctl("hw.perflevel0.l1dcachesize") else "hw"
    caches = []
    for name in "L1d", "L2", "L3":
        size = _sysctl(f"{group}.{name.lower()}cachesize")
        if size.isdigit() and int(size) > 0:
            caches.append(Cache(name, int(size)))
    return caches


def _commit(source: Path | None) -> str:
    if not source or not (source / ".git").exists():
        return UNKNOWN
    git = ["git", "--no-optional-locks", "-C", str(source)]
    commit = children.ask([*git, "rev-parse", "HEAD"])
    if not commit:
        return UNKNOWN
    changes = children.ask([*git, "status", "--porcelain", "--", *SOURCES])
    return f"{commit}-dirty" if changes else commit


def _sysctl(name: str) -> str:
    return children.ask(["sysctl", "-n", name])


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
