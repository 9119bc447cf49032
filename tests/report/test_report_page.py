"""report.html and the plots in headless Chromium."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import made_up
import pytest

from runner import report
from runner.races import section_of
from runner.report.plots import sheet

PHONE, DESKTOP = 360, 1280
REFERENCE = Path(__file__).parents[2] / "results/reference"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    report.write([section_of(made_up.full_run())], folder / "full")
    report.write([section_of(made_up.odd_run())] * 2, folder / "odd")
    return folder


def visit(browser, path, width=DESKTOP, scheme="light", forced_colours="none"):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    media = {"prefers-color-scheme": scheme, "forced-colors": forced_colours}
    features = [{"name": name, "value": value} for name, value in media.items()]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(path.as_uri())


def value_of(browser, expression):
    return browser.execute_script(f"return {expression}")


@pytest.mark.parametrize("name", ["full", "odd"])
def test_the_page_alone_loads_with_a_clean_console_and_no_network(browser, reports, tmp_path, name):
    alone = tmp_path / "report.html"
    shutil.copy(reports / name / "report.html", alone)
    browser.get("about:blank")
    for log in "browser", "performance":
        browser.get_log(log)
    visit(browser, alone)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = {request["request"]["url"] for request in requests}
    assert {url for url in urls if not url.startswith("data:")} == {alone.as_uri()}
    assert browser.get_log("browser") == []
    assert set(value_of(browser, "[...document.images].map(i => i.naturalWidth > 0)")) == {True}


def test_tables_sort_by_value_and_rows_without_one_stay_last(browser, reports):
    visit(browser, reports / "full" / "report.html")

    def order_after_pressing(table_number, heading):
        table = browser.find_elements("css selector", "main > .scroll table")[table_number]
        table.find_element("xpath", f".//button[.='{heading}']").click()
        return [cell.text for cell in table.find_elements("css selector", "td:nth-child(2)")]

    assert order_after_pressing(0, "peak memory")[0] == "hash"  # 57.2 MiB, before 114 MiB
    assert order_after_pressing(0, "peak memory")[:2] == ["naive", "filtered"]
    assert order_after_pressing(0, "time")[-2:] == ["hash", "naive"]  # seconds, after milliseconds
    assert order_after_pressing(1, "time") == ["flat", "mine", "cheat", "fragile"]
    assert order_after_pressing(1, "time") == ["mine", "flat", "cheat", "fragile"]
    assert order_after_pressing(1, "contender") == ["cheat", "flat", "fragile", "mine"]


@pytest.mark.parametrize("name", ["full", "odd"])
def test_the_page_does_not_scroll_sideways_on_a_phone(browser, reports, name):
    visit(browser, reports / name / "report.html", PHONE)
    browser.execute_script("for (const d of document.querySelectorAll('details')) d.open = true")
    assert value_of(browser, "document.documentElement.scrollWidth") == PHONE


def cut_off_tables(browser, page):
    visit(browser, page, DESKTOP)
    return browser.execute_script("""
        for (const details of document.querySelectorAll('details')) details.open = true;
        return [...document.querySelectorAll('table')]
            .filter((table) => table.offsetWidth > table.parentElement.clientWidth)
            .map((table) => table.ariaLabel);
    """)


@pytest.mark.parametrize("name", ["full", "odd"])
def test_no_table_is_cut_off_on_a_desktop(browser, reports, name):
    assert cut_off_tables(browser, reports / name / "report.html") == []


def test_a_long_answer_does_not_cut_off_its_table(browser, reports, tmp_path):
    page = (reports / "full" / "report.html").read_text()
    longer, changes = re.subn(r"(?<=[0-9])(?=</td>\s*</tr>)", "0" * 64, page, count=1)
    assert changes == 1
    (tmp_path / "report.html").write_text(longer)
    assert cut_off_tables(browser, tmp_path / "report.html") == []


def test_no_table_of_the_reference_run_is_cut_off_on_a_desktop(browser, tmp_path):
    folders = ["--bin", tmp_path, "--results", tmp_path, "--out", tmp_path / "again"]
    command = [sys.executable, "-B", "-m", "runner", "--report", REFERENCE, *folders]
    subprocess.run(command, check=True, capture_output=True)
    assert cut_off_tables(browser, tmp_path / "again" / "report.html") == []


def test_names_stay_text(browser, reports):
    visit(browser, reports / "odd" / "report.html")
    cells = value_of(browser, "[...document.querySelectorAll('td')].map(c => c.textContent)")
    assert {*made_up.ODD_NAMES[:7]} <= {*cells}
    assert browser.find_elements("tag name", "b") == []


@pytest.mark.parametrize(
    ("scheme", "colours"),
    [
        ("light", ["rgb(255, 255, 255)", "rgb(31, 35, 40)"]),
        ("dark", ["rgb(13, 17, 23)", "rgb(230, 237, 243)"]),
    ],
)
def test_page_and_plots_follow_the_colour_scheme(browser, reports, scheme, colours):
    def style(selector, name):
        return value_of(browser, f"getComputedStyle(document.querySelector('{selector}')).{name}")

    visit(browser, reports / "full" / "report.html", scheme=scheme)
    assert [style("body", "backgroundColor"), style("body", "color")] == colours
    visit(browser, reports / "full" / "plots" / "headline.svg", scheme=scheme)
    assert [style("path", "fill"), style("svg > g > g > text", "fill")] == colours


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_browser_without_light_dark_shows_the_same_page(browser, reports, tmp_path, scheme):
    page = reports / "full" / "report.html"
    without = tmp_path / "report.html"
    without.write_text(page.read_text().replace("light-dark(", "unknown-function("))
    colours = """[...document.querySelectorAll('body, h2, tr, button')]
        .map((part) => getComputedStyle(part))
        .map((style) => [style.color, style.backgroundColor, style.borderBottomColor])"""
    visit(browser, page, scheme=scheme)
    usual = value_of(browser, colours)
    visit(browser, without, scheme=scheme)
    assert value_of(browser, colours) == usual


def test_swatches_keep_their_colours_under_forced_colours(browser, reports):
    colours = "[...document.querySelectorAll('td i')].map(i => getComputedStyle(i).backgroundColor)"
    visit(browser, reports / "full" / "report.html")
    usual = value_of(browser, colours)
    visit(browser, reports / "full" / "report.html", forced_colours="active")
    assert len(set(usual)) > 1
    assert value_of(browser, colours) == usual


def test_no_text_is_cut_off_at_the_edge_of_a_plot(browser, reports):
    cut_off = """[...document.querySelectorAll('text')].filter((text) => {
        const box = text.getBoundingClientRect();
        const edge = document.documentElement.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > edge.right || box.bottom > edge.bottom;
    }).map((text) => text.textContent)"""
    for path in sorted((reports / "full" / "plots").iterdir()):
        visit(browser, path)
        assert value_of(browser, cut_off) == [], path.name


def test_a_phone_keeps_names_in_view_and_plot_text_readable(browser, reports):
    visit(browser, reports / "full" / "report.html", PHONE)
    left = browser.execute_script("""
        const table = document.querySelector('main > .scroll table');
        table.parentElement.scrollLeft = 10000;
        return [table, table.querySelector('td.name')].map((e) => e.getBoundingClientRect().left);
    """)
    assert left[0] < -100 and left[1] >= 0
    scale = value_of(browser, "document.images[0].clientWidth") / sheet.WIDTH
    for path in (reports / "full" / "plots").iterdir():
        sizes = re.findall(r"font(?:-size)?:[^;\"]*?([\d.]+)px", path.read_text())
        assert min(map(float, sizes)) * scale >= 11, path.name


def test_no_line_crosses_a_label_in_a_plot(browser, reports):
    crossed = """[...document.querySelectorAll('text')].filter((text) => {
        const box = text.getBoundingClientRect();
        return [...document.querySelectorAll('g > path[style*="stroke:"]')].some((path) => {
            const length = path.getTotalLength();
            return Array.from({length: 200}, (_, i) => path.getPointAtLength(length * i / 199))
                .map((point) => point.matrixTransform(path.getScreenCTM()))
                .some(({x, y}) => x > box.left && x < box.right && y > box.top + 2
                                  && y < box.bottom - 2);
        });
    }).map((text) => text.textContent)"""
    for path in sorted((reports / "full" / "plots").glob("day15-[mst]*")):
        visit(browser, path)
        assert value_of(browser, crossed) == [], path.name


def test_workloads_sort_by_size(browser, reports):
    visit(browser, reports / "full" / "report.html")
    table = browser.find_element("css selector", "table[aria-label^='The winner']")
    heading = table.find_element("xpath", ".//button[.='workload']")
    heading.click()
    heading.click()
    names = [cell.text for cell in table.find_elements("css selector", "td.name")]
    sizes = [int(name.removeprefix("turns-")) for name in names]
    assert sizes == [3e7, 3e7, 1e6, 1e5, 2020]
