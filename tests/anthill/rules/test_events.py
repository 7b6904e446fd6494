"""The Event phase, the `grace` option, and the Scout phase that gathers the food."""

import pytest

from anthill.actions import Accept, Ask, Concede, Meld, Pass
from anthill.board import parse_square
from anthill.events import Drew, Gained, Killed, RainStopped, Rolled, Spared
from anthill.phases.event import EVENTS
from tests.support.arranged_game import (
    DOUBLE,
    EARTHWORM,
    FAR_AWAY,
    GOOD_LUCK,
    PESTICIDES,
    RAIN,
    SPIDER,
    SPRING,
    Table,
    attack,
    cards,
    corners,
    names,
    only,
)

MIDDLE = ["c3", "c4", "c5", "c6", "d3", "d4"]


def pesticides(*squares):
    return PESTICIDES, *squares, *[FAR_AWAY] * (10 - len(squares))


def test_the_twenty_faces_have_their_names():
    assert {roll: name for roll, (name, _) in EVENTS.items()} == {
        1: "Bar-B-Q", 2: "Picnic", 3: "Pesticides", 4: "Kids Party", 5: "Good Luck",
        6: "Slug", 7: "Dead Frog", 8: "Earthworm", 9: "Spider", 10: "Millipede",
        11: "Caterpillar", 12: "Ant Lion", 13: "New Queen", 14: "Spring", 15: "Good Spot",
        16: "Double", 17: "Double", 18: "Rain", 19: "Rain", 20: "Rain",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("terrain", "tokens", "drawn"),
    [("sweet", (2, 0, 0), 0), ("dry", (0, 2, 0), 0), ("covered", (0, 0, 0), 2)],
)
def test_each_held_spot_pays_its_holder_in_their_own_event_phase(terrain, tokens, drawn):
    table = Table({"a1": 5, "a2": 1, "a3": 1}, {"h8": 1}, yard={terrain: "a1 a2 b1 h8"})
    table.turn()
    assert (table.tokens(0), len(table.hand(0))) == (tokens, drawn)
    assert (table.tokens(1), len(table.hand(1))) == ((0, 0, 0), 3)
    table.turns(2)
    assert table.tokens(0) == tuple(2 * count for count in tokens)


def test_terrain_pays_before_the_die_can_kill_its_holder():
    table = Table({"a1": 1, "a2": 1}, {"h8": 1}, yard={"sweet": "a2"})
    table.turn(SPIDER, "a2")
    assert (table.stacks(0), table.tokens(0)) == ({"a1": 1}, (1, 0, 0))


@pytest.mark.parametrize(
    ("roll", "squares", "each"),
    [(1, 4, 1), (2, 5, 1), (4, 6, 1), (6, 1, 5), (7, 1, 6), (8, 1, 4), (11, 1, 4)],
)
def test_food_events_drop_their_amount_on_their_squares(roll, squares, each):
    table = Table()
    table.turn(roll, *MIDDLE[:squares])
    assert table.food() == dict.fromkeys(MIDDLE[:squares], each)
    assert table.dice.sides == [20]


def test_food_piles_up_on_a_repeated_square():
    table = Table()
    table.turn(1, "c3", "c3", "c4", "c3")
    table.turn(EARTHWORM, "c3")
    assert table.food() == {"c3": 7, "c4": 1}


def test_food_on_a_slab_is_lost_without_a_reroll():
    table = Table(yard={"slab": "c3", "dry": "c4"})
    table.turn(1, *MIDDLE[:4])
    assert table.food() == {"c4": 1, "c5": 1, "c6": 1}


@pytest.mark.parametrize("roll", [9, 10, 12])
def test_a_predator_kills_the_whole_stack_on_one_square(roll):
    table = Table({"a1": 1, FAR_AWAY: 1}, {"h8": 1, "h7": 99})
    events = table.turn(roll, "h7")
    assert (table.stacks(0), table.stacks(1)) == ({"a1": 1, FAR_AWAY: 1}, {"h8": 1})
    assert only(Killed, events) == [(1, parse_square("h7"), 99)]


def test_pesticides_clear_ten_squares_of_any_colony():
    ours = [f"a{row}" for row in range(1, 7)]
    theirs = [f"h{row}" for row in range(1, 7)]
    table = Table(dict.fromkeys([*ours, FAR_AWAY], 3), dict.fromkeys(theirs, 4))
    table.turn(PESTICIDES, *ours[:5], *theirs[:5])
    assert (table.stacks(0), table.stacks(1)) == ({"a6": 3, FAR_AWAY: 3}, {"h6": 4})


def test_pesticides_may_hit_one_square_again_and_again():
    table = Table({"a1": 1, "a2": 5}, {"h8": 1})
    assert only(Killed, table.turn(PESTICIDES, *["a2"] * 10)) == [(0, parse_square("a2"), 5)]


def test_food_and_terrain_outlast_a_killing():
    table = Table({"a1": 1}, {"h8": 1, "h7": 2}, yard={"dry": "h7"})
    table.turn(DOUBLE, EARTHWORM, "h7", SPIDER, "h7")
    assert table.stacks(1) == {"h8": 1}
    assert (table.food(), names(table.state.yard.dry)) == ({"h7": 4}, {"h7"})


def test_good_luck_draws_one_card():
    table = Table()
    table.turn(GOOD_LUCK)
    assert len(table.hand(0)) == 1


@pytest.mark.parametrize("die", [1, 6])
@pytest.mark.parametrize(("roll", "each"), [(13, (0, 0, 1)), (15, (0, 1, 0))])
def test_new_queen_and_good_spot_give_the_roller_a_die_of_tokens(roll, each, die):
    table = Table(first=1)
    table.turn(roll, die)
    assert (table.tokens(0), table.tokens(1)) == ((0, 0, 0), tuple(die * n for n in each))
    assert table.dice.sides == [20, 6]


def test_spring_gives_each_living_colony_its_own_die_of_breed_tokens():
    table = corners(4)
    table.turn(SPIDER, "h8")
    table.turn(SPRING, 2, 5, 6)
    assert [table.tokens(seat) for seat in range(4)] == [(0, 0, n) for n in (2, 5, 0, 6)]
    assert table.dice.sides == [20, 20, 6, 6, 6]


@pytest.mark.parametrize("roll", [16, 17])
def test_a_double_plays_two_more_events(roll):
    table = Table()
    events = table.turn(roll, 13, 2, 15, 3)
    assert [event.roll for event in only(Rolled, events)] == [roll, 13, 15]
    assert table.tokens(0) == (0, 3, 2)


def test_doubles_nest():
    table = Table()
    table.turn(16, 17, GOOD_LUCK, 16, GOOD_LUCK, GOOD_LUCK, GOOD_LUCK)
    assert (len(table.hand(0)), table.dice.sides) == (4, [20] * 7)


def test_a_double_does_not_pay_terrain_again():
    table = Table(yard={"covered": "a1"})
    events = table.turn(DOUBLE, RAIN, RAIN)
    assert [event.number for event in only(Drew, events) if event.seat == 0] == [1]


def weather(table, *scripts):
    """The seat to play, and whether it rains, after each of these turns."""
    seen = []
    for script in scripts:
        table.turn(*script)
        seen.append((table.state.turn, table.game.view(0).rain))
    return seen


@pytest.mark.parametrize("roll", [18, 19, 20])
@pytest.mark.parametrize("first", [0, 1])
def test_rain_stops_as_its_rollers_next_turn_starts(roll, first):
    table = corners(3, first=first)
    assert [rain for _, rain in weather(table, [roll], [], [])] == [True, True, False]
    assert only(RainStopped, table.events) == [(first,)]


def test_new_rain_outlasts_the_old():
    seen = weather(corners(3), [RAIN], [RAIN], [], [])
    assert seen == [(1, True), (2, True), (0, True), (1, False)]


def test_a_dead_rollers_rain_stops_where_their_turn_would_be():
    seen = weather(corners(4), [], [RAIN], [SPIDER, "a8"], [], [])
    assert seen == [(1, False), (2, True), (3, True), (0, True), (2, False)]


def test_rain_lasts_a_round_though_its_roller_dies_in_the_same_phase():
    seen = weather(corners(3), [DOUBLE, RAIN, SPIDER, "a1"], [], [])
    assert seen == [(1, True), (2, True), (1, False)]


def test_rain_lasts_a_round_though_its_roller_concedes():
    table = corners(3, hands=["dig 1,dig 2,dig 3"])
    table.roll(RAIN)
    table.play(Concede())
    assert weather(table, [], []) == [(2, True), (1, False)]


@pytest.mark.parametrize("script", [(9, "h8"), (10, "h8"), (12, "h8"), pesticides("h8", "h8")])
def test_grace_spares_a_last_stack_whole(script):
    table = Table(grace=True)
    events = table.turn(*script)
    assert (table.stacks(1), table.state.winners) == ({"h8": 10}, None)
    assert set(only(Spared, events)) == {(1, parse_square("h8"))}


@pytest.mark.parametrize(("order", "left"), [(("a1", "a2"), {"a2": 1}), (("a2", "a1"), {"a1": 9})])
def test_grace_spares_the_stack_that_pesticides_reach_last(order, left):
    table = Table({"a1": 9, "a2": 1}, {"h8": 1}, grace=True)
    table.turn(*pesticides(*order))
    assert table.stacks(0) == left


def test_grace_is_no_shield_in_a_fight():
    table = Table({"a1": 5}, {"b1": 2}, hands=["fight 2"], grace=True)
    table.roll()
    table.play(attack("a1", "b1", 2))
    assert table.state.winners == (0,)


def test_scouts_take_all_food_from_held_squares_and_no_other():
    table = Table({"a1": 1, "a2": 1}, {"h8": 1})
    table.turn(4, "a1", "a1", "a2", "b1", "h8", "h8")
    assert (table.tokens(0), table.tokens(1)) == ((3, 0, 0), (0, 0, 0))
    assert table.food() == {"b1": 1, "h8": 2}


def test_scouting_comes_too_late_for_this_turns_meld():
    table = Table(hands=["forage 1,dig 5,breed 5"])
    assert not only(Gained, table.roll(EARTHWORM, "a1"))
    assert table.waiting == (0, Ask.NEST)
    table.refuses(Meld(table.hand(0), (1, 0, 0), ((0, 2),)), "0 Food")
    table.play(Pass())
    assert table.tokens(0) == (4, 0, 0)


def test_scouts_gather_from_squares_won_and_settled_this_turn():
    table = Table({"a1": 5}, {"b1": 1, "h8": 1}, hands=["forage 1,dig 1,breed 1,fight 1"])
    table.roll(DOUBLE, 6, "b1", 7, "c1")
    meld = Meld(cards("forage 1,dig 1,breed 1"), places=((parse_square("c1"), 1),))
    table.play(attack("a1", "b1", 1), Accept(), meld)
    assert (table.tokens(0), table.food()) == ((11, 0, 0), {})
