"""When a count becomes advice."""

import pytest

from anthill import Ask, Attack, Pass
from anthill.insight import squares_cleared_by
from anthill.review.habits import Decision, Opportunity, Tally, advice
from tests.support.reviewed_games import blitz_game


@pytest.fixture(scope="module")
def capture():
    """A view in which a square can be cleared, and an attack that clears it."""
    timeline = blitz_game(0).timeline
    for position, action in enumerate(timeline.actions):
        view = timeline.game_at(position).view(timeline.asked[position])
        if (
            view.ask is Ask.FIGHT
            and isinstance(action, Attack)
            and squares_cleared_by(view, action)
        ):
            return view, action
    raise AssertionError("choose a game that has a capture")


def test_chances_that_expert_would_have_taken_are_counted(capture):
    view, attack = capture
    decisions = [Decision(view, attack, attack, 0), *[Decision(view, Pass(), attack, 4)] * 2]
    assert advice(decisions) == [Tally(Opportunity.CLEAR, 3, 1, (view.round,))]


def test_nothing_is_said_if_expert_would_have_let_most_of_them_go_too(capture):
    view, attack = capture
    decisions = [Decision(view, Pass(), attack, 9), Decision(view, Pass(), Pass(), 0)]
    assert advice(decisions) == []


def test_nothing_is_said_of_lapses_that_cost_next_to_nothing(capture):
    view, attack = capture
    assert advice([Decision(view, Pass(), attack, 1)] * 10) == []
