"""The wording of a review's comparisons and turning points."""

import pytest

from anthill import Discard
from anthill.events import TurnBegan
from anthill.review.comparison import Fact, Row
from anthill.review.course import Part, ReviewedTurn
from anthill.review.habits import Opportunity, Tally
from anthill.review.turning_points import TurningPoint
from tui.text import comparison, review

DISCARDS = [Discard(()), Discard(())]


def test_a_comparison_without_rows_does_not_speak_of_its_counts():
    assert review.describe_assumption(DISCARDS, rows=[]) == ""


@pytest.mark.parametrize("fact", [Fact.BEST_FIGHT_CARD, Fact.LOWEST_FIGHT_CARD])
def test_a_row_of_fight_cards_says_that_higher_need_not_be_better(fact):
    assert "hard to use" in review.describe_assumption(DISCARDS, [Row(fact, (8, 3))])


@pytest.mark.parametrize(
    ("fact", "shown"),
    [(Fact.BEST_FIGHT_CARD, "none"), (Fact.LOWEST_FIGHT_CARD, "none"), (Fact.TOKENS, "0")],
)
def test_a_missing_card_is_not_shown_as_a_card_of_level_0(fact, shown):
    assert comparison.table_value(fact, 0) == shown


def test_a_turning_point_with_two_chances_says_which_one_its_label_is_about():
    turn = ReviewedTurn(round=6, seat=0, start=0, before=[0.2, 0.7, 0.1])
    turn.add(Part.DRAW, 0, [TurnBegan(0, 6)], [0.15, 0.6, 0.25])
    point = TurningPoint(turn, seat=2, step=turn.steps[0], events=[])
    sentence = review.describe_turning_point(point, ["ann", "bob", "cy"], seat=1)
    assert sentence.endswith("cy's chance moved most at the draw that began the turn (luck).")


def test_a_count_that_leaves_out_the_last_rounds_says_why():
    tally = Tally(Opportunity.CLEAR, possible=4, taken=1, missed_rounds=(2, 3, 5))
    sentence = review.describe_tally(tally, "you", last_round=6)
    assert sentence.startswith("While the game was still open (rounds 1 to 6), you could")
