"""Debian's Chromium or Firefox at the real page, with a finger or a mouse."""

import base64
import contextlib
import io
import os
import re
import shutil
import subprocess

import pytest
from PIL import Image

from tests.support import PIMAZE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
IN_FIREFOX = os.environ.get("PIMAZE_TEST_BROWSER") == "firefox"
# Playwright cannot touch a stock Firefox, so there a phone's screen gets a mouse.
TOUCH = {} if IN_FIREFOX else {"has_touch": True, "is_mobile": True}
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 760}, **TOUCH},
    "pc": {"viewport": {"width": 1280, "height": 800}},
}
SMALL_SCREENS = (320, 460), (320, 568), (390, 760), (568, 320), (844, 390)
# The parts of the view that a touch on their middle would miss.
COVERED = """(mayScroll) => [
    ...document.querySelectorAll("main :is(button, input, select), #tabs a, #hint, #brush-help"),
  ].filter((each) => each.offsetParent || each.matches("#tabs a"))
  .filter((each) => {
    if (mayScroll) each.scrollIntoView({ block: "center" });
    const { x, y, width, height } = each.getBoundingClientRect();
    return !each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }).map((each) => each.outerHTML.slice(0, 60))"""
# The controls that the notice lies over, wholly or in part.
UNDER_NOTICE = """() => [...document.querySelectorAll("main :is(button, input, canvas), #tabs a")]
  .filter((each) => {
    const [a, b] = [each.getBoundingClientRect(), notice.getBoundingClientRect()];
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  }).map((each) => each.outerHTML.slice(0, 60))"""
# The drawing, as the browser has stored it.
ROWS = "JSON.parse(localStorage['pimaze-draft-2-' + sessionStorage['pimaze-in-hand']]).now.rows"
TIMEOUT_MS = 60_000
both_screens = pytest.mark.parametrize("visitor", SCREENS, indirect=True)
on_a_pc = pytest.mark.parametrize("visitor", ["pc"], indirect=True)


def expect(thing):
    from playwright.sync_api import expect

    expect.set_options(timeout=TIMEOUT_MS)
    return expect(thing)


class Address(str):
    """Where a server listens. Its `process` is that server."""


@contextlib.contextmanager
def served(state_dir, *flags, port=0):
    """The real command. Yields the address that it prints."""
    words = [*PIMAZE, "web", "--port", str(port), "--state-dir", state_dir, *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = Address(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
            address.process = server
            yield address
        finally:
            server.terminate()
    assert server.returncode == 0


class Visitor:
    def __init__(self, page, has_touch):
        self.page, self.has_touch = page, has_touch
        self._devtools = page.context.new_cdp_session(page) if has_touch else None

    def open(self, client, view):
        """Load the page as a browser that is paired."""
        cookie = {"name": "pimaze", "value": client.token, "url": client.origin}
        self.page.context.add_cookies([cookie])
        self.page.goto(f"{client.origin}#{view}")
        return self.page

    def button(self, name):
        """The one in the dialog, if that is open."""
        places = self.page.locator("dialog[open], body:not(:has(dialog[open])) > main")
        return places.get_by_role("button", name=name, exact=True)

    def sees(self, words, where="dialog[open]"):
        expect(self.page.locator(where)).to_contain_text(words)

    def choose_brush(self, name):
        self.press(*["More"] * (not self.button(name).is_visible()), name)

    def answer_name(self, name):
        self.page.get_by_label("Name", exact=True).fill(name)
        self.press("OK")

    def press(self, *names):
        for name in names:
            self.touch(self.button(name))

    def touch(self, thing):
        thing.tap() if self.has_touch else thing.click()

    def go(self, tab):
        self.touch(self.page.locator("#tabs").get_by_role("link", name=tab))

    @property
    def rows(self):
        return self.page.evaluate(ROWS)

    @property
    def fits_across(self):
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return width <= self.page.viewport_size["width"]

    def draw(self, *cells, side=16):
        grid = self.page.locator("#grid")
        grid.wait_for()  # the page may be loading again
        grid.scroll_into_view_if_needed()
        with self.dragging(grid, *(((x + 0.5) / side, (y + 0.5) / side) for x, y in cells)):
            pass

    @contextlib.contextmanager
    def dragging(self, thing, *places):
        """Through places that are shares of its box, and holding on until the block ends."""
        box, mouse = thing.bounding_box(), self.page.mouse
        for index, (right, down) in enumerate(places):
            x, y = box["x"] + right * box["width"], box["y"] + down * box["height"]
            if self.has_touch:
                self._finger("touchMove" if index else "touchStart", {"x": x, "y": y})
            else:
                mouse.move(x, y)
                if index == 0:
                    mouse.down()
        yield
        self._finger("touchEnd") if self.has_touch else mouse.up()

    def pinch(self, *fingers):
        """Each finger goes through its points of the screen, and lands after the one before."""
        steps = [
            [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(points)]
            for points in zip(*fingers, strict=True)
        ]
        self._finger("touchStart", steps[0][0])
        for index, points in enumerate(steps):
            self._finger("touchMove" if index else "touchStart", *points)
        self._finger("touchEnd")

    def _finger(self, kind, *points):
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def look_at_grid(self):
        # In Firefox, Playwright's screenshot adds a style, which the page's policy forbids.
        picture = base64.b64decode(self.page.evaluate("grid.toDataURL()").partition(",")[2])
        return Image.open(io.BytesIO(picture)).convert("RGB")

    def download(self, link):
        """The file's name and its bytes."""
        with self.page.expect_download() as download:
            self.touch(self.page.get_by_role("link", name=link))
        name, path = download.value.suggested_filename, download.value.path()
        return name, (path.with_name(name) if IN_FIREFOX else path).read_bytes()

    def upload(self, path):
        self.press("New")
        with self.page.expect_file_chooser() as chooser:
            self.press("Photo or file")
        chooser.value.set_files(path)
