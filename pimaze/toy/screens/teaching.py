"""The way from one level to the next, which for a first-time player passes by the lessons."""

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Verb
from pimaze.draw.tipping import FILM_SECONDS, tipping_film
from pimaze.toy.catalogue import PackName
from pimaze.toy.lessons import Lesson, due_lesson
from pimaze.toy.posture import FREEZE_DEGREES
from pimaze.toy.screens.play import Title
from pimaze.toy.screens.screen import Context, Interlude, Screen


def next_level(context: Context) -> Screen:
    journey = context.journey
    came_from = journey.pack.name
    journey.go_on()
    teaches = context.patient and came_from is journey.pack.name is PackName.LABYRINTH
    if teaches and (lesson := due_lesson(journey.progress.player)):
        journey.learn(lesson)
        if lesson in (Lesson.PAUSE, Lesson.PAUSE_AGAIN):
            return PauseLesson(context)
        if pack := journey.catalogue.pack(lesson):
            journey.go_to(pack, 0, detour=True)
    return Title(context, with_icon=journey.pack.name is not came_from)


class PauseLesson(Interlude):
    """Shows the gesture twice. A player who copies it gets the real pause and its menu."""

    name = "lesson"
    awaits = Awaits.TIPPING

    def tick(self) -> Screen:
        is_copying = self.context.posture.degrees > FREEZE_DEGREES
        over = self.seconds >= FILM_SECONDS * (3 if is_copying else 2)
        return Title(self.context) if over else self

    def respond(self, verb: str) -> Screen:
        return Title(self.context) if verb in (Verb.LEFT, Verb.RIGHT) else super().respond(verb)

    def draw(self, between: float) -> Light:
        return tipping_film(self.context.size, self.seconds)
