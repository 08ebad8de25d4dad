"""A spirit level. The bubble turns green in the middle; a press shows the slope in degrees."""

import math

import pimaze


class SpiritLevel(pimaze.App):
    def start(self):
        self.right = self.down = 0.0
        self.shows_degrees = False

    def tick(self, tilt):
        self.right += (tilt.right - self.right) * 0.05  # a little at a time, so it does not jitter
        self.down += (tilt.down - self.down) * 0.05

    def obey(self, command):
        if command.verb == "press":
            self.shows_degrees = not self.shows_degrees

    def draw(self, canvas):
        degrees = math.degrees(math.asin(min(math.hypot(self.right, self.down), 1)))
        colour = (0, 1, 0) if degrees < 1 else (1, 0.4, 0)
        if self.shows_degrees:
            canvas.text(f"{degrees:.0f}°", colour)
            return
        canvas.rect(self.width / 2 - 1, 0, 2, self.height, (0, 0, 0.08))
        canvas.rect(0, self.height / 2 - 1, self.width, 2, (0, 0, 0.08))
        x, y = self.width * (0.5 - self.right), self.height * (0.5 - self.down)  # bubbles rise
        canvas.balls([(x + dx, y + dy) for dx in (-0.5, 0.5) for dy in (-0.5, 0.5)], colour)
