"""The files that a report writes, also for odd names and odd runs."""

import csv
import itertools
import math
import re
from xml.etree import ElementTree

import made_up
import pytest
from made_up import ODD_NAMES, row, workload
from matplotlib.figure import Figure

import headline as readme
from runner import report, store
from runner.analyse import Analysis
from runner.model import Backend, Baseline
from runner.races import section_of
from runner.report import colours, gate, markdown, spreadsheet, terminal, text
from runner.report.plots import axes as axis_tools


def written(folder, *runs):
    report.write([*map(section_of, runs)], folder)
    return folder


def plot_text(path):
    """Parsing also proves that the file is well formed."""
    return [
        node.text.replace("\xa0", " ") for node in ElementTree.parse(path).iterfind(".//{*}text")
    ]


def records(*runs):
    return list(csv.DictReader(spreadsheet.render([*map(Analysis, runs)]).splitlines()))


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = written(tmp_path_factory.mktemp("run"), made_up.full_run())
    store.save(made_up.full_run(), folder)
    return folder


@pytest.mark.parametrize(
    ("plot", "words"),
    [
        ("headline", ["filtered is fastest", "bitset-avx2 is fastest", "an array", "≈24."]),
        ("day15-turns-30000000-in-process", ["no read waits", "not a solver"]),
        ("day15-turns-30000000-whole-process", ["mine", "Not ranked: cheat (WRONG ANSWER)"]),
        ("day15-sizes-game-in-process", ["filtered overtakes flat", "shaded band", "L2 512 KiB"]),
        ("day15-memory", ["Pareto front: filtered, flat and hash"]),
        ("day15-reads", ["L3 32 MiB"]),
        ("day24-shapes", ["clusters", "too big"]),
        ("day24-threads", ["bitset-avx2 (2 threads)"]),
        ("latency", ["L1d 32 KiB"]),
    ],
)
def test_each_plot_tells_its_own_story(full, plot, words):
    said = " ".join(plot_text(full / "plots" / f"{plot}.svg"))
    assert [phrase for phrase in words if phrase not in said] == []


def test_markdown_opens_with_the_verdict_and_links_every_plot(full):
    page = (full / "report.md").read_text()
    assert re.findall(r"^## (.*)", page, re.MULTILINE)[0] == "Verdict"
    linked = {*re.findall(r"\]\(plots/(.*)\)", page), "headline.svg"}
    assert linked == {path.name for path in (full / "plots").iterdir()}


def test_a_report_rebuilt_from_run_json_has_the_same_bytes(full, tmp_path):
    for path in written(tmp_path, store.load(full)).rglob("*.*"):
        assert path.read_bytes() == (full / path.relative_to(tmp_path)).read_bytes(), path.name


def test_a_back_end_has_one_colour_everywhere(full):
    for name in "report.html", "plots/headline.svg", "plots/day24-shapes.svg":
        assert "#123456" in (full / name).read_text()


def test_no_two_contenders_share_a_colour_and_the_first_to_ask_for_one_gets_it():
    w = workload()
    rows = [row(w, "theirs", 1, role="outside"), row(w, "b0 (small pages)", 1)]
    rows += [row(w, f"b{i}", 1) for i in range(15)]
    backends = [Backend("day15", f"b{i}", colour=colours.USUAL[i % 10]) for i in range(15)]
    palette = colours.Palette(made_up.run([w], rows, backends=backends))
    given = [int(palette.colour(each)[1:], 16) for each in rows]
    assert given[2:12] == colours.USUAL
    pairs = itertools.combinations(given, 2)
    assert min(colours.distance(*pair) for pair in pairs) >= colours.APART


def test_csv_has_a_line_per_row_and_bare_numbers():
    run = made_up.full_run()
    lines = {(r["workload"], r["harness"], r["contender"]): r for r in records(run)}
    assert len(lines) == len(records(run)) == len(run.rows)
    flat = lines["turns-30000000", "in-process", "flat"]
    assert (flat["rank"], flat["verdict"], flat["peak_bytes"]) == ("2", "slower", "120000000")
    figures = [float(flat[n]) for n in ("median_seconds", "ns_per_turn_or_tile", "ratio_to_best")]
    assert figures == pytest.approx([0.6, 20, 2.5], rel=0.02)
    cheat = lines["turns-30000000", "whole-process", "cheat"]
    assert (cheat["status"], cheat["rank"], cheat["median_seconds"]) == ("wrong", "", "")


def test_counters_get_columns_when_there_are_any(tmp_path):
    w = workload(size=1000)
    run = made_up.run([w], [row(w, "a", [1])])
    run.rows[0].result.samples[0].cycles = 12_300
    page = (written(tmp_path, run) / "report.md").read_text()
    assert "| cycles/turn |" in page and "| 12.3 |" in page
    assert "No hardware counters" not in page


def test_names_are_no_formulas_in_csv():
    lines = spreadsheet.render([Analysis(made_up.odd_run())]).splitlines()
    for delimiter in ",;":
        cells = [cell.strip() for line in csv.reader(lines, delimiter=delimiter) for cell in line]
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    assert "'=1+1" in [record["contender"] for record in records(made_up.odd_run())]


def test_names_cannot_steer_the_terminal():
    output = terminal.render(section_of(made_up.odd_run()))
    assert output.replace("\n", "").isprintable()
    assert r"\x1b[31mred" in output


def test_names_stay_text_in_plots_and_file_names(tmp_path):
    written(tmp_path, made_up.odd_run())
    assert {*ODD_NAMES[:5]} <= {*plot_text(tmp_path / "plots" / "headline.svg")}
    for path in (tmp_path / "plots").iterdir():
        assert re.fullmatch(r"[a-z0-9_-]+\.svg", path.name)
        assert plot_text(path)
    assert "<b>" not in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("a|b\nc", r"a\|b c"),
        ("<b>&amp;", r"\<b\>\&amp;"),
        ("![x](y)", r"!\[x\](y)"),
        ("*a*_b_`c`~d~$e$\\", r"\*a\*\_b\_\`c\`\~d\~\$e\$\\"),
        ("# a", r"\# a"),
        ("- a", r"\- a"),
        ("1. a", r"1\. a"),
        (":smile: 1.50 s", r"\:smile: 1.50 s"),
    ],
)
def test_names_stay_text_in_markdown(name, escaped):
    assert markdown.escape(name) == escaped


EMPTY = workload(puzzle="day24", size=0)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "nothing to rank"),
        ([row(EMPTY, "a", 1, status="wrong")], "nothing to rank"),
        ([row(EMPTY, "a", [0.0])], "missing"),
        ([row(EMPTY, "a", [1], peak_bytes=0)], "nothing else was ranked"),
        ([row(EMPTY, "a", [1] * 6, peak_bytes=8), row(EMPTY, "b", [1] * 6, peak_bytes=8)], "tied"),
        ([row(EMPTY, "a", 1, threads=2), row(EMPTY, "auto", 1, role="auto")], "| 2 |"),
    ],
)
def test_thin_runs_still_give_a_report(tmp_path, rows, words):
    run = made_up.run([EMPTY], rows)
    assert words in (written(tmp_path, run) / "report.md").read_text()
    assert plot_text(tmp_path / "plots" / "headline.svg")
    assert terminal.render(section_of(run))


def test_the_baseline_has_its_plot_and_table(tmp_path):
    w, old = workload(), made_up.machine()
    old.cpu = "Older CPU"
    rows = [row(w, "a", 2), row(w, "a (baseline)", 1, role="baseline", of="a")]
    written(tmp_path, made_up.run([w], rows, baseline=Baseline(old, "", 0.1)))
    page = (tmp_path / "report.md").read_text()
    assert "| **slowdown** |" in page and "Older CPU, against Example CPU" in page
    assert "day15/real/a (in-process): slowdown" in plot_text(tmp_path / "plots" / "baseline.svg")


def test_the_baselines_plot_keeps_the_largest_speed_up_among_many_rows(tmp_path):
    w, rows = workload(), []
    for i, now in enumerate([0.2] + [1.05] * 30):
        rows += [row(w, f"b{i}", now), row(w, f"old{i}", 1, role="baseline", of=f"b{i}")]
    written(tmp_path, made_up.run([w], rows, baseline=Baseline(made_up.machine(), "then", 0.1)))
    assert "day15/real/b0 (in-process): speed-up" in plot_text(tmp_path / "plots" / "baseline.svg")
    assert "commit 0123abc" in (tmp_path / "report.md").read_text()


def test_runs_keep_their_whole_names_and_a_change_is_said_in_words(tmp_path):
    w = workload()
    old, new = (
        made_up.run([w], [row(w, "a", [a]), row(w, "b", [2]), row(w, "c", [7])]) for a in (25, 1)
    )
    new.machine.flags, new.rows[1].result.samples[0].seconds = "-O3 -march=native", 3
    report.write([section_of(old, "gcc (old)"), section_of(new, "gcc (new)")], tmp_path)
    page = (tmp_path / "report.md").read_text()
    assert (
        "against gcc (old): a is ≈25.0× faster, b is ≈1.50× slower and c is about the same." in page
    )
    assert "| gcc (new) against gcc (old) |" in page
    assert page.index("flags: -O3 -march=native, against -O3") < page.index("In gcc (new)")


def test_runs_side_by_side_match_only_the_same_input(tmp_path):
    w = workload()
    gcc = made_up.run([w], [row(w, "a", [1]), row(w, "b", [2])])
    clang = made_up.run([w], [row(w, "b", [4]), row(w, "a", [], status="crashed")])
    clang.machine.compiler = "Clang 14"
    page = (written(tmp_path / "same", gcc, clang) / "report.md").read_text()
    assert "| a | 1.00 s (best) | CRASHED | – |" in page
    assert "| b | 2.00 s (≈2.00×) | 4.00 s (best) | ≈2.00× slower |" in page
    assert "| run 1 | run 2 | run 2 against run 1 |" in page
    assert "compiler: Clang 14, against GCC 12" in page
    assert [record["run"] for record in records(gcc, clang)] == ["1", "1", "2", "2"]

    clang.workloads = [workload(size=7)]
    page = (written(tmp_path / "other", gcc, clang) / "report.md").read_text()
    assert "no workload in common" in page


def test_readme_is_checked_then_rewritten_between_its_markers(full, tmp_path):
    path = tmp_path / "README.md"
    old = f"before\r\n{readme.OPENING}stale{readme.CLOSING}\r\nafter".encode()
    path.write_bytes(old)
    arguments = [str(full), str(path)]
    assert (readme.main([*arguments, "--check"]), path.read_bytes()) == (1, old)
    assert (readme.main(arguments), readme.main([*arguments, "--check"])) == (0, 0)
    new = path.read_bytes().decode()
    assert new.startswith("before\r\n") and new.endswith("\r\nafter") and "stale" not in new
    assert "| **filtered** |" in new and "Example CPU" in new and "no read waits" not in new
    links = re.findall(r"\]\((.*?)\)", new)
    assert [(tmp_path / link).is_file() for link in links] == [True, True]


@pytest.mark.parametrize(
    ("content", "run_exists", "message"),
    [
        (b"no markers", True, "needs one"),
        (f"{readme.CLOSING}{readme.OPENING}".encode(), True, "needs one"),
        (f"{readme.OPENING}{readme.CLOSING}".encode(), False, "run.json: No such file"),
        (b"\xff", True, "not UTF-8"),
    ],
)
def test_readme_is_left_alone_on_an_error(full, tmp_path, capsys, content, run_exists, message):
    path = tmp_path / "README.md"
    path.write_bytes(content)
    assert readme.main([str(full if run_exists else tmp_path), str(path)]) == 2
    assert message in capsys.readouterr().err
    assert path.read_bytes() == content


@pytest.mark.parametrize("span", [1.05, 1.5, 3, 5.5, 12, 1000])
def test_the_ticks_of_an_axis_leave_room_for_their_labels(span):
    for low in (0.1, 0.24, 0.4, 0.77):
        axes = Figure().subplots()
        axis_tools.make_log(axes.xaxis, [low, low * span], str, least_span=1)
        start, end = axes.get_xlim()
        gaps = [math.log(b / a, end / start) for a, b in itertools.pairwise(axes.get_xticks())]
        assert gaps and min(gaps) > 1 / 6  # the width of a label such as "700 ms"


@pytest.mark.parametrize("values", [[3, 4], [0.2, 0.21], [1.01, 1.02], [0.3, 9000]])
def test_every_axis_of_ratios_shows_1(values):
    axes = Figure().subplots()
    axis_tools.make_log(axes.xaxis, values, text.times, least_span=1.2)
    low, high = axes.get_xlim()
    assert low < 1 < high and 1 in axes.get_xticks()


def test_the_gates_memory_sorts_by_the_figure_that_it_shows_first():
    w = workload()
    rows = [row(w, "a", 1, peak_bytes=300), row(w, "b", 1, role="baseline", of="a", peak_bytes=100)]
    section = section_of(made_up.run([w], rows, baseline=Baseline(made_up.machine(), "", 0.1)))
    assert gate.table(section.analysis, section.palette).lines[0].cells["peak memory"].order == 300
