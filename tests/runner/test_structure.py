"""Data flows one way through the runner."""

import re

ORDER = ["options", "measure", "analyse", "report", "races"]


def test_no_folder_imports_from_one_after_it(root):
    for place, folder in enumerate(ORDER):
        text = "".join(file.read_text() for file in (root / "bench/runner" / folder).rglob("*.py"))
        imported = set(re.findall(r"from runner\.(\w+)", text))
        assert "model" in imported
        assert imported.isdisjoint(ORDER[place + 1 :]), folder


def test_measuring_analysis_and_the_reports_frame_know_no_kind_of_race(root):
    kinds = r'options\.(commands|solvers|struct)|run\.struct|"commands"|"struct"'
    for folder in "measure", "analyse", "report":
        for file in (root / "bench/runner" / folder).rglob("*.py"):
            assert not re.search(kinds, file.read_text()), file


def test_only_a_puzzles_folder_and_the_simulator_name_it(root):
    knowing = ("impls/day", "impls/layoutbench.h", "bench/simulator", "bench/inputs")
    sources = [file for top in ("impls", "bench") for file in (root / top).rglob("*.[chp]*")]
    sources = [file for file in sources if file.suffix in (".c", ".h", ".py")]
    naming = [
        str(f.relative_to(root)) for f in sources if re.search(r"(?i)day ?(15|24)", f.read_text())
    ]
    assert naming and [name for name in naming if not name.startswith(knowing)] == []
