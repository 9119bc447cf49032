"""How many rounds each row gets, and the order of the rows within a round."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from runner.model import Row
from runner.plan.tiers import MIN_ROUNDS


def balanced_order(count: int, round_number: int, seed: str) -> list[int]:
    """One line of a Williams square, with the contenders shuffled by `seed`.

    Over `count` rounds each contender takes each place once, and follows each other one equally
    often (over twice as many if `count` is odd), so neither drift nor a neighbour favours any.
    """
    if count == 0:
        return []
    block, line = divmod(round_number, count)
    labels = list(range(count))
    random.Random(f"{seed}/{block // 2}").shuffle(labels)
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    order = [labels[(step + line) % count] for step in zigzag]
    return order[::-1] if block % 2 else order


@dataclass(frozen=True)
class Claim:
    """A row's claim on the time of the first rounds."""

    round_seconds: float
    done: int  # rounds that it already has
    least: int  # and those that it gets whatever the time
    weight: float = 1  # it waits for rows up to this much dearer than itself


def first_rounds(claims: Sequence[Claim], seconds_left: float) -> list[int]:
    """Enough rounds for an interval, to as many rows as the time allows, the cheapest first.

    Fewer would decide nothing, so a row gets either all of them or only its least.
    """
    counts = [claim.least for claim in claims]
    spare = seconds_left - sum(max(0, c.least - c.done) * c.round_seconds for c in claims)
    prices = [claim.round_seconds * claim.weight for claim in claims]
    for i in sorted(range(len(claims)), key=prices.__getitem__):
        cost = (MIN_ROUNDS - max(counts[i], claims[i].done)) * claims[i].round_seconds
        if 0 < cost <= spare:
            counts[i], spare = MIN_ROUNDS, spare - cost
    return counts


@dataclass(frozen=True)
class Doubt:
    """What the gate still needs of a row."""

    row: Row
    needs_duets: bool  # else ordinary rounds
    suspect: bool
