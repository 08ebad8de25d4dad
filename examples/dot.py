"""A dot that slides the way you tilt. Try it: pimaze sim --app examples/dot.py"""

import pimaze


class Dot(pimaze.App):
    def start(self):
        self.x, self.y = self.width / 2, self.height / 2

    def tick(self, tilt):
        self.x = (self.x + 40 * tilt.right * pimaze.TICK) % self.width
        self.y = (self.y + 40 * tilt.down * pimaze.TICK) % self.height

    def draw(self, canvas):
        canvas.fill((0, 0, 0.05))
        canvas.ball(self.x, self.y, (1, 1, 1))
