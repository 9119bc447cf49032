"""Before each round the scheduler asks which rows still need samples, and then it takes them.

A run has a few laps. Each lap starts with a round for all the rows that there is time for. Then the
rows that want more rounds get this lap's share of them. So a slow row's few rounds are spread over
the whole run, and it shares them with the other rows.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from runner import progress
from runner.errors import Failure
from runner.measure import children, duet
from runner.measure.contender import Contender
from runner.measure.needs import Grants, Need, Sampling, basic_needs, share_out
from runner.measure.order import balanced_order
from runner.measure.recorder import Recorder
from runner.model import MIN_ROUNDS, Row, Run, Sample

OVERRUN = 0.2  # urgent needs may take this share of the tier's time besides
# A few disturbed runs should not fail good code, and it takes many more to outweigh them. So an
# undecided row may take this many times the gate's time, and however slow it is, this many pairs.
OVERTIME = 4
LEAST_GATED_PAIRS = 30


class Gate(Protocol):
    """A gate says what to sample next of two versions, or None once its outcome is clear."""

    def __call__(
        self, new: Row, old: Row, threshold: float, *, can_duet: bool, has_time: bool
    ) -> Sampling | None: ...


Questions = Callable[[Run, int], list[Need]]  # a race's needs, given the laps that are left
Requests = dict[Contender, Sampling]  # what the gate asks for next


class Scheduler:
    def __init__(self, recorder: Recorder, questions: Questions, gate: Gate) -> None:
        self.recorder = recorder
        self.tier = recorder.tier
        self.questions = questions
        self.gate = gate
        self.number = 0  # of the next round
        self.rounds_by_group: Counter[str] = Counter()
        self.spent: defaultdict[Contender, float] = defaultdict(float)  # seconds, on both versions

    def take_rounds(self) -> None:
        for later_laps in reversed(range(self.tier.laps)):
            turn = 0
            while self._take_turn(turn, later_laps):
                turn += 1

    def _take_turn(self, turn: int, later_laps: int) -> bool:
        """Takes one round of a lap, whose first is turn 0. Gives false once the lap is over."""
        grants = self._grants(later_laps + 1 if turn == 0 else later_laps)
        requests = self._requests()
        # Each later lap should get as many rounds as this one has had. A row stays in only while it
        # has more rounds left than that.
        kept_for_later = turn * later_laps
        wanted = {contender for contender in grants if grants[contender] > kept_for_later}
        # The last lap goes on until the gate has all that it needs.
        is_gate_waiting = later_laps == 0 and bool(requests)
        if turn > 0 and not wanted and not is_gate_waiting:
            return False

        stage = f"Round {self.number + 1}, {self._time_left(grants, requests, later_laps)} left"
        wanted |= {contender for contender in requests if requests[contender] is Sampling.ROUND}
        self._take_round(wanted, stage)
        for contender, sampling in requests.items():
            if sampling is Sampling.DUET:
                progress.show(f"{stage}: {contender.row.name}, in a duet")
                self._take_duet(contender)
        self.number += 1
        return True

    def _grants(self, laps_left: int) -> Grants:
        recorder = self.recorder
        needs = []
        if not self.tier.exact_rounds:
            needs += self.questions(recorder.run, laps_left)
        for contender in recorder.contenders:
            needs += basic_needs(contender, laps_left, self.tier)
        overrun = OVERRUN * self.tier.seconds
        return share_out(needs, recorder.contenders, recorder.seconds_left, overrun)

    def _requests(self) -> Requests:
        """Asks the gate about each row that has two versions, and still has time."""
        requests = {}
        for contender in self.recorder.contenders:
            if len(contender.versions) < 2:
                continue
            new, old = contender.versions
            sampling = self.gate(
                new.row,
                old.row,
                self.recorder.run.threshold,
                can_duet=children.CAN_PIN and new.can_duet and old.can_duet,
                has_time=self.spent[contender] < self.tier.gate_seconds,
            )
            if sampling and self._gate_seconds_left(contender) > 0:
                requests[contender] = sampling
        return requests

    def _gate_seconds_left(self, contender: Contender) -> float:
        with_overtime = OVERTIME * self.tier.gate_seconds
        for_the_least_pairs = LEAST_GATED_PAIRS * contender.cost_of_round
        return max(with_overtime, for_the_least_pairs) - self.spent[contender]

    def _time_left(self, grants: Grants, requests: Requests, later_laps: int) -> str:
        seconds = sum(contender.cost_of_round * rounds for contender, rounds in grants.items())
        if requests:
            seconds += sum(self._gate_seconds_left(contender) for contender in requests)
            return f"up to {progress.duration(seconds)}"
        # Until the rows have intervals, any of them may still ask for the spare time.
        if later_laps and not self.tier.exact_rounds:
            return f"up to {progress.duration(max(seconds, self.recorder.seconds_left))}"
        return f"about {progress.duration(seconds)}"

    def _take_round(self, wanted: set[Contender], stage: str) -> None:
        """A round visits every workload, so that a noisy minute is shared among all of them."""
        groups: dict[str, list[Contender]] = defaultdict(list)
        for contender in self.recorder.contenders:
            row = contender.row
            has_this_round = len(row.result.samples) > self.number  # from its first run
            if contender in wanted and not has_this_round:
                groups[f"{row.topic}/{row.workload}/{row.harness}"].append(contender)
        for group, members in groups.items():
            self._take_group(group, members, stage)

    def _take_group(self, group: str, members: list[Contender], stage: str) -> None:
        """A group is the rows that are ranked against each other."""
        runners = [(member, version) for member in members for version in member.versions]
        seed = f"{self.recorder.run.seed}/{group}"
        for place in balanced_order(len(runners), self.rounds_by_group[group], seed):
            member, version = runners[place]
            if version.is_running:
                progress.show(f"{stage}: {version.row.name}")
                self._charge(member, self._take_sample(version))
        self.rounds_by_group[group] += 1

    def _take_sample(self, contender: Contender) -> float:
        """Gives the seconds that it took."""
        started = time.monotonic()
        contender.warm_memory(contender.warm_bytes)
        try:
            sample = contender.sample(self.tier.sample_seconds, contender.timeout)
            self.recorder.record(contender, replace(sample, round=self.number))
        except Failure as failure:
            self.recorder.fail(contender, failure, f"in round {self.number + 1}")
        elapsed = time.monotonic() - started

        # Its cost is a moving average over its last few samples.
        count = max(1, len(contender.row.result.samples))
        contender.cost += (elapsed - contender.cost) / min(count, MIN_ROUNDS)
        return elapsed

    def _take_duet(self, contender: Contender) -> None:
        pair = contender.versions
        if len(pair) < 2:
            return
        number = len(contender.row.result.duets)
        if number % 2:
            pair.reverse()

        started = time.monotonic()
        contender.warm_memory(sum(version.warm_bytes for version in pair))
        played = duet.play(pair, timeout=5 + 10 * contender.cost_of_round)
        for version, outcome in zip(pair, played, strict=True):
            if isinstance(outcome, Sample):
                version.row.result.duets.append(replace(outcome, round=number))
            elif version.may_be_a_clash(outcome):
                contender.has_clashed = True
            else:
                when = f"in duet {number + 1}, beside its other version"
                self.recorder.fail(version, outcome, when)

        if contender.has_clashed or contender.row.result.has_workers:
            note = "can't run beside its other version, so the two took turns"
            contender.row.result.notes.append(note)
            for version in pair:
                version.row.result.duets.clear()
        self.recorder.save_if_due()
        self._charge(contender, time.monotonic() - started)

    def _charge(self, contender: Contender, seconds: float) -> None:
        """The gate and the first rounds of a user's program take no time from the other rows."""
        self.spent[contender] += seconds
        is_early = len(contender.row.result.samples) <= MIN_ROUNDS
        if contender.earlier or (contender.is_users and is_early):
            self.recorder.leave_uncounted(seconds)
