"""Which turns decided a game, and the cause that each is given."""

import re

import pytest

from anthill import Concede, Meld, advise
from anthill.board import squares_in
from anthill.bots.proposals import propose
from anthill.events import Drew, Fought, Killed, Rolled
from anthill.phases import event
from anthill.review import course
from anthill.review.course import Cause
from anthill.review.turning_points import turning_points
from anthill.review.verdicts import Verdict
from tests.support.reviewed_games import (
    NAMES,
    blitz_game,
    game_with_planted_move,
)
from tui.text import review as text


def test_a_game_has_from_one_to_five_turning_points():
    assert 1 <= len(blitz_game(1, players=3).points) <= 5


def test_luck_is_a_named_draw_roll_or_answer_and_no_proposed_move_is_praised():
    causes = set()
    for game in (blitz_game(1), blitz_game(2), blitz_game(5)):
        for point in game.points:
            causes.add(point.cause)
            assert point.turn.start <= point.position <= point.turn.stop
            if point.cause is Cause.GOOD_MOVE:
                assert game.actions[point.position] != propose(point.choice.view)
            elif not point.cause.is_choice:
                named = {Cause.ROLL: Rolled, Cause.ANSWER: Fought}.get(point.cause, Drew)
                assert any(isinstance(happened, named) for happened in point.events)
    assert causes >= {Cause.DRAW, Cause.MISTAKE}


def waste_a_brood(view):
    """Put a whole brood on one square, when it could have taken five new ones."""
    good = advise(view)
    if view.round > 6 and isinstance(good, Meld) and len(good.places) >= 5:
        home = max(view.squares(view.seat), key=lambda square: square in (0, 63))
        brood = sum(ants for _, ants in good.places)
        return Meld(good.cards, good.tokens, ((home, brood),))
    return None


@pytest.mark.parametrize("seed", [0, 4])
def test_a_planted_blunder_is_found_and_called_a_choice_with_its_reason(seed):
    game, planted_at = game_with_planted_move(seed, waste_a_brood)
    turn = next(turn for turn in game.turns if turn.stop > planted_at)
    assert 0.4 < turn.before[turn.seat] < 0.7, "choose a seed whose game is still open here"
    sentence = text.describe_verdict(game.verdict_at(planted_at), NAMES)
    assert re.search(r"A mistake.*it takes \d squares, not none", sentence)
    (point,) = [point for point in game.points if point.position == planted_at]
    assert point.cause is Cause.MISTAKE
    assert "a choice" in text.describe_turning_point(point, NAMES)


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
    sentence = text.describe_turning_point(point, NAMES)
    assert sentence.startswith("Round 9, luck: bob rolled Pesticides, and that cost bob")


def test_a_mistake_does_not_explain_a_turn_that_the_better_move_would_not_have_saved():
    turns = blitz_game(0).turns
    timeline = blitz_game(0).timeline
    turn = min(turns[:-1], key=lambda turn: turn.swings[turn.seat])
    position = next(n for n in range(turn.start, turn.stop) if timeline.asked[n] == turn.seat)
    game = timeline.game_at(position)
    found = Verdict(
        game.view(turn.seat), timeline.actions[position], propose(game.view(turn.seat)), 50
    )
    spared = course.chances_after(game, found.better, whole_turn=True)[turn.seat]

    def both_chances(own):
        return [own, 1 - own] if turn.seat == 0 else [1 - own, own]

    def causes(ends_on):
        before = both_chances(ends_on + 0.1)
        after = both_chances(ends_on)
        fallen = course.ReviewedTurn(turn.round, turn.seat, position, before, stop=position + 1)
        fallen.add(Cause.PLAY, position + 1, [], after)
        return [point.cause for point in turning_points([fallen], timeline, lambda _: found)]

    assert causes(spared - 0.1) == [Cause.MISTAKE]
    assert causes(spared - 0.02) == []


def test_conceding_is_a_choice():
    game, _ = game_with_planted_move(1, lambda view: view.round == 3 and Concede())
    assert game.points[-1].cause is Cause.CONCESSION
