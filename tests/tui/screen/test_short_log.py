"""The log pane of a live game, which gives each turn in short."""

import pytest

from anthill import Ask, Meld, Pass
from anthill import events as ev
from net.session import StandingOrder
from tests.support.arranged_game import cards
from tests.support.overrun import overrun_events
from tui.screen.widgets.game_log import game_rows
from tui.text.changes import Recap
from tui.text.narration import (
    Log,
    LogLine,
    SecondPersonNarrator,
    narrate,
    narrate_standing_order,
)

RIVAL = 0
ME = 1
NARRATOR = SecondPersonNarrator(("Formica", "sam"), me=ME)
MELD = Meld(cards("forage 7, dig 7, breed 7"), (0, 0, 0), ((0, 7),))
BUSY_TURN = [
    ev.TurnBegan(RIVAL, 2),
    ev.Rolled(RIVAL, 16),
    ev.Rolled(RIVAL, 2),
    ev.FoodFell((9, 10), 1),
    ev.Rolled(RIVAL, 13),
    ev.Gained(RIVAL, (0, 0, 3)),
    ev.Hatched(RIVAL, MELD, 7),
]
MY_TURN = ev.TurnBegan(ME, 2)


def short_log(*items, width=36, height=9):
    """Return the pane's text in one line, for a log of these events and lines."""
    lines = [item if isinstance(item, LogLine) else narrate(item, NARRATOR) for item in items]
    rows = game_rows(Log(tuple(lines), narrator=NARRATOR), (), 0, width, height)
    assert len(rows) <= height
    return " ".join(" ".join(row.plain for row in rows).split())


@pytest.mark.parametrize("width", [24, 36])
def test_a_turn_with_several_events_is_told_by_its_results(width):
    text = short_log(*BUSY_TURN, MY_TURN, width=width)
    assert text.startswith("Formica hatched 7 and gained 3 Breed")


def test_a_line_that_does_not_fit_is_left_out_whole():
    drew = ev.Drew(ME, 5, tuple(cards("forage 1, forage 2, forage 3, dig 1, dig 2")))
    assert "Dig 2" not in short_log(MY_TURN, drew, width=20, height=1)


@pytest.mark.parametrize("height", [3, 9])
def test_the_larders_spending_is_told(height):
    text = short_log(*BUSY_TURN, ev.OpenedLarder(RIVAL, 8), MY_TURN, height=height)
    assert "had to spend 8 spare Food on cards" in text


@pytest.mark.parametrize("height", [4, 9])
def test_what_a_club_did_for_an_absent_member_is_told(height):
    order = StandingOrder(ME, Ask.DEFEND, Pass(), action_index=0, event_index=0)
    club = narrate_standing_order(order, NARRATOR)
    text = short_log(
        *BUSY_TURN, ev.Killed(RIVAL, 9, 1), club, *overrun_events(), MY_TURN, height=height
    )
    assert "The club plays no defence for you" in text


def test_lines_in_which_nothing_happened_are_left_out():
    miss = [ev.Rolled(RIVAL, 9), ev.Struck((5,))]
    skipped = LogLine(None, "No attack: no enemy is next to you")
    assert short_log(BUSY_TURN[0], ev.Shuffled(20), *miss, skipped) == "Formica, round 2"


def test_a_deadly_event_is_named_beside_its_result():
    hit = [ev.Rolled(RIVAL, 9), ev.Struck((5,)), ev.Killed(ME, 5, 2)]
    assert "You lost f1 to Spider" in short_log(BUSY_TURN[0], *hit, MY_TURN)


def test_a_players_own_roll_is_told_even_if_it_hits_nobody():
    text = short_log(MY_TURN, ev.Rolled(ME, 9), ev.Struck((5,)))
    assert text == "You, round 2 You roll event 9: Spider, which hits nobody"


def test_a_players_own_roll_is_named_when_their_turn_is_summed_up():
    new_queen = [ev.Rolled(ME, 16), ev.Rolled(ME, 13), ev.Gained(ME, (0, 0, 3)), ev.Rolled(ME, 5)]
    text = short_log(MY_TURN, *new_queen, ev.TurnBegan(RIVAL, 3))
    assert text.startswith("You gained 3 Breed and rolled New Queen and Good Luck")


@pytest.mark.parametrize(("height", "shown"), [(9, "took your b1 c1 d1"), (1, "took 3 squares")])
def test_the_recap_is_shown_only_in_place_of_a_loss_that_does_not_fit(height, shown):
    events = [BUSY_TURN[0], *overrun_events(), *BUSY_TURN[1:], MY_TURN]
    lines = tuple(narrate(event, NARRATOR) for event in events)
    recap = Recap(sentence="Formica took 3 squares.", events=tuple(events))
    log = Log(lines, recap=recap, narrator=NARRATOR)
    text = " ".join(row.plain for row in game_rows(log, (), 0, 36, height))
    assert text.count("took") == 1
    assert shown in text


@pytest.mark.parametrize("height", range(2, 9))
def test_a_fight_or_a_double_roll_is_never_half_summed_up(height):
    rolls = [ev.Rolled(RIVAL, 16), ev.Rolled(RIVAL, 18), ev.Rolled(RIVAL, 5)]
    text = short_log(BUSY_TURN[0], *rolls, *overrun_events(), height=height)
    assert not ("killed" in text and "takes" in text)
    assert not ("rolled" in text and "rolls" in text)


def test_a_players_own_miss_is_still_called_one_in_a_summary():
    turn = [MY_TURN, ev.Rolled(ME, 9), ev.Struck((5,)), ev.Hatched(ME, MELD, 7)]
    assert short_log(*turn, width=60, height=1) == "You hatched 7 and rolled Spider (no effect)"


def test_a_loss_at_the_end_of_a_players_own_last_turn_is_not_scrolled_away():
    own_turn = [ev.TurnBegan(ME, 1), ev.Rolled(ME, 9), ev.Struck((5,)), ev.Killed(ME, 5, 10)]
    events = [*own_turn, *BUSY_TURN, MY_TURN, ev.Rolled(ME, 18)]
    recap = Recap(sentence="Spider cost you f1.", events=tuple(own_turn))
    log = Log(tuple(narrate(event, NARRATOR) for event in events), recap=recap, narrator=NARRATOR)
    first_row, *_ = game_rows(log, (), 0, 36, 4)
    assert first_row.plain == "Spider cost you f1."


@pytest.mark.parametrize("height", range(1, 6))
def test_a_loss_that_the_recap_tells_is_not_told_again(height):
    """The Spider's line is too long to fit, and the later line about the overrun is not."""
    deaths = [ev.Killed(ME, square, 1) for square in range(48, 56)]
    events = [BUSY_TURN[0], ev.Rolled(RIVAL, 9), *deaths, *overrun_events(), MY_TURN]
    lines = tuple(narrate(event, NARRATOR) for event in events)
    recap = Recap(sentence="Formica took 3 squares.", events=tuple(events))
    log = Log(lines, recap=recap, narrator=NARRATOR)
    text = " ".join(row.plain for row in game_rows(log, (), 0, 36, height))
    assert text.count("took") <= 1
