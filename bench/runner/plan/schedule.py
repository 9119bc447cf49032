"""How many more rounds each row gets, and the order of the rows within a round."""

import math
import random
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from runner.model import Row
from runner.plan.rows import Entry
from runner.plan.tiers import Tier

Rounds = dict[Entry, int]
Sampling = Literal["round", "duet"]  # what the gate may ask for


def balanced_order(count: int, round_number: int, seed: str) -> list[int]:
    """One line of a Williams square, with the contenders shuffled by `seed`.

    Over `count` rounds each contender takes each place once, and follows each other one equally
    often (over twice as many if `count` is odd), so neither drift nor a neighbour favours any.
    """
    block, line = divmod(round_number, count)
    labels = list(range(count))
    random.Random(f"{seed}/{block // 2}").shuffle(labels)
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    order = [labels[(step + line) % count] for step in zigzag]
    return order[::-1] if block % 2 else order


class Urgency(IntEnum):
    """The order in which the run's time is given out."""

    ALWAYS = 0  # whatever the time
    QUESTION = 1  # an interval for a comparison that the run is for
    OPEN = 2  # an interval for another that the verdict rests on
    DECISION = 3  # the rounds that could decide such a comparison
    BEGUN = 4  # the rest of an interval that is under way
    PRECISION = 5
    INTERVAL = 6  # an interval for any other row
    SPARE = 7


@dataclass(frozen=True)
class Need:
    """More rounds, which these rows must take together."""

    rows: list[Row]
    rounds: int
    urgency: Urgency
    is_all_or_nothing: bool = False  # fewer rounds would decide nothing


def share_out(needs: list[Need], entries: list[Entry], seconds: float, overrun: float) -> Rounds:
    """The rounds that each row is still to get: the urgent first, and then the cheap."""
    running = {id(entry.row): entry for entry in entries if entry.is_running}
    granted: Rounds = {}

    def members(need: Need) -> list[Entry]:
        return [running[id(row)] for row in need.rows if id(row) in running]

    def place_in_line(need: Need) -> tuple[Urgency, int, float]:
        # The comparison that lacks the fewest rounds is the likeliest to be decided.
        rounds = need.rounds if need.urgency == Urgency.DECISION else 0
        return need.urgency, rounds, sum(map(_price, members(need)))

    for need in sorted(needs, key=place_in_line):
        if need.urgency == Urgency.ALWAYS:
            allowed = math.inf
        elif need.urgency <= Urgency.PRECISION:
            allowed = seconds + overrun
        else:
            allowed = seconds
        least = need.rounds if need.is_all_or_nothing else 1
        for rounds in range(need.rounds, max(0, least - 1), -1):
            cost = sum(cost_of(e) * max(0, rounds - granted.get(e, 0)) for e in members(need))
            if cost <= max(0, allowed):
                for entry in members(need):
                    granted[entry] = max(rounds, granted.get(entry, 0))
                if need.urgency != Urgency.ALWAYS:
                    seconds -= cost
                break
    return granted


def first_needs(entry: Entry, laps_left: int, tier: Tier) -> list[Need]:
    """Every row needs a sample, and all but the slowest need one in each lap."""
    done = len(entry.row.samples)
    laps_done = tier.laps - laps_left
    is_slow = entry.solve_seconds > tier.once_over
    # A long first run counts as the sample of the first lap.
    rounds = laps_left if laps_done else laps_left - done
    if entry.is_yours or (tier.exact_rounds and (entry.old or not is_slow)):
        return [Need([entry.row], rounds, Urgency.ALWAYS)]
    needs = [Need([entry.row], 1 - done, Urgency.ALWAYS)]
    # A row that has missed a lap would share too few rounds with the others.
    if not is_slow and done >= laps_done:
        urgency = Urgency.BEGUN if done > 1 else Urgency.INTERVAL
        needs.append(Need([entry.row], rounds, urgency, is_all_or_nothing=True))
    return needs


def is_due(rounds: int, turn: int, later_laps: int) -> bool:
    """Whether a row that is still to get that many rounds runs in this round of the lap.

    Every row runs in a lap's first round, which is turn 0. It runs in the next ones until it has
    had this lap's share. So a row's rounds are spread over the whole run, and each is shared with
    all the rows that want as many or more.
    """
    return rounds > turn * later_laps


def cost_of(entry: Entry) -> float:
    return sum(each.cost for each in entry.versions)


def _price(entry: Entry) -> float:
    """Layouts in process come first. A whole process mostly repeats their lesson."""
    is_lesson = entry.row.role == "backend" and entry.row.harness == "in-process"
    return cost_of(entry) * (1 if is_lesson and entry.row.pages == "auto" else 5)
