"""Putting out a seat that need not be the one that is asked."""

from random import Random

import pytest

from anthill.actions import Accept, Ask, Call, Concede, Discard, IllegalActionError
from anthill.bots.random import RandomBot
from anthill.events import Eliminated
from anthill.game import Game
from anthill.hashing import state_hash
from anthill.interventions import Forfeit
from anthill.options import Options
from tests.support.arranged_game import Table, corners, only, table_at


@pytest.mark.parametrize("ask", Ask)
def test_for_the_asked_seat_it_is_the_same_as_conceding(ask):
    conceded = table_at(ask)
    forfeited = table_at(ask)
    conceded.play(Concede())
    forfeited.game.advance(Forfeit(forfeited.state.asked))
    assert state_hash(forfeited.state) == state_hash(conceded.state)


@pytest.mark.parametrize("ask", Ask)
def test_a_bystanders_forfeit_leaves_the_question_open(ask):
    table = table_at(ask)
    waiting = table.waiting
    events = table.game.advance(Forfeit(2))
    assert only(Eliminated, events) == [Eliminated(2, True)]
    assert table.stacks(2) == {}
    assert table.waiting == waiting


@pytest.mark.parametrize("ask", [Ask.TRADE, Ask.CALL, Ask.DEFEND])
def test_a_turn_ends_when_its_seat_forfeits_while_a_rival_is_asked(ask):
    table = table_at(ask)
    table.game.advance(Forfeit(0))
    assert table.waiting == (1, Ask.WORK)
    assert (table.state.offer, table.state.attack) == (None, None)


@pytest.mark.parametrize(
    ("ask", "then"),
    [(Ask.FIGHT, Ask.NEST), (Ask.PRESS, Ask.MOVE_IN), (Ask.MOVE_IN, Ask.MOVE_IN)],
)
def test_a_fight_goes_on_without_an_enemy_who_forfeits(ask, then):
    table = table_at(ask)
    table.game.advance(Forfeit(1))
    assert table.waiting == (0, then)


def test_a_proposal_to_stop_needs_no_answer_from_a_seat_that_has_forfeited():
    table = corners(3)
    table.play(Call())
    table.game.advance(Forfeit(2))
    table.play(Accept())
    assert table.game.winners == (0, 1)


@pytest.mark.parametrize("ask", Ask)
@pytest.mark.parametrize("seat", [0, 1])
def test_in_a_game_of_two_the_other_seat_wins(ask, seat):
    table = table_at(ask, players=2)
    table.game.advance(Forfeit(seat))
    assert table.game.winners == (1 - seat,)
    assert table.game.asked is None


def test_it_is_not_an_action():
    Table().refuses(Forfeit(1), "not possible now")


@pytest.mark.parametrize("seat", [2, 3, -1])
def test_only_a_living_seat_forfeits(seat):
    table = corners(3)
    table.game.advance(Forfeit(2))
    with pytest.raises(IllegalActionError, match="living"):
        table.game.advance(Forfeit(seat))


def test_an_action_is_advanced_as_it_is_applied():
    assert Table().game.advance(Discard()) == Table().game.apply(Discard())


@pytest.mark.parametrize("seed", range(40))
def test_random_games_with_forfeits_end_and_lose_no_card(seed):
    rng = Random(seed)
    bot = RandomBot(rng)
    game = Game(4, Options(rounds=15, long_fights=True).with_preset("blitz", 4), seed)
    state = game.state
    cards = len(state.deck) + sum(len(colony.hand) for colony in state.colonies)
    while game.asked is not None:
        assert game.asked in state.living()
        if rng.random() < 0.02:
            game.advance(Forfeit(rng.choice(state.living())))
        else:
            game.apply(bot.choose(game.view(game.asked)))
    in_hands = sum(len(colony.hand) for colony in state.colonies)
    assert len(state.deck) + len(state.discard) + in_hands == cards
