"""What a review finds in a game, and how it words that."""

import asyncio
import re
from random import Random

import pytest

from anthill import Meld, Pass
from anthill.bots.expert import ExpertBot
from anthill.review.comparison import Fact
from net.errors import RefusedError
from net.session import History, Home, open_replay
from tests.support.saved_games import played
from tests.tools.recount import played_record, review_of
from tui.flows.review.session import ReviewSession
from tui.flows.saved_games.my_games import prepare_for_review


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


def test_the_verdict_is_three_short_lines_that_end_in_a_count(review):
    luck, swing, count = review.verdict_lines(to_its_player=True)
    assert "cards and dice" in luck
    assert re.fullmatch(
        r"Turning point \d, \S+ turn in round \d+: your chance went from \d+% to \d+%.", swing
    )
    assert re.search(r"ou hatched enough ants to take \d+ empty squares, and took none", count)


def test_the_biggest_swing_is_always_one_of_the_turning_points(lost_game):
    review = analysed(lost_game)
    review.points = []
    assert not any("chance went" in line for line in review.verdict_lines())


def test_advice_leaves_out_the_rounds_in_which_the_game_was_decided(review):
    tallies, last_round = review.advice
    counted = [turn for turn in review.turns if turn.round <= last_round]
    assert len(counted) < len(review.turns)
    assert min(turn.before[review.seat] for turn in counted) >= 0.05
    assert max(tallies[0].missed_rounds) <= last_round


def test_nothing_is_called_final_before_it_is_known(lost_game):
    review = ReviewSession(open_replay(lost_game))
    assert "No clear mistake was found so far." in review.summary()
    assert not review.verdict_lines()


def test_the_summary_lists_the_mistakes_without_their_answers_or_costs(review):
    summary = "\n".join(review.summary())
    assert re.search(r"\d clear mistakes: the hatch in round \d", summary)
    assert not re.search("Expert:|percentage", summary)


def test_moves_after_a_handover_are_not_the_players(lost_game, monkeypatch):
    decisions = ReviewSession(open_replay(lost_game)).decisions
    monkeypatch.setattr(History, "stood_in", lambda _, position: position > decisions[2])
    review = ReviewSession(open_replay(lost_game))
    list(review.analyse())
    assert review.decisions == decisions[:3]
    assert review.verdict_at(decisions[3]) is None
    assert set(review.mistakes) <= set(decisions[:3])


def test_a_bots_seat_is_judged_by_its_name(lost_game):
    review = ReviewSession(prepare_for_review(open_replay(lost_game), "Formica"))
    assert "# Formica's mistakes" in review.summary()


def test_a_comparison_has_each_move_on_a_board_of_its_own(review):
    position, mistake = next(
        (position, found)
        for position, found in review.mistakes.items()
        if isinstance(found.played, Meld) and isinstance(found.better, Meld)
    )
    review.playback.go_to(position)
    played, experts = review.compare().moves
    for move, shown in ((mistake.played, played), (mistake.better, experts)):
        gains = [
            new - old for old, new in zip(mistake.view.ants, shown.outcome.view.ants, strict=True)
        ]
        assert {square: gain for square, gain in enumerate(gains) if gain} == dict(move.places)


def test_a_mistake_never_costs_more_than_the_chance_that_the_chart_gave(review):
    for position, mistake in review.mistakes.items():
        turn = next(turn for turn in review.turns if turn.stop > position)
        assert mistake.points <= round(100 * max(step.before[review.seat] for step in turn.steps))


def test_a_second_try_gets_its_own_column_unless_it_is_one_of_the_two(review):
    review.try_again()
    mistake = review.mistakes[review.playback.position]
    assert review.compare(mistake.better).second_try.startswith("Yes!")
    assert [move.title for move in review.compare(Pass()).moves] == ["Played", "Expert", "Your try"]


async def test_a_game_with_no_mistake_gets_no_advice_and_no_try():
    expert = ExpertBot(Random(0))
    review = analysed(
        await played(lambda view: expert.choose(view._replace(offers_left=0)), rounds=3)
    )
    assert review.advice.tallies == []
    with pytest.raises(RefusedError, match="No clear mistake"):
        review.try_again()


def test_advice_goes_on_counting_if_a_lost_game_opens_up_again():
    review = review_of(played_record(115015), seat=0)
    chance_by_round = {turn.round: turn.before[0] for turn in review.turns}
    assert min(turn.before[0] for turn in review.turns if turn.round <= 4) < 0.05
    assert chance_by_round[6] > 0.05
    assert review.advice.last_round >= 5


def test_a_fall_at_a_sound_choice_is_not_left_to_look_like_a_blunder():
    review = review_of(played_record(126015), seat=0)
    (point,) = [each for each in review.points if (each.turn.round, each.turn.seat) == (4, 0)]
    headline, *_ = review.tell(point)
    assert headline.endswith("in the fight (a choice). No move in that turn was a clear mistake.")


def test_an_offer_is_compared_with_making_none_and_not_with_a_later_discard():
    review = review_of(played_record(137011), seat=0)
    review.go_to_mistake()
    comparison = review.compare()
    played, experts = comparison.moves
    assert played.description.startswith("Offer")
    assert experts.description == "Make no offer."
    assert experts.outcome.view.hand == comparison.view.hand


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("seed", [0, 6, 12, 18])
def test_the_summary_names_a_swing_towards_the_result(seed, seat):
    review = review_of(played_record(seed), seat)
    swing = re.search(r"from (\d+)% to (\d+)%", " ".join(review.verdict_lines()))
    before, after = map(int, swing.groups())
    has_won = review.turns[-1].after[seat] == 1
    assert (after > before) == has_won


@pytest.mark.parametrize("seed", [45, 48])
def test_the_summary_names_no_swing_that_was_later_undone(seed):
    review = review_of(played_record(seed), seat=0)
    summary = " ".join(review.verdict_lines())
    for number, point in enumerate(review.points, start=1):
        later_turns = review.turns[review.turns.index(point.turn) :]
        are_above = {turn.after[0] > point.turn.before[0] for turn in later_turns}
        if len(are_above) > 1:
            assert f"Turning point {number}" not in summary


def test_losses_to_events_are_not_singled_out_if_a_rivals_were_heavier():
    review = review_of(played_record(6), seat=0)
    own, rivals = [totals.ants_lost_to_events for totals in review.totals]
    assert 10 <= own < rivals
    assert "events cost" not in review.verdict_lines()[0]


def test_a_move_that_leaves_the_game_all_but_won_is_no_mistake():
    review = review_of(played_record(33), seat=0)
    assert any(verdict.is_mistake for verdict in review.verdicts.values())
    for position, mistake in review.mistakes.items():
        _, step = review._step_at(position)
        assert mistake.points + round(100 * step.after[0]) <= 100


def test_an_offers_comparison_says_that_it_was_accepted_and_what_it_left():
    review = review_of(played_record(137011), seat=0)
    review.go_to_mistake()
    comparison = review.compare()
    assert "The offer was accepted." in comparison.limits
    assert Fact.MELD_CARDS in [row.fact for row in comparison.rows]


def test_the_summary_does_not_single_out_a_turn_that_expert_would_not_have_bettered():
    review = review_of(played_record(54), seat=0)
    (point,) = [each for each in review.points if (each.turn.round, each.turn.seat) == (7, 0)]
    assert "would have fallen too" in review.tell(point)[0]
    assert "ann's turn in round 7" not in " ".join(review.verdict_lines())
