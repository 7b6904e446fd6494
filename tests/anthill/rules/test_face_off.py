"""The `face-off` house rule, and the `duel` preset."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill import Game, Options
from anthill.board import EVERYWHERE, SQUARES, is_connected, square_name
from anthill.chance import Chance, seed_from

FACE_OFF = Options(face_off=True)
SEEDS = st.integers(0, 2**32)


def board(game):
    state = game.state
    return state.yard, [colony.held for colony in state.colonies], state.first


@given(SEEDS)
def test_two_colonies_start_on_bare_ground_at_d3_and_e6(seed):
    view = Game(2, FACE_OFF, seed).view(0)
    starts = [square for seat in (0, 1) for square in view.squares(seat)]
    assert [square_name(square) for square in starts] == ["d3", "e6"]
    assert [view.ants[square] for square in starts] == [10, 10]
    assert [view.terrain(square) for square in starts] == [None, None]


@given(SEEDS)
def test_the_yard_is_the_same_from_both_sides(seed):
    yard = Game(2, FACE_OFF, seed).state.yard
    terrain = [yard.at(square) for square in SQUARES]
    assert terrain == terrain[::-1]


@given(SEEDS)
def test_no_square_has_two_terrains_and_slabs_never_split_the_yard(seed):
    yard = Game(2, FACE_OFF, seed).state.yard
    assert sum(mask.bit_count() for mask in yard) == sum(yard).bit_count()
    assert is_connected(EVERYWHERE ^ yard.slab)


@given(SEEDS)
def test_each_terrain_has_its_roll_rounded_up_to_a_pair(seed):
    yard = Game(2, FACE_OFF, seed).state.yard
    first_roll = Chance(seed_from(seed)).roll(6)
    assert yard.sweet.bit_count() == first_roll + first_roll % 2
    assert yard.slab.bit_count() in (2, 4, 6, 8, 10, 12)
    assert {yard.dry.bit_count(), yard.covered.bit_count()} <= {2, 4, 6}


@given(SEEDS)
def test_it_takes_the_place_of_even_yard(seed):
    both = replace(FACE_OFF, even_yard=True)
    assert board(Game(2, both, seed)) == board(Game(2, FACE_OFF, seed))


@given(SEEDS, st.sampled_from([3, 4]))
def test_it_does_nothing_with_three_or_four_colonies(seed, players):
    assert board(Game(players, FACE_OFF, seed)) == board(Game(players, Options(), seed))


def test_duel_is_blitz_with_face_off_and_ten_rounds():
    blitz = Options().with_preset("blitz", 2)
    assert Options().with_preset("duel", 2) == replace(blitz, face_off=True, rounds=10)


@pytest.mark.parametrize("players", [3, 4])
def test_duel_for_more_than_two_points_to_blitz(players):
    with pytest.raises(ValueError, match="choose blitz"):
        Options().with_preset("duel", players)
