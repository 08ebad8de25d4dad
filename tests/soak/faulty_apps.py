"""Makers' games that go wrong, each in a way of its own."""

# Each holds half a megabyte, so that a game which is not let go of shows as growth.
HEAD = """\
import math
import pimaze

TABLE = b"x" * 500_000

class Game(pimaze.App):
    ticks = 0

    def tick(self, tilt):
        self.ticks += 1
        self.saved["ticks"] = self.ticks
        self.play()

    def play(self):
        pass
"""
BODIES = {
    "Import": """
raise RuntimeError("at import")
""",
    "Start": """
    def start(self):
        raise RuntimeError("in start")
""",
    "Tick": """
    def play(self):
        if self.ticks > 60:
            raise RuntimeError("in tick")
""",
    "Draw": """
    def draw(self, canvas):
        if self.ticks > 60:
            raise RuntimeError("in draw")
""",
    "Hang": """
    def play(self):
        while self.ticks > 60:
            pass
""",
    "White": """
    def draw(self, canvas):
        canvas.light[:], canvas.brightness = 1, 100
""",
    "NaN": """
    def draw(self, canvas):
        canvas.light[:] = math.nan
        canvas.light[: self.ticks % self.height] = math.inf, -math.inf, 1e30
""",
}
# What the toy says of those that it must stop. It plays the others.
CAUSES = {
    "Import": "RuntimeError: at import",
    "Start": "RuntimeError: in start",
    "Tick": "RuntimeError: in tick",
    "Draw": "RuntimeError: in draw",
    "Hang": "it did not return",
}


def add_faulty_apps(apps_dir, can_hang):
    """Returns their names. A hang is timed by the real clock, so a simulated soak has none."""
    names = [name for name in BODIES if can_hang or name != "Hang"]
    apps_dir.mkdir()
    for name in names:
        (apps_dir / f"{name}.py").write_text(HEAD + BODIES[name])
    return names
