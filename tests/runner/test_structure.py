"""Data flows one way through the runner."""

import re

ORDER = ["plan", "measure", "outside", "analyse", "report"]


def test_no_folder_imports_from_one_after_it(root):
    for place, folder in enumerate(ORDER):
        text = "".join(file.read_text() for file in (root / "bench/runner" / folder).rglob("*.py"))
        imported = set(re.findall(r"from runner\.(\w+)", text))
        assert "model" in imported
        assert imported.isdisjoint(ORDER[place + 1 :]), folder
