"""Works the simulator page as a person would, and reads back its text and pixels."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# The count of canvas pixels of one colour from style.css, and the rectangle that holds them.
FIND_COLOUR = """
const canvas = document.getElementById("floor");
const copy = new OffscreenCanvas(canvas.width, canvas.height)
  .getContext("2d", { willReadFrequently: true });
copy.drawImage(canvas, 0, 0);
const pixels = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
const wanted = arguments[0];
const found = { pixels: 0, left: 1e9, right: -1, top: 1e9, bottom: -1 };
for (let i = 0; i < pixels.byteLength / 4; i++) {
  if (pixels.getUint32(4 * i) !== wanted) continue;
  const x = i % canvas.width, y = Math.floor(i / canvas.width);
  found.pixels++;
  found.left = Math.min(found.left, x); found.right = Math.max(found.right, x);
  found.top = Math.min(found.top, y); found.bottom = Math.max(found.bottom, y);
}
return found;
"""

RESOLVE_COLOUR = """
const probe = document.body.appendChild(document.createElement("i"));
probe.style.forcedColorAdjust = "none";
probe.style.color = `var(--${arguments[0]})`;
const colour = getComputedStyle(probe).color;
probe.remove();
return colour.match(/\\d+/g).map(Number);
"""

NEXT_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


class Viewer:
    def __init__(
        self,
        browser,
        page,
        size=(1000, 640),
        phone=False,
        dark=False,
        motion=False,
        forced_colours=False,
        text_scale=1,
    ):
        self.browser = browser
        self.file = page
        media = {
            "prefers-color-scheme": "dark" if dark else "light",
            "prefers-reduced-motion": "no-preference" if motion else "reduce",
            "forced-colors": "active" if forced_colours else "none",
        }
        self.devtools(
            "Emulation.setEmulatedMedia",
            features=[{"name": name, "value": value} for name, value in media.items()],
        )
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=1,
            mobile=phone,
        )
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.devtools("Page.setFontSizes", fontSizes={"standard": round(16 * text_scale)})
        browser.get(page.as_uri())
        self.drawn()

    def __getitem__(self, name):
        return self.browser.find_element(By.ID, name)

    def reload(self):
        self.browser.refresh()
        self.drawn()

    def devtools(self, command, **parameters):
        return self.browser.execute_cdp_cmd(command, parameters)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def status(self):
        """The line or day, and the count of black tiles."""
        return int(self["position"].text), int(self["count"].text)

    def click(self, *names):
        for name in names:
            self[name].click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def press_shifted(self, key):
        ActionChains(self.browser).key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT).perform()

    def mouse(self, x, y):
        """Starts a chain of actions at a pixel of the canvas."""
        floor = self["floor"]
        offset = round(x - floor.size["width"] / 2), round(y - floor.size["height"] / 2)
        return ActionChains(self.browser, duration=0).move_to_element_with_offset(floor, *offset)

    def touch(self, *moments):
        """Each moment is the canvas pixels that fingers are on; they lift after the last."""
        corner = self["floor"].location
        kinds = ["touchStart"] + ["touchMove"] * (len(moments) - 1) + ["touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            points = [{"x": corner["x"] + x, "y": corner["y"] + y} for x, y in fingers]
            self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    def wheel(self, x, y, down):
        turn = {"x": x, "y": y + self["floor"].location["y"], "deltaX": 0, "deltaY": down}
        self.devtools("Input.dispatchMouseEvent", type="mouseWheel", **turn)

    def colour(self, name):
        """The red, green and blue of a colour from style.css, each from 0 to 1."""
        return [part / 255 for part in self.browser.execute_script(RESOLVE_COLOUR, name)]

    def wait_until(self, condition):
        WebDriverWait(self.browser, 20, poll_frequency=0.05).until(lambda _: condition())

    def drawn(self):
        self.browser.execute_async_script(NEXT_FRAMES)

    def painted(self, colour="black-tile"):
        self.drawn()
        opaque = bytes([*self.browser.execute_script(RESOLVE_COLOUR, colour), 255])
        found = self.browser.execute_script(FIND_COLOUR, int.from_bytes(opaque, "big"))
        found["width"] = found["right"] - found["left"] + 1
        found["height"] = found["bottom"] - found["top"] + 1
        found["centre"] = (found["left"] + found["right"]) / 2, (found["top"] + found["bottom"]) / 2
        return found
