"""Moving through a review in plain mode."""

import pytest

from net.session import History, Replay
from tests.support.plain import FakeKeyboard
from tests.tools.recount import played_record
from tui.flows.review.session import ReviewSession
from tui.plain.review import PlainReview


@pytest.fixture
def review():
    """A review, not yet analysed, of a game whose very first decision is a mistake."""
    history = History.of(played_record(19))
    return ReviewSession(Replay(history, [0, 1], torn=False, own_seats=[0]))


async def output_of(review, *commands):
    keyboard = FakeKeyboard()
    keyboard.type([*commands, "quit"])
    lines = []
    await PlainReview(review, keyboard, lines.append, may_play=False).run()
    return lines


async def test_each_mistake_is_reached_once_from_the_first_decision_on(review):
    lines = await output_of(review, *["mistake"] * len(review.decisions))
    costs = [line for line in lines if "cost about" in line]
    assert len(costs) == len(review.mistakes)
    assert costs[0].startswith("Round 1: ann's discard")


@pytest.mark.parametrize(("commands", "is_told"), [(["point"], True), (["mistake"], False)])
async def test_expert_says_when_it_has_to_go_elsewhere_for_a_mistake(review, commands, is_told):
    lines = await output_of(review, *commands, "expert")
    assert any("no mistake here" in line for line in lines) == is_told
