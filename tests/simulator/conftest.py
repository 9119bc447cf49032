"""Fixtures: the program, and a page of its making open in the browser."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def layoutbench():
    program = Path(os.environ["LAYOUTBENCH_BIN"]) / "layoutbench"

    def run(*arguments, status=0):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def simulate(layoutbench, tmp_path):
    """Writes the page for an input text, and gives its path."""

    def write(text, *options, name="floor.txt"):
        source, page = tmp_path / name, tmp_path / "floor.html"
        source.write_text(text)
        layoutbench("simulate", source, "-o", page, *options)
        return page

    return write


@pytest.fixture
def show(browser, simulate):
    """Opens the page for an input text. Anything in the console fails the test."""
    from viewer import Viewer  # needs selenium, which `browser` has looked for

    def open_page(text, *options, name="floor.txt", **device):
        return Viewer(browser, simulate(text, *options, name=name), **device)

    yield open_page
    # Other folders' tests share the browser, and expect its usual size of text.
    browser.execute_cdp_cmd("Page.setFontSizes", {"fontSizes": {"standard": 16}})
    assert browser.get_log("browser") == []


@pytest.fixture(scope="session")
def example():
    return (Path(__file__).parents[1] / "cases/day24/example.txt").read_text()
