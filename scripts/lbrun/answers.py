"""Makes the inputs that the workloads file names, and records the answers that it lacks.

    PYTHONPATH=scripts python3 -m lbrun.answers --bin build/bin --data bench/inputs

An answer is taken only if every solver that finishes gives it, and they span two families.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from runner import store
from runner.errors import EXIT_FAILURE, Refusal, exit_code_of
from runner.measure import children, folders
from runner.measure.programs import Programs, size_option
from runner.model import Puzzle
from runner.outside import calling, judge
from runner.plan.contenders import GOLLY
from runner.plan.workloads import FILE_NAME

SOLVER_SECONDS = 5
GOLLY_SECONDS = 60
MAX_MEMORY = "2G"


def votes(
    programs: Programs, puzzle: Puzzle, path: Path, at: int, scratch: Path
) -> dict[tuple[str, str], int]:
    """Each solver's answer, by family and name, unless it is too slow or too hungry."""
    given = {}
    solve = [str(programs.cli), puzzle, str(path), *size_option(puzzle, at)]
    for backend in programs.build.built_in(puzzle):
        options = ["--backend", backend.name, "--max-memory", MAX_MEMORY]
        done = children.run([*solve, *options], SOLVER_SECONDS)
        if done.code == 0:
            given[backend.family, backend.name] = int(done.out)
    if puzzle == "day24" and at > 0 and shutil.which("bgolly"):
        rle = scratch / "floor.rle"
        rle.write_text(programs.ask(puzzle, path, "--days", "0", "--rle"))
        done = children.run(calling.command(GOLLY, rle, at), GOLLY_SECONDS)
        if done.code == 0:
            given[GOLLY.name, GOLLY.name] = judge.last_number(done.out, at)
    return given


def settle(
    item: dict[str, Any], puzzle: Puzzle, path: Path, programs: Programs, scratch: Path
) -> None:
    for answer in item["answers"]:
        given = votes(programs, puzzle, path, answer["at"], scratch)
        families = sorted({family for family, _ in given})
        if len(families) < 2 or len(set(given.values())) != 1:
            raise Refusal(f"{item['name']}: no agreement at {answer['at']}: {given}", EXIT_FAILURE)
        answer["value"], item["agreed_by"] = given.popitem()[1], families
    item["work"] = programs.work(puzzle, path, item["answers"][-1]["at"])
    print(f"{puzzle}/{item['name']}: {', '.join(item['agreed_by'])} agree", flush=True)


def to_text(data: dict[str, Any]) -> str:
    """JSON with a line for each input and workload."""
    about = ",\n".join(f"    {json.dumps(line)}" for line in data["about"])
    inputs = ",\n".join(f'    "{k}": {json.dumps(v)}' for k, v in data["inputs"].items())
    workloads = ",\n".join(f"    {json.dumps(item)}" for item in data["workloads"])
    return (
        f'{{\n  "about": [\n{about}\n  ],\n  "inputs": {{\n{inputs}\n  }},\n'
        f'  "workloads": [\n{workloads}\n  ]\n}}\n'
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lbrun.answers", description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--data", type=Path, default=Path("bench/inputs"))
    options = parser.parse_args()
    programs, file = Programs(options.bin), options.data / FILE_NAME
    try:
        data = json.loads(file.read_text(encoding="utf-8"))
    except json.JSONDecodeError as error:
        raise Refusal(f"{file}:{error.lineno}:{error.colno}: {error.msg}", placed=True) from error
    with folders.scratch() as scratch, children.supervised():
        for name, source in data["inputs"].items():
            path = options.data / name
            if "gen" in source:
                store.write_atomically(path, programs.ask("gen", source["puzzle"], *source["gen"]))
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            changed, source["sha256"] = source.get("sha256") != digest, digest
            for item in data["workloads"]:
                if item["input"] == name and (changed or "agreed_by" not in item):
                    settle(item, source["puzzle"], path, programs, scratch)
    store.write_atomically(file, to_text(data))
    return 0


if __name__ == "__main__":
    sys.exit(exit_code_of(main))
