"""What the presets bundle. Each option is tested beside the rule that it changes."""

import pytest

from anthill.events import TurnBegan
from anthill.options import Options
from tests.support.arranged_game import corners, only


@pytest.mark.parametrize("players", [2, 3, 4])
def test_classic_is_the_default_and_has_every_option_off(players):
    off = Options(rounds=None, march=False, long_fights=False, grace=False, fair_start=False)
    assert Options().with_preset("classic", players) == Options() == off


@pytest.mark.parametrize(("players", "rounds", "turns"), [(2, 25, 50), (3, 20, 60), (4, 15, 60)])
def test_quick_is_grace_fair_start_and_a_limit_for_the_table_size(players, rounds, turns):
    options = Options().with_preset("quick", players)
    assert options == Options(grace=True, fair_start=True, rounds=rounds)
    table = corners(players, rounds=options.rounds)
    table.turns(turns)
    assert table.state.winners is not None
    assert len(only(TurnBegan, table.events)) == turns - 1


def test_chosen_options_go_on_top_of_a_preset():
    chosen = Options(rounds=7, march=True, long_fights=True)
    assert chosen.with_preset("classic", 2) == chosen
    assert chosen.with_preset("quick", 2) == Options(
        rounds=7, march=True, long_fights=True, grace=True, fair_start=True
    )


@pytest.mark.parametrize(("preset", "players", "reason"), [("x", 2, "preset"), ("quick", 5, "4")])
def test_a_preset_needs_a_known_name_and_table_size(preset, players, reason):
    with pytest.raises(ValueError, match=reason):
        Options().with_preset(preset, players)


@pytest.mark.parametrize("rounds", [0, -1])
def test_a_round_limit_is_at_least_one(rounds):
    with pytest.raises(ValueError, match="round limit"):
        Options(rounds=rounds)


@pytest.mark.parametrize(("players", "rounds"), [(2, 12), (3, 10), (4, 8)])
def test_blitz_is_fair_with_four_more_rules_and_fewer_rounds(players, rounds):
    more = Options(rounds=rounds, opening_hand=True, overrun=True, regroup=True, larder=True)
    assert Options().with_preset("blitz", players) == more.with_preset("fair", players)
