"""`Game`, as a bot that looks ahead uses it, and the forks of a copy."""

from itertools import chain
from random import Random

import pytest

from anthill import Ask, Game, Options, advise
from anthill.actions import Call, Pass
from anthill.cards import DECK
from anthill.chance import Chance
from anthill.hashing import state_hash
from anthill.redeal import Fork, deal_again
from tests.support.positions import EVERYTHING, all_cards, decisions, shuffle_hidden_cards


def test_a_copy_plays_the_same_game_and_leaves_its_original_alone():
    game = Game(3, Options(rounds=5), seed=7)
    before = state_hash(game.state)
    twin = game.copy()
    for playing in (twin, game):
        assert state_hash(game.state) == before
        assert not playing.winners
        while playing.asked is not None:
            playing.apply(advise(playing.view(playing.asked)))
    assert state_hash(twin.state) == state_hash(game.state)
    assert game.winners


def test_a_game_from_a_view_agrees_with_it_and_can_be_played_on():
    dealt = set()
    for _, view in decisions(4):
        imagined = Game.from_view(view, Random(view.round))
        assert imagined.view(view.seat) == view
        assert all_cards(imagined.state) == list(DECK)
        imagined.apply(advise(view))
        dealt.add(view.ask)
    assert len(dealt) >= 6
    hashes = {state_hash(Game.from_view(view, Random(n)).state) for n in (1, 1, 2)}
    assert len(hashes) == 2


@pytest.mark.parametrize(("players", "kept"), [(2, [0]), (3, [1]), (4, [0, 2])])
def test_a_fork_depends_on_nothing_that_its_owner_cannot_see(players, kept):
    asks = set()
    games = [decisions(1, bot=bot, players=players) for bot in ("random", "normal")]
    for game, view in chain(*games):
        if view.ask is Ask.WORK and not view.called and view.round == 2:
            game.apply(Call())
        one = game.copy().state
        other = game.copy().state
        shuffle_hidden_cards(other, kept, Random(1))
        other.chance = Chance(b"other dice")
        for state in (one, other):
            deal_again(state, kept, b"the copy's seed")
        assert state_hash(one) == state_hash(other)
        assert all_cards(one) == list(DECK)
        assert all(one.colonies[seat].hand == game.state.colonies[seat].hand for seat in kept)
        asks.add(game.state.ask)
        if game.state.ask is Ask.CALL:
            game.apply(Pass())
            game.apply(advise(game.view(game.asked)))
    assert asks == set(Ask)


def test_a_fork_can_come_before_the_first_action():
    plain = Game(2, EVERYTHING, seed=1, first=1)
    forked = Game(2, EVERYTHING, seed=1, first=1, forks=[Fork(after=0, seed=b"new", kept=(0,))])
    assert plain.view(0) == forked.view(0)
    assert plain.view(1).hand != forked.view(1).hand
