"""Telling a held key from a second press."""

from functools import partial

from tui.console.repeats import RepeatGuard


async def test_a_held_key_acts_once_and_a_second_press_counts():
    guard = RepeatGuard()
    acted = []
    for name, moment in [("held", 0), ("held", 0.5), ("held", 0.53), ("held", 0.56), ("again", 1)]:
        guard.note_key("enter", moment)
        guard.call_unless_repeat(partial(acted.append, name))
    guard.note_key("up", 1.01)
    assert acted == ["held", "again"]
