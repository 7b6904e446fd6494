import re
from functools import cache
from random import Random

import pytest

from anthill import Accept, Ask, Concede, Game, Meld, Offer, Options, Pass, advise, insight
from anthill.board import squares_in
from anthill.bots.proposals import propose
from anthill.events import Drew, Fought, Hatched, Killed, Rolled, Traded
from anthill.phases import event
from anthill.review import course
from anthill.review.course import Cause
from anthill.review.turning_points import TurningPoint, turning_points
from anthill.review.verdicts import NOISE, Verdict, played_out, verdict
from anthill.state import Phase
from anthill.timeline import Timeline
from anthill.view import view_of
from tests.tools.games import recorded
from tui.text import reasons, words
from tui.text import review as text
from tui.text.habits import Habit

QUICK = Options(rounds=12, grace=True, even_yard=True)
NAMES = ["ann", "bob", "cy"]


def reviewed(new_game, actions):
    turns, timeline = list(course.turns(new_game, actions)), Timeline(new_game(), actions)

    def verdict_at(n):
        return verdict(timeline.game_at(n), *actions[n : n + 2])

    return turns, turning_points(turns, timeline, verdict_at), timeline


@cache
def blitz(seed, players=2):
    return reviewed(*recorded(["normal"] * players, seed, "blitz"))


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
    turns, points, _ = blitz(1, players=3)
    assert [turn.round for turn in turns] == [n for n in range(1, 11) for _ in range(3)]
    assert all(sum(turn.after) == pytest.approx(1) for turn in turns)
    assert sorted(turns[-1].after) == [0, 0, 1] and 1 <= len(points) <= 5


def test_luck_is_a_named_draw_roll_or_answer_and_no_proposed_move_is_praised():
    causes = set()
    for _, points, timeline in map(blitz, range(6)):
        for point in points:
            causes.add(point.cause)
            assert point.turn.start <= point.position <= point.turn.stop
            if point.cause is Cause.GOOD_MOVE:
                assert timeline.actions[point.position] != propose(point.choice.view)
            elif not point.cause.is_choice:
                named = {Cause.ROLL: Rolled, Cause.ANSWER: Fought}.get(point.cause, Drew)
                assert any(isinstance(each, named) for each in point.events)
    assert causes >= {Cause.DRAW, Cause.MISTAKE}


def test_each_card_is_put_down_to_what_drew_it():
    reshuffles = 0
    for turns, _, timeline in map(blitz, range(4)):
        for turn in turns:
            draw, *later = turn.steps
            assert draw.cause is Cause.DRAW
            drawn = [len(e.cards) for e in draw.events if isinstance(e, Drew)]
            assert sum(drawn) <= 3 and not any(isinstance(e, Rolled) for e in draw.events)
            assert all(isinstance(s.events[0], Rolled) for s in later if s.cause is Cause.ROLL)
            deck = timeline.game_at(max(0, turn.start - 1)).view(0).deck
            reshuffles += deck < 3
    assert reshuffles


def test_the_yard_is_judged_apart_from_the_cards_and_the_order_of_play():
    setups = []
    for first in (0, 1):
        Game(2, Options().with_preset("blitz", 2), 10, first, lambda s: setups.append(s.copy()))
    one, other = setups[0], setups[0].copy()
    other.first = 1 - one.first
    other.colonies[0].hand, other.colonies[1].hand = one.colonies[1].hand, one.colonies[0].hand
    assert course.yard_chances(one) == course.yard_chances(other)
    assert course.chances(one) != course.chances(other)


def test_the_summary_accounts_for_every_ant():
    timeline = blitz(1)[2]
    start, end = (timeline.game_at(n).view(0) for n in (0, len(timeline.actions)))
    events = [event for each in timeline.events for event in each]
    for seat in (0, 1):
        told = text.fortunes(seat, events, end, NAMES)
        counts = re.search(r"hatched (\d+).*lost: (\d+) to events and (\d+) in", told).groups()
        hatched, struck, fallen = map(int, counts)
        assert start.population(seat) + hatched - struck - fallen == end.population(seat)


def waste_a_brood(view):
    """All of it on one square, when it could have taken five new ones."""
    good = advise(view)
    if view.round > 6 and isinstance(good, Meld) and len(good.places) >= 5:
        home = max(view.squares(view.seat), key=lambda square: square in (0, 63))
        return Meld(good.cards, good.tokens, ((home, sum(n for _, n in good.places)),))
    return None


def test_a_planted_blunder_is_found_and_called_a_choice_with_its_reason():
    turned = 0
    for seed in range(24):
        new_game, actions, planted = played(seed, waste_a_brood)
        turn = planted and next(t for t in course.turns(new_game, actions) if t.stop > planted)
        if turn and 0.4 < turn.before[turn.seat] < 0.7:
            _, points, timeline = reviewed(new_game, actions)
            found = verdict(timeline.game_at(planted), actions[planted])
            assert re.search(
                r"A mistake.*it takes \d squares, not none", text.verdict(found, NAMES)
            )
            for point in (point for point in points if point.position == planted):
                turned += 1
                assert point.cause is Cause.MISTAKE and "a choice" in text.turning_point(
                    point, NAMES
                )
        if turned == 2:
            break
    assert turned == 2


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
    for seed in range(24):
        game = played(seed, lambda _: None)[:2]
        turn = next(turn for turn in course.turns(*game) if (turn.round, turn.seat) == (9, 1))
        if 0.35 < turn.before[1] < 0.8:
            mattered += 1
            (point,) = [point for point in reviewed(*game)[1] if point.turn.start == turn.start]
            told = text.turning_point(point, NAMES)
            assert told.startswith("Round 9, luck: bob rolled Pesticides, and that cost bob")
        if mattered == 2:
            break
    assert mattered == 2


def verdicts(timeline):
    for n, action in enumerate(timeline.actions):
        game = timeline.game_at(n)
        if found := verdict(game, action, *timeline.actions[n + 1 : n + 2]):
            yield game, found


@cache
def blitz_verdicts():
    return [pair for seed in range(3) for pair in verdicts(blitz(seed)[2])]


def test_experts_own_moves_are_never_mistakes_however_they_turn_out():
    new_game, actions = recorded(["expert"] * 2, 3, "blitz")
    judged = [found for _, found in verdicts(Timeline(new_game(), actions)) if not found.trade]
    assert len(judged) > 20 and {(found.points, found.loss) for found in judged} == {(0, 0)}


def test_a_reason_is_true_of_the_better_move_and_not_of_the_one_played():
    checked = set()
    for game, found in blitz_verdicts():
        view, better, worse = found.view, found.better, found.played
        reverse = {each.text for each in reasons.differences(view, worse, better)}
        for said in (each.text for each in reasons.differences(view, better, worse)):
            assert said not in reverse
            if view.ask is Ask.NEST and (match := re.match(r"it takes (\d+) square", said)):
                assert sum(not view.ants[square] for square, _ in better.places) == int(match[1])
            elif match := re.match(r"it hatches (\d+)", said):
                assert view.brood(better.cards, better.tokens) == int(match[1])
            elif match := re.match(r"it drops (.*), with no enemy", said):
                assert match[1] == words.cards(
                    c for c in better.cards if c not in worse.cards and c.kind.name == "FIGHT"
                )
            elif match := re.match(r"it has (Fight \d+) ready", said):
                assert match[1] in map(words.card, game.view(view.seat).hand)
            elif match := re.match(r"it cuts an overrun.* (\d) squares to (\d|none)$", said):
                assert int(match[1]) > max(1, int(match[2].replace("none", "0")))
            checked.add(match and match.re)
    assert len(checked - {None}) == 5


def test_what_is_called_a_mistake_is_worth_more_than_the_noise_as_printed():
    found = next(found for _, found in verdicts(blitz(0)[2]) if found.is_mistake)
    assert f"about {found.points} points" in text.verdict(found, NAMES) and found.points > NOISE
    for loss, said in ((0.9, "too close to call"), (1, "too small to be a mistake")):
        assert said in text.verdict(found._replace(points=NOISE, loss=loss), NAMES)


def test_a_mistakes_size_owes_nothing_to_the_hidden_hands():
    found = next(found for _, found in verdicts(blitz(0)[2]) if found.is_mistake)
    deals = (Game.from_view(found.view, Random(seed)) for seed in range(2))
    assert [verdict(deal, found.played).points for deal in deals] == [found.points] * 2


def test_near_the_end_no_mistake_is_named_that_could_not_change_the_result():
    late = 0
    for game, found in blitz_verdicts():
        if found.view.round >= found.view.options.rounds - 1:
            late += 1
            if found.is_mistake:
                assert played_out(game, [found.better]) > played_out(game, [found.played])
    assert late > 10


def test_a_bad_trade_is_a_mistake_from_either_seat_and_is_marked_as_hindsight():
    flagged = set()
    for seed in range(30):
        game = Game(2, Options().with_preset("blitz", 2), seed)
        view, rng = game.view(game.asked), Random(seed)
        wanted = rng.choice(game.view(1 - view.seat).hand)
        offer = Offer(1 - view.seat, tuple(sorted(rng.sample(view.hand, 2))), wanted.kind, 1)
        offering = verdict(game, offer, Accept(wanted))
        assert verdict(game, offer, Pass()) is None
        game.apply(offer)
        for found in (offering, verdict(game, Accept(wanted))):
            if found.is_mistake:
                assert text.verdict(found, NAMES).startswith("In hindsight, a mistake")
                flagged.add(type(found.played))
    assert flagged == {Offer, Accept}


def test_only_accepting_a_rivals_offer_is_a_lapse_of_the_habit_about_offers():
    game = Game(2, Options().with_preset("blitz", 2), 0)
    offerer, rival = game.asked, 1 - game.asked
    before = [game.view(seat) for seat in range(2)]
    swapped = [before[0]._replace(hand=()), before[1]._replace(hand=())]
    habits = {
        seat: {each.habit for each in reasons.against_a_trade(seat, before, swapped, NAMES)}
        for seat in range(2)
    }
    assert habits == {offerer: {None}, rival: {Habit.TRADES}}


def test_a_kept_meld_is_counted_with_the_tokens_and_rain_that_it_will_meet(monkeypatch):
    def rain_once_and_nothing_else(state):
        if (state.round, state.turn) == (6, 1):
            state.rain = state.turn

    monkeypatch.setattr(event, "_roll", rain_once_and_nothing_else)
    ends = []
    game = Game(3, QUICK, 2, None, lambda state: ends.append(state.copy()))
    while game.asked is not None:
        game.apply(advise(game.view(game.asked)))
    seen = set()
    for n, end in enumerate(ends):
        for seat in range(3) if end.phase in (Phase.WORKER, Phase.FIGHT, Phase.NEST) else ():
            # Nothing pays between the end of a seat's fights and its hatching.
            then = next((e for e in ends[n:] if (e.turn, e.phase) == (seat, Phase.FIGHT)), None)
            if then is None or (end.rain is None and then.rain is not None):
                continue
            now, then = view_of(end, seat), view_of(then, seat)
            if now.colonies[seat].held == then.colonies[seat].held:
                foreseen = insight.at_next_hatching(now)
                assert (foreseen.tokens, foreseen.rain) == (then.tokens, then.rain)
                seen.add((now.rain, then.rain, now.tokens == then.tokens))
    assert {(True, True, False), (True, False, False), (False, False, True)} <= seen


def test_a_turn_with_no_one_cause_is_told_by_the_parts_that_moved_the_chances():
    turn, last = course.ReviewedTurn(7, 1, 0, [0.7, 0.3]), course.ReviewedTurn(8, 0, 4, [0, 1])
    turn.add(Cause.PLAY, 1, [Traded(1, 0, 1, 1, None)], [0.69, 0.31])
    turn.add(Cause.PLAY, 2, [], [0.45, 0.55])
    turn.add(Cause.ROLL, 2, [Killed(0, 4, 3), Killed(1, 9, 12)], [0.4, 0.6], Phase.EVENT)
    turn.add(Cause.PLAY, 4, [Hatched(1, None, 5)], [0.1, 0.9], Phase.NEST)
    assert text.what_decided([turn, last], [], 0, NAMES[:2]) == (
        "It turned in round 7, from the cards kept and the hatching in bob's turn, in which the "
        "roll cost ann 3 ants: ann went from 70% to 10%."
    )


def test_the_answer_names_what_moved_this_seats_chance_and_no_fight_that_never_was():
    turn, last = (
        course.ReviewedTurn(7, 1, 0, [0.3, 0.1, 0.6]),
        course.ReviewedTurn(8, 2, 4, [0, 1, 0]),
    )
    turn.add(Cause.PLAY, 1, [], [0.2, 0.1, 0.7], Phase.FIGHT)
    turn.add(Cause.PLAY, 2, [], [0.1, 0.1, 0.8], Phase.NEST)
    turn.add(Cause.RESUPPLY, 2, [], [0.1, 0.6, 0.3], Phase.SCOUT)
    points = [TurningPoint(turn, Cause.RESUPPLY, 2)]
    ann, bob = (text.what_decided([turn, last], points, seat, NAMES) for seat in range(2))
    assert "from the lack of an attack and the lack of a brood in bob's turn: ann went" in ann
    assert "when bob drew well as the turn ended: bob went from 10% to 60%" in bob


@pytest.mark.parametrize(("worth", "is_a_cause"), [(0.2, False), (0.6, True)])
def test_a_slight_difference_is_not_given_as_the_cause_or_made_a_habit(
    monkeypatch, worth, is_a_cause
):
    found = next(found for _, found in blitz_verdicts() if found.is_mistake)
    stack = reasons.Difference(worth, "its stack is larger", Habit.FRONT)
    monkeypatch.setattr(reasons, "differences", lambda *_: [stack])
    hedge = "" if is_a_cause else "it is not clear why, though "
    assert text.verdict(found, NAMES).endswith(f": {hedge}its stack is larger.")
    assert text.habit_to_change([found], "ann", NAMES).startswith("Next time") == is_a_cause


def test_a_mistake_does_not_explain_a_turn_that_the_better_move_would_not_have_saved():
    turns, _, timeline = blitz(0)
    turn = min(turns[:-1], key=lambda turn: turn.swings[turn.seat])
    position = next(n for n in range(turn.start, turn.stop) if timeline.asked[n] == turn.seat)
    game = timeline.game_at(position)
    found = Verdict(
        game.view(turn.seat), timeline.actions[position], propose(game.view(turn.seat)), 50
    )
    spared = course.chances_after(game, found.better, whole_turn=True)[turn.seat]

    def causes(ends_on):
        before, after = (
            [p, 1 - p] if turn.seat == 0 else [1 - p, p] for p in (ends_on + 0.1, ends_on)
        )
        fallen = course.ReviewedTurn(turn.round, turn.seat, position, before, stop=position + 1)
        fallen.add(Cause.PLAY, position + 1, [], after)
        return [point.cause for point in turning_points([fallen], timeline, lambda _: found)]

    assert (causes(spared - 0.1), causes(spared - 0.02)) == ([Cause.MISTAKE], [])


def test_every_fight_and_brood_is_in_the_step_of_its_phase():
    turns, _, timeline = blitz(1, players=3)
    for kind, phase in ((Fought, Phase.FIGHT), (Hatched, Phase.NEST)):
        steps = [step for turn in turns for step in turn.steps if step.phase is phase]
        told = [e for step in steps for e in step.events if isinstance(e, kind)]
        assert told == [e for each in timeline.events for e in each if isinstance(e, kind)] != []


def test_luck_that_is_a_little_between_two_is_a_lot_among_four():
    assert text.fortune(None, -0.22, "ann", 2) == "The draws and dice went a little against ann."
    assert text.fortune(None, -0.22, "ann", 4) == "The draws and dice went clearly against ann."


def test_conceding_is_a_choice():
    new_game, actions, _ = played(1, lambda view: view.round == 3 and Concede())
    assert reviewed(new_game, actions)[1][-1].cause is Cause.CONCESSION
