"""The parts of the driver that need no built program."""

import itertools
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import made_up
import pytest

from runner.errors import Refusal
from runner.measure import children, folders, machine, order
from runner.measure.needs import Need, Urgency, share_out
from runner.options import lineup, programs
from runner.races.lesson.contenders import BackendInProcess
from runner.races.lesson.plan import thread_counts

UNITS = {"day15": "turn", "day24": "day"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("python3 solve.py", "PUZZLE:NAME=COMMAND"),
        ("day16:a=b", "one of day15, day24"),
        ("day15:=b", "name"),
        ("day15:a\x1b=b", "printable"),
        ("day15:a= ", "empty"),
        ("day15:a=echo 'x", "quotation"),
        ("day15:a=solve {days}", "takes {turns}"),
    ],
)
def test_a_bad_vs_is_refused(text, cause):
    with pytest.raises(Refusal) as caught:
        lineup.solvers([programs.parse_solver(text)], UNITS)
    assert cause in str(caught.value)


def test_a_shell_is_used_only_when_needed():
    def command(template):
        return programs.parse_solver(f"day15:a={template}").words(Path("/tmp/in"), "turn", 7)

    assert command("cat 'a (b)' \"{input}\" n={turns}") == ["cat", "a (b)", "/tmp/in", "n=7"]
    for template in ("cat {input} | wc", "A=1 cat {input}", 'cat "$A" {input}', "cat"):
        assert command(template)[:2] == [shutil.which("bash") or "/bin/sh", "-c"]


@pytest.mark.parametrize("count", range(1, 9))
def test_rounds_balance_places_and_neighbours(count):
    orders = [order.balanced_order(count, number, "seed") for number in range(2 * count)]
    places = Counter(pair for each in orders for pair in enumerate(each))
    neighbours = Counter(pair for each in orders for pair in itertools.pairwise(each))
    assert places == dict.fromkeys(itertools.product(range(count), repeat=2), 2)
    assert neighbours == dict.fromkeys(itertools.permutations(range(count), 2), 2)


def test_the_seed_decides_the_order():
    assert order.balanced_order(9, 0, "a") == order.balanced_order(9, 0, "a")
    assert order.balanced_order(9, 0, "a") != order.balanced_order(9, 0, "b")


def costing(seconds):
    """A contender that has had its first run."""
    workload = made_up.workload()
    row = made_up.row(workload, "a", [])
    contender = BackendInProcess(context=None, row=row, workload=workload, inputs=None, case=None)
    contender.solve_seconds = 1
    contender.cost = seconds
    return contender


def test_the_question_may_overrun_twice_as_far_as_precision():
    def is_granted(urgency, overrun):
        contender = costing(1)
        need = Need([contender.row], 5, urgency, is_all_or_nothing=True)
        return bool(share_out([need], [contender], 1, overrun))

    assert is_granted(Urgency.QUESTION, 2) and not is_granted(Urgency.QUESTION, 1.9)
    assert is_granted(Urgency.PRECISION, 4) and not is_granted(Urgency.PRECISION, 3.9)
    assert not is_granted(Urgency.INTERVAL, 100)


def test_time_goes_to_the_urgent_and_then_the_cheap_and_an_interval_is_all_or_nothing():
    contenders = [costing(seconds) for seconds in (1, 0.1, 2, 1)]
    urgencies = Urgency.INTERVAL, Urgency.INTERVAL, Urgency.ALWAYS, Urgency.SPARE
    needs = [
        Need([contender.row], 5, urgency, is_all_or_nothing=urgency == Urgency.INTERVAL)
        for contender, urgency in zip(contenders, urgencies, strict=True)
    ]

    def rounds(seconds):
        granted = share_out(needs, contenders, seconds, 0)
        return [granted.get(contender, 0) for contender in contenders]

    assert rounds(-5) == [0, 0, 5, 0]
    assert rounds(4) == [0, 5, 5, 3]
    assert rounds(6) == [5, 5, 5, 0]
    assert rounds(1000) == [5, 5, 5, 5]


def test_children_of_a_duet_share_one_core(require):
    require(children.CAN_PIN, "Linux")
    call = children.Call([sys.executable, "-c", "import os; print(*os.sched_getaffinity(0))"])
    before = os.sched_getaffinity(0)
    with children.on_one_core():
        first, second = children.run_together([call, call], 60)
    assert first.out == second.out and len(first.out.split()) == 1
    assert os.sched_getaffinity(0) == before


def test_apples_caches_are_those_of_the_fast_cores(monkeypatch, tmp_path):
    said = {"hw.l1dcachesize": "65536", "hw.l2cachesize": "4194304"}
    said |= {"hw.perflevel0.l1dcachesize": "131072", "hw.perflevel0.l2cachesize": "12582912"}
    monkeypatch.setattr(machine, "CPU", tmp_path)
    monkeypatch.setattr(machine, "_sysctl", lambda name: said.get(name, ""))
    assert [cache.bytes for cache in machine._caches()] == [128 << 10, 12 << 20]


def test_the_signal_behind_an_exit_code_is_named():
    assert "signal 11 (Segmentation fault" in children.Finished(139, "", "").ending()
    assert children.Finished(3, "", "").ending() == "exited with 3"


def test_thread_counts_double_up_to_every_core():
    assert [thread_counts(n) for n in (1, 2, 12)] == [[], [2], [2, 4, 8, 12]]


@pytest.fixture
def supervised(bin_dir, tmp_path):
    with children.supervised(bin_dir / "layoutbench-micro", tmp_path):
        yield


def test_a_hung_child_is_ended_with_its_children(supervised, wait_until, is_running):
    done = children.run(["sh", "-c", "sleep 600 & echo $!; wait"], timeout=1)
    assert done.code is None
    wait_until(lambda: not is_running(int(done.out)))


def test_what_a_child_leaves_behind_is_ended(supervised, wait_until, is_running):
    done = children.run(["sh", "-c", "sleep 600 & echo $!"], timeout=600)
    assert done.code == 0
    wait_until(lambda: not is_running(int(done.out)))


def test_a_flood_of_output_keeps_its_end():
    command = [sys.executable, "-c", "print('first' + ' ' * 10**7 + 'last')"]
    done = children.run(children.Call(command, kept_bytes=1000), 60)
    assert done.out.split() == ["last"]
    assert len(done.out) < 10**5


def test_two_runs_never_share_a_folder(tmp_path):
    def claim(out):
        try:
            return folders.make(out, tmp_path, "quick")
        except Refusal:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(claim, [None] * 8)) - {None}) == 8
        assert list(pool.map(claim, [tmp_path / "out"] * 8)).count(tmp_path / "out") == 1


def test_quoted_output_cannot_steer_the_terminal():
    assert children.Finished(1, "a\x07 \x1b[31m!").last_output() == "a  !"


def test_an_error_line_is_shown_though_it_names_its_kind_last():
    cause = "solve.rb:5: undefined method for " + "[1, 2], " * 100 + "(NoMethodError)"
    done = children.Finished(1, "", cause + "\n\tfrom solve.rb:9" * 6)
    assert done.last_output().startswith("solve.rb:5: undefined method")
    assert len(done.last_output()) < 400
