"""The race of `auto` on a seeded mix of floors."""

import json
import subprocess
from random import Random
from types import SimpleNamespace

import pytest

from lbrun import floors
from runner.errors import Refusal
from runner.measure import children
from runner.measure.programs import Programs


def black_tiles(bin_dir, flips, days):
    done = subprocess.run(
        [bin_dir / "layoutbench", "day24", "-", f"--days={days}"],
        input="".join(floors.path_to(*tile) for tile in flips),
        capture_output=True,
        text=True,
        check=True,
    )
    return int(done.stdout.split()[-1])


@pytest.mark.parametrize("seed", range(3))
def test_each_kind_of_floor_lives_up_to_its_name(bin_dir, seed):
    def before_and_after(kind):
        flips, _ = kind(Random(seed))
        return black_tiles(bin_dir, flips, 0), black_tiles(bin_dir, flips, 200)

    before, after = before_and_after(floors.sparse)
    assert before == after > 0
    before, after = before_and_after(floors.dying)
    assert before > after == len(floors.BLINKER)
    for kind in (floors.dense, floors.growing):
        before, after = before_and_after(kind)
        assert after > before


def test_auto_is_held_to_the_best_back_end_and_to_its_answer(bin_dir, monkeypatch):
    programs = Programs(bin_dir)
    assert programs.build.backends  # asked of the real program, before it is replaced
    seconds, answers = {"auto": 0.4, "tiled": 0.2, "hash": 0.3}, {}

    def pretend(command, patience):
        name = command[-1]
        said = {"answers": [{"value": answers.get(name, 7)}], "seconds": seconds.get(name, 5)}
        return SimpleNamespace(code=0, out=json.dumps(said))

    monkeypatch.setattr(children, "run", pretend)
    assert floors.race(programs, ["day24", "floor.txt"], 3) == ("tiled", 0.2, 2)
    answers["hash"] = 8
    with pytest.raises(Refusal, match="disagree"):
        floors.race(programs, ["day24", "floor.txt"], 3)
