"""What is compared of a whole program's output, once some of it has varied."""

import pytest

from runner.measure.calls import Digest, Finished
from runner.races.structs.whole.results import Expected, results_of


def printed(text):
    return results_of(Finished(0, text, digest=Digest(len(text), hash(text))), {})


def expected(form):
    return Expected([printed(form.format(time)) for time in ("11", "12", "1,903")])


@pytest.mark.parametrize(
    ("form", "other"),
    [
        ("sum,ms\n4242,{}", "sum,ms\n999,9"),
        ("7 rows, checksum deadbeef, took {} ms", "7 rows, checksum feedface, took 9 ms"),
        ("7 tests in {} ms: PASSED", "7 tests in 9 ms: FAILED"),
        ("hits 7 misses 3 in {} ms", "hits 3 misses 7 in 9 ms"),
        ("7 bodies\nenergy {}", "7 bodies\nenergy nan"),
        ("sum 7\ntook {} ms", "sum 7"),
    ],
)
def test_a_result_is_compared_though_it_shares_a_line_with_a_time(form, other):
    assert expected(form).has_anything_to_compare and expected(form).difference(printed(other))
    assert not expected(form).difference(printed(form.format("0.5")))


def test_a_times_unit_may_change_with_it():
    assert not expected("sum 7, took {} ms").difference(printed("sum 7, took 950 us"))


def test_lines_may_come_and_go_and_change_places():
    runs = [
        "a 1\nb 2\nsum 42 in 11 ms",
        "b 2\na 1\nsum 42 in 12 ms",
        "a 1\n50%\nb 2\nsum 42 in 99 ms",
    ]
    pattern = Expected([printed(run) for run in runs])
    assert not pattern.difference(printed("b 2\na 1\nsum 42 in 5 ms"))
    assert pattern.difference(printed("b 2\na 1\nsum 41 in 5 ms"))
    assert pattern.difference(printed("b 3\na 1\nsum 42 in 5 ms"))


@pytest.mark.parametrize(
    ("form", "is_enough"), [("Simulating\nenergy {}", False), ("all is well", True), ("\n", False)]
)
def test_a_heading_above_what_varies_is_nothing_to_compare(form, is_enough):
    assert expected(form).has_anything_to_compare == is_enough
