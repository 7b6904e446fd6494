"""Standing orders: the answers that a club gives for a member who is not at the table.

A rival's attack or trade offer would otherwise hold up a slow game until the member's next visit.
The club signs the answer with the member's key, and marks the entry, so that the log can say who
chose it and a review does not judge the member by it.
"""

from typing import NamedTuple

from anthill.actions import Accept, Action, Ask, Pass
from anthill.bots.proposals import propose
from anthill.view import View

# The questions that a standing order answers. A proposal to stop the game waits for the member.
COVERED_ASKS = (Ask.DEFEND, Ask.TRADE)


class StandingOrder(NamedTuple):
    """An answer that a club gave for an absent member."""

    seat: int
    ask: Ask
    action: Action
    action_index: int  # its index among the game's actions
    event_index: int  # how many events came before it


def standing_answer(view: View) -> Action:
    """Return the answer for an absent member: take a gift, give no card, and defend as proposed."""
    if view.ask is Ask.DEFEND:
        return propose(view)
    assert view.offer is not None
    is_gift = view.offer.kind is None
    return Accept() if is_gift else Pass()
