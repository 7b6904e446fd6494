"""The chances of winning, turn by turn."""

import pytest

from anthill import Game, Options
from anthill.events import Drew, Fought, Hatched, Rolled
from anthill.review import course
from anthill.review.course import Part
from tests.support.reviewed_games import (
    blitz_game,
)


def test_there_are_chances_after_every_turn():
    turns = blitz_game(1, players=3).turns
    assert [turn.round for turn in turns] == [n for n in range(1, 11) for _ in range(3)]
    assert all(sum(turn.after) == pytest.approx(1) for turn in turns)


def test_the_chances_end_in_the_result():
    assert sorted(blitz_game(1, players=3).turns[-1].after) == [0, 0, 1]


def test_each_card_is_put_down_to_what_drew_it():
    reshuffles = 0
    for game in (blitz_game(0), blitz_game(1)):
        for turn in game.turns:
            draw, *later = turn.steps
            assert draw.part is Part.DRAW
            assert sum(len(event.cards) for event in draw.events if isinstance(event, Drew)) <= 3
            assert not any(isinstance(event, Rolled) for event in draw.events)
            rolls = [step for step in later if step.part is Part.ROLL]
            assert all(isinstance(step.events[0], Rolled) for step in rolls)
            deck = game.timeline.game_at(max(0, turn.start - 1)).view(0).deck
            reshuffles += deck < 3
    assert reshuffles


def test_the_yard_is_judged_apart_from_the_cards_and_the_order_of_play():
    setups = []
    for first in (0, 1):
        Game(2, Options().with_preset("blitz", 2), 10, first, lambda s: setups.append(s.copy()))
    one = setups[0]
    other = setups[0].copy()
    other.first = 1 - one.first
    other.colonies[0].hand = one.colonies[1].hand
    other.colonies[1].hand = one.colonies[0].hand
    assert course.yard_chances(one) == course.yard_chances(other)
    assert course.chances(one) != course.chances(other)


def test_every_fight_and_brood_is_in_the_step_of_its_phase():
    turns = blitz_game(1, players=3).turns
    timeline = blitz_game(1, players=3).timeline
    for kind, part in ((Fought, Part.FIGHT), (Hatched, Part.HATCH)):
        steps = [step for turn in turns for step in turn.steps if step.part is part]
        told = [e for step in steps for e in step.events if isinstance(e, kind)]
        assert told == [e for each in timeline.events for e in each if isinstance(e, kind)] != []
