"""Plug-ins made from the templates, whole or with one fault, and from the built-in back ends."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "tests/cases/day24/example.txt"
JOBS = {"day15": (["--start", "0,3,6", "--turns", "2020"], [436]), "day24": ([EXAMPLE], [10, 2208])}
FLAGS = "-std=c11 -O2 -Wall -Wextra -Wpedantic -Wshadow -Werror -shared -fPIC -fvisibility=hidden"

# Not the templates' "mine", which a copy dropped in impls/ may have taken.
NAME = "plug-in-under-test"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "impls/layoutbench.h", tmp_path)
    monkeypatch.chdir(tmp_path)


def build(puzzle, *edits, output="plugin.so"):
    source = (ROOT / "impls" / puzzle / "template.c.in").read_text().replace('"mine"', f'"{NAME}"')
    for edit in edits:
        assert source.count(edit[0]) == 1
        source = source.replace(*edit)
    Path("plugin.c").write_text(source)
    subprocess.run([os.environ["CC"], *FLAGS.split(), "plugin.c", "-o", output], check=True)
    return "--plugin", output


def layoutbench(*arguments, status=0):
    program = Path(os.environ["LAYOUTBENCH_BIN"]) / "layoutbench"
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*plugins):
    done = layoutbench("list", *plugins, status=2)
    assert done.stdout == ""
    assert plugins[-1] in done.stderr
    return done.stderr


@pytest.mark.parametrize("puzzle", JOBS)
def test_a_template_is_listed_solves_and_passes_the_check(puzzle):
    job, values = JOBS[puzzle]
    plugin = build(puzzle)
    listed = json.loads(layoutbench("list", "--json", *plugin).stdout)
    assert (puzzle, NAME, True) in [(b["puzzle"], b["name"], b["available"]) for b in listed]
    by_name = {b["name"]: b for b in listed if b["puzzle"] == puzzle}
    assert by_name[NAME]["builds_on"] in by_name and by_name[NAME]["change"]

    solved = json.loads(layoutbench(puzzle, *job, *plugin, "--backend", NAME, "--json").stdout)
    assert solved["backend"] == NAME
    assert [answer["value"] for answer in solved["answers"]] == values

    checked = layoutbench("check", *plugin, "--backend", NAME).stdout
    assert NAME in checked and "passed" in checked


@pytest.mark.parametrize(
    ("puzzle", "fault"),
    [
        ("day15", ("return turn;", "return 0;")),  # forgets large starting numbers
        ("day24", ("self->count--;", "continue;")),  # never flips a tile back
        ("day24", ("black && neighbours == 1", "black && neighbours < 2")),  # lone tiles live
    ],
)
def test_a_wrong_plugin_is_caught_with_a_small_input_that_shows_it(puzzle, fault):
    wrong = (*build(puzzle, fault), "--backend", NAME)
    report = layoutbench("check", *wrong, status=1).stdout
    unit, at = re.search(r"first difference is on (turn|day) (\d+)", report).groups()
    shrunken = report.partition(f"--{unit}s {at}:\n")[2]
    assert 1 <= len(re.findall(r"\w+", shrunken)) <= 4

    Path("shrunken.txt").write_text(shrunken)
    job = puzzle, "shrunken.txt", f"--{unit}s", at
    assert layoutbench(*job, *wrong).stdout != layoutbench(*job).stdout


STORE = "self->turn_of[number] = (entry)turn;"
GAP = "next = before ? turn - before : 0;"
LIBC = '#include "layoutbench.h"', '#include <stdlib.h>\n#include "layoutbench.h"'


def failure(plugin, *options):
    return layoutbench("check", *plugin, "--backend", NAME, *options, status=1).stdout


@pytest.mark.parametrize(
    "gap", ["turn - before", "(turn - before) & 0xffffff"], ids=["plain", "wrapping"]
)
def test_turns_kept_in_24_bits_are_caught_with_an_input_whose_answer_shows_it(gap):
    narrow = STORE, "self->turn_of[number] = turn & 0xffffff;"
    plugin = build("day15", narrow, (GAP, GAP.replace("turn - before", gap)))
    report = failure(plugin)
    assert "real size" in report
    job = "day15", "--start", report.partition("--turns 30000000:\n")[2], "--turns", "3e7"
    assert layoutbench(*job, *plugin, "--backend", NAME).stdout != layoutbench(*job).stdout


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("exit(0);", r"It exits, with status 0\.\n.* --turns 100:\n"),
        ("abort();", r"It crashes: Abort.*\n.* --turns 100:\n"),
        ("for (volatile int spin = 1; spin;) {}", r"It hangs.*\n.* --turns 2020:\n0,3,6"),
    ],
)
def test_an_exit_a_crash_or_a_hang_is_named_and_the_next_back_end_is_checked(fault, said):
    plugin = build("day15", LIBC, (STORE, f"{STORE} if (turn == 100) {{ {fault} }}"))
    report = failure(plugin, "--backend", "tiled")
    assert re.search(rf"{NAME} +FAILED on \"the example\"\n{said}", report)
    assert re.search(r"tiled +passed", report)
    assert report.count("FAILED") == 1 and "flat" not in report


@pytest.mark.parametrize(
    ("puzzle", "fault", "said"),
    [
        # A sanitizer turns a crash into an exit.
        ("day15", ("if (!self) return LB_NO_MEMORY;", ""), "It (crashes|exits)"),
        ("day24", ("        destroy(self);\n", ""), r"leaks.*allocation 2 was refused"),
        ("day24", ("tomorrow) return LB_NO_MEMORY", "tomorrow) return LB_OK"), "claims to be at 0"),
        ("day24", ("tomorrow) return LB_NO_MEMORY", "tomorrow) return LB_FAILED"), "status 1"),
    ],
)
def test_a_mishandled_refusal_of_memory_is_caught(puzzle, fault, said):
    report = failure(build(puzzle, fault))
    assert "with an allocation refused" in report
    assert re.search(said, report)


def test_a_back_end_may_recover_from_a_refusal():
    retry = "if (!self) self = memory->allocate(memory, bytes_for(options->last));\n    if (!self)"
    plugin = build("day15", ("if (!self)", retry))
    assert "passed" in layoutbench("check", *plugin, "--backend", NAME).stdout


def test_the_cases_for_other_programs_stay_small():
    cases = json.loads(layoutbench("check", "--list-cases").stdout)
    assert max(case["last"] for case in cases) == 1_500_000


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("LB_BACKEND =", "const lb_backend other ="), "no descriptor"),
        (("sizeof(lb_backend)", "8"), "incompatible descriptor: its size is 8"),
        (("sizeof(lb_backend)", "4096"), "incompatible descriptor: its size is 4096"),
        ((".puzzle = LB_DAY15", ".puzzle = LB_DAY24"), ".list_tiles is not set"),
        ((NAME, "two words"), ".name must be"),
        ((NAME, "flat"), "'flat' is already taken"),
        ((NAME, "auto"), "'auto' is already taken"),
    ],
)
def test_a_bad_descriptor_is_refused_with_its_cause(edit, cause):
    assert cause in refusal(*build("day15", edit))


def test_two_plugins_may_share_a_name_only_across_puzzles():
    first = build("day15", output="first.so")
    assert layoutbench("list", *first, *build("day24")).stdout.count(NAME) == 2
    assert f"'{NAME}' is already taken" in refusal(*first, *build("day15"))


@pytest.mark.parametrize("path", ["missing.so", "layoutbench.h"])
def test_a_file_that_is_not_a_shared_object_is_refused(path):
    assert "cannot load" in refusal("--plugin", path)


def documented(verdict):
    """The built-in files of which docs/backends.md says this, in its column "As a plug-in"."""
    manual = (ROOT / "docs/backends.md").read_text()
    rows = re.findall(rf"^\| (`day.*) \| {verdict}\b", manual, re.MULTILINE)
    assert rows
    return re.findall(r"`(.*?)`", " ".join(rows))


def build_copy(file):
    source = (ROOT / "impls" / file).read_text()
    Path("copy.c").write_text(source.replace(f'.name = "{Path(file).stem}"', f'.name = "{NAME}"'))
    command = [os.environ["CC"], "-O2", "-shared", "-fPIC", "-I", ROOT / "impls", "copy.c"]
    done = subprocess.run([*command, "-o", "copy.so"], capture_output=True, text=True)
    if done.returncode and "uthash.h" in done.stderr and not os.getenv("LAYOUTBENCH_REQUIRE_ALL"):
        pytest.skip("uthash is not installed")
    assert done.returncode == 0, done.stderr
    return "--plugin", "copy.so"


@pytest.mark.parametrize("file", documented("yes"))
def test_a_back_end_said_to_build_as_a_plugin_does(file):
    puzzle = Path(file).parent.name
    job, values = JOBS[puzzle]
    solved = layoutbench(puzzle, *job, *build_copy(file), "--backend", NAME, "--json")
    assert [answer["value"] for answer in json.loads(solved.stdout)["answers"]] == values


@pytest.mark.parametrize("file", documented("no"))
def test_a_back_end_that_calls_the_library_is_refused_as_a_plugin(file):
    assert re.search(r"cannot load the plug-in: .*\blb_", refusal(*build_copy(file)))
