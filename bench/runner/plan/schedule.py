"""How many rounds each row gets, and the order of the rows within a round."""

from __future__ import annotations

import random
from collections.abc import Sequence

from runner.plan.tiers import FAST_SECONDS, Tier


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


def plan(rows: Sequence[tuple[float, float]], tier: Tier, seconds_left: float) -> list[int]:
    """Rounds for rows given as (seconds a solve, seconds a round).

    Every row gets the tier's least. Spare time goes to the cheapest rows first.
    """
    counts = [tier.least_rounds_fast if s < FAST_SECONDS else tier.least_rounds for s, _ in rows]
    costs = [cost for _, cost in rows]
    spare = seconds_left - sum(count * cost for count, cost in zip(counts, costs, strict=True))
    while growing := [i for i, count in enumerate(counts) if count < tier.most_rounds]:
        cheapest = min(growing, key=lambda i: (counts[i] + 1) * costs[i])
        spare -= costs[cheapest]
        if spare < 0:
            break
        counts[cheapest] += 1
    return counts
