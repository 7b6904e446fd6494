"""Which games are rated, how their colonies are placed, and how members are listed."""

import pytest

from anthill.options import Options
from net.club import Ladder
from net.club.games import ClubGame, ClubSeat, GameResult
from net.club.policy import ClubPolicy
from net.protocol.record.header import Plan, Seat

SHORT = Options(rounds=6)


def enter(club, **places):
    """Enter a result, with no game behind it."""
    club.sign_up(*(name for name in places if name not in club.numbers))
    seats = [ClubSeat(n, name, club.numbers[name], b"k", b"") for n, name in enumerate(places)]
    game = ClubGame(
        str(len(club.games.finished())),
        b"",
        rated=True,
        preset="quick",
        locked=False,
        seats=tuple(seats),
    )
    club.games.add(game)
    Ladder(club.club).enter_result(game, GameResult(tuple(places.values()), "", "", 0))


# ---- Ratings


def test_third_place_gains_less_than_a_shared_first(club):
    enter(club, ann=0, bob=0, cat=2, dan=3)
    ann, bob, cat, dan = (club.ladder()[name].rating for name in ("ann", "bob", "cat", "dan"))
    assert ann == bob > cat > dan


def test_a_shared_first_place_is_no_win(club):
    enter(club, ann=0, bob=0)
    assert club.ladder()["ann"].wins == 0


def test_a_newcomer_with_one_win_is_provisional_and_listed_after_the_regulars(club):
    for game in range(10):
        enter(club, ann=game % 2, bob=1 - game % 2)
    enter(club, new=0, ann=1)
    rows = list(club.ladder().values())
    assert max(rows, key=lambda row: row.rating).name == "new"
    assert [(row.name, row.place, row.provisional) for row in rows][-1] == ("new", 3, True)


def test_a_rating_stops_being_provisional_at_five_games(club):
    provisional = []
    for _ in range(5):
        enter(club, ann=0, bob=1)
        provisional.append(club.ladder()["ann"].provisional)
    assert provisional == [True, True, True, True, False]


def test_equal_ratings_share_a_place(club):
    enter(club, ann=0, bob=1, cat=1, dan=3)
    assert [row.place for row in club.ladder().values()] == [1, 2, 2, 4]


def test_a_member_with_no_game_has_no_rating_or_place(club):
    club.sign_up("ann")
    row = club.ladder()["ann"]
    assert (row.rating, row.place) == (None, None)


def test_removing_a_member_changes_no_rating_even_after_a_restart(club):
    enter(club, ann=0, bob=1)
    enter(club, bob=0, cat=1)
    rating = club.ladder()["cat"].rating
    club.remove("bob")
    club.restart()
    assert club.ladder()["cat"].rating == rating


def test_a_new_member_does_not_inherit_a_removed_namesakes_record(club):
    enter(club, ann=0, bob=1)
    club.remove("bob")
    club.sign_up("bob")
    assert club.ladder()["bob"].games == 0


def test_head_to_head_counts_who_finished_ahead(club):
    enter(club, ann=0, bob=1)
    enter(club, ann=1, bob=2, cat=0)
    enter(club, ann=1, bob=0)
    enter(club, ann=0, bob=0)
    assert Ladder(club.club).head_to_head(club.numbers["ann"], club.numbers["bob"]) == (2, 1)


# ---- Places


def test_the_last_colony_to_fall_is_placed_first_among_the_fallen(club):
    game = club.finish("ann", "bob", "cat", "dan")
    assert club.places(game) == (0, 1, 2, 3)


def test_a_seat_handed_to_a_bot_falls_at_that_moment(club):
    game = club.start("ann", "bob", "cat", extras=SHORT)
    club.hand_to_bot("cat", game)
    club.move(game)
    club.concede("bob", game)
    club.play_out(game)
    assert club.places(game) == (0, 1, 2)


def test_a_seat_handed_to_a_bot_is_placed_above_one_that_fell_earlier(club):
    game = club.start("ann", "bob", "cat", extras=SHORT)
    club.concede("bob", game)
    club.move(game)
    club.hand_to_bot("cat", game)
    club.play_out(game)
    assert club.places(game) == (0, 2, 1)


def test_survivors_are_placed_by_squares(club):
    game = club.start("ann", "bob", "cat", extras=SHORT)
    club.play_out(game)
    squares = [colony.held.bit_count() for colony in club.record("ann", game).state.colonies]
    assert len(set(squares)) == 3
    assert club.places(game) == tuple(sum(other > own for other in squares) for own in squares)


# ---- Which games are rated

UNRATED = {
    "the round limit is not the preset's": {"extras": Options(rounds=1)},
    "it has extra house rules": {"extras": Options(march=True)},
    "the timer is under 10 seconds": {"timer": 1.0},
}


def lobby_note(club, *names, **terms):
    seats = tuple(Seat(name, name.encode()) for name in names)
    return ClubPolicy(club.club).rating_note(Plan("abcdef", seats, "quick", **terms))


@pytest.mark.parametrize("terms", UNRATED.values())
def test_a_game_on_other_terms_than_a_presets_is_not_rated(club, terms):
    club.finish("ann", "bob", **terms)
    assert club.ladder()["ann"].games == 0


@pytest.mark.parametrize(("reason", "terms"), UNRATED.items())
def test_the_lobby_says_why_a_game_is_not_rated(club, reason, terms):
    club.sign_up("ann", "bob")
    assert lobby_note(club, "ann", "bob", **terms) == f"This game is not rated: {reason}."


@pytest.mark.parametrize("terms", [{}, {"timer": 10.0}, {"extras": Options(rounds=25, grace=True)}])
def test_a_game_on_a_presets_own_terms_is_rated(club, terms):
    club.finish("ann", "bob", **terms)
    assert club.ladder()["ann"].games == 1
    assert lobby_note(club, "ann", "bob", **terms) == "This game is rated."


def test_members_who_share_a_key_do_not_play_rated_games(club):
    club.sign_up("ann", "alt", key="SHA256:same")
    club.finish("ann", "alt")
    assert club.ladder()["ann"].games == 0
    assert "ann and alt share an SSH key" in lobby_note(club, "ann", "alt")


def test_the_lobby_says_that_one_member_is_too_few(club):
    club.sign_up("ann")
    assert lobby_note(club, "ann") == "This game is not rated: it needs two members."
