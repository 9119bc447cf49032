"""scripts/setup.sh, on a PATH that has no hyperfine and only a pretend apt."""

import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def setup(root, tmp_path):
    tools = tmp_path / "some tools"
    tools.mkdir()
    for name in ("bash", "env", "dirname", "readlink", "cp"):
        (tools / name).symlink_to(shutil.which(name))
    log = tmp_path / "log"
    log.touch()

    def run(*arguments, **scripts):
        present = dict.fromkeys(("cc", "c++", "make", "cmake"), "exit 0")
        for name, body in (present | scripts).items():
            script = tools / name.replace("_", "-")
            script.write_text(f"#!/bin/sh\n{body}\n")
            script.chmod(0o755)
        environment = {"PATH": str(tools), "LOG": str(log), "LAYOUTBENCH_PYTHON": sys.executable}
        done = subprocess.run(
            [root / "scripts/setup.sh", *arguments],
            env=environment | {"HOME": os.environ.get("HOME", "/")},
            cwd=tools,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stderr, log.read_text()

    return run


APT = 'echo "apt-get $*" >>"$LOG"; case $* in *install*) cp make hyperfine;; esac'
SUDO = 'echo "sudo $1" >>"$LOG"; [ "$1" = true ] || exec "$@"'


def test_it_is_silent_when_nothing_is_missing(setup):
    assert setup("bench", hyperfine="", apt_get=APT, id="echo 0") == (0, "", "")


@pytest.mark.parametrize("user", [0, 1000])
def test_it_installs_only_what_is_missing_and_never_removes(setup, user):
    code, said, log = setup("bench", apt_get=APT, sudo=SUDO, id=f"echo {user}")
    assert (code, said.splitlines()[0]) == (0, "Missing: hyperfine")
    assert "install --no-remove --no-install-recommends hyperfine\n" in log
    assert ("sudo env" in log) == (user != 0)


@pytest.mark.parametrize(
    "tools",
    [{}, {"apt_get": APT, "id": "echo 1000"}, {"apt_get": "exit 100", "id": "echo 0"}],
    ids=["no apt", "no sudo", "apt fails"],
)
def test_otherwise_it_names_the_packages_and_stops(setup, tools):
    code, said, log = setup("bench", **tools)
    assert (code, log) == (1, "")
    for command in ("--no-remove", "brew install", "conda install -c conda-forge"):
        assert f"{command} hyperfine\n" in said


def test_an_unknown_group_is_bad_usage(setup):
    assert setup("everything")[0] == 2
