"""Colonies, terrain and the first player."""

from collections import Counter

import pytest

from anthill.actions import Ask
from anthill.board import Terrain, parse_square
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options
from anthill.phases import setup
from anthill.state import Colony, State
from tests.support.arranged_game import Dice, names


def lay(sweet="1 c3", slab="1 1 d4 d5", dry="1 f3", covered="1 f6"):
    words = f"{sweet} {slab} {dry} {covered}".split()
    dice = Dice(*[int(word) if word.isdigit() else word for word in words])
    state = State(Options(), dice, [Colony(), Colony()])
    setup.begin(state, 0)
    assert not dice.script
    return state


@pytest.mark.parametrize(
    ("fair_start", "starts"),
    [
        (False, "a1 h8"),
        (False, "a1 a8 h8"),
        (False, "a1 a8 h8 h1"),
        (True, "a1 h8"),
        (True, "a1 d8 h4"),
        (True, "a1 a8 h8 h1"),
    ],
)
def test_ten_ants_start_in_corners_unless_three_play_with_fair_start(fair_start, starts):
    starts = starts.split()
    state = Game(len(starts), Options(fair_start=fair_start), seed_from(0)).state
    assert [names(colony.held) for colony in state.colonies] == [{name} for name in starts]
    assert state.ants == [10 * (s in map(parse_square, starts)) for s in range(64)]


@pytest.mark.parametrize("players", [-1, 0, 1, 5])
def test_a_game_takes_two_to_four_colonies(players):
    with pytest.raises(ValueError, match="2 to 4"):
        Game(players, Options(), seed_from(0))


def test_set_up_deals_no_cards_tokens_or_food():
    state = lay()
    assert [(c.hand, c.tokens) for c in state.colonies] == [([], (0, 0, 0))] * 2
    assert (len(state.deck), state.discard, sum(state.food), state.rain) == (40, [], 0, None)


def test_terrain_is_rolled_sweet_then_slab_then_dry_then_covered():
    state = lay("2 b2 b3", "1 2 c2 c3 c4", "1 d2", "3 e2 e3 e4")
    assert state.chance.sides == [6] * 5
    yard = state.yard
    assert (names(yard.sweet), names(yard.slab)) == ({"b2", "b3"}, {"c2", "c3", "c4"})
    assert (names(yard.dry), names(yard.covered)) == ({"d2"}, {"e2", "e3", "e4"})
    found = [yard.at(parse_square(name)) for name in ("b2", "c2", "d2", "e2", "f2")]
    assert found == [Terrain.SWEET, Terrain.SLAB, Terrain.DRY, Terrain.COVERED, None]


def test_terrain_on_a_colony_is_rerolled():
    yard = lay("1 a1 h8 c3", "1 1 a1 d4 h8 d5", "1 a1 f3", "1 h8 f6").yard
    assert yard == lay().yard


def test_terrain_on_terrain_is_rerolled():
    yard = lay("1 c3", "1 1 c3 d4 d4 d5", "1 c3 d4 f3", "1 c3 d5 f3 f6").yard
    assert yard == lay().yard


@pytest.mark.parametrize(
    ("rolls", "slabs"),
    [
        ("1 1 a2 b1 d4", "a2 d4"),
        ("1 1 a7 b8 d4", "a7 d4"),
        ("4 4 a4 b4 c4 d4 e4 f4 g4 h4 b7", "a4 b4 c4 d4 e4 f4 g4 b7"),
    ],
    ids=["round a colony", "round an empty corner", "across the yard"],
)
def test_a_slab_that_would_finish_a_wall_is_rerolled(rolls, slabs):
    assert names(lay(slab=rolls).yard.slab) == set(slabs.split())


def test_other_terrain_may_close_the_gap_in_a_wall():
    assert names(lay(slab="1 1 a2 d4", dry="1 b1").yard.dry) == {"b1"}


def test_every_yard_is_in_one_piece_with_one_thing_to_a_square():
    for number in range(150):
        state = Game(2 + number % 3, Options(fair_start=number > 75), seed_from(number)).state
        things = [name for layer in (*state.yard, state.occupied()) for name in names(layer)]
        assert len(things) == len(set(things))
        unvisited = {(s % 8, s // 8) for s in range(64) if not state.yard.slab >> s & 1}
        frontier = [unvisited.pop()]
        for x, y in frontier:
            near = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & unvisited
            unvisited -= near
            frontier += near
        assert not unvisited


@pytest.mark.parametrize("first", range(4))
def test_the_host_may_name_the_first_player(first):
    state = Game(4, Options(), seed_from(0), first).state
    assert (state.round, state.turn, state.asked, state.ask) == (1, first, first, Ask.WORK)


@pytest.mark.parametrize("first", [-1, 3])
def test_the_first_player_must_be_at_the_table(first):
    with pytest.raises(ValueError, match="no seat"):
        Game(3, Options(), seed_from(0), first)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_fair_die_picks_the_first_player_otherwise(players):
    games = 300
    share = 1 / players
    firsts = Counter(Game(players, Options(), seed_from(n)).state.turn for n in range(games))
    deviation = (games * share * (1 - share)) ** 0.5
    expected = dict.fromkeys(range(players), games * share)
    assert dict(firsts) == pytest.approx(expected, abs=4 * deviation)
