"""One-shot timers that fire even when the machine is busy."""

from textual.message_pump import MessagePump
from textual.timer import Timer, TimerCallback


class ReliableTimers(MessagePump):
    """A mixin whose `set_timer` always fires, however late.

    A Textual timer skips a tick that is already overdue, and a one-shot timer has no other tick. So
    it never fires if the process loses the CPU for longer than the delay just as the timer starts.
    Textual's `App` uses such a timer, of 8 ms, to forward a resize to its screens, and forwards no
    later resize until that timer has fired.
    """

    def set_timer(
        self,
        delay: float,
        callback: TimerCallback | None = None,
        *,
        name: str | None = None,
        pause: bool = False,
    ) -> Timer:
        # It starts paused, because from Python 3.12 its task would begin to run at once.
        timer = super().set_timer(delay, callback, name=name, pause=True)
        timer._skip = False
        if not pause:
            timer.resume()
        return timer
