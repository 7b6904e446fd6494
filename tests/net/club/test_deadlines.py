"""Every game between members has a deadline, after which a rival may claim."""

import pytest

from net.club import GameState, describe_duration
from net.errors import RefusedError
from tests.support.referee import DAY


def test_a_move_after_a_long_wait_gives_the_rival_a_whole_week(club):
    game = club.start("ann", "bob")
    club.disconnect("bob")
    club.wait(8)
    club.play_turn("ann", game)
    with pytest.raises(RefusedError, match="bob's time is up: 7 days to go"):
        club.claim("ann", game)


def test_time_that_a_rival_spent_connected_before_their_move_does_not_count(club):
    game = club.start("ann", "bob")
    club.wait(8)
    club.play_turn("ann", game)
    club.disconnect("bob")
    with pytest.raises(RefusedError, match="7 days to go"):
        club.claim("ann", game)


def test_the_deadline_stops_while_the_club_is_closed(club):
    game = club.start("bob", "ann")
    club.wait(2)
    club.kill()
    club.wait(8)
    club.open()
    with pytest.raises(RefusedError, match="5 days to go"):
        club.claim("ann", game)


def test_a_claim_is_refused_until_the_last_minute(club):
    game = club.start("bob", "ann")
    club.wait(7 - 30 / DAY)
    with pytest.raises(RefusedError, match="1 minute to go"):
        club.claim("ann", game)


def test_a_claim_after_the_deadline_wins(club):
    game = club.start("bob", "ann")
    club.disconnect("bob")
    club.wait(7)
    club.claim("ann", game)
    assert club.peers["ann", game].record.state.winners == (1,)
    assert club.ladder()["ann"].wins == 1


def test_a_member_who_stays_at_the_table_and_never_moves_can_be_claimed_against(club):
    game = club.start("bob", "ann")
    club.wait(7)
    club.claim("ann", game)
    assert club.places(game) == (1, 0)
    assert "Your time ran out" in club.stopped["bob"]


def test_opening_the_game_does_not_put_the_deadline_off(club):
    game = club.start("bob", "ann")
    club.disconnect("bob")
    club.wait(6)
    club.sit("bob", game)
    club.wait(1)
    club.claim("ann", game)
    assert club.places(game) == (1, 0)


def test_half_a_turn_does_not_put_the_deadline_off(club):
    game = club.start("bob", "ann")
    club.wait(6)
    club.move(game)
    assert club.writer(game) == "bob"
    assert club.hall("ann")[0].minutes_left == 24 * 60


def test_a_removed_member_can_be_claimed_against_at_once(club):
    game = club.start("bob", "ann")
    club.remove("bob")
    assert club.states("ann") == [GameState.CLAIMABLE]
    club.claim("ann", game)
    assert club.places(game) == (1, 0)


def test_the_awaited_member_cannot_claim(club):
    game = club.start("ann", "bob")
    club.wait(8)
    with pytest.raises(RefusedError, match="waiting for you"):
        club.claim("ann", game)


def test_a_member_with_no_seat_cannot_claim(club):
    game = club.start("ann", "bob")
    club.sign_up("eve")
    club.wait(8)
    with pytest.raises(RefusedError, match="no seat"):
        club.claim("eve", game)


def test_a_claim_among_three_puts_out_only_the_awaited(club):
    game = club.start("ann", "bob", "cat")
    club.disconnect("ann", "bob")
    club.wait(7)
    club.claim("cat", game)
    assert club.peers["cat", game].record.state.living() == [1, 2]
    assert club.hall("bob")[0].minutes_left == 7 * 24 * 60


def test_one_who_left_their_seat_to_a_bot_can_claim_against_a_rival_who_never_finishes(club):
    game = club.start("ann", "bob")
    club.hand_to_bot("ann", game)
    club.disconnect("ann", "bob")
    assert club.hall("ann") == ()
    club.wait(7)
    assert club.states("ann") == [GameState.CLAIMABLE]
    club.claim("ann", game)
    assert club.places(game) == (1, 0)


def test_the_hall_counts_the_time_down(club):
    club.start("ann", "bob")
    club.wait(2)
    (game,) = club.hall("bob")
    assert (game.state, game.awaited, game.minutes_left) == (GameState.WAITING, "ann", 5 * 24 * 60)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(7 * DAY - 1, "7 days"), (DAY, "24 hours"), (3600, "60 minutes"), (5, "1 minute")],
)
def test_a_time_left_is_rounded_up(seconds, words):
    assert describe_duration(seconds) == words
