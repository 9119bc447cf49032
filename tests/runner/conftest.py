"""Fixtures for the tests that run the built programs, which LAYOUTBENCH_BIN names."""

import dataclasses
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from runner import __main__ as entry
from runner import report, store
from runner.analyse import trust
from runner.errors import exit_code_of
from runner.measure import duet, scheduler
from runner.measure.whole_process import WholeProcess
from runner.options import tiers
from runner.races.lesson.contenders import BackendInProcess

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def bin_dir(require):
    folder = Path(os.environ.get("LAYOUTBENCH_BIN", ROOT / "build/bin")).absolute()
    require((folder / "layoutbench-micro").exists(), "layoutbench-micro in LAYOUTBENCH_BIN")
    require(shutil.which("hyperfine"), "hyperfine")
    return folder


@pytest.fixture
def places(bin_dir, tmp_path):
    """The options that a launcher gives."""
    return ["--bin", str(bin_dir), "--results", str(tmp_path / "results")]


def until_enough_pairs(self, contender):
    """The gate's time left, as a count of pairs, so that a stalled machine can't use it up."""
    result = contender.row.result
    return scheduler.LEAST_GATED_PAIRS - len(result.samples) - len(result.duets)


@pytest.fixture
def drive(places, tmp_path, monkeypatch, capsys):
    """Runs the driver in this process, with few rounds and, unless asked, no plots."""
    for name in ("QUICK", "DEFAULT"):
        brief = {"sample_seconds": 1e-6, "latency_bytes": 8192, "once_over": 60, "over_time": 60}
        brief |= {"close_rounds": 6, "seconds": 600, "most_rounds": 6}
        brief |= {"explains": False, "gate_seconds": 600}
        monkeypatch.setattr(tiers, name, dataclasses.replace(getattr(tiers, name), **brief))
    monkeypatch.setattr(duet, "DUET_SECONDS", 1e-6)
    monkeypatch.setattr(trust, "FAR_SLOWER_SECONDS", 0.5)  # more than a busy machine's pauses
    monkeypatch.setattr(scheduler.Scheduler, "_gate_seconds_left", until_enough_pairs)
    monkeypatch.setenv("COLUMNS", "200")
    write = report.write

    def run(*arguments, plots=False, rounds=2):
        if rounds and not {"--check", "--report", "--baseline", "--was"} & {*map(str, arguments)}:
            arguments = ("--rounds", rounds, *arguments)
        monkeypatch.setattr(report, "write", write if plots else lambda runs, folder: None)
        monkeypatch.setattr(sys, "argv", ["run.sh", *places, *map(str, arguments)])
        before = set(tmp_path.rglob("run.json"))
        code = exit_code_of(entry.dispatch)
        out, err = capsys.readouterr()
        result = SimpleNamespace(code=code, out=out, err=err, run=None)
        for file in set(tmp_path.rglob("run.json")) - before:
            result.run, result.folder = store.load(file), file.parent
            log = file.with_name("failures.log")
            result.log = log.read_text() if log.exists() else ""
            result.rows = {(r.workload, r.harness, r.contender): r for r in result.run.rows}
        return result

    return run


@pytest.fixture
def takes(monkeypatch):
    """Solves are real, but `times(contender)` makes up their seconds: on the CPU, and waiting."""

    def plant(times):
        for kind in BackendInProcess, WholeProcess:

            def read(self, *arguments, real=kind.read):
                cpu, waiting = times(self)
                made_up = {"seconds": cpu + waiting, "cpu_seconds": cpu, "waiting_seconds": waiting}
                return dataclasses.replace(real(self, *arguments), **made_up)

            monkeypatch.setattr(kind, "read", read)

    return plant


@pytest.fixture
def wait_until():
    def wait(condition):
        give_up = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < give_up, "it never happened"
            time.sleep(0.02)

    return wait


@pytest.fixture
def is_running():
    def check(pid):
        state = Path(f"/proc/{pid}/stat")
        try:
            if Path("/proc/self").exists():
                return state.read_text().rpartition(") ")[2][0] != "Z"
            os.kill(pid, 0)
        except (FileNotFoundError, ProcessLookupError):
            return False
        return True

    return check


@pytest.fixture(scope="session")
def faulty_plugin(tmp_path_factory, require):
    require(shutil.which("cc"), "a C compiler")
    folder = tmp_path_factory.mktemp("plug ins")

    def build(fault, name=None):
        name = name or f"is-{fault.lower()}"
        library = folder / f"{name}-{fault}.so"
        command = ["cc", "-shared", "-fPIC", f"-I{ROOT / 'impls'}", f"-DFAULT={fault}"]
        command += [
            f'-DNAME="{name}"',
            "-o",
            library,
            Path(__file__).with_name("faulty_plugin.c"),
        ]
        subprocess.run(command, check=True)
        return library

    return build


@pytest.fixture
def cli(bin_dir):
    return shlex.quote(str(bin_dir / "layoutbench"))
