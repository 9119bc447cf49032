"""The maintainers' commands. They are built on bench/runner."""

import sys
from pathlib import Path

# An installed copy has the runner beside it, where it is found anyway.
sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
