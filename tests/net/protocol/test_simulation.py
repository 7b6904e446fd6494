from collections import Counter

import pytest

from net.protocol.lockstep import takeover
from net.protocol.record.keepers import Keepers
from tests.net.protocol.simulation import simulate


@pytest.mark.parametrize("first", range(0, 80, 20))
def test_no_fork_no_loss_and_every_game_ends(first):
    seen = sum(map(simulate, range(first, first + 20)), Counter())
    assert all(seen[kind] for kind in ("takeovers", "rewound", "torn", "split", "power"))


@pytest.mark.parametrize("seed", [780, 834, 2669, 3958, 5321])
def test_seeds_in_which_players_leave_at_awkward_times(seed):
    assert simulate(seed)["left"]


def test_a_seed_repeats_exactly():
    assert simulate(5) == simulate(5) != simulate(6)


def take_a_late_move_after_voting(patch):
    patch.setattr(takeover, "must_refuse", lambda *_: False)


def let_one_player_take_over_alone(patch):
    patch.setattr(Keepers, "voters", lambda self, absent: {min(set(self.succession) - {absent})})


@pytest.mark.parametrize("plant", [take_a_late_move_after_voting, let_one_player_take_over_alone])
def test_it_catches_a_planted_bug(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(
        AssertionError, match=r"seed \d+: .*(fork|lost|different moves|did not end)"
    ):
        for seed in range(200):
            simulate(seed)
