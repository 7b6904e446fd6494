"""A month's table, the hall's list of games, and renaming a member."""

from datetime import datetime

import pytest

from anthill.options import Options
from net.club import Ladder, Month
from net.errors import RefusedError


def finish_at(club, moment, *names, **terms):
    game = club.finish(*names, **terms)
    ended_at = datetime.fromisoformat(moment).astimezone().timestamp()
    club.club.database.execute("UPDATE results SET ended_at = ? WHERE game = ?", ended_at, game)


def table(club, month):
    rows = Ladder(club.club).month_table(Month.parse(month))
    return [(row.place, row.member.name, row.games, row.wins) for row in rows]


def test_a_month_counts_the_rated_games_that_ended_in_it(club):
    finish_at(club, "2026-11-30 23:59", "cy", "ann")
    finish_at(club, "2026-12-01 00:00", "ann", "bob")
    finish_at(club, "2026-12-15 12:00", "bob", "ann", extras=Options(rounds=1))
    finish_at(club, "2027-01-01 00:00", "bob", "ann")
    assert table(club, "2026-12") == [(1, "ann", 1, 1), (2, "bob", 1, 0), (None, "cy", 0, 0)]


def test_equal_months_share_a_place_and_fewer_games_rank_higher(club):
    for winner, loser in [("ann", "bob"), ("bob", "di"), ("cy", "di")]:
        finish_at(club, "2026-12-10", winner, loser)
    places = [(place, name) for place, name, _, _ in table(club, "2026-12")]
    assert places == [(1, "ann"), (1, "cy"), (3, "bob"), (4, "di")]


@pytest.mark.parametrize("text", ["2026", "2026-13", "12-2026", "2026-12-01", "0000-01", ""])
def test_what_is_not_a_month_is_refused(text):
    with pytest.raises(ValueError, match="not a month"):
        Month.parse(text)


def test_every_hall_lists_unattended_games_and_then_results(club):
    ended = club.finish("ann", "bob")
    playing = club.start_slow("ann", "bob")
    club.sign_up("cy")
    club.connect("cy")
    listed = [(game.game, game.places) for game in club.club_games[club.numbers["cy"]]]
    assert listed == [(playing, None), (ended, (0, 1))]


def test_a_renamed_member_keeps_their_rating_keys_and_games(club):
    club.finish("ann", "bob")
    game = club.start("ann", "bob")
    before = club.club.named("ann")
    club.club.rename("ANN", "Anna")
    after = club.club.named("anna")
    assert (after.number, after.code, after.keys) == (before.number, before.code, before.keys)
    assert club.ladder()["Anna"].wins == 1
    assert club.awaited(game) == "Anna"
    assert club.club.named("ann") is None


@pytest.mark.parametrize(
    ("name", "reason"), [("BOB", "Another member"), ("", "1 to 20"), ("Formica", "bot's name")]
)
def test_a_new_name_must_be_free(club, name, reason):
    club.sign_up("ann", "bob")
    with pytest.raises(RefusedError, match=reason):
        club.club.rename("ann", name)


def test_a_member_is_seen_when_they_connect(club):
    club.sign_up("ann", "bob")
    club.connect("ann")
    assert [name for name, number in club.numbers.items() if club.club.last_seen(number)] == ["ann"]
