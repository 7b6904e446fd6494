"""The Fight phase, with the `long-fights` and `march` options."""

import pytest

from anthill.actions import Accept, Ask, Attack, Defend, March, Pass
from anthill.board import parse_square
from anthill.cards import Card, Kind
from tests.support.arranged_game import Table, attack, card, cards

OURS = "forage 1,dig 1,breed 1,fight 1,fight 3,fight 5,fight 6"
THEIRS = "dig 2,fight 2,fight 4,fight 7"
OVER = (0, Ask.NEST)


def front(attackers=5, defenders=4, **options):
    """Seat 0 to fight: a1 faces b1 and a2, and c1 faces b1 from the other side."""
    table = Table(
        {"a1": attackers, "c1": 3},
        {"b1": defenders, "a2": 9, "b2": 1, "h8": 1},
        hands=[OURS, THEIRS],
        yard={"slab": "c2", "sweet": "d1"},
        **options,
    )
    table.roll()
    assert table.waiting == (0, Ask.FIGHT)
    return table


def defend(level):
    return Defend(Card.of(Kind.FIGHT, level))


def facing(table):
    return table.stacks(0).get("a1", 0), table.stacks(1).get("b1", 0)


def march(level, *steps):
    steps = tuple((parse_square(step[:2]), parse_square(step[3:])) for step in steps)
    return March(Card.of(Kind.FIGHT, level), steps)


def test_attacking_is_optional():
    table = front()
    table.play(Pass())
    assert (facing(table), table.hand(0), table.waiting) == ((5, 4), cards(OURS), OVER)


@pytest.mark.parametrize(("ours", "theirs"), [("a1", "b2"), ("h1", "a2"), ("a1", "c1")])
def test_there_is_no_fight_without_an_adjacent_enemy(ours, theirs):
    table = Table({ours: 5}, {theirs: 5}, hands=[OURS])
    table.roll()
    assert table.waiting == OVER


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (attack("a1", "b2", 1), "share an edge"),
        (attack("a1", "h8", 1), "share an edge"),
        (attack("a1", "a1", 1), "share an edge"),
        (attack("c1", "d1", 1), "no enemy"),
        (attack("c1", "c2", 1), "no enemy"),
        (attack("b2", "b1", 1), "no stack"),
        (attack("a3", "a2", 1), "no stack"),
        (Attack(-64, 1, card("fight 1")), "not on the board"),
        (Attack(0, 64, card("fight 1")), "not on the board"),
    ],
)
def test_an_attack_goes_from_ones_own_stack_to_an_adjacent_enemy(action, reason):
    front().refuses(action, reason)


def test_a_colony_cannot_attack_itself():
    table = Table({"a1": 5, "a2": 5}, {"b1": 5}, hands=[OURS])
    table.roll()
    table.refuses(attack("a1", "a2", 1), "no enemy")


def test_an_attack_takes_a_held_fight_card():
    table = front()
    table.refuses(Attack(0, 1, card("dig 1")), "not a Fight card")
    table.refuses(attack("a1", "b1", 2), "do not hold")


def test_the_attacking_stack_caps_the_cards_level():
    table = front()
    table.refuses(attack("a1", "b1", 6), "stack of 6")
    table.refuses(attack("c1", "b1", 5), "stack of 5")
    table.play(attack("a1", "b1", 5))
    assert table.waiting == (1, Ask.DEFEND)


def test_the_defender_sees_the_card_before_anything_dies():
    table = front()
    table.play(attack("a1", "b1", 3))
    assert table.game.view(1).attack == attack("a1", "b1", 3)
    assert facing(table) == (5, 4)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("fight 7", "stack of 7"), ("dig 2", "not a Fight card"), ("fight 1", "do not hold")],
)
def test_a_defence_is_a_held_fight_card_capped_by_the_defending_stack(answer, reason):
    table = front(attackers=9)
    table.play(attack("a1", "b1", 3))
    table.refuses(Defend(card(answer)), reason)


def test_an_unanswered_card_kills_its_level_at_no_cost():
    table = front()
    table.play(attack("a1", "b1", 3), Pass())
    assert (facing(table), table.state.discard) == ((5, 1), [card("fight 3")])
    assert table.hand(1) == cards(THEIRS)


def test_both_cards_strike_together_and_are_discarded():
    table = front()
    table.play(attack("a1", "b1", 3), defend(4))
    assert facing(table) == (1, 1)
    assert table.state.discard == list(cards("fight 3,fight 4"))
    assert (len(table.hand(0)), len(table.hand(1))) == (6, 3)


def test_spare_kills_do_not_reach_other_stacks():
    table = front(attackers=3, defenders=4)
    table.play(attack("a1", "b1", 1), defend(4))
    assert table.stacks(0) == {"c1": 3}
    table = front(defenders=1)
    table.play(attack("a1", "b1", 5), Pass())
    assert table.stacks(1) == {"a2": 9, "b2": 1, "h8": 1}


def test_a_defender_with_no_cards_is_not_asked():
    table = Table({"a1": 5}, {"b1": 4}, hands=[OURS])
    table.roll()
    table.play(attack("a1", "b1", 3))
    assert (facing(table), table.waiting) == ((5, 1), OVER)


def test_a_turn_has_one_attack():
    table = front()
    table.play(attack("a1", "b1", 1), Pass())
    assert table.waiting == OVER
    table.refuses(attack("c1", "b1", 3), "not possible")


@pytest.mark.parametrize(
    ("answer", "stacks"), [(Accept(), {"a1": 2, "b1": 1, "c1": 3}), (Pass(), {"a1": 3, "c1": 3})]
)
def test_exactly_one_survivor_may_enter_the_emptied_square(answer, stacks):
    table = front()
    table.play(attack("a1", "b1", 5), defend(2))
    assert table.waiting == (0, Ask.MOVE_IN)
    table.refuses(Accept(card("fight 1")), "no card")
    table.play(answer)
    assert (table.stacks(0), table.waiting) == (stacks, OVER)


def test_a_stacks_last_ant_may_move_in():
    table = front()
    table.play(attack("a1", "b1", 5), defend(4), Accept())
    assert table.stacks(0) == {"b1": 1, "c1": 3}


def test_a_defender_who_kills_the_attacking_stack_does_not_move_in():
    table = front(attackers=3, defenders=4)
    table.play(attack("a1", "b1", 3), defend(4))
    assert (facing(table), table.waiting) == ((0, 1), OVER)


def test_a_long_fight_goes_on_card_for_card():
    table = front(attackers=9, defenders=9, long_fights=True)
    table.play(attack("a1", "b1", 1), defend(2))
    assert (facing(table), table.waiting) == ((7, 8), (0, Ask.PRESS))
    table.play(attack("a1", "b1", 3), defend(4))
    assert (facing(table), table.waiting) == ((3, 5), (0, Ask.PRESS))
    table.play(Pass())
    assert table.waiting == OVER


def test_a_long_fight_keeps_to_the_same_two_stacks():
    table = front(long_fights=True, march=True)
    table.play(attack("a1", "b1", 1), Pass())
    table.refuses(attack("a1", "a2", 3), "same two stacks")
    table.refuses(attack("c1", "b1", 3), "same two stacks")
    table.refuses(march(3, "c1-d1"), "not possible")


def test_losses_in_a_long_fight_lower_both_caps():
    table = front(long_fights=True)
    table.play(attack("a1", "b1", 1), defend(2))
    table.refuses(attack("a1", "b1", 5), "stack of 5")
    table.play(attack("a1", "b1", 3))
    table.refuses(defend(4), "stack of 4")


def test_a_long_fight_ends_with_the_defending_stack():
    table = front(long_fights=True)
    table.play(attack("a1", "b1", 1), Pass(), attack("a1", "b1", 3), Pass(), Accept())
    assert (table.stacks(0), table.waiting) == ({"a1": 4, "b1": 1, "c1": 3}, OVER)


def test_a_long_fight_ends_with_the_attacking_stack():
    table = front(attackers=2, long_fights=True)
    table.play(attack("a1", "b1", 1), defend(2))
    assert (facing(table), table.waiting) == ((0, 3), OVER)


def test_stacks_stay_put_without_the_march_option():
    front().refuses(march(1, "c1-d1"), "never move")


def column():
    table = Table(
        {"a1": 2, "a2": 1, "d4": 3}, {"b1": 1}, hands=[OURS], yard={"slab": "d5"}, march=True
    )
    table.roll()
    return table


def test_a_march_moves_ants_of_any_stacks_to_empty_or_own_squares():
    table = column()
    table.play(march(5, "a1-a2", "a2-a3", "d4-c4", "d4-c4", "d4-e4"))
    assert table.stacks(0) == {"a1": 1, "a2": 1, "a3": 1, "c4": 2, "e4": 1}
    assert table.state.discard == [card("fight 5")]


def test_a_march_may_move_fewer_ants_and_its_card_has_no_cap():
    table = column()
    table.play(march(6, "a2-b2"))
    assert table.stacks(0) == {"a1": 2, "b2": 1, "d4": 3}


def test_a_march_replaces_the_attack():
    table = column()
    table.play(march(3, "d4-c4"))
    assert table.waiting == OVER


def test_a_march_needs_no_enemy_nearby():
    table = Table(hands=["fight 1"], march=True)
    table.roll()
    table.play(march(1, "a1-a2"))
    assert table.stacks(0) == {"a1": 9, "a2": 1}


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (march(1, "d4-c4", "d4-e4"), "1 to 1"),
        (march(3), "1 to 3"),
        (march(3, "d4-c3"), "share an edge"),
        (march(3, "d4-b4"), "share an edge"),
        (march(3, "d4-c4", "c4-b4"), "no stack"),
        (march(3, "a1-a2", "a2-a3", "a2-b2"), "too few"),
        (march(3, "d4-c4", "d4-d5"), "empty squares"),
        (march(3, "a1-b1"), "empty squares"),
        (march(3, "b1-c1"), "no stack"),
        (march(2, "d4-c4"), "do not hold"),
        (March(card("dig 1"), ((0, 8),)), "not a Fight card"),
    ],
)
def test_a_march_is_single_steps_of_ones_own_ants_up_to_the_level(action, reason):
    column().refuses(action, reason)
