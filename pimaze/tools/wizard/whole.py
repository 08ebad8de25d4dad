"""`pimaze setup` from the first question to the last word."""

from hardware.errors import HardwareError
from pimaze.errors import Exit, PimazeError
from pimaze.tools.wizard.panel import set_up_panel
from pimaze.tools.wizard.session import Session
from pimaze.tools.wizard.tilt import set_up_sensor


def set_up(session: Session) -> Exit:
    if not set_up_panel(session):
        return Exit.FAILED
    try:
        set_up_sensor(session)
    except (HardwareError, PimazeError) as error:
        raise PimazeError(
            f"{error}\nThe panel's settings are kept; `pimaze calibrate` does the sensor alone."
        ) from error
    finally:
        for reminder in session.reminders:
            session.console.say(reminder)
    if not session.reminders:
        session.console.say("All set. Tilt the toy to play, and tip it right up for the menu.")
    return Exit.OK
