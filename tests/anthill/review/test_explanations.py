"""The review's sentences are true of the games that they describe."""

import re

import pytest

from anthill import Ask, Game, Options
from anthill.events import Hatched, Killed, Traded
from anthill.review import course, verdicts
from anthill.review.course import Cause
from anthill.review.turning_points import TurningPoint
from anthill.review.verdicts import NOISE_POINTS
from anthill.state import Phase
from tests.support.reviewed_games import (
    NAMES,
    ReviewedGame,
    blitz_game,
    first_mistake,
)
from tests.tools.games import recorded
from tui.text import reasons, words
from tui.text import review as text
from tui.text.habits import Habit


def test_the_summary_accounts_for_every_ant():
    timeline = blitz_game(1).timeline
    start, end = (timeline.game_at(n).view(0) for n in (0, len(timeline.actions)))
    events = [event for each in timeline.events for event in each]
    for seat in (0, 1):
        sentence = text.describe_totals(seat, events, end, NAMES)
        counts = re.search(r"hatched (\d+).*lost: (\d+) to events and (\d+) in", sentence).groups()
        hatched, struck, fallen = map(int, counts)
        assert start.population(seat) + hatched - struck - fallen == end.population(seat)


def unconfirmed_verdicts(monkeypatch):
    """Yield the verdicts of a few games without their points, which are slow to work out."""
    monkeypatch.setattr(verdicts, "advantage", lambda *_: 0)
    for seed in range(3):
        yield from ReviewedGame(*recorded(["normal"] * 2, seed, "blitz")).verdicts()


def test_a_reason_is_true_of_the_better_move_and_not_of_the_one_played(monkeypatch):
    checked = set()
    for game, found in unconfirmed_verdicts(monkeypatch):
        view = found.view
        better = found.better
        worse = found.played
        reverse = {difference.text for difference in reasons.differences(view, worse, better)}
        for reason in (difference.text for difference in reasons.differences(view, better, worse)):
            assert reason not in reverse
            if view.ask is Ask.NEST and (match := re.match(r"it takes (\d+) square", reason)):
                assert sum(not view.ants[square] for square, _ in better.places) == int(match[1])
            elif match := re.match(r"it hatches (\d+)", reason):
                assert view.brood(better.cards, better.tokens) == int(match[1])
            elif match := re.match(r"it drops (.*), with no enemy", reason):
                assert match[1] == words.cards(
                    c for c in better.cards if c not in worse.cards and c.kind.name == "FIGHT"
                )
            elif match := re.match(r"it has (Fight \d+) ready", reason):
                assert match[1] in map(words.card, game.view(view.seat).hand)
            elif match := re.match(r"it cuts an overrun.* (\d) squares to (\d|none)$", reason):
                assert int(match[1]) > max(1, int(match[2].replace("none", "0")))
            checked.add(match and match.re)
    assert len(checked - {None}) == 5


def test_what_is_called_a_mistake_is_worth_more_than_the_noise_as_printed():
    found = first_mistake()
    assert f"about {found.points} points" in text.describe_verdict(found, NAMES)
    assert found.points > NOISE_POINTS
    for loss, phrase in ((0.9, "too close to call"), (1, "too small to be a mistake")):
        assert phrase in text.describe_verdict(
            found._replace(points=NOISE_POINTS, loss=loss), NAMES
        )


def test_only_accepting_a_rivals_offer_is_a_lapse_of_the_habit_about_offers():
    game = Game(2, Options().with_preset("blitz", 2), 0)
    offerer = game.asked
    rival = 1 - game.asked
    before = [game.view(seat) for seat in range(2)]
    swapped = [before[0]._replace(hand=()), before[1]._replace(hand=())]
    habits = {
        seat: {each.habit for each in reasons.against_a_trade(seat, before, swapped, NAMES)}
        for seat in range(2)
    }
    assert habits == {offerer: {None}, rival: {Habit.TRADES}}


def test_a_turn_with_no_one_cause_is_told_by_the_parts_that_moved_the_chances():
    turn = course.ReviewedTurn(7, 1, 0, [0.7, 0.3])
    last = course.ReviewedTurn(8, 0, 4, [0, 1])
    turn.add(Cause.PLAY, 1, [Traded(1, 0, 1, 1, None)], [0.69, 0.31])
    turn.add(Cause.PLAY, 2, [], [0.45, 0.55])
    turn.add(Cause.ROLL, 2, [Killed(0, 4, 3), Killed(1, 9, 12)], [0.4, 0.6], Phase.EVENT)
    turn.add(Cause.PLAY, 4, [Hatched(1, None, 5)], [0.1, 0.9], Phase.NEST)
    assert text.describe_deciding_turn([turn, last], [], 0, NAMES[:2]) == (
        "It turned in round 7, from the cards kept and the hatching in bob's turn, in which the "
        "roll cost ann 3 ants: ann went from 70% to 10%."
    )


def test_the_answer_names_what_moved_this_seats_chance_and_no_fight_that_never_was():
    turn = course.ReviewedTurn(7, 1, 0, [0.3, 0.1, 0.6])
    last = course.ReviewedTurn(8, 2, 4, [0, 1, 0])
    turn.add(Cause.PLAY, 1, [], [0.2, 0.1, 0.7], Phase.FIGHT)
    turn.add(Cause.PLAY, 2, [], [0.1, 0.1, 0.8], Phase.NEST)
    turn.add(Cause.RESUPPLY, 2, [], [0.1, 0.6, 0.3], Phase.SCOUT)
    points = [TurningPoint(turn, Cause.RESUPPLY, 2)]
    ann, bob = (text.describe_deciding_turn([turn, last], points, seat, NAMES) for seat in range(2))
    assert "from the lack of an attack and the lack of a brood in bob's turn: ann went" in ann
    assert "when bob drew well as the turn ended: bob went from 10% to 60%" in bob


@pytest.mark.parametrize(("worth", "is_a_cause"), [(0.2, False), (0.6, True)])
def test_a_slight_difference_is_not_given_as_the_cause_or_made_a_habit(
    monkeypatch, worth, is_a_cause
):
    found = first_mistake()
    stack = reasons.Difference(worth, "its stack is larger", Habit.FRONT)
    monkeypatch.setattr(reasons, "differences", lambda *_: [stack])
    hedge = "" if is_a_cause else "it is not clear why, though "
    assert text.describe_verdict(found, NAMES).endswith(f": {hedge}its stack is larger.")
    assert text.habit_to_change([found], "ann", NAMES).startswith("Next time") == is_a_cause


def test_luck_that_is_a_little_between_two_is_a_lot_among_four():
    assert (
        text.describe_luck(None, -0.22, "ann", 2) == "The draws and dice went a little against ann."
    )
    assert (
        text.describe_luck(None, -0.22, "ann", 4) == "The draws and dice went clearly against ann."
    )
