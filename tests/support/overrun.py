"""A position in which an attack overruns a line of three squares."""

from anthill import Accept, Discard, Pass
from tests.support.arranged_game import Table, attack

OVERRUN = attack("a1", "b1", 4)  # it clears b1, c1 and d1


def table_before_overrun():
    """Return a game in which seat 0 is asked to fight, and can play `OVERRUN`."""
    rival_stacks = {"b1": 2, "c1": 1, "d1": 1, "e1": 4}
    table = Table({"a1": 4}, rival_stacks, hands=["fight 4", "fight 1"], overrun=True)
    table.play(Discard())
    return table


def overrun_events():
    """Return the events of an unanswered overrun, from the attack to moving in."""
    return table_before_overrun().play(OVERRUN, Pass(), Accept())[:4]
