"""Telling members, once, what has started to wait for them."""

import pytest


def events(club):
    return [(each.member, each.event) for each in club.notifications]


def test_a_challenge_is_posted_for_a_member_who_is_not_connected(club):
    club.sign_up("ann", "bob", "cy")
    club.connect("cy")
    club.challenge("ann", "bob", "cy")
    (posted,) = club.notifications
    terms = "(blitz, 3 days a move); 7 days to answer."
    assert posted.sentence == f"Anthill, for bob: ann challenges you and cy {terms}"
    assert club.news["cy"] == [f"ann challenges you and bob {terms}"]


def test_each_move_is_announced_once_though_the_club_restarts(club):
    game = club.start_slow("ann", "bob")
    first = club.awaited(game)
    club.notifications.clear()
    club.visit(first, game)
    club.wait(0.1)
    club.restart()
    club.wait(0.1)
    assert events(club) == [(club.awaited(game), "move")]


def test_a_member_in_another_game_is_told_on_their_screen(club):
    game = club.start("ann", "bob")
    club.stand("bob", game)
    club.start("cy", "bob")
    club.play_turn("ann", game)
    assert club.news["bob"] == ["Your move against ann, with 7 days left."]
    assert events(club) == []


def test_members_at_the_table_are_not_told_what_they_can_see(club):
    game = club.start("ann", "bob")
    club.play_turn("ann", game)
    club.concede("bob", game)
    assert not club.news["bob"]
    assert not club.news["ann"]


def test_a_result_is_posted_for_the_member_who_missed_it(club):
    game = club.start("ann", "bob")
    club.disconnect("bob")
    club.concede("ann", game)
    club.wait(1)
    assert events(club) == [("bob", "ended")]
    assert club.notifications[0].sentence.endswith("has ended, and bob has won.")


@pytest.mark.parametrize(("days", "days_until_reminder"), [(7, 6), (3, 2), (1, 0.75)])
def test_a_deadline_that_is_near_gets_one_reminder(club, days, days_until_reminder):
    game = club.start_slow("ann", "bob", days=days)
    club.notifications.clear()
    club.wait(days_until_reminder - 0.01)
    assert events(club) == []
    for _ in range(3):
        club.wait(0.02)
    assert events(club) == [(club.awaited(game), "deadline")]


@pytest.mark.parametrize("name", ["@everyone", "<!channel>", "<@U12345>", "[a](b.co)", "-rf"])
def test_no_name_reaches_the_command_as_a_mention_a_link_or_an_option(club, name):
    club.sign_up(name, "bob")
    game = club.start_slow(name, "bob")
    club.resign("bob", game)
    assert (club.notifications[0].event, club.notifications[-1].event) == ("challenge", "ended")
    for posted in club.notifications:
        assert not set(posted.sentence + posted.member) & set("@<>[]")
        assert not posted.member.startswith("-")
