"""Roll onto as many coins as you can in 20 seconds. A press starts again."""

import math
import random

import pimaze


class CoinChase(pimaze.App):
    def start(self):
        self.x, self.y, self.score, self.seconds = 1.5, 1.5, 0, 20.0
        self.coin = (self.width - 1.5, self.height - 1.5)

    def obey(self, command):
        if command.verb in ("press", "restart"):
            self.start()

    def tick(self, tilt):
        if self.seconds <= 0:
            return
        self.seconds -= pimaze.TICK
        self.x = min(max(self.x + 45 * tilt.right * pimaze.TICK, 0.5), self.width - 0.5)
        self.y = min(max(self.y + 45 * tilt.down * pimaze.TICK, 1.5), self.height - 0.5)
        if math.dist((self.x, self.y), self.coin) < 1:
            self.score += 1
            self.emit("key")  # the game's sound for picking something up
            self.coin = random.randrange(self.width) + 0.5, random.randrange(1, self.height) + 0.5
        if self.seconds <= 0:
            self.emit("won")

    def draw(self, canvas):
        if self.seconds <= 0:
            canvas.text(self.score, (1, 0.6, 0))
            return
        canvas.rect(0, 0, self.width * self.seconds / 20, 1, (0, 0.1, 0.3))
        canvas.pixel(*self.coin, (1, 0.6, 0))
        canvas.ball(self.x, self.y)
