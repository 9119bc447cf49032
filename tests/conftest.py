"""Fixtures for every folder of tests."""

import importlib.util
import os
import shutil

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


@pytest.fixture(scope="session")
def require():
    """Skips a test that lacks something, or fails it where everything should be present."""

    def check(present, what):
        if not present:
            strict = os.environ.get("LAYOUTBENCH_REQUIRE_ALL") == "1"
            (pytest.fail if strict else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def browser(tmp_path_factory, require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    chromedriver = shutil.which("chromedriver")
    present = chromium and chromedriver and importlib.util.find_spec("selenium")
    require(present, "a browser: chromium, chromedriver and selenium")
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(chromedriver), options=options) as driver:
        yield driver
