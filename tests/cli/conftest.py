import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ["LAYOUTBENCH_BIN"]) / "layoutbench")


@pytest.fixture(scope="session")
def floors():
    return Path(__file__).parent.parent / "cases" / "day24"


@pytest.fixture(scope="session")
def run(program):
    def call(*words, stdin="", code=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            [program, *map(str, words)],
            input=stdin,
            stderr=subprocess.PIPE,
            text=True,
            timeout=300,
            **options,
        )
        assert done.returncode == code, done.stderr
        return done

    return call
