"""scripts/setup.sh, on a PATH that has no hyperfine and only a pretend apt."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def tools(tmp_path):
    (tmp_path / "some tools").mkdir()
    return tmp_path / "some tools"


@pytest.fixture
def setup(root, tools, tmp_path):
    for name in ("bash", "env", "dirname", "readlink", "cp", "mkdir", "rm"):
        (tools / name).symlink_to(shutil.which(name))
    log = tmp_path / "log"

    def run(*arguments, variables=None, **scripts):
        """Each keyword is a pretend program's text, or None to leave that program out."""
        present = dict.fromkeys(("cc", "c++", "make", "cmake", "valgrind", "pkg_config"), "exit 0")
        for name, body in (present | scripts).items():
            if body is None:
                continue
            script = tools / name.replace("_", "-")
            script.write_text(f"#!/bin/sh\n{body}\n")
            script.chmod(0o755)
        environment = {"PATH": str(tools), "LOG": str(log), "LAYOUTBENCH_PYTHON": sys.executable}
        environment |= {"LAYOUTBENCH_BUILD_DIR": str(tmp_path / "build")} | (variables or {})
        log.write_text("")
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


def test_it_says_once_that_samples_start_slowly_on_apple_silicon(setup):
    said = [setup("bench", hyperfine="", uname="echo Darwin arm64")[1] for _ in range(2)]
    assert "takes a second to start" in said[0] and said[1] == ""


@pytest.mark.parametrize("user", [0, 1000])
def test_it_installs_only_what_is_missing_and_never_removes(setup, user):
    code, said, log = setup("bench", apt_get=APT, sudo=SUDO, id=f"echo {user}")
    assert (code, said.splitlines()[0]) == (0, "Missing: hyperfine")
    assert "install --no-remove --no-install-recommends hyperfine\n" in log
    assert ("sudo env" in log) == (user != 0)


@pytest.mark.parametrize(
    "scripts",
    [{}, {"apt_get": APT, "id": "echo 1000"}, {"apt_get": "exit 100", "id": "echo 0"}],
    ids=["no apt", "no sudo", "apt fails"],
)
def test_otherwise_it_names_the_packages_and_stops(setup, scripts):
    code, said, log = setup("bench", **scripts)
    assert (code, log) == (1, "")
    for command in ("--no-remove", "brew install", "conda install -c conda-forge"):
        assert f"{command} hyperfine\n" in said


def test_an_unknown_group_is_bad_usage(setup):
    assert setup("everything")[0] == 2


def compiler_without(header):
    return f"while read -r line; do case $line in *{header}*) exit 1;; esac; done"


def test_it_installs_valgrind_where_it_can(setup):
    apt = APT.replace("hyperfine", "valgrind")
    code, said, log = setup("bench", hyperfine="", valgrind=None, apt_get=apt, id="echo 0")
    assert code == 0
    assert log.endswith(" valgrind\n")
    assert "Going on without" not in said


@pytest.mark.parametrize("sudo", [SUDO, 'echo refused >>"$LOG"; exit 1'], ids=["apt", "sudo"])
def test_an_optional_package_that_fails_is_tried_again_only_on_request(setup, sudo):
    machine = {"hyperfine": "", "valgrind": None, "id": "echo 1000"}
    machine |= {"apt_get": "exit 100", "sudo": sudo}
    code, said, log = setup("--no-retry", "bench", **machine)
    assert (code, bool(log)) == (0, True)
    assert "Going on without valgrind" in said
    assert setup("--no-retry", "bench", **machine) == (0, "", "")
    assert setup("bench", **machine) == (code, said, log)


def test_an_optional_package_that_apt_lacks_holds_up_no_other(setup):
    apt = f"case $* in *valgrind*) exit 100;; esac; {APT}"
    code, said, _ = setup("bench", valgrind=None, apt_get=apt, id="echo 0")
    assert code == 0
    assert "Going on without valgrind" in said


def test_only_ci_requires_criterion_and_valgrind(setup):
    machine = {"hyperfine": "", "valgrind": None, "c++": compiler_without("criterion")}
    code, said, _ = setup("test", **machine)
    assert code == 0
    assert "the Criterion suites will be left out" in said
    code, said, _ = setup("ci", **machine)
    assert code == 1
    assert "--no-remove valgrind libcriterion-dev " in said


def test_a_header_counts_only_if_the_compiler_sees_it(setup, tmp_path):
    (tmp_path / "include/benchmark").mkdir(parents=True)
    (tmp_path / "include/benchmark/benchmark.h").touch()
    machine = {"hyperfine": "", "c++": compiler_without("benchmark")}
    code, said, _ = setup("bench", variables={"CMAKE_PREFIX_PATH": str(tmp_path)}, **machine)
    assert (code, said.splitlines()[0]) == (1, "Missing: libbenchmark-dev")


def test_apt_is_not_used_for_condas_compiler(setup, tmp_path):
    conda = {"CONDA_PREFIX": str(tmp_path)}
    code, said, log = setup("bench", variables=conda, apt_get=APT, sudo=SUDO, id="echo 1000")
    assert (code, log) == (1, "")
    assert "conda install -c conda-forge hyperfine\n" in said


@pytest.fixture
def with_python(root, tmp_path):
    """Calls find_python for a module that only the Python made by `install` can import."""
    (tmp_path / "modules").mkdir()
    module = tmp_path / "modules/slow.py"
    module.write_text(f"open({str(tmp_path / 'imports')!r}, 'a').write('x')")

    def install(python):
        python.parent.mkdir(parents=True, exist_ok=True)
        command = shlex.join(["env", f"PYTHONPATH={module.parent}", sys.executable])
        python.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        python.chmod(0o755)

    def find():
        script = 'source "$0"; find_python slow'
        environment = os.environ | {"LAYOUTBENCH_BUILD_DIR": str(tmp_path / "build")}
        command = ["bash", "-c", script, root / "scripts/common.sh"]
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    return install, find, module


def test_the_advice_for_homebrew_names_a_python_that_is_then_found(setup, with_python):
    install, find, _ = with_python
    code, said, _ = setup("test", hyperfine="", variables={"PYTHONHOME": "/no such folder"})
    assert code == 1
    assert "brew install python\n" in said
    pip, *rest = shlex.split(next(line for line in said.splitlines() if "/pip " in line))
    assert rest == ["install", "matplotlib", "pytest"]
    assert not find()
    install(Path(pip).with_name("python3"))
    assert find()


def test_a_module_is_imported_once_and_its_removal_is_noticed(with_python, tmp_path):
    install, find, module = with_python
    install(tmp_path / "build/venv/bin/python3")
    assert find() and find()
    assert (tmp_path / "imports").read_text() == "x"
    module.unlink()
    assert not find()
