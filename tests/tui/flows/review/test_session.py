"""What a review finds in a game, and how it words that."""

import asyncio
import re

import pytest

from anthill import Meld
from anthill.bots.proposals import propose
from net.session import History, Home, open_replay
from tests.support.saved_games import played
from tui.flows.review.session import ReviewSession
from tui.flows.saved_games.my_games import prepare_for_review
from tui.prompts.base import Mark
from tui.screen.screens.review import _two_moves


def analysed(path):
    review = ReviewSession(open_replay(path))
    list(review.analyse())
    return review


@pytest.fixture(scope="module")
def lost_game(tmp_path_factory):
    """The record of a game that sam lost, by hatching every brood at home."""
    return asyncio.run(played(home=Home(tmp_path_factory.mktemp("home"))))


@pytest.fixture(scope="module")
def review(lost_game):
    return analysed(lost_game)


def test_the_answer_is_three_sentences_that_end_in_a_habit_with_its_evidence(review):
    assert review.question == "Why it was lost"
    fortune, _, habit = re.split(r"(?<=\.) ", review.answer(to_its_player=True))
    assert fortune.startswith("The yard")
    assert not re.search(r"\d", fortune)
    assert re.fullmatch(
        r"Next time, (spread before|race for).*: you .* \d rounds, .* points.*", habit
    )


def test_nothing_is_called_final_before_it_is_known(lost_game):
    review = ReviewSession(open_replay(lost_game))
    assert "no clear mistake so far" in review.summary()[0]
    assert not review.answer()


def test_the_finished_summary_counts_the_mistakes(review):
    assert re.search(r"\d clear mistakes?\.$", review.summary()[0])


def test_moves_after_a_handover_are_not_the_players(lost_game, monkeypatch):
    review = ReviewSession(open_replay(lost_game))
    decisions = review.decisions
    monkeypatch.setattr(History, "stood_in", lambda _, position: position > decisions[2])
    list(review.analyse())
    assert review.decisions == decisions[:3]
    assert review.verdict_at(decisions[3]) is None
    bots_points = [
        point for point in review.points if point.choice and point.position in decisions[3:]
    ]
    assert bots_points
    assert all("the bot for sam chose" in review.tell(point) for point in bots_points)


def test_a_bots_seat_is_judged_by_its_name(lost_game):
    review = ReviewSession(prepare_for_review(open_replay(lost_game), "Formica"))
    assert "Formica made" in review.summary()[0]


def test_the_board_marks_the_two_moves_and_nothing_else(review):
    mistake = next(
        found
        for found in review.mistakes.values()
        if isinstance(found.played, Meld) and isinstance(found.better, Meld)
    )
    highlights = _two_moves(mistake)
    assert set(highlights.effects) == {square for square, _ in mistake.played.places}
    assert dict(highlights.changes) == dict(mistake.better.places)
    assert Mark.OPEN not in highlights.marks.values()


async def test_a_game_with_no_clear_mistake_still_has_slips_to_learn_from():
    review = analysed(await played(propose, seed=3, rounds=8))
    assert review.kind_of_mistake == "slip"
    assert "no clear mistake" in review.summary()[0]
    assert re.search(r"Next time, .* \d squares?( a time)?\.$", review.answer())
    review.try_again()
    slip = review.mistakes[review.playback.position]
    assert slip.loss >= 1
    assert slip.points < 5
    assert slip.view.round < 7
    assert re.search(r"Yes! It is about \d squares? better", review.compare(slip.better))
