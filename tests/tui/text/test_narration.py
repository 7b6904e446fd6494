"""The sentences of the game's log."""

import pytest

from anthill import Accept, Card, Discard, Kind, Pass
from anthill.events import FoodFell, MovedIn, Traded
from tests.support.arranged_game import Table, attack, only
from tests.support.overrun import OVERRUN, overrun_events, table_before_overrun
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


@pytest.mark.parametrize(
    ("slabs", "told"),
    [
        ("c3", "1 Food lands on c4 c5 c6. What falls on the slab at c3 is lost"),
        ("c3 c4 c5 c6", "The Food falls on the slabs at c3 c4 c5 c6, and is lost"),
    ],
)
def test_food_is_not_said_to_land_on_a_slab(slabs, told):
    events = Table(yard={"slab": slabs}).turn(1, "c3", "c4", "c5", "c6")
    (fell,) = only(FoodFell, events)
    assert narrate(fell, Narrator(NAMES)).text == told


@pytest.mark.parametrize(
    ("attackers", "told"), [(1, "ann takes b1, leaving a1 empty"), (2, "ann takes b1")]
)
def test_a_capture_says_if_it_empties_the_attackers_square(attackers, told):
    table = Table({"a1": attackers}, {"b1": 1, "h8": 1}, hands=["fight 1", "dig 1"])
    table.play(Discard())
    (moved_in,) = only(MovedIn, table.play(attack("a1", "b1", 1), Pass(), Accept()))
    assert narrate(moved_in, Narrator(NAMES)).text == told


def test_a_choice_not_to_move_in_is_told():
    events = table_before_overrun().play(OVERRUN, Pass(), Pass())
    assert "ann does not move in" in [narrate(event, Narrator(NAMES)).text for event in events]
