"""The sentences of the game's log."""

from anthill import Card, Kind
from anthill.events import Traded
from tests.support.overrun import overrun_events
from tui.text.digest import digest_turn
from tui.text.narration import Narrator, SecondPersonNarrator, narrate

NAMES = ("ann", "bob")


def test_an_attack_names_its_card_by_kind_and_level():
    attacked = overrun_events()[0]
    assert narrate(attacked, Narrator(NAMES)).text == "ann attacks b1 with Fight 4"


def test_an_overrun_names_the_squares_beyond_the_target():
    lines = [narrate(event, Narrator(NAMES)).text for event in overrun_events()]
    assert lines[-2:] == ["ann overruns c1 and d1: bob loses 2 more", "ann takes b1, c1 and d1"]


def test_the_digest_of_an_overrun_is_one_line():
    narrator = SecondPersonNarrator(NAMES, me=1)
    lines = [narrate(event, narrator) for event in overrun_events()]
    assert [line.text for line in digest_turn(0, lines, narrator)] == ["ann took your b1 c1 d1"]


def test_a_trade_says_who_gave_the_card_that_was_asked_for():
    trade = Traded(seat=0, rival=1, gave=1, got=1, payment=Card.of(Kind.BREED, 10))
    line = narrate(trade, SecondPersonNarrator(NAMES, me=0))
    assert line.text == "bob gives you Breed 10 in exchange for 1 card"
