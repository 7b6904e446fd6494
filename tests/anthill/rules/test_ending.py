"""Elimination, draws, conceding, calling the game and the round limit."""

import pytest

from anthill.actions import Accept, Ask, Call, Concede, Defend, Discard, Pass
from anthill.events import Eliminated, Ended, Ending, Rolled
from tests.support.arranged_game import (
    DOUBLE,
    GOOD_LUCK,
    SPIDER,
    Table,
    attack,
    card,
    cards,
    corners,
    only,
    table_at,
)

RIVALS_ASKS = [Ask.TRADE, Ask.CALL, Ask.DEFEND]
OWN_ASKS = [ask for ask in Ask if ask not in RIVALS_ASKS]
SCORES = pytest.mark.parametrize(
    ("stacks", "winners"),
    [
        ([{"a1": 99}, {"a8": 1, "a7": 1}, {"h8": 5}], (1,)),
        ([{"a1": 1, "a2": 2}, {"a8": 99}, {"h8": 2, "h7": 2}], (2,)),
        ([{"a1": 1, "a2": 3}, {"a8": 1, "a7": 1}, {"h8": 2, "h7": 2}], (0, 2)),
    ],
    ids=["most squares", "then most ants", "then a draw"],
)


def endings(events):
    return [(end.winners, end.ending) for end in only(Ended, events)]


def kill(*squares):
    """Dice for one Event phase in which a Spider visits each square."""
    return [DOUBLE] * (len(squares) - 1) + [die for square in squares for die in (SPIDER, square)]


def test_the_sole_survivor_wins_at_once():
    table = Table(hands=["forage 1,dig 1,breed 1"])
    assert endings(table.roll(*kill("h8"))) == [((0,), Ending.SURVIVAL)]
    assert (table.state.winners, table.state.ask) == ((0,), None)


@pytest.mark.parametrize("action", [Pass(), Discard(), Call(), Concede()])
def test_a_finished_game_takes_no_action(action):
    table = Table()
    table.roll(*kill("h8"))
    table.refuses(action, "over")


def test_a_colony_without_ants_loses_its_hand_and_tokens():
    table = corners(3, hands=["", "", "dig 1,fight 2"])
    table.state.colonies[2].tokens = (1, 2, 3)
    assert only(Eliminated, table.turn(*kill("h8"))) == [(2, False)]
    assert (table.hand(2), table.tokens(2)) == ((), (0, 0, 0))
    assert table.state.discard == list(cards("dig 1,fight 2"))
    assert (table.state.living(), table.state.winners) == ([0, 1], None)


def test_the_event_phase_plays_out_before_anyone_is_judged():
    table = corners(3)
    events = table.roll(DOUBLE, SPIDER, "a1", GOOD_LUCK)
    order = [type(event) for event in events if type(event) in (Rolled, Eliminated)]
    assert order == [Rolled, Rolled, Rolled, Eliminated]
    assert (table.hand(0), len(table.state.discard)) == ((), 1)


def test_the_last_colonies_draw_if_one_event_phase_kills_them_all():
    table = corners(3)
    table.turn(*kill("h8"))
    assert endings(table.roll(*kill("a1", "a8"))) == [((0, 1), Ending.SURVIVAL)]


def test_a_bystander_wins_if_the_roller_dies_with_the_rest():
    table = corners(3)
    table.roll(*kill("a1", "a8"))
    assert table.state.winners == (2,)


def test_dying_in_ones_own_event_phase_ends_the_turn():
    table = corners(3, hands=["forage 1,dig 1,breed 1"])
    table.roll(DOUBLE, 8, "a1", SPIDER, "a1")
    assert (table.waiting, table.food()) == ((1, Ask.WORK), {"a1": 4})


def test_dying_in_ones_own_attack_ends_the_turn():
    table = Table({"a1": 1}, {"b1": 5}, {"h8": 1}, hands=["dig 1,dig 2,dig 3,fight 1", "fight 2"])
    table.roll()
    table.play(attack("a1", "b1", 1), Defend(card("fight 2")))
    assert (table.state.living(), table.stacks(1)) == ([1, 2], {"b1": 4})
    assert table.waiting == (1, Ask.WORK)


def test_a_defenders_last_ants_still_strike_back():
    table = Table({"a1": 5}, {"b1": 2}, {"h8": 1}, hands=["fight 3", "dig 1,fight 2"])
    table.roll()
    table.play(attack("a1", "b1", 3), Defend(card("fight 2")))
    assert (table.state.living(), table.stacks(0), table.hand(1)) == ([0, 2], {"a1": 3}, ())
    assert table.waiting == (0, Ask.MOVE_IN)


def test_killing_the_last_rival_wins_without_moving_in():
    table = Table({"a1": 5}, {"b1": 2}, hands=["fight 3"])
    table.roll()
    table.play(attack("a1", "b1", 3))
    assert (table.state.winners, table.state.ask) == ((0,), None)


def test_a_colonys_only_ant_survives_moving_in():
    table = Table({"a1": 1}, {"b1": 1, "h8": 1}, hands=["fight 1"])
    table.roll()
    table.play(attack("a1", "b1", 1), Accept())
    assert (table.stacks(0), table.state.living()) == ({"b1": 1}, [0, 1])


@pytest.mark.parametrize("ask", Ask)
def test_conceding_at_any_decision_clears_the_colony_away(ask):
    table = table_at(ask)
    seat = table.state.asked
    table.state.colonies[seat].tokens = (1, 1, 1)
    hand = table.hand(seat)
    left = sum(table.state.ants) - sum(table.stacks(seat).values())
    assert only(Eliminated, table.play(Concede())) == [(seat, True)]
    assert (table.stacks(seat), table.hand(seat), table.tokens(seat)) == ({}, (), (0, 0, 0))
    assert set(hand) <= set(table.state.discard)
    assert (sum(table.state.ants), table.state.winners) == (left, None)


@pytest.mark.parametrize("ask", Ask)
def test_conceding_to_the_only_rival_hands_them_the_game(ask):
    table = table_at(ask, players=2)
    rival = 1 - table.state.asked
    assert endings(table.play(Concede())) == [((rival,), Ending.SURVIVAL)]
    assert (table.state.ask, table.state.offer, table.state.attack) == (None, None, None)


@pytest.mark.parametrize("ask", OWN_ASKS)
def test_conceding_in_ones_own_turn_ends_it(ask):
    table = table_at(ask)
    table.play(Concede())
    assert (table.waiting, table.state.attack) == ((1, Ask.WORK), None)


@pytest.mark.parametrize(
    ("ask", "then"),
    [(Ask.TRADE, (0, Ask.WORK)), (Ask.CALL, (2, Ask.CALL)), (Ask.DEFEND, (0, Ask.MOVE_IN))],
)
def test_conceding_in_a_rivals_turn_lets_it_go_on(ask, then):
    table = table_at(ask)
    before = table.hand(0), table.stacks(0)
    table.play(Concede())
    assert (table.waiting, table.state.offer) == (then, None)
    assert (table.hand(0), table.stacks(0)) == before


@SCORES
def test_a_game_called_by_everyone_is_scored(stacks, winners):
    table = Table(*stacks)
    table.play(Call(), Accept())
    assert table.state.winners is None
    assert endings(table.play(Accept())) == [(winners, Ending.CALLED)]


def test_a_call_goes_round_the_living_seats_only():
    table = corners(4, first=1)
    table.turn(*kill("h1"))
    asked = []
    for action in (Call(), Accept()):
        table.play(action)
        asked.append(table.waiting)
    assert asked == [(0, Ask.CALL), (1, Ask.CALL)]
    table.play(Accept())
    assert table.state.winners == (0, 1, 2)


@pytest.mark.parametrize("agreed", [0, 1, 2])
def test_one_refusal_keeps_the_game_going(agreed):
    table = corners(4)
    table.play(Call(), *[Accept()] * agreed, Pass())
    assert (table.state.winners, table.waiting) == (None, (0, Ask.WORK))


def test_a_call_may_be_proposed_once_in_each_turn():
    table = Table()
    table.play(Call(), Pass())
    table.refuses(Call(), "once a turn")
    table.turn()
    table.play(Call())
    assert table.waiting == (0, Ask.CALL)


def test_a_call_carries_when_the_last_holdout_concedes():
    table = corners(3)
    assert endings(table.play(Call(), Accept(), Concede())) == [((0, 1), Ending.CALLED)]


@SCORES
def test_the_round_limit_scores_the_game(stacks, winners):
    table = Table(*stacks, rounds=1)
    table.turns(3)
    assert endings(table.events) == [(winners, Ending.ROUNDS)]


@pytest.mark.parametrize("first", range(3))
def test_the_round_limit_gives_everyone_the_same_number_of_turns(first):
    table = corners(3, first=first, rounds=2)
    table.turns(5)
    assert (table.state.winners, table.state.turn) == (None, (first + 2) % 3)
    assert table.turns(1) == []
    assert (table.state.winners, table.state.round) == ((0, 1, 2), 2)


def test_the_last_round_does_not_wait_for_a_dead_seat():
    table = corners(3, rounds=1)
    table.turn()
    table.turn(*kill("h8"))
    assert endings(table.events) == [((0, 1), Ending.ROUNDS)]


def test_the_round_limit_holds_with_the_first_player_dead():
    table = corners(3, rounds=2)
    table.play(Concede())
    assert table.turns(4) == [(2, 1), (1, 2), (2, 2)]
    assert table.state.winners == (1, 2)


def test_conceding_the_very_last_turn_leaves_the_others_to_be_scored():
    table = corners(3, rounds=1)
    table.turns(2)
    assert endings(table.play(Concede())) == [((0, 1), Ending.ROUNDS)]


def test_a_win_by_survival_in_the_last_turn_is_not_scored_again():
    table = Table(rounds=1)
    table.turn()
    assert endings(table.turn(*kill("a1", "h8"))) == [((0, 1), Ending.SURVIVAL)]
