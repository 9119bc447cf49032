"""The contenders of a round take turns, in an order that favours none of them."""

import random


def balanced_order(count: int, round_number: int, seed: str) -> list[int]:
    """Gives one line of a Williams square, with the contenders shuffled by the seed.

    Over `count` rounds each contender takes each place once, and follows each other one equally
    often. If `count` is odd, that takes twice as many rounds, and every other square is mirrored.
    """
    square, line = divmod(round_number, count)
    labels = list(range(count))
    random.Random(f"{seed}/{square // 2}").shuffle(labels)

    order = []
    for place in range(count):
        # The first line goes 0, 1, -1, 2, -2 and so on, and each further line adds 1 to it.
        step = (place + 1) // 2 if place % 2 else -(place // 2)
        order.append(labels[(step + line) % count])
    if square % 2:
        order.reverse()
    return order
