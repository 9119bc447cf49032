"""The verdict on a struct says only what its intervals show."""

import made_up
import pytest
from made_up import row, workload

from runner.model import Struct, StructField, only_workload
from runner.races import section_of
from runner.races.structs import verdict
from runner.report import terminal

GAINS, NO_GAIN, OPEN = [2] * 6, [1] * 6, [1.01, 1.28, 1.28, 1.28, 1.28, 1.39]


def said(*gains):
    """Each is soa's gain in every round at one count: 10, 100 and so on."""
    counts = [workload(f"w{i}", "struct", 10**i, "records") for i in range(1, len(gains) + 1)]
    rows = [row(count, "aos", gain) for count, gain in zip(counts, gains, strict=True)]
    rows += [row(count, "soa", [1] * 6) for count in counts]
    struct = Struct(8, [StructField("x", 0, 4, True, False)], {"soa": "struct arrays;"}, [])
    return " ".join(terminal.render(section_of(made_up.run(counts, rows, struct=struct))).split())


def test_a_gain_is_worth_the_change_only_if_its_whole_interval_is():
    output = said(OPEN)
    assert "it is undecided whether any layout is worth the change" in output
    assert "1.28×, undecided" in output and "struct arrays" not in output
    assert "at least 10% faster" in said([1.1] * 6) and "struct arrays" in said([1.1] * 6)


def test_no_gain_is_claimed_only_if_the_interval_rules_one_out():
    assert "No layout is worth the change: none is 10% faster" in said(NO_GAIN, [1.09] * 6)
    output = said(NO_GAIN, [0.9, 1.15] * 3)
    assert "At 100 records, it is undecided" in output and "At 10 records, none is 10%" in output


def test_an_undecided_count_hides_no_decided_one():
    output = said(NO_GAIN, GAINS, GAINS, OPEN, GAINS, OPEN)
    assert "2.00× faster than as written (2.00–2.00) at 100,000 records" in output
    assert "at 100 to 1,000 and 100,000 records. It is not worth it at 10 records." in output
    assert "That is undecided at 10,000 and 1,000,000 records." in output


@pytest.mark.parametrize(("size", "used", "share"), [(64, 8, 1 / 8), (1 << 30, 1 << 29, 1)])
def test_the_share_of_a_line_is_found_without_counting_bytes(size, used, share):
    assert (
        verdict.line_share(Struct(size, [StructField("x", 0, used, True, False)], {}, [])) == share
    )


def on_a_whole_program(moved_share=1.0, **times):
    only = only_workload("struct")
    rows = []
    for name, seconds in times.items():
        role = "control" if name == "control" else "backend"
        status = "ok" if seconds else "wrong"
        rows.append(
            row(only, name, [seconds] * 6, harness="whole-process", role=role, status=status)
        )
    struct = Struct(8, [], {"soa": "struct arrays;"}, [], moved_share, {"main": 1})
    return " ".join(terminal.render(section_of(made_up.run([only], rows, struct=struct))).split())


@pytest.mark.parametrize(
    ("times", "words"),
    [
        ({"aos": 2, "control": 2, "soa": 1}, "the whole program is 2.00× faster than as written"),
        ({"aos": 4, "control": 2, "soa": 1}, "(4.00–4.00), and 2.00× faster than the control"),
        ({"aos": 2, "control": 1, "soa": 1}, "No layout is worth the change"),
        ({"aos": 1, "control": 2, "soa": 1}, "The control is 2.00× slower"),
        ({"aos": 2, "control": 0, "soa": 1}, "There is no verdict"),
        (
            {"aos": 2, "control": 2, "soa": 1, "by-use": 0},
            "soa (a struct of arrays) is worth the change",
        ),
        ({"aos": 2, "control": 2, "soa": 0, "by-use": 2}, "No layout that raced is worth"),
    ],
)
def test_a_gain_must_hold_against_the_original_and_the_control(times, words):
    output = on_a_whole_program(**times)
    assert words in output
    assert ("struct arrays" in output) == ("soa (a struct of arrays) is worth the change" in output)


def test_there_is_no_verdict_if_under_half_of_the_accesses_moved():
    output = on_a_whole_program(0.49, aos=2, control=2, soa=1)
    assert "no verdict, because only 49%" in output and "struct arrays" not in output
