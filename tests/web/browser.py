"""Debian's Chromium at the real page, with a finger or a mouse."""

import contextlib
import re
import shutil
import subprocess

from tests.support import PIMAZE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
    "pc": {"viewport": {"width": 1280, "height": 800}},
}


@contextlib.contextmanager
def served(state_dir, *flags, port=0):
    """The real command. Yields the address that it prints."""
    words = [*PIMAZE, "web", "--port", str(port), "--state-dir", state_dir, *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()
    assert server.returncode == 0


class Visitor:
    def __init__(self, page, has_touch):
        self.page, self.has_touch = page, has_touch
        self._devtools = page.context.new_cdp_session(page)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.touch(self.button(name))

    def touch(self, thing):
        thing.tap() if self.has_touch else thing.click()

    def go(self, tab):
        self.touch(self.page.locator("#tabs").get_by_role("link", name=tab))

    @property
    def rows(self):
        """The drawing, as the browser has stored it."""
        return self.page.evaluate("JSON.parse(localStorage['pimaze-drawing-1']).now.rows")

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

    def _finger(self, kind, *points):
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def upload(self, path):
        self.press("New")
        with self.page.expect_file_chooser() as chooser:
            self.press("Photo or file")
        chooser.value.set_files(path)
