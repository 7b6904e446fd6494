"""Which turns changed a game most, and how each is labelled."""

import pytest

from anthill import Concede, Meld, advise
from anthill.board import squares_in
from anthill.events import Killed, Rolled, TurnBegan
from anthill.phases import event
from anthill.review.course import Part, ReviewedTurn
from anthill.review.turning_points import TurningPoint, close_second_to, turning_points
from tests.support.reviewed_games import NAMES, blitz_game, game_with_planted_move
from tests.tools.recount import played_record, review_of
from tui.text.turning_points import describe_turning_point


def test_a_game_has_from_one_to_five_turning_points():
    assert 1 <= len(blitz_game(1, players=3).points) <= 5


@pytest.mark.parametrize("players", [2, 3])
def test_a_turning_point_has_all_of_its_turns_events_and_no_others(players):
    game = blitz_game(1, players)
    events = [each for events in game.timeline.events for each in events]
    for point in game.points:
        turn = (point.turn.seat, point.turn.round)
        start = 1 + [isinstance(each, TurnBegan) and each == turn for each in events].index(True)
        stop = start + len(point.events)
        assert events[start:stop] == point.events
        assert stop == len(events) or isinstance(events[stop], TurnBegan)


def test_the_label_is_that_of_the_part_that_moved_the_chance_most():
    for point in blitz_game(1, players=3).points:
        direction = point.turn.swings[point.seat]
        swings = [step.swing(point.seat) * direction for step in point.turn.steps]
        assert point.step.swing(point.seat) * direction == max(swings)


def waste_a_brood(view):
    """Put a whole brood on one square, when it could have taken five new ones."""
    good = advise(view)
    if view.round > 6 and isinstance(good, Meld) and len(good.places) >= 5:
        home = max(view.squares(view.seat), key=lambda square: square in (0, 63))
        brood = sum(ants for _, ants in good.places)
        return Meld(good.cards, good.tokens, ((home, brood),))
    return None


@pytest.mark.parametrize("seed", [0, 4])
def test_a_planted_blunder_is_found_and_called_a_choice(seed):
    game, planted_at = game_with_planted_move(seed, waste_a_brood)
    turn = next(turn for turn in game.turns if turn.stop > planted_at)
    assert 0.4 < turn.before[turn.seat] < 0.7, "choose a seed whose game is still open here"
    assert game.verdict_at(planted_at).is_mistake
    (point,) = [point for point in game.points if point.turn is turn]
    sentence = describe_turning_point(point, NAMES[:2], turn.seat)
    assert sentence.endswith("at the hatch (a choice).")


@pytest.mark.parametrize("seed", [3, 13])
def test_a_planted_pesticides_is_called_luck(seed, monkeypatch):
    usual_roll = event._roll

    def pesticides_on_bob_in_round_9(state):
        if (state.round, state.turn) != (9, 1):
            usual_roll(state)
            return
        state.events.append(Rolled(1, 3))
        for square in squares_in(state.colonies[1].held)[:8]:
            state.events.append(Killed(1, square, state.remove_ants(1, square, 99)))

    monkeypatch.setattr(event, "_roll", pesticides_on_bob_in_round_9)
    game, _ = game_with_planted_move(seed, lambda view: None)
    turn = next(turn for turn in game.turns if (turn.round, turn.seat) == (9, 1))
    assert 0.35 < turn.before[1] < 0.8, "choose a seed whose game is still open here"
    (point,) = [point for point in game.points if point.turn is turn]
    sentence = describe_turning_point(point, NAMES[:2], seat=1)
    assert sentence.startswith("Round 9, bob's turn: bob's chance of winning fell from")
    assert sentence.endswith("It fell most at the roll (luck).")


@pytest.mark.parametrize(("after_trade", "is_named"), [(0.31, True), (0.38, False)])
def test_a_choice_that_mattered_nearly_as_much_as_the_luck_is_named_too(after_trade, is_named):
    turn = ReviewedTurn(round=3, seat=0, start=0, before=[0.5, 0.5])
    turn.add(Part.DRAW, 0, [TurnBegan(0, 3)], [0.4, 0.6])
    turn.add(Part.TRADE, 2, [TurnBegan(0, 3)], [after_trade, 1 - after_trade])
    second = close_second_to(turn.steps[0], turn, seat=0)
    point = TurningPoint(turn, seat=0, step=turn.steps[0], events=[], close_second=second)
    sentence = describe_turning_point(point, NAMES[:2], seat=0)
    assert sentence.endswith("(luck), and nearly as much at the trade (a choice).") == is_named


def test_conceding_is_a_choice():
    game, _ = game_with_planted_move(1, lambda view: view.round == 3 and Concede())
    assert game.points[-1].step.part is Part.CONCESSION


def test_a_hopeless_last_attack_is_not_blamed():
    """Seat 0 trails by six squares that no attack can win, and its last attack is defended."""
    review = review_of(played_record(104004), seat=0)
    last_turn = review.turns[-1]
    assert last_turn.seat == 0
    assert last_turn.swings[0] < -0.08
    (point,) = turning_points([last_turn], review.timeline)
    sentence = describe_turning_point(point, NAMES[:2], seat=0)
    assert sentence.endswith("The expert bot would have made the same move as ann.")


@pytest.mark.parametrize("seed", [924, 930, 942])
def test_the_largest_swing_is_a_turning_point_though_nothing_could_be_played(seed):
    review = review_of(played_record(seed), seat=0)
    largest = max(review.turns, key=lambda turn: abs(turn.swings[0]))
    (point,) = [point for point in review.points if point.turn is largest]
    assert not point.is_choice
    assert "(no choice)" in describe_turning_point(point, NAMES[:2], seat=0)


def test_a_rivals_blunder_is_said_to_have_had_a_better_move():
    """Otherwise it reads as if the reader gained by the rival's hatching."""
    game, planted_at = game_with_planted_move(0, waste_a_brood)
    turn = next(turn for turn in game.turns if turn.stop > planted_at)
    (point,) = [point for point in game.points if point.turn is turn]
    sentence = describe_turning_point(point, NAMES[:2], seat=1 - turn.seat)
    assert sentence.endswith(f"the expert bot's hatch does better for {NAMES[turn.seat]}.")


def test_a_fight_that_expert_would_not_have_bettered_is_not_named_as_a_second_cause():
    review = review_of(played_record(48), seat=0)
    (point,) = [each for each in review.points if (each.turn.round, each.turn.seat) == (5, 0)]
    assert point.close_second is None


def test_a_fall_at_experts_own_move_does_not_suggest_that_expert_had_another():
    review = review_of(played_record(18), seat=0)
    (point,) = [each for each in review.points if (each.turn.round, each.turn.seat) == (6, 0)]
    sentence = describe_turning_point(point, NAMES[:2], seat=0)
    assert sentence.endswith("The expert bot would have made the same move as ann.")
