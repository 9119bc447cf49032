"""run.json: what is saved comes back, and a bad file is refused with its place and cause."""

import errno
import json
import os
from pathlib import Path

import made_up
import pytest

from runner import report, store
from runner.errors import Refusal
from runner.model import Struct, StructField
from runner.races import section_of
from runner.store.files import write_atomically

VERSION_1 = Path(__file__).parent / "data" / "run-v1.json"


def refusal(path):
    with pytest.raises(Refusal) as caught:
        store.load(path)
    return str(caught.value)


def test_a_saved_run_loads_unchanged_from_its_file_or_folder(tmp_path):
    run = made_up.full_run()
    run.rows[0].result.detail = 'naïve "quotes"\n\udcff'
    store.save(run, tmp_path / "run.json")
    assert store.load(tmp_path / "run.json") == store.load(tmp_path) == run
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


def test_a_stored_version_1_file_still_gives_a_report(tmp_path):
    run = store.load(VERSION_1)
    stored = json.loads(VERSION_1.read_text())
    assert [[s.seconds for s in row.result.samples] for row in run.rows] == [
        [sample["seconds"] for sample in row["samples"]] for row in stored["rows"]
    ]
    report.write([section_of(run)], tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "Day 15" in page and "Day 24" in page and "is fastest" in page


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "run.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left.*run.json'"):
        store.save(made_up.full_run(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_rewrite_keeps_the_mode_and_a_link(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(0o640)
    link.symlink_to(path)
    write_atomically(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "run.json:1:1: damaged or not JSON"),
        (b'{\n"rows": [1,', "run.json:2:12: damaged or not JSON"),
        (b"{\xff", "byte 1 is not UTF-8"),
        (b"[" * 200_000, "damaged"),
        (b"[]", "not a layoutbench run"),
        (b'{"benchmarks": []}', "not a layoutbench run"),
        (
            b'{"format_version": 3}',
            "format_version is 3, but this layoutbench reads only versions 1 to 2",
        ),
        (b'{"format_version": "1"}', 'format_version is "1"'),
        (b'{"format_version": 1}', "started: missing"),
    ],
    ids=range(9),
)
def test_damaged_files(tmp_path, content, message):
    (tmp_path / "run.json").write_bytes(content)
    assert message in refusal(tmp_path)


def test_a_folder_without_a_run(tmp_path):
    assert refusal(tmp_path) == f"{tmp_path}/run.json: No such file or directory"


def edited(tmp_path, keys, value):
    store.save(made_up.full_run(), tmp_path)
    path = tmp_path / "run.json"
    inner = data = json.loads(path.read_text())
    for key in keys[:-1]:
        inner = inner[key]
    inner[keys[-1]] = value
    path.write_text(json.dumps(data))
    return path


SECONDS = ("rows", 1, "samples", 2, "seconds")


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (SECONDS, "fast", 'rows[1].samples[2].seconds: expected a number, found "fast"'),
        (SECONDS, float("nan"), "seconds: expected a number from 0 to 2^64, found NaN"),
        (SECONDS, -1, "found -1"),
        (SECONDS, 10**400, "from 0 to 2^64"),
        (SECONDS, None, "found null"),
        (("rows", 0, "threads"), True, "rows[0].threads: expected a whole number, found true"),
        (("rows", 0, "peak_bytes"), 1.5, "rows[0].peak_bytes: expected a whole number"),
        (("rows", 0, "status"), "fine", "rows[0].status: expected one of ok, wrong"),
        (("rows", 0, "workload"), "gone", "rows[0].workload: expected one of the day15 workloads"),
        (
            ("rows", 1, "contender"),
            "naive",
            "rows[1]: has the same workload, harness and contender",
        ),
        (("rows", 1, "samples", 1, "round"), 0, "rows[1].samples[1]: has the same round as"),
        (("rows",), {}, "rows: expected a list, found an object"),
        (("machine",), [], "machine: expected an object, found a list"),
        (("machine", "tools", "cmake"), 3, 'machine.tools["cmake"]: expected text'),
        (("workloads", 0, "headline"), 1, "headline: expected true or false"),
    ],
    ids=range(15),
)
def test_wrong_fields_are_named(tmp_path, keys, value, message):
    path = edited(tmp_path, keys, value)
    assert refusal(path).startswith(f"{path}: ")
    assert message in refusal(path)


def test_a_field_added_by_a_later_release_is_ignored(tmp_path):
    assert store.load(edited(tmp_path, ("rows", 0, "joules"), 3)) == made_up.full_run()


@pytest.mark.parametrize(
    ("size", "offset", "length", "place"),
    [(8, 0, 2**64, "fields[0].size"), (8, 2**64, 0, "fields[0].offset"), (2**64, 0, 8, "size")],
)
def test_a_struct_that_cannot_be_is_refused(tmp_path, size, offset, length, place):
    struct = Struct(size, [StructField("x", offset, length, True, False)], {}, [])
    store.save(made_up.run([], [], struct=struct), tmp_path)
    assert f"struct.{place}: expected" in refusal(tmp_path)
