"""Rules of methodology.md that no larger test would miss if they were broken."""

import dataclasses
import itertools
import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import made_up
import pytest

from runner.analyse import gate, trust
from runner.errors import Failure, Refusal
from runner.measure import children, scheduler
from runner.measure.build import Build
from runner.measure.calls import Finished
from runner.measure.contender import Contender
from runner.measure.needs import Sampling, Urgency, basic_needs
from runner.model import Backend, Sample
from runner.options import tiers
from runner.races.lesson import copies, question
from runner.races.lesson.contenders import BackendProcess
from runner.races.lesson.library import Library
from runner.races.solvers import SolversRace

W = made_up.workload()
GAME = ("--filter", "day15/game-2020/flat")


def test_an_input_of_the_users_has_an_answer_only_if_two_families_agree(bin_dir, root, monkeypatch):
    library = Library(Build(bin_dir))
    puzzle = library.puzzles["day15"]
    game = root / "bench/inputs/day15-game.txt"
    assert library.agreed_answers(puzzle, game, 2020)[0].value == 942
    values = itertools.count()

    def disagree(command, timeout):
        return Finished(0, json.dumps({"answers": [{"at": 2020, "value": next(values)}]}))

    monkeypatch.setattr(children, "run", disagree)
    with pytest.raises(Refusal, match="no two day15 back ends agree"):
        library.agreed_answers(puzzle, game, 2020)


def back_end(plugin=None):
    workload = SimpleNamespace(answers=W.answers, puzzle=SimpleNamespace(unit="turn"))
    row = made_up.row(W, "a", [])
    case = SimpleNamespace(plugin=plugin)
    return BackendProcess(context=None, row=row, workload=workload, inputs=None, case=case)


def test_a_whole_process_is_held_to_the_right_answer():
    output = {"backend": "a", "answers": [{"at": 1000, "value": 41}]}
    with pytest.raises(Failure, match="gave 41 on turn 1,000, not 42"):
        back_end().check_output(Finished(0, json.dumps(output)))


def test_a_short_solve_is_warmed_up_and_repeated_to_fill_a_sample(drive, monkeypatch):
    commands = []

    def run(call, timeout, real=children.run):
        commands.append([str(word) for word in getattr(call, "command", call)])
        return real(call, timeout)

    monkeypatch.setattr(children, "run", run)
    monkeypatch.setattr(tiers, "DEFAULT", dataclasses.replace(tiers.DEFAULT, sample_seconds=0.05))
    (row,) = drive(*GAME).run.rows
    assert all(sample.iterations > 1 for sample in row.result.samples)
    assert "--warm-up" in [words for words in commands if "time" in words][-1]


@pytest.mark.parametrize(
    ("first", "later", "is_slow"),
    [
        (3.1, [1] * 11, True),
        (2.9, [1] * 11, False),
        (0.052, [0.001] * 11, True),
        (0.05, [0.001] * 11, False),
        (3.1, [1] * 10 + [2], True),
        (3.1, [1] * 9 + [2] * 2, False),
    ],
)
def test_far_slower_is_three_times_and_50_ms_more_than_nine_runs_in_ten(first, later, is_slow):
    assert trust.has_slow_first_run(made_up.row(W, "a", later, first_seconds=first)) == is_slow


def test_contenders_take_each_place_in_turn(drive, tmp_path):
    drive(*(f"echo {name} >>{tmp_path}/order" for name in "abc"), rounds=3)
    timed = (tmp_path / "order").read_text().split()[3:]
    assert [sorted(timed[place::3]) for place in range(3)] == [["a", "b", "c"]] * 3


def test_a_users_own_contender_gets_six_rounds_whatever_the_time():
    def always(contender):
        needs = basic_needs(contender, 6, tiers.QUICK)
        return [need.rounds for need in needs if need.urgency == Urgency.ALWAYS]

    assert (always(back_end(plugin=Path("mine.so"))), always(back_end())) == ([6], [1])


def lesson(times_of_b):
    backends = [Backend("day15", "a"), Backend("day15", "b", builds_on="a")]
    rows = [made_up.row(W, "a", [1.0] * len(times_of_b)), made_up.row(W, "b", times_of_b)]
    return made_up.run([W], rows, backends=backends)


def most_urgent(asked):
    needs = [need for need in asked.needs(tiers.QUICK, laps_left=0) if need.rounds > 0]
    need = min(needs, key=lambda need: need.urgency)
    return need.urgency, {row.contender for row in need.rows}, need.rounds


def test_a_step_gets_its_interval_first_and_then_the_rounds_that_could_decide_it():
    begun = question.of_the_lesson(lesson([0.5] * 2), tiers.QUICK)
    assert most_urgent(begun) == (Urgency.QUESTION, {"a", "b"}, 4)
    undecided = question.of_the_lesson(lesson([0.5] * 5 + [1.1]), tiers.QUICK)
    assert most_urgent(undecided) == (Urgency.DECISION, {"a", "b"}, 5)


def test_a_users_solver_against_the_fastest_back_end_is_part_of_the_question():
    whole = {"harness": "whole-process"}
    rows = [made_up.row(W, "slow", [2], **whole), made_up.row(W, "fast", [1], **whole)]
    rows.append(made_up.row(W, "mine", [9], role="outside", **whole))
    race = SolversRace(SimpleNamespace(tier=tiers.QUICK, explain=False, inputs={}))
    asked = race.question(made_up.run([W], rows))
    assert most_urgent(asked) == (Urgency.QUESTION, {"mine", "fast"}, 5)


def version(rounds, duets=(), cores=1):
    row = made_up.row(W, "a", [])
    for number, seconds in enumerate(rounds):
        waiting = (1 - cores) * seconds
        sample = Sample(number, seconds, cpu_seconds=cores * seconds, waiting_seconds=waiting)
        row.result.samples.append(sample)
    row.result.duets = [Sample(i, seconds, waiting_seconds=0) for i, seconds in enumerate(duets)]
    return row


def test_duets_that_see_no_change_cannot_pass_what_the_rounds_show():
    new = version([0.14] * 15, duets=[0.1] * 15)
    assert gate.judge(new, version([0.1] * 15, duets=[0.1] * 15), 0.1).outcome == "slowdown"


@pytest.mark.parametrize(("cores", "sampling"), [(1, Sampling.DUET), (2, Sampling.ROUND)])
def test_a_program_on_several_cores_gets_no_duets(cores, sampling):
    pair = [version([0.1] * 12, cores=cores) for _ in range(2)]
    assert gate.next_sampling(*pair, 0.1, can_duet=True, has_time=True) is sampling


class Replayed(Contender):
    """Its runs take the given times, on a clock that only they move."""

    can_duet = False

    def call(self, iterations):
        raise NotImplementedError

    def read(self, done, timeout):
        raise NotImplementedError

    def sample(self, fill_seconds, timeout):
        seconds = next(self.times)
        self.clock.seconds += seconds
        return Sample(0, seconds)


def gated_in_the_quick_tier(monkeypatch, new_times, old_seconds):
    """Gives the gate's outcome, the pairs that it took, and the seconds that they took."""
    clock = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.seconds))
    new, old = (Replayed(context=None, row=made_up.row(W, name, []), workload=W) for name in "ab")
    for each, times in (new, new_times), (old, itertools.repeat(old_seconds)):
        each.solve_seconds, each.times, each.clock = old_seconds, times, clock
    new.earlier = old
    recorder = SimpleNamespace(
        tier=tiers.QUICK,
        run=SimpleNamespace(threshold=0.1, seed=1),
        contenders=[new],
        seconds_left=0,
        record=lambda contender, sample: contender.row.result.samples.append(sample),
        leave_uncounted=lambda seconds: None,
    )
    scheduler.Scheduler(recorder, lambda run, laps: [], gate.next_sampling).take_rounds()
    return gate.judge(new.row, old.row, 0.1).outcome, len(new.row.result.samples), clock.seconds


def test_two_disturbed_runs_do_not_fail_good_code(monkeypatch):
    times = itertools.chain([0.6, 0.6], itertools.repeat(0.25))
    outcome, _, seconds = gated_in_the_quick_tier(monkeypatch, times, old_seconds=0.25)
    assert outcome == "no slowdown" and seconds > tiers.QUICK.gate_seconds


@pytest.mark.parametrize(("usual", "pairs"), [(0.25, 191), (5, 30)])
def test_an_undecided_row_gets_four_times_the_time_or_thirty_pairs(monkeypatch, usual, pairs):
    times = itertools.cycle([usual, 1.2 * usual])
    outcome, taken, _ = gated_in_the_quick_tier(monkeypatch, times, old_seconds=usual)
    assert outcome == "undecided" and taken == pytest.approx(pairs, abs=1)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_new_version_of_a_command_always_runs_last(drive, takes, tmp_path, seed):
    takes(lambda contender: (0.1, 0))
    log = tmp_path / "log"
    result = drive(f"echo new >>{log}", "--was", f"echo old >>{log}", "--seed", seed)
    runs = log.read_text().split()
    assert result.code == 0 and runs[-1] == "new" and runs.count("new") == runs.count("old") + 1


def test_a_kept_plug_in_loses_the_folder_that_it_was_built_in(bin_dir, tmp_path, require):
    require(shutil.which("strip"), "strip")
    (tmp_path / "mine.c").write_text("int mine;")
    subprocess.run(["cc", "-g", "-shared", "mine.c", "-o", "mine.so"], cwd=tmp_path, check=True)
    copies.keep(Build(bin_dir, [tmp_path / "mine.so"]), tmp_path)
    assert bytes(tmp_path) in (tmp_path / "mine.so").read_bytes()
    assert bytes(tmp_path) not in (tmp_path / "bin/plugin-1.so").read_bytes()


def test_a_programs_start_is_no_part_of_its_counts(drive, require):
    require(shutil.which("valgrind"), "Valgrind")

    def instructions(result):
        return result.run.rows[0].result.counts.instructions

    # This solve is too long to be repeated, and so nothing else drowns the start.
    options = ("--quick", "--explain", "--filter", "day15/.*/flat$", "--turns")
    short = instructions(drive(*options, 1_000_000))
    assert short == pytest.approx(instructions(drive(*options, 3_000_000)), rel=0.006)
