"""What `layoutbench simulate` writes and refuses. No browser is needed."""

import json
import re

import pytest

OSCILLATOR = "ew\ne\n"


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page.read_text(), re.S)[1])


def test_a_realistic_page_is_small_and_needs_no_other_file(layoutbench, simulate):
    page = simulate(layoutbench("gen", "day24").stdout)
    assert page.stat().st_size < 1_000_000
    assert re.findall(r'(?:src|href)="[^"]*"|url\(|^import ', page.read_text(), re.M) == [
        'href="data:,"'
    ]


def test_frames_have_the_counts_of_the_history_and_one_day_more(layoutbench, simulate, example):
    page = simulate(example, "--days", 30)
    history = layoutbench("day24", page.with_suffix(".txt"), "--days", 31, "--history").stdout
    frames = data_of(page)["frames"]
    assert [f"{day} {count}" for day, (count, _) in enumerate(frames)] == history.splitlines()


def test_every_back_end_gives_the_same_frames(layoutbench, simulate, example):
    frames = data_of(simulate(example, "--days", 20))["frames"]
    for backend in json.loads(layoutbench("list", "--json").stdout):
        if backend["puzzle"] == "day24" and backend["available"]:
            data = data_of(simulate(example, "--days", 20, "--backend", backend["name"]))
            assert (data["backend"], data["frames"]) == (backend["name"], frames)


@pytest.mark.parametrize("limit", ["bytes", "days"])
def test_a_refusal_names_the_most_days_that_fit(layoutbench, simulate, example, limit):
    page = simulate(example if limit == "bytes" else OSCILLATOR, "--days", 0)
    before = page.read_bytes()
    command = "simulate", page.with_suffix(".txt"), "-o", page, "--days"

    refusal = layoutbench(*command, 1_000_000, status=3).stderr
    days = int(re.search(r"(\d+) days would fit", refusal)[1])
    assert f" {days} days would fit" in layoutbench(*command, days + 1, status=3).stderr
    assert page.read_bytes() == before

    layoutbench(*command, days)
    assert len(data_of(page)["frames"]) == days + 2


@pytest.mark.parametrize("limit", [("--days", 20000), ("--days", 300, "--max-memory", "100K")])
def test_a_refused_page_leaves_standard_output_empty(layoutbench, example, tmp_path, limit):
    source = tmp_path / "floor.txt"
    source.write_text(example)
    assert layoutbench("simulate", source, "-o", "-", *limit, status=3).stdout == ""


def test_auto_turns_to_a_back_end_that_fits(simulate):
    scattered = "".join("e" * 200 * i + "\n" for i in range(1, 100))
    roomy = data_of(simulate(scattered, "--days", 3))
    tight = data_of(simulate(scattered, "--days", 3, "--max-memory", "32K"))
    assert tight["frames"] == roomy["frames"]
    assert tight["backend"] != roomy["backend"]


def test_paths_too_long_for_any_page_are_refused(layoutbench, tmp_path):
    source, page = tmp_path / "long.txt", tmp_path / "long.html"
    source.write_text("ew" * 4_200_000)
    refusal = layoutbench("simulate", source, "-o", page, status=3).stderr
    assert "no number of days would fit" in refusal
    assert not page.exists()


def test_a_name_that_is_not_utf8_gives_a_page_that_is(simulate):
    page = simulate(OSCILLATOR, name='\udcff\n"\\.txt')
    assert data_of(page)["title"].endswith('\xff\n"\\.txt')
