"""The Nest phase: melds, tokens, Rain and placing the brood."""

import pytest

from anthill.actions import Ask, Meld, Pass
from anthill.board import parse_square, square_name
from anthill.events import Hatched
from tests.support.arranged_game import DOUBLE, RAIN, Table, cards, only

EXAMPLE = "forage 3,dig 7,breed 8"


def nest(hand=EXAMPLE, tokens=(0, 0, 0), script=()):
    """Seat 0 to meld, with a rival on a2, a slab on b1 and a sweet spot on d3."""
    yard = {"slab": "b1", "sweet": "d3"}
    table = Table({"a1": 1, "d4": 1}, {"a2": 1}, hands=[hand], yard=yard)
    table.state.colonies[0].tokens = tokens
    table.roll(*script)
    table.play(Pass())
    assert table.waiting == (0, Ask.NEST)
    return table


def meld(hand=EXAMPLE, tokens=(0, 0, 0), **places):
    return Meld(cards(hand), tokens, tuple((parse_square(s), n) for s, n in places.items()))


def assert_hatches(brood, hand, tokens=(0, 0, 0), script=()):
    table = nest(hand, tokens, script)
    assert table.game.view(0).brood(cards(hand), tokens) == brood
    table.refuses(meld(hand, tokens, a1=brood + 1), f"hatches {brood}")
    events = table.play(meld(hand, tokens, **({"a1": brood} if brood else {})))
    assert [event.ants for event in only(Hatched, events)] == [brood]
    assert table.stacks(0) == {"a1": 1 + brood, "d4": 1}
    assert (table.hand(0), table.tokens(0)) == ((), (0, 0, 0))
    assert table.state.discard == list(cards(hand))


def test_the_worked_example_hatches_three_or_five_with_two_food():
    assert_hatches(3, EXAMPLE)
    assert_hatches(5, EXAMPLE, (2, 0, 0))


@pytest.mark.parametrize(
    "hand", ["forage 2,dig 9,breed 10", "forage 9,dig 2,breed 10", "forage 10,dig 9,breed 2"]
)
def test_the_lowest_card_sets_the_brood(hand):
    assert_hatches(2, hand)


@pytest.mark.parametrize(
    ("hand", "tokens", "brood"),
    [
        (EXAMPLE, (0, 4, 4), 3),
        (EXAMPLE, (9, 0, 0), 7),
        (EXAMPLE, (9, 3, 0), 8),
        (EXAMPLE, (9, 3, 1), 9),
        ("forage 10,dig 10,breed 10", (300, 300, 300), 310),
    ],
)
def test_each_token_adds_one_to_its_own_card(hand, tokens, brood):
    assert_hatches(brood, hand, tokens)


def test_unplayed_tokens_and_cards_are_kept():
    table = nest(EXAMPLE + ",dig 9", (5, 4, 3))
    table.play(meld(tokens=(2, 1, 0), a1=5))
    assert (table.tokens(0), table.hand(0)) == ((3, 3, 3), cards("dig 9"))


@pytest.mark.parametrize(
    ("tokens", "reason"),
    [((2, 0, 0), "Food"), ((0, 2, 0), "Dig"), ((0, 0, 2), "Breed"), ((0, -1, 0), "Dig")],
)
def test_only_owned_tokens_can_be_played(tokens, reason):
    nest(tokens=(1, 1, 1)).refuses(meld(tokens=tokens, a1=3 + tokens[0]), f"1 {reason} token")


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        ("forage 3,dig 7", "A meld is"),
        ("forage 3,dig 7,dig 9", "A meld is"),
        ("forage 3,dig 7,fight 5", "A meld is"),
        (EXAMPLE + ",fight 5", "A meld is"),
        ("forage 3,dig 7,breed 9", "do not hold"),
    ],
)
def test_a_meld_is_three_held_cards_one_of_each_nest_kind(hand, reason):
    nest(EXAMPLE + ",dig 9,fight 5").refuses(meld(hand, a1=3), reason)


def test_melding_is_optional():
    table = nest(tokens=(1, 1, 1))
    table.play(Pass())
    assert (table.hand(0), table.tokens(0)) == (cards(EXAMPLE), (1, 1, 1))
    assert table.waiting == (1, Ask.WORK)


def test_a_turn_has_one_meld():
    table = nest(EXAMPLE + ",forage 4,dig 4,breed 4")
    table.play(meld(a1=3))
    assert table.waiting == (1, Ask.WORK)


def test_the_brood_splits_freely_over_held_and_adjacent_empty_squares():
    table = nest(tokens=(2, 0, 0), script=(8, "c4"))
    table.play(meld(tokens=(2, 0, 0), a1=1, c4=3, d3=1))
    assert table.stacks(0) == {"a1": 2, "d4": 1, "c4": 3, "d3": 1}


def test_the_view_lists_the_squares_open_to_a_brood():
    sites = {square_name(square) for square in nest().game.view(0).sites()}
    assert sites == {"a1", "d4", "c4", "e4", "d3", "d5"}


@pytest.mark.parametrize(
    ("places", "reason"),
    [
        ({"b1": 3}, "concrete"),
        ({"a2": 3}, "rival"),
        ({"b2": 3}, "too far"),
        ({"c4": 2, "b4": 1}, "too far"),
    ],
    ids=["slab", "rival", "diagonal", "next to a new ant"],
)
def test_ants_hatch_nowhere_else(places, reason):
    nest().refuses(meld(**places), reason)


@pytest.mark.parametrize(
    ("places", "reason"),
    [
        ({}, "placed 0"),
        ({"a1": 2}, "placed 2"),
        ({"a1": 4, "d4": -1}, "at least one"),
        ({"a1": 3, "c4": 0}, "at least one"),
    ],
)
def test_the_whole_brood_must_be_placed(places, reason):
    nest().refuses(meld(**places), reason)


@pytest.mark.parametrize(("dig", "brood"), [(10, 7), (4, 1), (3, 0), (1, 0)])
def test_rain_takes_three_off_the_dig_card_down_to_zero(dig, brood):
    assert_hatches(brood, f"forage 10,dig {dig},breed 10", script=[RAIN])


def test_rain_leaves_forage_and_breed_cards_alone():
    assert_hatches(4, "forage 4,dig 10,breed 4", script=[RAIN])


def test_dig_tokens_count_in_full_after_rain():
    assert_hatches(2, "forage 5,dig 1,breed 5", (0, 2, 0), [RAIN])


def test_a_meld_worth_nothing_still_costs_its_cards_and_tokens():
    assert_hatches(0, "forage 5,dig 2,breed 5", (1, 0, 1), [RAIN])


def test_two_rains_are_no_worse_than_one():
    assert_hatches(7, "forage 10,dig 10,breed 10", script=[DOUBLE, RAIN, RAIN])


def test_rain_falls_on_rivals_too_and_is_gone_by_the_rollers_next_meld():
    ours = "forage 9,dig 9,breed 9"
    theirs = "forage 8,dig 8,breed 8"
    table = Table(hands=[ours, theirs])
    table.turn(RAIN)
    table.roll()
    table.play(meld(theirs, h8=5))
    table.roll()
    table.play(meld(ours, a1=9))
    assert (table.stacks(0), table.stacks(1)) == ({"a1": 19}, {"h8": 15})
