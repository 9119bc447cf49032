"""The one scheduler. Before each round it asks which rows still need samples, and takes them."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from runner import children, progress
from runner.errors import Failure
from runner.measure.race import Race
from runner.model import COMMANDS, Row, Sample
from runner.plan.contenders import Program
from runner.plan.rows import Entry
from runner.plan.schedule import (
    Need,
    Sampling,
    balanced_order,
    cost_of,
    first_needs,
    is_due,
    share_out,
)
from runner.plan.tiers import MIN_ROUNDS

DUET_SECONDS = 0.12  # long enough for the scheduler to alternate the two many times
OVERRUN = 0.2  # of the tier's time
LEAST_GATED_PAIRS = 30  # however slow a row is, the gate may take this many


@dataclass
class Rounds:
    race: Race
    open_questions: Callable[[int], list[Need]]  # given the laps that are left
    # Of two versions, whether they can duet, and whether the tier has time left for them.
    gate_need: Callable[[Row, Row, bool, bool], Sampling | None]
    turns: Counter[tuple[str, str]] = field(default_factory=Counter)  # rounds by workload, harness
    spent: defaultdict[Entry, float] = field(default_factory=lambda: defaultdict(float))
    number: int = 0  # of the next round

    def take(self) -> None:
        """Each round visits every workload, so that a noisy minute is shared among all of them."""
        for later_laps in reversed(range(self.race.tier.laps)):
            turn = 0
            while self._take_turn(turn, later_laps):
                turn += 1

    def _take_turn(self, turn: int, later_laps: int) -> bool:
        """Takes one round of a lap. Gives false once the lap is over."""
        granted = self._granted(later_laps + 1 if turn == 0 else later_laps)
        gated = self._gated()
        wanted = {entry for entry in granted if is_due(granted[entry], turn, later_laps)}
        # The last lap goes on until the gate has all that it needs.
        if turn > 0 and not wanted and (later_laps or not gated):
            return False
        wanted |= {entry for entry in gated if gated[entry] == "round"}

        stage = f"Round {self.number + 1}, {self._time_left(granted, gated, later_laps)} left"
        due = [e for e in self.race.entries if e in wanted and len(e.row.samples) <= self.number]
        self._round(due, self.number, stage)
        for entry, need in gated.items():
            if need == "duet":
                progress.show(f"{stage}: {entry.row.name}, in a duet")
                self._duet(entry)
        self.number += 1
        return True

    def _time_left(
        self, granted: dict[Entry, int], gated: dict[Entry, Sampling], later_laps: int
    ) -> str:
        left = sum(cost_of(entry) * rounds for entry, rounds in granted.items())
        if gated:
            left += sum(max(0, self._gate_seconds(entry) - self.spent[entry]) for entry in gated)
            return f"up to {progress.duration(left)}"
        # Until the rows have intervals, any of them may still ask for the spare time.
        if later_laps and not self.race.tier.exact_rounds:
            return f"up to {progress.duration(max(left, self.race.seconds_left))}"
        return f"about {progress.duration(left)}"

    def _granted(self, laps_left: int) -> dict[Entry, int]:
        race, tier = self.race, self.race.tier
        needs = [] if tier.exact_rounds else self.open_questions(laps_left)
        for entry in race.entries:
            needs += first_needs(entry, laps_left, tier)
        return share_out(needs, race.entries, race.seconds_left, OVERRUN * tier.seconds)

    def _gated(self) -> dict[Entry, Sampling]:
        """What the gate asks for next, of each row that still has time."""
        found = {}
        for entry in (entry for entry in self.race.entries if len(entry.versions) == 2):
            has_time = self.spent[entry] < self.race.tier.gate_seconds
            need = self.gate_need(entry.row, entry.versions[1].row, self._can_duet(entry), has_time)
            if need and self.spent[entry] < self._gate_seconds(entry):
                found[entry] = need
        return found

    def _gate_seconds(self, entry: Entry) -> float:
        return max(self.race.tier.gate_seconds, LEAST_GATED_PAIRS * cost_of(entry))

    def _can_duet(self, entry: Entry) -> bool:
        """Two of a user's programs may share files, so they run at once only if the user says so.

        One core would hide what threads gain.
        """
        if isinstance(entry.contender, Program) and not self.race.harness.options.together:
            return False
        plain = all(each.can_duet and each.row.threads == 1 for each in entry.versions)
        return children.CAN_PIN and plain

    def _round(self, due: list[Entry], number: int, stage: str) -> None:
        groups: dict[tuple[str, str], list[tuple[Entry, Entry]]] = defaultdict(list)
        for entry in due:
            groups[entry.job.name, entry.row.harness] += [(entry, each) for each in entry.versions]
        for group, members in groups.items():
            seed = f"{self.race.run.seed}/{'/'.join(group)}"
            for place in balanced_order(len(members), self.turns[group], seed):
                entry, version = members[place]
                if version.is_running:
                    progress.show(f"{stage}: {version.row.name}")
                    self._charge(entry, self._sample(version, number))
            self.turns[group] += 1

    def _charge(self, entry: Entry, seconds: float) -> None:
        """The gate and the first rounds of a user's program take no time from the other rows."""
        self.spent[entry] += seconds
        is_extra = entry.old or (entry.is_yours and len(entry.row.samples) <= MIN_ROUNDS)
        self.race.extra_seconds += seconds if is_extra else 0

    def _sample(self, entry: Entry, number: int) -> float:
        """Gives the seconds that it took."""
        race, row, started = self.race, entry.row, time.monotonic()
        race.harness.warm(entry, entry.warm_bytes)
        # hyperfine can't tell a process's memory, which the first sample is to show, or how long
        # it was queued for a core, which the gate must know.
        by_hyperfine = bool(row.samples) and not race.run.baseline
        try:
            limit = race.harness.patience(entry)
            sample = race.harness.sample(entry, race.tier.sample_seconds, limit, by_hyperfine)
            race.record(entry, replace(sample, round=number))
        except Failure as failure:
            race.fail(entry, failure, f"in round {number + 1}")
        elapsed = time.monotonic() - started
        entry.cost += (elapsed - entry.cost) / min(max(1, len(row.samples)), MIN_ROUNDS)
        return elapsed

    def _duet(self, entry: Entry) -> None:
        race, number, started = self.race, len(entry.row.duets), time.monotonic()
        pair = entry.versions[:: -1 if number % 2 else 1]
        if len(pair) < 2:
            return
        race.harness.warm(entry, sum(each.warm_bytes for each in pair))
        limit, is_command = 5 + 10 * cost_of(entry), entry.row.puzzle == COMMANDS
        results = race.harness.duet(pair, DUET_SECONDS, limit)
        for each, result in zip(pair, results, strict=True):
            if isinstance(result, Sample):
                each.row.duets.append(replace(result, round=number))
            elif isinstance(each.contender, Program) and (is_command or result.status != "wrong"):
                entry.can_duet = False  # they may want the same file, lock or port
            else:
                race.fail(each, result, f"in duet {number + 1}, beside its other version")
        if not entry.can_duet:
            entry.row.notes.append("can't run beside its other version, so the two took turns")
            pair[0].row.duets, pair[1].row.duets = [], []
        race.checkpoint()
        self._charge(entry, time.monotonic() - started)
