"""Which attacks `expert` considers."""

from anthill import Discard
from anthill.bots.expert import network, search
from tests.support.arranged_game import Table, attack


def test_expert_keeps_a_high_card_that_another_target_needs():
    table = Table({"a1": 8, "a2": 8}, {"b1": 1, "b2": 6, "h8": 1}, hands=["fight 4,fight 7"])
    table.play(Discard())
    moves = search.candidate_moves(search.MoveScorer(table.game.view(0), network.default_network()))
    assert attack("a1", "b1", 4) in moves
    assert attack("a2", "b2", 7) in moves
    assert attack("a1", "b1", 7) not in moves
