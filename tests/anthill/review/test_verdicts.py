"""Which decisions count as mistakes, and by how much."""

from random import Random

from anthill import Accept, Game, Offer, Options, Pass
from anthill.review.verdicts import playout_win_rate, verdict
from tests.support.reviewed_games import (
    NAMES,
    ReviewedGame,
    blitz_game,
    first_mistake,
)
from tests.tools.games import recorded
from tui.text import review as text


def test_experts_own_moves_are_never_mistakes_however_they_turn_out():
    game = ReviewedGame(*recorded(["expert"] * 2, 3, "blitz"))
    judged = [found for _, found in game.verdicts() if not found.in_hindsight]
    assert len(judged) > 20
    assert {(found.points, found.loss) for found in judged} == {(0, 0)}


def test_a_mistakes_size_owes_nothing_to_the_hidden_hands():
    found = first_mistake()
    deals = (Game.from_view(found.view, Random(seed)) for seed in range(2))
    assert [verdict(deal, found.played).points for deal in deals] == [found.points] * 2


def test_near_the_end_no_mistake_is_named_that_could_not_change_the_result():
    late = []
    for seed in range(3):
        late += blitz_game(seed).verdicts(first_round=11)
    assert len(late) > 10
    for game, found in late:
        if found.is_mistake:
            assert playout_win_rate(game, [found.better]) > playout_win_rate(game, [found.played])


def test_a_bad_trade_is_a_mistake_from_either_seat_and_is_marked_as_hindsight():
    flagged = set()
    for seed in range(30):
        game = Game(2, Options().with_preset("blitz", 2), seed)
        view = game.view(game.asked)
        rng = Random(seed)
        wanted = rng.choice(game.view(1 - view.seat).hand)
        offer = Offer(1 - view.seat, tuple(sorted(rng.sample(view.hand, 2))), wanted.kind, 1)
        offering = verdict(game, offer, Accept(wanted))
        assert verdict(game, offer, Pass()) is None
        game.apply(offer)
        for found in (offering, verdict(game, Accept(wanted))):
            if found.is_mistake:
                assert "with both hands known" in text.describe_cost(found, NAMES)
                flagged.add(type(found.played))
        if flagged == {Offer, Accept}:
            break
    assert flagged == {Offer, Accept}
