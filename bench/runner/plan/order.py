"""The order of the rows within a round."""

from __future__ import annotations

import random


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
