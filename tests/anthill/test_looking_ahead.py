"""`Game`, as a bot that looks ahead uses it, and the forks of a copy."""

from random import Random

import pytest

from anthill import Ask, Game, Options, advise
from anthill.actions import Call, Pass
from anthill.cards import DECK
from anthill.chance import Chance
from anthill.hashing import state_hash
from anthill.redeal import Fork, deal_again
from tests.support.positions import EVERYTHING, decisions


def all_cards(state):
    return sorted([*state.deck, *state.discard, *(c for each in state.colonies for c in each.hand)])


def test_a_copy_plays_the_same_game_and_leaves_its_original_alone():
    game = Game(3, Options(rounds=5), seed=7)
    before, twin = state_hash(game.state), game.copy()
    for each in (twin, game):
        assert state_hash(game.state) == before and not each.winners
        while each.asked is not None:
            each.apply(advise(each.view(each.asked)))
    assert state_hash(twin.state) == state_hash(game.state) and game.winners


def test_a_game_from_a_view_agrees_with_it_and_can_be_played_on():
    dealt = set()
    for _, view in decisions(4):
        imagined = Game.from_view(view, Random(view.round))
        assert imagined.view(view.seat) == view and all_cards(imagined.state) == list(DECK)
        imagined.apply(advise(view))
        dealt.add(view.ask)
    assert len(dealt) >= 6
    hashes = {state_hash(Game.from_view(view, Random(n)).state) for n in (1, 1, 2)}
    assert len(hashes) == 2


@pytest.mark.parametrize(("players", "kept"), [(2, [0]), (3, [1]), (4, [0, 2])])
def test_a_fork_depends_on_nothing_that_its_owner_cannot_see(players, kept):
    asks = set()
    for game, view in (
        p for bot in ("random", "normal") for p in decisions(1, bot=bot, players=players)
    ):
        if view.ask is Ask.WORK and not view.called and view.round == 2:
            game.apply(Call())
        one, other = game.copy().state, game.copy().state
        hidden = [other.deck, *(c.hand for n, c in enumerate(other.colonies) if n not in kept)]
        cards = [card for pile in hidden for card in pile]
        Random(1).shuffle(cards)
        for pile in hidden:
            pile[:] = sorted(cards.pop() for _ in pile)
        other.chance = Chance(b"other dice")
        for state in (one, other):
            deal_again(state, kept, b"the copy's seed")
        assert state_hash(one) == state_hash(other) and all_cards(one) == list(DECK)
        assert all(one.colonies[seat].hand == game.state.colonies[seat].hand for seat in kept)
        asks.add(game.state.ask)
        if game.state.ask is Ask.CALL:
            game.apply(Pass())
            game.apply(advise(game.view(game.asked)))
    assert asks == set(Ask)


def test_a_fork_can_come_before_the_first_action():
    plain, forked = (Game(2, EVERYTHING, 1, 1, forks=f) for f in ((), [Fork(0, b"new", (0,))]))
    assert plain.view(0) == forked.view(0) and plain.view(1).hand != forked.view(1).hand
