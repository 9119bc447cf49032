"""How many more rounds each row gets, and the order of the rows within a round."""

import math
import random
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from runner.model import Row
from runner.plan.rows import Entry
from runner.plan.tiers import MIN_ROUNDS, Tier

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
    ALWAYS = 0  # whatever the time
    MAIN = 1  # what the run is for; it may overrun a little
    INTERVAL = 2  # enough rounds for an interval
    SPARE = 3


@dataclass(frozen=True)
class Need:
    """More rounds, which these rows must take together."""

    rows: list[Row]
    rounds: int
    urgency: Urgency


def share_out(needs: list[Need], entries: list[Entry], seconds: float, overrun: float) -> Rounds:
    """The rounds that each row is still to get: the urgent first, and then the cheap.

    Too few for an interval would decide nothing, so that need is met in full or not at all.
    """
    running = {id(entry.row): entry for entry in entries if entry.is_running}
    granted: Rounds = {}

    def members(need: Need) -> list[Entry]:
        return [running[id(row)] for row in need.rows if id(row) in running]

    for need in sorted(needs, key=lambda need: (need.urgency, sum(map(_price, members(need))))):
        allowed = [math.inf, seconds + overrun, seconds, seconds][need.urgency]
        least = need.rounds if need.urgency == Urgency.INTERVAL else 1
        for rounds in range(need.rounds, max(0, least - 1), -1):
            cost = sum(cost_of(e) * max(0, rounds - granted.get(e, 0)) for e in members(need))
            if cost <= allowed:
                granted |= {entry: max(rounds, granted.get(entry, 0)) for entry in members(need)}
                seconds -= cost * (need.urgency != Urgency.ALWAYS)
                break
    return granted


def first_needs(entry: Entry, rounds_begun: int, tier: Tier) -> list[Need]:
    """Every row needs a sample, and all but the slowest need enough for an interval."""
    done, exact = len(entry.row.samples), tier.exact_rounds
    is_slow = entry.solve_seconds > tier.once_over
    if entry.is_yours or (exact and (entry.old or not is_slow)):
        return [Need([entry.row], (exact or MIN_ROUNDS) - done, Urgency.ALWAYS)]
    needs = [Need([entry.row], 1 - done, Urgency.ALWAYS)]
    # A row that has missed a round would share too few with the others.
    if not is_slow and done >= rounds_begun:
        urgency = Urgency.MAIN if done > 1 else Urgency.INTERVAL
        needs.append(Need([entry.row], MIN_ROUNDS - done, urgency))
    return needs


def cost_of(entry: Entry) -> float:
    return sum(each.cost for each in entry.versions)


def _price(entry: Entry) -> float:
    """Layouts in process come first. A whole process mostly repeats their lesson."""
    is_lesson = entry.row.role == "backend" and entry.row.harness == "in-process"
    return cost_of(entry) * (1 if is_lesson and entry.row.pages == "auto" else 5)
