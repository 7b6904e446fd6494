"""How the board shows an overrun."""

from tests.support.overrun import overrun_events
from tui.screen.screens.animation import flashes_in
from tui.text.narration import SecondPersonNarrator, narrate


def test_an_overrun_sweeps_down_the_line_a_square_at_a_time():
    narrator = SecondPersonNarrator(("ann", "bob"), me=1)
    lines = [narrate(event, narrator) for event in overrun_events()]
    assert flashes_in(lines) == [{0, 1}, {0, 1, 2}, {0, 1, 2, 3}]
