import re

import pytest

from anthill import Ask, Concede, Game, Meld, Options, advise, review
from anthill.board import squares_in
from anthill.events import Killed, Rolled
from anthill.phases import event
from anthill.timeline import Timeline
from tests.tools.games import recorded
from tui.text.review import fortunes, turning_point

QUICK = Options(rounds=12, grace=True, even_yard=True)
NAMES = ["ann", "bob"]


def reviewed(new_game, actions):
    turns = list(review.turns(new_game, actions))
    return turns, review.turning_points(turns, Timeline(new_game(), actions))


def played(seed, meddle):
    """A game between `normal` bots, in which `meddle(view)` may put in one move of its own."""
    game, actions, planted = Game(2, QUICK, seed), [], None
    while game.asked is not None:
        view = game.view(game.asked)
        if planted is None and (action := meddle(view)):
            planted = len(actions)
        else:
            action = advise(view)
        actions.append(action)
        game.apply(action)
    return lambda on_phase=None: Game(2, QUICK, seed, None, on_phase), actions, planted


def test_there_are_chances_after_every_turn_and_they_end_in_the_result():
    turns, points = reviewed(*recorded(["normal"] * 3, 1, QUICK))
    assert [turn.round for turn in turns] == [n for n in range(1, 13) for _ in range(3)]
    assert all(sum(turn.after) == pytest.approx(1) for turn in turns)
    assert sorted(turns[-1].after) == [0, 0, 1] and 1 <= len(points) <= 5


def test_a_turning_point_is_shown_within_its_own_turn():
    causes = set()
    for seed in range(8):
        for point in reviewed(*recorded(["normal"] * 2, seed, QUICK))[1]:
            causes.add(point.cause)
            assert point.turn.start <= point.position < point.turn.stop
    assert causes >= {review.Cause.DRAW, review.Cause.EVENT, review.Cause.GOOD_PLAY}


def test_the_summary_accounts_for_every_ant():
    new_game, actions = recorded(["normal"] * 2, 1, QUICK)
    timeline, (turns, _) = Timeline(new_game(), actions), reviewed(new_game, actions)
    start, end = (timeline.game_at(n).view(0) for n in (0, len(actions)))
    events = [event for turn in turns for event in turn.events]
    for seat in (0, 1):
        told = re.search(
            r"hatched (\d+).*killed (\d+) and fights (\d+)", fortunes(seat, events, end, NAMES)
        )
        hatched, struck, fallen = map(int, told.groups())
        assert start.population(seat) + hatched - struck - fallen == end.population(seat)


def test_a_planted_blunder_is_found_and_called_a_choice():
    def waste_a_brood(view):
        """All of it on the home square, when it could have taken six new ones."""
        good = advise(view)
        if view.round > 8 and isinstance(good, Meld) and len(good.places) >= 6:
            home = max(view.squares(view.seat), key=lambda square: square in (0, 63))
            return Meld(good.cards, good.tokens, ((home, sum(n for _, n in good.places)),))
        return None

    mattered = 0
    for seed in range(24):
        new_game, actions, planted = played(seed, waste_a_brood)
        turns, points = reviewed(new_game, actions)
        turn = planted and next(turn for turn in turns if turn.stop > planted)
        if turn and 0.3 < turn.before[turn.seat] < 0.7:  # in a game that was still open
            mattered += 1
            (point,) = [point for point in points if point.turn is turn]
            assert (point.cause, point.position) == (review.Cause.MISTAKE, planted)
            assert "a choice" in turning_point(point, NAMES)
    assert mattered >= 2


def test_a_planted_pesticides_is_called_luck(monkeypatch):
    usual = event._roll

    def pesticides_on_bob_in_round_9(state):
        if (state.round, state.turn) != (9, 1):
            return usual(state)
        state.events.append(Rolled(1, 3))
        for square in squares_in(state.colonies[1].held)[:8]:
            state.events.append(Killed(1, square, state.remove_ants(1, square, 99)))
        return None

    monkeypatch.setattr(event, "_roll", pesticides_on_bob_in_round_9)
    mattered = 0
    for seed in range(16):
        turns, points = reviewed(*played(seed, lambda _: None)[:2])
        turn = next(turn for turn in turns if (turn.round, turn.seat) == (9, 1))
        if 0.35 < turn.before[1] < 0.8:
            mattered += 1
            (point,) = [point for point in points if point.turn is turn]
            assert turning_point(point, NAMES).startswith("Round 9, luck: Pesticides cost bob")
    assert mattered >= 2


def test_experts_own_moves_are_never_mistakes_however_they_turn_out():
    new_game, actions = recorded(["expert"] * 2, 3, QUICK)
    timeline, judged = Timeline(new_game(), actions), 0
    for position, action in enumerate(actions):
        view = timeline.game_at(position).view(timeline.asked[position])
        if view.ask is not Ask.TRADE and (found := review.verdict(view, action)):
            judged += 1
            assert found.cost == 0
    assert judged > 20


def test_conceding_is_a_choice():
    new_game, actions, _ = played(1, lambda view: view.round == 3 and Concede())
    assert reviewed(new_game, actions)[1][-1].cause is review.Cause.CONCESSION
