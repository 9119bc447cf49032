"""Describes the machine and the build, with no host name, user name or path."""

import os
import platform
import re
from pathlib import Path

from runner import children
from runner.children import ask
from runner.errors import Refusal
from runner.measure.programs import Programs, output_of
from runner.model import Cache, Latency, Machine, Reads
from runner.plan.workloads import Job

CPU = Path("/sys/devices/system/cpu/cpu0")
UNKNOWN = "unknown"


def describe(programs: Programs, source: Path | None) -> Machine:
    about = programs.about
    tools = {
        "layoutbench": about["version"],
        "Google Benchmark": about["benchmark"],
        "hyperfine": _hyperfine_version(),
        "C library": " ".join(platform.libc_ver()).strip(),
        "Valgrind": _version(["valgrind", "--version"]),
        "Python": platform.python_version(),
    }
    for peer in filter(None, (puzzle.peer for puzzle in programs.puzzles.values())):
        tools[peer.name] = _version(peer.command.split()[:1])
    huge_pages = re.search(r"\[(\w+)\]", _read(Path("/sys/kernel/mm/transparent_hugepage/enabled")))
    return Machine(
        cpu=_cpu_name(),
        cores=int(about["cores"]),
        caches=_caches(),
        isa=[platform.machine(), *about["isa"].split()],
        memory_bytes=os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        kernel=f"{platform.system()} {platform.release()}",
        huge_page_mode=huge_pages[1] if huge_pages else UNKNOWN,
        governor=_read(CPU / "cpufreq/scaling_governor") or UNKNOWN,
        load=round(os.getloadavg()[0], 2),
        compiler=about["compiler"],
        flags=about["flags"],
        commit=_commit(source) if source else UNKNOWN,
        tools={name: version for name, version in tools.items() if version},
        counters_missing=about["counters-missing"],
    )


def _hyperfine_version() -> str:
    version = _version(["hyperfine", "--version"])
    if not version:
        raise Refusal("hyperfine is missing; apt, Homebrew and conda all have it by that name")
    if tuple(map(int, version.split("."))) < (1, 14):  # the first with --output
        raise Refusal(f"hyperfine {version} is too old; install 1.14 or later, as conda has")
    return version


def cpu_use() -> tuple[float, float]:
    """The machine's CPU seconds so far: those that went to programs other than ours, and all."""
    ticks = [int(word) for word in _read(Path("/proc/stat")).split()[1:9]]
    busy, tick = sum(ticks) - sum(ticks[3:5]), 1 / os.sysconf("SC_CLK_TCK")  # less idle and iowait
    return busy * tick - sum(os.times()[:4]), sum(ticks) * tick


def others_share(before: tuple[float, float]) -> float | None:
    others, total = (now - then for now, then in zip(cpu_use(), before, strict=True))
    return round(max(0, others / total), 3) if total > 1 else None


def read_latency(programs: Programs, largest: int) -> list[Latency]:
    lines = output_of(children.Call([programs.micro, "latency", str(largest)])).splitlines()
    return [Latency(int(size), float(time)) for size, time in map(str.split, lines)]


def where_reads_land(programs: Programs, jobs: list[Job]) -> list[Reads]:
    """Of the first headline that can tell. Empty if there is not enough memory to record it."""
    for job in (job for job in jobs if job.workload.headline and job.puzzle.has_reads):
        lines = ask([programs.micro, "reads", job.puzzle.name, job.path, str(job.workload.size)])
        return [Reads(*map(int, line.split())) for line in lines.splitlines()]
    return []


def _cpu_name() -> str:
    """Arm Linux names the core only through lscpu."""
    listing = _read(Path("/proc/cpuinfo")) + "\n" + ask(["env", "LC_ALL=C", "lscpu"])
    name = re.search(r"(?im)^model name\s*:\s*(.+)", listing)
    return name[1] if name else _sysctl("machdep.cpu.brand_string") or platform.machine()


def _caches() -> list[Cache]:
    caches = []
    for index in sorted(CPU.glob("cache/index*")):
        kind, size = _read(index / "type"), re.fullmatch(r"(\d+)([KM])", _read(index / "size"))
        if size and kind != "Instruction":
            name = f"L{_read(index / 'level')}{'d' if kind == 'Data' else ''}"
            caches.append(Cache(name, int(size[1]) << (10 if size[2] == "K" else 20)))
    if caches:
        return caches
    # On Apple's chips the plain names are those of the slow cores.
    group = "hw.perflevel0" if _sysctl("hw.perflevel0.l1dcachesize") else "hw"
    sizes = {name: _sysctl(f"{group}.{name.lower()}cachesize") for name in ("L1d", "L2", "L3")}
    return [Cache(name, int(size)) for name, size in sizes.items() if size.isdigit() and int(size)]


def _commit(source: Path) -> str:
    """Results are not source, so a change among them leaves the tree clean."""
    git = ["git", "--no-optional-locks", "-C", str(source)]
    commit = ask([*git, "rev-parse", "HEAD"]) if (source / ".git").exists() else ""
    status = [*git, "status", "--porcelain", "--", "CMakeLists.txt", "impls", "bench", "scripts"]
    return commit + "-dirty" * bool(ask(status)) if commit else UNKNOWN


def _version(command: list[str]) -> str:
    done = children.run(command, 30)
    version = re.search(r"\d+(\.\d+)+", done.out + done.err)
    return version[0] if version else ""


def _sysctl(name: str) -> str:
    return ask(["sysctl", "-n", name])


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
