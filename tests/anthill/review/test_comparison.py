"""Which facts set two moves side by side."""

from anthill import Discard, Meld, Pass
from anthill.board import parse_square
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


def test_a_hatch_that_makes_a_fight_card_playable_shows_that_card():
    meld_cards = "forage 2,dig 2,breed 2"
    table = Table({"a1": 1, "a2": 1}, {"b1": 5}, hands=[f"{meld_cards},fight 3,fight 9", ""])
    table.play(Discard(), Pass())
    melds = [
        Meld(cards(meld_cards), (0, 0, 0), ((parse_square(square), 2),)) for square in ("a2", "a1")
    ]
    rows = differing_rows([outcome_of(table.game, [meld]) for meld in melds])
    assert Row(Fact.PLAYABLE_FIGHT_CARD, (0, 3)) in rows
