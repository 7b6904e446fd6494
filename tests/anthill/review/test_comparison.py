"""Which facts set two moves side by side."""

from anthill import Discard
from anthill.review.comparison import Fact, Row, differing_rows, outcome_of
from tests.support.arranged_game import Table, cards


def rows_for_discards(hand, *discards):
    game = Table({"a1": 1}, {"h8": 1}, hands=[hand, ""]).game
    return differing_rows([outcome_of(game, [Discard(cards(each))]) for each in discards])


def test_the_best_cards_are_shown_when_neither_hand_could_hatch():
    hand = "dig 1, dig 2, dig 3, dig 9, forage 1, forage 2, forage 3, forage 4"
    assert rows_for_discards(hand, "dig 9", "dig 1") == [Row(Fact.BEST_DIG_CARD, (3, 9))]


def test_the_best_cards_are_left_out_when_the_next_hatch_shows_the_difference():
    hand = "dig 1, dig 2, dig 3, dig 9, forage 1, forage 2, forage 8, breed 8"
    assert rows_for_discards(hand, "dig 9", "dig 1") == [Row(Fact.NEXT_HATCH, (3, 8))]
