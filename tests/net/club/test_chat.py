"""The hall's chat, and the lines that wait for a player who is away."""

import pytest

from net import limits
from net.errors import RefusedError


def say(club, name, text):
    club.request(name, club.referee.chat.say, text)


def test_the_halls_chat_is_there_after_a_restart(club):
    club.sign_up("ann", "bob")
    say(club, "ann", "League starts Monday \x1b[2J")
    club.restart()
    assert club.chat("bob") == [("ann", "League starts Monday ?[2J")]


def test_only_the_newest_lines_are_kept(club, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLUB_CHAT_LINES", 2)
    club.sign_up("ann")
    for text in "abc":
        say(club, "ann", text)
    assert club.chat("ann") == [("ann", "b"), ("ann", "c")]


def test_a_flood_is_refused_for_a_minute(club):
    club.sign_up("ann", "bob")
    for _ in range(limits.MAX_CLUB_CHAT_LINES_PER_MINUTE):
        say(club, "ann", "hi")
    with pytest.raises(RefusedError, match="too many lines"):
        say(club, "ann", "hi")
    say(club, "bob", "hush")
    club.wait(61 / 86_400)
    say(club, "ann", "sorry")
    assert club.chat("bob")[-2:] == [("bob", "hush"), ("ann", "sorry")]


def test_a_long_line_is_refused(club):
    club.sign_up("ann")
    with pytest.raises(RefusedError, match="200 characters"):
        say(club, "ann", "x" * 201)


@pytest.fixture
def game(club):
    """A game at whose table ann has said something while bob was away."""
    game = club.start_slow("ann", "bob")
    club.request("ann", club.referee.keep_line, game, "your go", [1])
    return game


def test_a_line_for_an_absent_rival_is_counted_in_their_hall_and_in_no_chat(club, game):
    assert club.hall("bob")[0].unread_lines == 1
    assert club.chat("bob") == []


def test_a_kept_line_is_given_at_the_next_visit_only(club, game):
    club.restart()
    for _ in range(2):
        club.sit("bob", game)
        club.stand("bob", game)
    assert [(line.seat, line.text) for line in club.kept_chat["bob"]] == [(0, "your go")]


def test_a_line_said_after_the_rival_saw_the_end_goes_to_their_hall_alone(club):
    club.sign_up("cy")
    game = club.finish("ann", "bob")
    club.request("ann", club.referee.keep_line, game, "good game", [1])
    assert club.chat("bob") == [("", "ann said after your game: good game")]
    assert club.chat("cy") == []
