"""Races Day 24's `auto` against the back ends it chooses from, on a seeded mix of floors.

PYTHONPATH=scripts python3 -m lbrun.floors --bin build/bin
"""

from __future__ import annotations

import argparse
import json
import math
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from runner.errors import EXIT_FAILURE, Refusal, exit_code_of
from runner.measure import children, folders
from runner.measure.programs import PATIENCE_SECONDS, Programs
from runner.plan import schedule

Tile = tuple[int, int]
Floor = tuple[list[Tile], int]  # its flips, and the days to play

BLINKER = [(2, 0), (1, 2), (0, 1)]
SPACING = 16
SHORTEST_SECONDS, MOST_LOSS = 0.010, 1.5
HOPELESS = 3  # times auto's time; a back end that takes longer is not raced


def size(random: Random, low: int, high: int) -> int:
    """As likely to fall in one decade as in another."""
    return round(math.exp(random.uniform(math.log(low), math.log(high))))


def scattered(random: Random, count: int, span: int, shape: Callable[[], list[Tile]]) -> list[Tile]:
    """No two touch: lone tiles or blinkers that did could grow for ever."""
    side = max(span // SPACING, count)
    places = [divmod(cell, side) for cell in random.sample(range(side * side), count)]
    return [(q * SPACING + dq, r * SPACING + dr) for q, r in places for dq, dr in shape()]


def patch(random: Random, width: int, height: int) -> list[Tile]:
    columns, rows = range(-width // 2, width // 2), range(-height // 2, height // 2)
    return [(q, r) for q in columns for r in rows if random.random() < 0.3]


def sparse(random: Random) -> Floor:
    count = size(random, 1, 300)
    blinkers = scattered(random, count, count * size(random, 20, 300), lambda: BLINKER)
    return blinkers, size(random, 100_000, 1_000_000) // count


def dense(random: Random) -> Floor:
    return patch(random, size(random, 20, 400), size(random, 20, 400)), size(random, 1500, 3000)


def dying(random: Random) -> Floor:
    """Lone tiles, of which one blinker is all that lasts."""
    strays = scattered(random, size(random, 2, 1000), size(random, 2000, 10_000), lambda: [(0, 0)])
    return [(q + SPACING, r) for q, r in strays] + BLINKER, size(random, 100_000, 1_000_000)


def growing(random: Random) -> Floor:
    """Patches that spread, and may meet, among lone tiles that widen the box for a day."""
    count = size(random, 1, 30)
    patches = scattered(random, count, size(random, 300, 20_000), lambda: patch(random, 12, 12))
    strays = scattered(random, random.randrange(3), 20_000, lambda: [(0, 0)])
    return patches + strays, round(size(random, 1500, 3000) / count ** (1 / 3))


def path_to(q: int, r: int) -> str:
    return ("e" * q or "w" * -q) + ("se" * r or "nw" * -r) + "ew\n"


def race(programs: Programs, job: list[str], rounds: int) -> tuple[str, float, float]:
    """The back end that auto loses most to, its seconds, and auto's time over its time."""
    answers = set()

    def seconds(backend: str, patience: float = PATIENCE_SECONDS) -> float:
        done = children.run([programs.cli, *job, "--json", "--backend", backend], patience)
        if done.code != 0:
            return math.inf
        said = json.loads(done.out)
        answers.add(said["answers"][0]["value"])
        return float(said["seconds"])

    limit = HOPELESS * seconds("auto")
    names = [b.name for b in programs.build.built_in("day24")]
    names = ["auto", *(name for name in names if seconds(name, limit + 0.1) < limit)]
    times: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        for index in schedule.balanced_order(len(names), number, job[1]):
            times[names[index]].append(seconds(names[index]))
    if len(answers) != 1 or math.inf in times["auto"]:
        raise Refusal(f"auto failed, or the back ends disagree: {job}", EXIT_FAILURE)

    def loss(name: str) -> float:
        return statistics.median(a / b for a, b in zip(times["auto"], times[name], strict=True))

    best = max(names[1:] or names, key=loss)
    return best, statistics.median(times[best]), loss(best)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lbrun.floors", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, default=Path("build/bin"), help="the built programs")
    add("--floors", type=int, default=8, help="of each kind")
    add("--rounds", type=int, default=15)
    add("--seed", type=int, default=1)
    add("--threads", type=int, default=1)
    options = parser.parse_args()
    if min(options.floors, options.rounds, options.threads) < 1:
        parser.error("--floors, --rounds and --threads must be above 0")
    programs, losses = Programs(options.bin), []
    print(f"{'floor':<12}{'flips':>7}{'days':>9}  {'best':<15}{'ms':>7}  auto")
    with folders.scratch() as scratch, children.supervised():
        for kind in (sparse, dense, dying, growing):
            for number in range(1, options.floors + 1):
                name, path = f"{kind.__name__} {number}", scratch / "floor.txt"
                flips, days = kind(Random(f"{options.seed} {name}"))
                path.write_text("".join(path_to(*tile) for tile in flips))
                job = ["day24", str(path), f"--days={days}", f"--threads={options.threads}"]
                best, seconds, loss = race(programs, job, options.rounds)
                print(f"{name:<12}{len(flips):>7}{days:>9}  {best:<15}", end="")
                print(f"{seconds * 1000:>7.1f}  {loss:.2f}", flush=True)
                losses += [loss] if seconds * loss > SHORTEST_SECONDS else []
    worst = max(losses, default=math.inf)
    print(f"On the {len(losses)} floors that took over {SHORTEST_SECONDS * 1000:g} ms,", end=" ")
    print(f"auto took at most {worst:.2f} times the best ({MOST_LOSS} is allowed)")
    return 0 if worst <= MOST_LOSS else EXIT_FAILURE


if __name__ == "__main__":
    sys.exit(exit_code_of(main))
