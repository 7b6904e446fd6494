"""The wording of a review's comparisons and turning points."""

import pytest

from anthill import Accept, Discard, Meld, Pass
from anthill.events import TurnBegan
from anthill.review.comparison import Fact, Row
from anthill.review.course import Part, ReviewedTurn
from anthill.review.habits import Opportunity, Tally
from anthill.review.turning_points import TurningPoint, close_second_to
from tests.support.arranged_game import Table, attack, cards
from tui.text import comparison, review
from tui.text.hints import describe_move
from tui.text.turning_points import describe_turning_point

DISCARDS = [Discard(()), Discard(())]


def limits(*rows, rival_on="b1", **options):
    """Return the notes under a table, for a player who has 6 ants on a1."""
    view = Table({"a1": 6}, {rival_on: 1}, **options).game.view(0)
    return review.describe_limits(view, DISCARDS, rows)


def test_a_comparison_without_rows_does_not_speak_of_its_counts():
    assert limits() == ""


def test_a_table_is_never_offered_as_the_reason():
    assert "may not show why" in limits(Row(Fact.NEXT_HATCH, (9, 7)))


@pytest.mark.parametrize("fact", [Fact.BEST_FIGHT_CARD, Fact.LOWEST_FIGHT_CARD])
@pytest.mark.parametrize(("kept", "is_noted"), [((8, 3), True), ((6, 3), False), ((0, 8), False)])
def test_a_kept_fight_card_is_called_too_high_only_if_it_is(fact, kept, is_noted):
    assert ("the largest stack next to a rival was 6" in limits(Row(fact, kept))) == is_noted


def test_a_stack_far_from_any_rival_is_not_called_too_small():
    note = limits(Row(Fact.BEST_FIGHT_CARD, (4, 0)), rival_on="h8")
    assert note.startswith("Fight 4 could not be played yet: no stack was next to a rival.")


@pytest.mark.parametrize("long_fights", [True, False])
def test_squares_at_risk_say_that_they_allow_for_a_long_fight(long_fights):
    note = limits(Row(Fact.SQUARES_AT_RISK, (5, 6)), long_fights=long_fights)
    assert ("long fight" in note) == long_fights


def test_a_swing_that_no_one_step_explains_is_not_put_down_to_one():
    turn = ReviewedTurn(round=6, seat=0, start=0, before=[0.23, 0.77])
    for part, chance in {
        Part.DRAW: 0.2,
        Part.DISCARD: 0.14,
        Part.ROLL: 0.11,
        Part.HATCH: 0.08,
    }.items():
        turn.add(part, 0, [TurnBegan(0, 6)], [chance, 1 - chance])
    point = TurningPoint(turn, seat=0, step=turn.steps[1], events=[])
    assert describe_turning_point(point, ["ann", "bob"], seat=0).endswith(
        "It fell in several steps. The largest, of 6 points, was at the discard (a choice)."
    )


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
    sentence = describe_turning_point(point, ["ann", "bob", "cy"], seat=1)
    assert sentence.endswith("cy's chance rose most at the draw that began the turn (luck).")


def test_a_count_that_leaves_out_the_last_rounds_says_why():
    tally = Tally(Opportunity.CLEAR, possible=4, taken=1, missed_rounds=(2, 3, 5))
    sentence = review.describe_tally(tally, "you", last_round=6)
    assert sentence.startswith("Up to round 6, while the game was still open, you could")


@pytest.mark.parametrize(("ants_lost", "is_told"), [(10, True), (3, False)])
def test_even_luck_does_not_pass_over_a_disaster(ants_lost, is_told):
    sentence = review.describe_luck(0, 0, "cy", players=3, ants_lost=ants_lost)
    assert sentence.endswith("about even, though events cost cy 10 ants.") == is_told


def test_the_second_step_that_is_named_is_the_second_largest():
    turn = ReviewedTurn(round=6, seat=0, start=0, before=[0.5, 0.5])
    for part, chance in {Part.COVERED: 0.58, Part.ROLL: 0.68, Part.HATCH: 0.77}.items():
        turn.add(part, 0, [TurnBegan(0, 6)], [chance, 1 - chance])
    assert close_second_to(turn.steps[1], turn, seat=0).part is Part.HATCH


def test_moving_in_names_its_squares():
    table = Table({"a1": 1}, {"b1": 1, "h8": 1}, hands=["fight 1", "dig 1"])
    table.play(Discard(), attack("a1", "b1", 1), Pass())
    view = table.game.view(0)
    assert describe_move(view, Accept()) == "move in to b1, leaving a1 empty"
    assert describe_move(view, Pass()) == "stay on a1"


def test_two_hatches_that_differ_by_one_ant_say_where():
    view = Table({"a1": 6}, {"h8": 1}).game.view(0)
    meld_cards = cards("forage 3,dig 3,breed 3")
    played = Meld(meld_cards, (0, 0, 0), ((0, 1), (1, 1), (8, 1)))
    experts = Meld(meld_cards, (0, 0, 0), ((0, 2), (1, 1)))
    note = review.describe_limits(view, [played, experts], rows=[])
    assert note == "The expert bot puts 1 more on a1 and 1 fewer on a2."


@pytest.mark.parametrize("opportunity", [Opportunity.COVERED, Opportunity.SPREAD])
def test_a_count_that_leaves_out_turns_with_no_hatch_says_so(opportunity):
    tally = Tally(opportunity, possible=3, taken=0, missed_rounds=(2, 4, 7))
    assert review.describe_tally(tally, "ann", last_round=None).startswith("ann hatched ")


def test_two_long_discards_say_where_they_differ():
    view = Table().game.view(0)
    played = Discard(cards("dig 1,fight 7,fight 9,breed 10"))
    experts = Discard(cards("dig 1,dig 3,fight 7,fight 9"))
    note = review.describe_limits(view, [played, experts], rows=[])
    assert note == "The expert bot keeps Breed 10, and discards Dig 3 instead."
