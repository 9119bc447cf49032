"""bench/run.sh and the CMake files, on copies of the checkout. ctest runs this as `build`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

PARTS = ["CMakeLists.txt", "LICENSE", "impls", "bench", "scripts", "tests", "docs"]
CONDA_CFLAGS = (
    "-march=nocona -mtune=haswell -ftree-vectorize -fPIC -fstack-protector-strong -fno-plt -O2 "
    "-ffunction-sections -pipe -isystem /conda/include"
)


class Checkout:
    def __init__(self, source, folder):
        self.folder, self.build = folder, folder / "build"
        folder.mkdir()
        subprocess.run(["cp", "-Rp", *(source / part for part in PARTS), folder], check=True)
        subprocess.run(["chmod", "-R", "u+w,a+rX", folder], check=True)
        # No test may install anything.
        (folder / "tools").mkdir()
        for name in ("apt-get", "sudo"):
            (folder / "tools" / name).symlink_to(shutil.which("false"))

    def call(self, *command, user=None, **variables):
        hidden = ("CFLAGS", "LAYOUTBENCH_BUILD_DIR", "PYTHONPATH")
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        environment["PATH"] = f"{self.folder / 'tools'}:{environment['PATH']}"
        environment |= {"LAYOUTBENCH_PYTHON": sys.executable} | variables
        return subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            user=user,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def output(self, *command, **variables):
        done = self.call(*command, **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def run(self, **variables):
        """Builds, and starts the runner, which has nothing to do but refuse an option."""
        done = self.call("bench/run.sh", "--nonsense", **variables)
        assert "unknown option '--nonsense'" in done.stdout, done.stdout

    def configure(self, *options, **variables):
        self.output("cmake", "-S.", "-Bbuild", "-DLAYOUTBENCH_TESTS=OFF", *options, **variables)

    def flags(self):
        """What the build records, once that is seen to be what the compiler is given."""
        recorded = re.search('FLAGS "(.*)"', (self.build / "bench/micro/build_facts.h").read_text())
        commands = json.loads((self.build / "compile_commands.json").read_text())
        (command,) = (c["command"] for c in commands if c["file"].endswith("day15/flat.c"))
        # A flag with a path is given, but not recorded: the program may be shared.
        words = (word for word in shlex.split(command) if "/" not in word and word != "-isystem")
        given = " ".join(words)
        assert "/" not in recorded[1]
        assert f" {recorded[1]} " in given
        assert re.findall(r" -O\w*", given) == re.findall(r" -O\w*", recorded[1])
        return recorded[1]


@pytest.fixture
def fresh(root, bin_dir, tmp_path):
    return Checkout(root, tmp_path / "checkout")


@pytest.fixture(scope="module")
def built(root, bin_dir, tmp_path_factory):
    """Built without optimisation, which is quick."""
    checkout = Checkout(root, tmp_path_factory.mktemp("built") / "my [copy] 2")
    checkout.run(CFLAGS="-O0")
    return checkout


def test_a_path_with_brackets_and_spaces_builds_and_runs(built):
    assert "436" in built.output("build/bin/layoutbench", "day15", "--start=0,3,6", "--turns=2020")
    built.output("bench/run.sh", "--quick", "--filter", "day24/.*/dense$", CFLAGS="-O0")
    assert list((built.folder / "results").glob("*/report.html"))
    built.output("ctest", "--test-dir", "build", "--no-tests=error", "-R", "simulator-file")


def test_a_path_that_cmake_cannot_use_is_named_as_the_cause(root, bin_dir, tmp_path):
    done = Checkout(root, tmp_path / "half [open").call("bench/run.sh", "--quick")
    assert done.returncode == 1
    assert "unpaired [ or ]" in done.stdout


def test_an_edit_compiles_one_file_and_configures_nothing(built):
    built.run(CFLAGS="-O0")

    def times():
        files = [*built.build.rglob("*.o"), built.build / "CMakeFiles/cmake.check_cache"]
        return {(file.name, file.stat().st_mtime_ns) for file in files}

    before = times()
    (built.folder / "impls/day15/flat.c").touch()
    built.run(CFLAGS="-O0")
    assert [name for name, _ in times() - before] == ["flat.c.o"]


def test_cachegrind_finds_the_source(built, require, tmp_path):
    require(shutil.which("valgrind"), "valgrind")
    solve = ["build/bin/layoutbench", "day15", "--start=0,3,6", "--turns=2020", "--backend=flat"]
    built.output("valgrind", "--tool=cachegrind", f"--cachegrind-out-file={tmp_path}/out", *solve)
    assert f"fl={built.folder}/impls/day15/flat.c\n" in (tmp_path / "out").read_text()


def test_cflags_hold_for_one_run_and_cached_flags_for_all(built):
    def about():
        flags = built.flags()
        assert f"\nflags: {flags}\n" in built.output("build/bin/layoutbench-micro", "about")
        return flags

    built.run(CFLAGS="-O0")
    assert about() == "-gdwarf-4 -DNDEBUG -O0"
    mistyped = built.call("bench/run.sh", CFLAGS="-fno-such-flag")
    assert mistyped.returncode == 1
    assert "-fno-such-flag" in mistyped.stdout
    built.output("cmake", "-DCMAKE_C_FLAGS=-DBY_HAND", "build")
    built.run()
    assert about() == "-gdwarf-4 -DBY_HAND -O3 -DNDEBUG"


@pytest.mark.parametrize(
    ("cflags", "flags"),
    [
        ("-O1", "-O1 -DNDEBUG"),
        ("-funroll-loops", "-funroll-loops -O3 -DNDEBUG"),
        (CONDA_CFLAGS, "-isystem /conda/include -O3 -DNDEBUG"),
        (f"-DA {CONDA_CFLAGS} -O1", "-DA -isystem /conda/include -O1 -DNDEBUG"),
    ],
    ids=["level", "no level", "conda", "conda and more"],
)
def test_cflags_given_to_cmake_itself(fresh, cflags, flags):
    fresh.configure(CFLAGS=cflags)
    assert fresh.flags() == "-gdwarf-4 " + flags.replace("-isystem /conda/include ", "")
    commands = (fresh.build / "compile_commands.json").read_text()
    assert ("-isystem /conda/include" in commands) == ("/conda/include" in flags)


def test_condas_flags_given_to_a_script_leave_the_default(fresh):
    fresh.configure(f"-DLAYOUTBENCH_CFLAGS={CONDA_CFLAGS} -DMINE")
    assert fresh.flags() == "-gdwarf-4 -O3 -DNDEBUG -DMINE"


def test_a_copy_builds_its_own_sources_with_the_flags_cached_by_hand(built, tmp_path):
    built.output("cmake", "-DCMAKE_C_FLAGS=-DBY_HAND", "build")
    copy = Checkout(built.folder, tmp_path / "copy")
    subprocess.run(["cp", "-Rp", built.build, copy.build], check=True)
    template = (copy.folder / "impls/day24/template.c.in").read_text()
    (copy.folder / "impls/day24/copied.c").write_text(template.replace('"mine"', '"copied"'))
    copy.run(CFLAGS="-O0")
    assert "copied" in copy.output("build/bin/layoutbench", "list")
    assert "copied" not in built.output("build/bin/layoutbench", "list")
    assert "-DBY_HAND" in copy.flags()


def test_the_compiler_is_asked_for_an_archiver_that_cmake_cannot_find(fresh):
    fresh.configure("-DCMAKE_AR=OFF", "-GUnix Makefiles")
    link = (fresh.build / "impls/CMakeFiles/layoutbench.dir/link.txt").read_text()
    assert shutil.which(shlex.split(link)[0])


def test_a_uthash_that_was_removed_is_looked_for_again(fresh, tmp_path):
    (tmp_path / "uthash.h").write_text("#error this copy was removed")
    fresh.configure(f"-DLAYOUTBENCH_UTHASH_DIR={tmp_path}", CFLAGS="-O0")
    (tmp_path / "uthash.h").unlink()
    fresh.output("cmake", "--build", "build", "--target", "layoutbench", "-j2")


def test_a_read_only_checkout_says_what_to_do_and_that_works(root, bin_dir, require):
    user = 65534 if os.geteuid() == 0 else None  # root can write anywhere
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        home.chmod(0o777)
        checkout = Checkout(root, home / "read-only")
        checkout.output("chmod", "-R", "a-w", ".")
        variables = {"user": user, "HOME": str(home), "CFLAGS": "-O0"}
        usable = checkout.call("env", sys.executable, "-c", "import matplotlib", **variables)
        require(usable.returncode == 0, "a Python that other users can run")

        done = checkout.call("bench/run.sh", "--quick", **variables)
        assert done.returncode == 1
        advice = done.stdout.splitlines()[-1]
        checkout.output("bash", "-c", f"{advice} --quick --filter 'day24/.*/dense$'", **variables)
        assert list(home.glob("*/results/*/report.html"))


@pytest.mark.parametrize("moment", ["sitecustomize", "argparse"], ids=["python", "the runner"])
@pytest.mark.parametrize("launcher", ["bench/run.sh", "prefix/bin/layoutbench-run"])
def test_ctrl_c_while_starting(built, tmp_path, launcher, moment, require):
    if moment == "sitecustomize" and built.call("env", "--block-signal=INT", "true").returncode:
        require(False, "GNU env")
    built.output("cmake", "--install", "build", "--prefix", "prefix")
    # Python imports this in place of the real module, and it presses Ctrl-C.
    (tmp_path / f"{moment}.py").write_text(
        "import os, signal, sys\n"
        "if '--help' in sys.orig_argv:\n"
        "    os.kill(os.getpid(), signal.SIGINT)\n"
        "else:\n"
        f"    sys.path.remove({str(tmp_path)!r})\n"
        "    del sys.modules[__name__]\n"
        "    __import__(__name__)\n"
    )
    done = built.call(launcher, "--help", PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stdout) == (130, "")


def test_ctrl_c_while_building(fresh):
    (fresh.folder / "tools/cmake").write_text("#!/bin/sh\nkill -INT 0\n")
    (fresh.folder / "tools/cmake").chmod(0o755)
    in_own_group = "import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])"
    done = fresh.call(sys.executable, "-c", in_own_group, "bench/run.sh")
    assert done.returncode == 130
    assert done.stdout.splitlines()[-1].startswith("Building in")


def test_no_deb_is_made_with_a_library_that_debian_does_not_own(fresh, require, tmp_path):
    require(shutil.which("dpkg-shlibdeps"), "dpkg-dev")
    library = tmp_path / "libown.so.1"
    fresh.output("cc", "-shared", "-xc", os.devnull, "-Wl,-soname,libown.so.1", "-o", library)
    link = f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed {library} -Wl,-rpath,{tmp_path}"
    fresh.configure(link, "-DLAYOUTBENCH_MICRO=OFF", CFLAGS="-O0")
    fresh.output("cmake", "--build", "build", "-j2")
    done = fresh.call("cpack", "--config", "build/CPackConfig.cmake", "-B", "packages")
    assert done.returncode != 0
    assert "No .deb was made" in done.stdout
    assert [file.suffix for file in (fresh.folder / "packages").glob("*.*")] == [".gz"]
