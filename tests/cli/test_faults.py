"""Bad usage, limits and failed writes."""

import json
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest

GAME = ["day15", "--start", "0,3,6"]
FAR_APART = "e\nw\nee\n" + "".join(
    step * 60000 + end for step in ("e", "se") for end in ("\n", "e\n")
)

needs_plain_build = pytest.mark.skipif(
    bool(os.environ.get("LAYOUTBENCH_SANITIZE")), reason="sanitizers reserve terabytes of addresses"
)


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "no command"),
        (["day42"], "did you mean 'day"),
        (["day15"], "needs an input"),
        ([*GAME, "--truns", "5"], "did you mean '--turns'"),
        ([*GAME, "--backend", "flta"], "did you mean 'flat'"),
        (["day24", "-", "--backend", "avx2"], "did you mean 'bitset-avx2'"),
        ([*GAME, "--backend", "tiled"], "for day24, not day15"),
        (["day15", "--start", "0,", "3,", "6"], "quote a --start list"),
        ([*GAME, "--pages", "hugh"], "did you mean 'huge'"),
        ([*GAME, "--days", "5"], "unknown option '--days'"),
        ([*GAME, "--turns"], "needs a value"),
        *[([*GAME, "--turns", n], "whole number") for n in ["0", "-1", "1.5", "1,5", "30.000", ""]],
        ([*GAME, "--max-memory", "5X"], "needs a size"),
        ([*GAME, "--json", "--sequence"], "exclude one another"),
        ([*GAME, "other.txt"], "not both"),
        (["day15", "--start", "0,x"], "^--start:1:3: "),
        (["day15", "0,3,6"], "give numbers with --start"),
        (["day24", "no\x1b[such"], r"no\?\[such: cannot open"),
        (["day24", "."], "folder"),
        (["day24", "-"], "^<stdin>:1:1: the input is empty"),
        (["gen", "day24", "--shape", "feild"], "did you mean 'field'"),
        (["simulate", "-"], "-o floor.html"),
    ],
)
def test_bad_usage(run, words, said):
    done = run(*words, code=2)
    assert re.search(said, done.stderr)
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("words", "choice"),
    [
        (["solve"], "simulate"),
        ([*GAME, "--verbose"], "--turns"),
        ([*GAME, "-x"], "--turns"),
        ([*GAME, "--backend", "quick"], "flat"),
        ([*GAME, "--backend", "x" * 500], "flat"),
        ([*GAME, "--pages", "big"], "huge"),
        (["gen", "day24", "--shape", "ring"], "lone"),
    ],
)
def test_a_word_that_is_near_no_name_gets_the_choices(run, words, choice):
    said = run(*words, code=2).stderr
    assert "did you mean" not in said
    assert choice in said.partition("choose from")[2]


@pytest.mark.parametrize(("level", "said"), [("AVX2", "mean 'avx2'"), ("sse2", "from baseline")])
def test_an_unknown_instruction_set_is_refused(run, level, said):
    done = run("list", code=2, env={**os.environ, "LAYOUTBENCH_ISA": level})
    assert "LAYOUTBENCH_ISA" in done.stderr and said in done.stderr


@pytest.mark.parametrize(
    "size",
    ["1.5G", "1.500000000000G", f"1.5{'0' * 40}G", f"1.4{'9' * 40}G", f"0.{'0' * 200}15e201GiB"],
)
def test_a_size_may_have_any_number_of_digits(run, size):
    done = run(*GAME, "--turns", "4e9", "--backend", "flat", "--max-memory", size, code=3)
    assert "budget of 1.5 GiB" in done.stderr


def test_a_backend_that_cannot_run_is_an_error_and_not_a_fallback(run, floors):
    old_cpu = {**os.environ, "LAYOUTBENCH_ISA": "baseline"}
    done = run("day24", floors / "example.txt", "--backend", "bitset-avx2", code=2, env=old_cpu)
    assert "can't run here" in done.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([*GAME, "--turns", "4294967296"], "limit of 4294967295"),
        ([*GAME, "--turns", "1e30"], "limit of 4294967295"),
        (["day24", "-", "--threads", "257"], "limit of 256"),
        (["day24", "-", "--days", "1000001"], "limit of 1000000"),
        ([*GAME, "--backend", "flat", "--max-memory", "64M"], "114.4 MiB.*compact may fit"),
        ([*GAME, "--backend", "flat", "--max-memory", "20.5M"], "compact may fit"),
        ([*GAME, "--max-memory", "20600K"], "just over.*raise --max-memory"),
        ([*GAME, "--max-memory", "1M"], "the other layouts ran out too"),
        ([*GAME, "--backend", "hash", "--max-memory", "1M"], r"past turn \d+"),
        (["day24", "-", "--backend", "dense", "--max-memory", "1G"], "adaptive may fit"),
        (["day24", "-", "--days", "1e5", "--max-memory", "2M"], r"past day \d+"),
        (["day24", "/dev/zero"], "limit of 256.0 MiB"),
    ],
)
def test_too_big(run, words, said):
    done = run(*words, stdin=FAR_APART, code=3)
    assert re.search(said, done.stderr)
    assert done.stdout == ""


def test_auto_turns_to_a_back_end_that_fits(run):
    done = run("day15", "--start", "1,1", "--max-memory", "1M")
    assert (done.stdout, done.stderr) == ("Part 1: 1\nPart 2: 1\n", "")


def test_advice_claims_nothing_of_back_ends_that_were_not_tried(run):
    done = run("day15", "--start", "1,1", "--max-memory", "1M", "--backend", "flat", code=3)
    assert "other layouts ran out" not in done.stderr and "--backend auto" in done.stderr


def test_a_back_end_is_not_advised_for_a_floor_that_it_cannot_hold(run):
    scattered = "".join("e" * 200 * i + "\n" for i in range(1, 100))
    job = "day24", "-", "--max-memory", "32K", "--backend"
    run(*job, "tiled", stdin=scattered, code=3)
    assert "tiled" not in run(*job, "dense", stdin=scattered, code=3).stderr


@pytest.mark.parametrize(("days", "chosen"), [(220, "bitset"), (280, "adaptive")])
def test_a_stream_goes_on_without_a_gap_when_the_grid_outgrows_the_budget(
    run, floors, tmp_path, monkeypatch, days, chosen
):
    monkeypatch.setenv("LAYOUTBENCH_ISA", "baseline")  # so that every CPU grows the same grid
    row = (floors / "row.txt").read_text().split()
    (tmp_path / "two.txt").write_text("\n".join(row + ["ese" * 300 + path for path in row]))
    job = "day24", tmp_path / "two.txt", "--days", days, "--threads", 1
    assert json.loads(run(*job, "--json").stdout)["backend"].startswith(chosen)
    grid = json.loads(run(*job, "--json", "--backend", "bitset-scalar").stdout)
    tight = *job, "--max-memory", grid["peak_bytes"] * 9 // 10, "--history"
    begun = run(*tight, "--backend", "bitset-scalar", code=3).stdout
    whole = run(*job, "--history").stdout
    assert begun and whole.startswith(begun)
    assert run(*tight).stdout == whole


@needs_plain_build
@pytest.mark.parametrize("form", ["--rle", "--draw"])
def test_a_listed_floor_keeps_to_the_budget(program, floors, require, form):
    require(Path("/proc/self/status").exists(), "/proc")
    job = [program, "day24", floors / "example.txt", "--days", "4000", "--max-memory", "40M", form]
    with subprocess.Popen(job, stdout=subprocess.PIPE) as child:
        child.stdout.read(1)  # the tiles are sorted, and the rest waits for the pipe
        status = Path(f"/proc/{child.pid}/status").read_text()
        child.stdout.read()
    assert child.returncode == 0
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) < 44 * 1024


@needs_plain_build
@pytest.mark.parametrize("kibibytes", range(42000, 49000, 1000))
def test_a_job_that_only_just_fits_the_address_space_is_solved(run, kibibytes):
    job = *GAME, "--turns", "1e7"
    small = limit(resource.RLIMIT_AS, kibibytes << 10)
    assert run(*job, preexec_fn=small).stdout == run(*job).stdout


def test_distant_clusters_need_little_memory(run):
    assert (
        int(run("day24", "-", "--days", 100, "--max-memory", "1M", stdin=FAR_APART).stdout) > 3332
    )


@needs_plain_build
def test_the_address_space_limit_is_the_budget(run, program):
    small = limit(resource.RLIMIT_AS, 100 << 20)
    assert "compact may fit" in run(*GAME, "--backend", "flat", code=3, preexec_fn=small).stderr
    too_long = run(*GAME, "--turns", "1e9", "--max-memory", "4G", code=3, preexec_fn=small)
    assert "give the process more memory" in too_long.stderr
    assert run(*GAME, preexec_fn=small).stdout.endswith("175594\n")
    with Path("/dev/zero").open() as endless:
        done = subprocess.run([program, "day24", "-"], stdin=endless, preexec_fn=small)
    assert done.returncode == 3


@pytest.mark.parametrize("words", [["list"], [*GAME, "--turns", "4e7", "--sequence"]])
def test_a_full_disk_is_an_error(run, words):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in run(*words, stdout=full, code=1).stderr


def test_a_failed_write_keeps_the_old_page(run, floors, tmp_path):
    page = tmp_path / "floor.html"
    page.write_text("old")
    small_disk = limit(resource.RLIMIT_FSIZE, 4096)
    done = run("simulate", floors / "example.txt", "-o", page, code=1, preexec_fn=small_disk)
    assert "cannot write" in done.stderr
    assert page.read_text() == "old"
    assert list(tmp_path.iterdir()) == [page]


def test_a_page_never_replaces_its_input(run, tmp_path):
    source = tmp_path / "input.txt"
    source.write_text("e\n")
    run("simulate", source, "-o", source, code=2)
    assert source.read_text() == "e\n"
