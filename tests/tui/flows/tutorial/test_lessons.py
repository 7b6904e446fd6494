"""What the tutorial's lessons say of a position."""

import pytest

from anthill import Options
from anthill.bots.proposals import propose
from anthill.cards import Card, Kind
from anthill.game import Game
from tui.flows.tutorial.lessons import LESSONS, Topic

MELD = [Card.of(kind, level) for kind in (Kind.FORAGE, Kind.DIG) for level in (5, 6, 7)]


@pytest.mark.parametrize(
    ("last_card", "reason"),
    [
        (Card.of(Kind.FIGHT, 9), "Fight 9 can go, because no enemy is near"),
        (Card.of(Kind.BREED, 1), "Forage 5 can go, because you keep a higher card"),
    ],
)
def test_the_discard_is_given_its_real_reason(last_card, reason):
    hand = tuple(sorted([*MELD, Card.of(Kind.BREED, 2), last_card]))
    view = Game(2, Options(), seed=1, first=0).view(0)._replace(hand=hand)
    assert reason in LESSONS[Topic.DISCARD](view, propose(view)).text
