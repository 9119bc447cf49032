"""The verdict on a struct says only what its intervals show."""

import made_up
import pytest
from made_up import row, workload

from runner.model import Field, Struct
from runner.races import section_of
from runner.races.structs import advice
from runner.report import terminal

GAINS, NO_GAIN, OPEN = [2] * 6, [1] * 6, [1.01, 1.28, 1.28, 1.28, 1.28, 1.39]


def said(*gains):
    """Each is soa's gain in every round at one count: 10, 100 and so on."""
    counts = [workload(f"w{i}", "struct", 10**i, "records") for i in range(1, len(gains) + 1)]
    rows = [row(count, "aos", gain) for count, gain in zip(counts, gains, strict=True)]
    rows += [row(count, "soa", [1] * 6) for count in counts]
    struct = Struct(8, [Field("x", 0, 4, True, False)], {"soa": "struct arrays;"}, [])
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
    assert advice.line_share(Struct(size, [Field("x", 0, used, True, False)], {}, [])) == share
