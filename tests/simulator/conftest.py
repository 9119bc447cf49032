"""Fixtures: the program, a headless Chromium, and a page open in it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]


def unavailable(reason):
    if os.environ.get("LAYOUTBENCH_REQUIRE_ALL") == "1":
        pytest.fail(reason)
    pytest.skip(f"no browser: {reason}")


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


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        unavailable("selenium is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    chromedriver = shutil.which("chromedriver")
    if not chromium or not chromedriver:
        unavailable("chromium and chromedriver must be on PATH")

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(chromedriver), options=options) as driver:
        yield driver


@pytest.fixture
def show(browser, simulate):
    """Opens the page for an input text. Anything in the console fails the test."""
    from viewer import Viewer  # needs selenium, which `browser` has looked for

    def open_page(text, *options, name="floor.txt", **device):
        return Viewer(browser, simulate(text, *options, name=name), **device)

    yield open_page
    assert browser.get_log("browser") == []


@pytest.fixture(scope="session")
def example():
    return (Path(__file__).parents[1] / "cases/day24/example.txt").read_text()
