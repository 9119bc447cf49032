"""The simulator page in headless Chromium. Every test also demands a clean console."""

import math
import re

import pytest

# WebDriver's codes, spelled out so that this file loads without selenium.
END, HOME, LEFT, UP, RIGHT = "\ue010", "\ue011", "\ue012", "\ue013", "\ue014"
TAB, ESCAPE = "\ue004", "\ue00c"

ONE_TILE = "ew\n"
PAIR = "ew\ne\n"
VERDICT = re.compile(
    r"Tile \((-?\d+), (-?\d+)\) is (\w+), with (\d) black neighbours?\. It (stays|flips to) (\w+)"
)


def with_distant_copy(paths):
    return paths + "".join(f"{'e' * 3000}{path}\n" for path in paths.split())


def inspected(page):
    q, r, colour, *_ = VERDICT.match(page["verdict"].text).groups()
    return int(q), int(r), colour


def lies_within(inner, outer):
    return all(
        outer[start] <= inner[start] <= outer[start] + outer[size] - inner[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


def is_clear_of_the_edges(page, painted):
    size = page["floor"].size
    return (
        0 < painted["left"] < painted["right"] < size["width"] - 1
        and 0 < painted["top"] < painted["bottom"] < size["height"] - 1
    )


def test_the_example_has_its_published_counts(show, example):
    page = show(example)
    page.click("show-days")
    assert page.status() == (0, 10)
    page.click("forward")
    assert page.status() == (1, 15)
    page.press(END, RIGHT)
    assert page.status() == (100, 2208)
    assert len(page["curve-line"].get_attribute("points").split()) == 101
    page.click("leap-back", "back")
    assert page.status()[0] == 89
    page.press(HOME, LEFT, "n")
    assert page.status() == (10, 37)


def test_paths_split_walk_and_flip(show):
    page = show("nwwswee\nesenee\new\n")
    assert page["line-text"].text == "nwwswee"
    assert page.texts("#directions li") == ["nw", "w", "sw", "e", "e"]
    page.press(RIGHT * 3)
    assert page.texts("[aria-current]") == ["sw"]
    assert page["walk"].text == "Step 3 of 5, at (-2, 0)."
    assert page.painted()["pixels"] == 0

    seen = []
    for key in "nnnpp":
        page.press(key)
        seen.append((*page.status(), page["walk"].text))
    first = (1, 1, "The walk ends at (0, 0), which flips to black.")
    second = (2, 2, "The walk ends at (3, 0), which flips to black.")
    third = (3, 1, "The walk ends at (0, 0), which flips to white.")
    assert seen == [first, second, third, second, first]


def test_the_paths_end_on_the_floor_of_day_0(show, layoutbench):
    page = show(layoutbench("gen", "day24").stdout, "--days", 0)
    page.press(END)
    lines, count = page.status()
    assert lines == int(page["total"].text)
    page.press("2")
    assert page.status() == (0, count)


def test_play_pause_speed_and_scrub(show, example):
    page = show(example, motion=True)
    page.click("show-days")
    assert (page["play"].text, page.status()[0]) == ("Play", 0)
    page.press("[[ ")
    assert page.texts("#speed :checked") == ["2 days/s"]
    page.wait_until(lambda: page.status()[0] > 0)
    page.click("play")
    paused = page.status()
    page.drawn()
    assert (page["play"].text, page.status()) == ("Play", paused)

    page.click("scrub")
    assert page.status()[0] == 50
    page.all("#speed option")[-1].click()
    page.click("play")
    page.wait_until(lambda: page["play"].text == "Play")
    assert page.status() == (100, 2208)


def test_tiles_are_hexagons_with_north_at_the_top(show):
    page = show(ONE_TILE, "--days", 0)
    page.press("2+")
    tile = page.painted()
    assert tile["width"] / tile["height"] == pytest.approx(math.sqrt(3) / 2, abs=0.03)
    assert tile["pixels"] / (tile["width"] * tile["height"]) == pytest.approx(0.75, abs=0.08)

    page = show("nenenene\n", "--days", 0)
    page.press("2")
    (x, y), (origin_x, origin_y) = page.painted()["centre"], page.painted("mark")["centre"]
    assert math.degrees(math.atan2(origin_y - y, x - origin_x)) == pytest.approx(60, abs=2)


def test_highlighted_flips_lead_to_the_next_count(show, example):
    page = show(example)
    page.press("2n")
    assert page.painted("to-black")["pixels"] == 0
    page.click("highlight")
    assert page.painted("to-black")["pixels"] > 0
    assert page.painted("to-white")["pixels"] > 0
    expected = page.status()[1] + int(page["to-black"].text) - int(page["to-white"].text)
    page.press(RIGHT)
    assert page.status() == (11, expected)


def test_why_agrees_with_the_rule_even_on_the_last_day(show, example):
    page = show(example, "--days", 10)
    page.press("3", END)
    outcomes = set()
    for key in "ddzzaaawwweeedddxxzaaw":
        page.press(key)
        *_, today, black, verb, tomorrow = VERDICT.match(page["verdict"].text).groups()
        assert (tomorrow == "black") == (black in ("12" if today == "black" else "2"))
        assert (verb == "stays") == (today == tomorrow)
        assert len(page.all("#neighbours .black")) == int(black) + (today == "black")
        clause = "1 or 2 keep" if today == "black" else "exactly 2 turn"
        assert f"because {'only ' * (tomorrow == 'white')}{clause} a tile" in page["verdict"].text
        outcomes.add((today, tomorrow))
    assert len(outcomes) == 4


def test_pointing_at_a_tile_explains_it(show):
    page = show("sesesw\nsesew\n", "--days", 0)
    page.press("3")
    tiles = page.painted()
    page.mouse(tiles["centre"][0], tiles["bottom"] - tiles["height"] / 4).perform()
    page.drawn()
    assert page["verdict"].text.startswith("Tile (-1, 3) is black, with 1 black neighbour.")
    assert page.texts("#neighbours .black") == ["this tile\n-1,\n3\nblack", "nw\n-1,\n2\nblack"]
    assert len(page.all("#neighbours li")) == 7


def test_zoom_pan_and_fit(show):
    page = show(PAIR)
    page.press("2")
    fitted = page.painted()
    x, y = fitted["centre"]
    page.click("zoom-in")
    assert page.painted()["width"] == pytest.approx(1.5 * fitted["width"], abs=4)
    page.press("--")
    assert page.painted()["width"] == pytest.approx(fitted["width"] / 1.5, abs=4)
    page.click("fit")
    assert page.painted() == fitted

    page.mouse(x, y).click_and_hold().move_by_offset(80, 30).release().perform()
    assert page.painted()["centre"] == pytest.approx((x + 80, y + 30), abs=1)
    page.press_shifted(UP)
    assert page.painted()["centre"] == pytest.approx((x + 80, y + 90), abs=1)

    page.press("f")
    assert page.painted() == fitted
    page.wheel(x, y, -200)
    page.wait_until(lambda: page.painted()["width"] > 1.5 * fitted["width"])
    assert page.painted()["centre"] == pytest.approx((x, y), abs=2)


@pytest.mark.parametrize("motion", [False, True])
def test_the_camera_glides_unless_motion_is_reduced(show, motion):
    page = show(PAIR, motion=motion)
    page.press("2----")
    page.drawn()
    pictures = page.browser.execute_async_script("""
        const frame = () => new Promise(requestAnimationFrame);
        const picture = () => document.getElementById("floor").toDataURL();
        document.getElementById("fit").click();
        frame().then(picture).then((first) => frame().then(() => arguments[0]([first, picture()])));
    """)
    assert (pictures[0] != pictures[1]) == motion


def test_the_theme_follows_the_system_until_switched(show):
    def paper():
        return page.all("body")[0].value_of_css_property("background-color")

    page = show(PAIR)
    light = paper()
    page = show(PAIR, dark=True)
    assert paper() != light
    assert page.painted("white-tile")["pixels"] > 0
    page.press("t")
    assert paper() == light
    assert page.painted("white-tile")["pixels"] > 0


def background(element):
    return element.value_of_css_property("background-color")


@pytest.mark.parametrize("dark", [False, True])
def test_forced_colours_hide_nothing_that_a_colour_says(show, example, dark):
    def look():
        page.press("3h")
        floor = [page.painted(name) for name in ["black-tile", "white-tile", "mark", "to-black"]]
        return floor, [background(part) for part in page.all("#neighbours li, #flips i")]

    page = show(example, dark=dark)
    usual = look()
    page = show(example, dark=dark, forced_colours=True)
    assert look() == usual
    assert background(page["show-why"]) != background(page["show-days"])
    # Otherwise the browser puts a plate behind the label, which may have the label's own colour.
    for filled in page.all("#play, #show-why"):
        assert filled.value_of_css_property("forced-color-adjust") == "none"

    page.press("1", RIGHT * 2)
    walked, current, to_come = page.all("#directions li")[:3]
    assert background(current) != background(to_come)
    assert walked.value_of_css_property("text-decoration-line") == "line-through"


@pytest.mark.parametrize("dark", [False, True])
def test_a_browser_without_light_dark_shows_the_same_page(show, example, dark):
    def look():
        page.press("2")
        return page.painted(), page.painted("white-tile"), background(page.all("body")[0])

    page = show(example, dark=dark)
    usual = look()
    page.file.write_text(page.file.read_text().replace("light-dark(", "unknown-function("))
    page.reload()
    assert look() == usual


def test_a_phone_shows_every_control_and_takes_taps_and_pinches(show):
    page = show(PAIR, size=(360, 640), phone=True, name="long-name-" * 12)
    assert page["speed"].location["y"] == page["scrub"].location["y"]
    page.click("show-why")
    for control in page.all("nav button, footer > *, #theme, #fit"):
        box = control.rect
        assert 0 <= box["x"] <= 360 - box["width"] and 0 <= box["y"] <= 640 - box["height"]
        assert min(box["width"], box["height"]) >= 44

    tiles = page.painted()
    x, y = tiles["centre"]
    page.touch([(x + tiles["width"] / 4, y)])
    page.wait_until(lambda: page["verdict"].text.startswith("Tile (1, 0) is black"))
    page.touch([(x - 20, y), (x + 20, y)], [(x - 40, y), (x + 40, y)])
    page.wait_until(lambda: page.painted()["width"] > 1.8 * tiles["width"])


def test_distant_clusters_are_marked_and_can_be_visited(show):
    far = "e" * 30_000
    page = show(f"{PAIR}{far}\n{far}se\n", "--days", 3)
    page.press("2")
    assert page.painted()["width"] > 0.8 * page["floor"].size["width"]
    page.click("cluster")
    assert page.painted()["width"] > page.painted()["height"] > 40
    page.click("cluster")
    tiles = page.painted()
    assert tiles["height"] > tiles["width"] > 40
    page.press("3")
    page.mouse(tiles["centre"][0], tiles["top"] + tiles["height"] / 4).perform()
    page.wait_until(lambda: page["verdict"].text.startswith("Tile (30000, 0) is black"))


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.parametrize("stage", ["1" + END + LEFT, "2", "3"], ids=["paths", "days", "why"])
def test_a_tap_on_a_ring_visits_its_cluster(show, stage, phone):
    def tap(x, y):
        if phone:
            page.touch([(x, y)])
        else:
            page.mouse(x, y).click().perform()

    page = show(with_distant_copy("ew\ne\nw\n"), phone=phone)
    page.press(stage)
    rings = page.painted("to-white")
    y = rings["centre"][1]
    for x, name in [(rings["right"], "Cluster 2 of 2"), (rings["left"], "Cluster 1 of 2")]:
        tap(x, y)
        assert page.painted()["height"] > 40
        assert page["which-cluster"].text == name
        assert not page["unpin"].is_displayed()
        page.press("f")
        page.drawn()
    tap(*rings["centre"])
    page.drawn()
    assert page["which-cluster"].text == "2 clusters"


def test_a_click_pins_a_tile_while_the_pointer_and_the_days_move_on(show):
    page = show(PAIR)
    page.press("2")
    tiles = page.painted()
    x, y = tiles["centre"]
    east, west = x + tiles["width"] / 4, x - tiles["width"] / 4
    page.mouse(east, y).click().perform()
    page.mouse(west, y).perform()
    assert inspected(page) == (1, 0, "black")
    page.press("] ")
    page.wait_until(lambda: page.status()[0] > 2)
    page.press(" ")
    assert inspected(page)[:2] == (1, 0)
    assert page["verdict"].text.count(f"on day {page.status()[0] + 1}, ") == 1

    page.press(HOME)
    for unpin in [
        lambda: page.press(ESCAPE),
        lambda: page.click("unpin"),
        lambda: page.mouse(east, y).click().perform(),
    ]:
        assert page["unpin"].is_displayed()
        unpin()
        page.mouse(west, y).perform()
        assert inspected(page)[:2] == (0, 0) and not page["unpin"].is_displayed()
        page.mouse(east, y).click().perform()


def test_pinning_a_tile_does_not_stop_the_days(show):
    page = show(PAIR, "--days", 400)
    page.press("2[[[ ")
    page.mouse(100, 100).click().perform()
    assert page["verdict"].is_displayed() and page["play"].text == "Pause"


@pytest.mark.parametrize("how", ["keys", "wheel", "going back to a small floor"])
def test_a_pinned_tile_stays_in_view(show, example, how):
    page = show(example)
    page.press("3", END)
    page.drawn()
    page.mouse(40, 40).click().perform()
    if how == "keys":
        page.press("+" * 6)
    elif how == "wheel":
        page.wheel(500, 400, -900)
    else:
        page.press(HOME)
    # The reference tile's ring has the same colour, and is out of view only after zooming.
    page.wait_until(lambda: 60 < page.painted("mark")["width"] < 600)
    marks = page.painted("mark")
    assert is_clear_of_the_edges(page, marks)
    pinned = inspected(page)
    page.mouse(marks["left"] + 20, marks["top"] + 20).click().perform()
    assert math.dist(inspected(page)[:2], pinned[:2]) < 3


@pytest.mark.parametrize("size", [(320, 568), (360, 640), (640, 320)])
def test_a_phone_shows_the_whole_sentence_and_every_neighbour(show, example, size):
    page = show(with_distant_copy(example), size=size, phone=True)
    page.press("3", END, "cc")
    panel = page.all("aside")[0].rect
    for part in page.all("#verdict, #neighbours li"):
        assert lies_within(part.rect, panel)


@pytest.mark.parametrize("size", [(320, 568), (360, 640), (640, 320), (1000, 640)])
def test_no_button_clips_its_label(show, size):
    page = show(PAIR, "--days", 400, size=size, phone=size[0] < 1000)
    page.press("2[[[ ")
    assert page["play"].text == "Pause"
    for button in page.all("button"):
        assert button.get_property("scrollWidth") <= button.get_property("clientWidth")


@pytest.mark.parametrize("text_scale", [1.5, 2])
@pytest.mark.parametrize("size", [(320, 568), (390, 664), (640, 320)])
def test_large_text_on_a_phone_leaves_room_for_the_floor(show, example, size, text_scale):
    page = show(with_distant_copy(example), size=size, phone=True, text_scale=text_scale)
    assert page.all("body")[0].value_of_css_property("font-size") == f"{16 * text_scale:.0f}px"
    page.press("3c")
    assert min(page["floor"].size.values()) >= 180
    assert page.painted()["height"] > 30
    assert lies_within(page["camera"].rect, page["floor"].rect)
    assert page.all("html")[0].get_property("scrollWidth") == size[0]
    for part in page.all("aside, button"):
        assert part.get_property("scrollWidth") <= part.get_property("clientWidth")


def test_a_visited_cluster_is_named_and_followed_as_it_grows(show, example):
    page = show(with_distant_copy(example))
    page.press("2")
    assert page["which-cluster"].text == "2 clusters"
    page.press("cc")
    assert page["which-cluster"].text == "Cluster 2 of 2"
    for key in ["n", END, HOME]:
        page.press(key)
        tiles = page.painted()
        assert is_clear_of_the_edges(page, tiles) and tiles["height"] > 100
        assert page["which-cluster"].text == "Cluster 2 of 2"
    page.press("c")
    assert page["which-cluster"].text == "Cluster 1 of 2"
    page.press("f")
    assert page["which-cluster"].text == "2 clusters"


def test_a_visited_cluster_that_dies_is_not_swapped_for_another(show):
    page = show(PAIR + "e" * 3000 + "\n" + "e" * 6000 + "\n" + "e" * 6001 + "\n")
    page.press("2cc", RIGHT)
    assert page["which-cluster"].text == "This cluster has died"
    assert page.painted()["pixels"] == 0
    page.press(LEFT)
    assert page["which-cluster"].text == "Cluster 2 of 3"
    page.press(RIGHT, "c")
    assert page["which-cluster"].text == "Cluster 2 of 2"


def test_a_dead_cluster_stays_dead_when_a_neighbour_grows_over_its_place(show, example):
    page = show(example + "e" * 70 + "\n", "--days", 200)
    page.press("2cc")
    assert page["which-cluster"].text == "Cluster 2 of 2"
    for keys in [END, "p" * 5, HOME + RIGHT, "n" * 20]:
        page.press(keys)
        assert page["which-cluster"].text == "This cluster has died"
    assert page.painted()["pixels"] > 0
    page.press(HOME)
    assert page["which-cluster"].text == "Cluster 2 of 2"


@pytest.mark.parametrize("number", [1, 2])
def test_clusters_that_merge_are_told_apart_again_on_the_way_back(show, example, number):
    page = show(example + "".join(f"{'e' * 100}{path}\n" for path in example.split()))
    page.press("2", "c" * number, END)
    assert not page["which-cluster"].is_displayed()
    page.press(HOME)
    assert page["which-cluster"].text == f"Cluster {number} of 2"


def test_no_cluster_dies_in_the_paths(show):
    far = "e" * 3000 + "\n"
    page = show(ONE_TILE + far + far)
    page.press("nncc")
    seen = []
    for key in "pnnp":
        page.press(key)
        seen.append(page["which-cluster"].text)
    assert seen == [
        "This cluster is not laid yet",
        "Cluster 2 of 2",
        "This cluster is white again",
        "Cluster 2 of 2",
    ]


def test_fit_forgets_a_stray_tile_on_the_day_that_it_dies(show):
    page = show(PAIR + "e" * 3000 + "\n")
    page.press("2", RIGHT)
    assert page.painted()["height"] > 100


def test_why_starts_on_a_lone_distant_cluster_and_its_coordinates_fit(show):
    far = "nw" * 400_000 + "w" * 400_000
    page = show(f"{far}e\n{far}\n{far}w\n", "--days", 0)
    page.press("3")
    assert inspected(page) == (-400_000, -400_000, "black")
    for cell in page.all("#neighbours li"):
        assert cell.get_property("scrollWidth") <= cell.get_property("clientWidth")


def test_a_new_stage_shows_the_top_of_the_panel(show, example):
    page = show(example, size=(390, 640), phone=True)
    page.press("2")
    panel = page.all("aside")[0]
    page.browser.execute_script("arguments[0].scrollTop = 1000", panel)
    assert panel.get_property("scrollTop") > 0
    page.press("3")
    assert panel.get_property("scrollTop") == 0


def test_the_keys_of_hidden_controls_do_nothing(show):
    page = show(PAIR)
    page.press("h2+")
    zoomed = page.painted()
    page.press("c")
    assert page.painted() == zoomed
    assert not page["highlight"].is_selected()


def test_the_keyboard_reaches_a_distant_cluster(show):
    page = show(with_distant_copy("ew\ne\nw\n"))
    page.press("3cc")
    assert inspected(page) == (3000, 0, "black")
    page.press("d")
    assert inspected(page) == (3001, 0, "black")
    assert is_clear_of_the_edges(page, page.painted("mark"))


def test_the_speed_menu_keeps_the_keys_only_if_reached_with_tab(show):
    page = show(PAIR, "--days", 400)
    page.press("2")
    page.all("#speed option")[1].click()
    assert page.browser.switch_to.active_element == page["speed"]
    page.press(RIGHT, " ")
    assert page.status()[0] >= 1 and page["play"].text == "Pause"
    assert page.texts("#speed :checked") == ["2 days/s"]

    page.click("scrub")
    day = page.status()[0]
    page.press(TAB, UP)
    assert (page.texts("#speed :checked"), page.status()[0]) == (["1 day/s"], day)
    page.press(END)
    assert (page.texts("#speed :checked"), page.status()[0]) == (["60 days/s"], day)


@pytest.mark.parametrize("dark", [False, True])
def test_tiles_and_marks_stand_out(show, dark):
    def contrast(*names):
        """The contrast ratio of WCAG 2."""
        darker, lighter = sorted(luminance(page.colour(name)) for name in names)
        return (lighter + 0.05) / (darker + 0.05)

    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page = show(PAIR, dark=dark)
    assert contrast("black-tile", "white-tile") >= 7
    assert contrast("to-black", "white-tile") >= 3 and contrast("to-white", "black-tile") >= 3
    assert contrast("mark", "white-tile") >= 3 and contrast("mark", "black-tile") >= 3


def test_an_empty_floor_says_so(show):
    page = show("e\ne\n")
    page.press("2hc", END)
    assert page.status() == (100, 0)
    assert page["empty"].is_displayed() and not page["cluster"].is_displayed()
    assert page.painted()["pixels"] == 0
    assert page.painted("mark")["pixels"] > 0


def test_the_name_stays_text(show):
    name = "<!--<script><b id=bold>&amp;'\"\\ étage ⬡.txt"
    page = show(PAIR, name=name)
    assert page["title"].get_attribute("textContent").endswith(name)
    assert name in page.browser.title
    assert page.all("#bold") == []
