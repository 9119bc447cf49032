"""Both pages in headless Firefox, each opened from a file:// address."""

import shutil

import made_up
import pytest
from firefox import running

from runner import report
from runner.races import section_of

END = "\ue010"  # WebDriver's code for the key

# The count of canvas pixels that have one colour from style.css.
COUNT_PIXELS = """
const canvas = document.getElementById("floor");
const colour = getComputedStyle(canvas).getPropertyValue(`--${arguments[0]}`);
const wanted = Number.parseInt(`${colour.slice(1)}ff`, 16);
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
const pixels = new DataView(data.buffer);
let count = 0;
for (let i = 0; i < data.length; i += 4) count += pixels.getUint32(i) === wanted;
return count;
"""
PAPER = "return getComputedStyle(document.body).backgroundColor"


@pytest.fixture(scope="module")
def firefox(require, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "a browser: Firefox")
    with running(program, tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


def test_the_simulator_plays_and_paints_in_both_themes(firefox, simulate, example):
    firefox.visit(simulate(example))
    firefox.press(END)
    assert firefox.texts("#position, #count") == ["20", "10"]
    firefox.press("2" + END)
    assert firefox.texts("#position, #count") == ["100", "2208"]
    firefox.click("#floor")
    assert firefox.texts("#verdict")[0].startswith("Tile (")

    papers = set()
    for _ in "light", "dark":
        papers.add(firefox.run(PAPER))
        assert firefox.run(COUNT_PIXELS, "black-tile") > 1000
        assert firefox.run(COUNT_PIXELS, "white-tile") > 1000
        firefox.click("#theme")
    assert len(papers) == 2


def test_the_report_shows_its_plots_and_whole_tables_that_sort(firefox, tmp_path):
    report.write([section_of(made_up.full_run())], tmp_path)
    firefox.visit(tmp_path / "report.html")
    assert set(firefox.run("return [...document.images].map((i) => i.naturalWidth > 0)")) == {True}
    overflows = """return [...document.querySelectorAll('.scroll')]
        .map((frame) => frame.scrollWidth - frame.clientWidth)"""
    assert set(firefox.run(overflows)) == {0}

    table = "main > .scroll:nth-of-type(1)"
    names = firefox.texts(f"{table} td.name")
    firefox.click(f"{table} th.name button")
    assert firefox.texts(f"{table} td.name") == sorted(names) != names
