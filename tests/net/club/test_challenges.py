"""Sending and answering challenges, and the games that they begin."""

import pytest

from anthill.options import Options
from net import limits
from net.club import GameState, first_records
from net.club.games import Games
from net.errors import RefusedError, StorageError
from net.storage.seat import SeatFolder
from tests.support.referee import DAY


@pytest.fixture(autouse=True)
def members(club):
    club.sign_up("ann", "bob", "cy", "di", "ed")


def challenges_of(club, name):
    club.connect(name)
    return club.hall_challenges[club.numbers[name]]


def test_a_challenge_waits_in_the_hall_of_a_member_who_was_away(club):
    club.challenge("ann", "bob", preset="fair", days=7)
    club.restart()
    (waiting,) = challenges_of(club, "bob")
    assert waiting.needs_my_answer
    assert (waiting.challenger, waiting.preset, waiting.days_per_move) == ("ann", "fair", 7)


def test_the_game_begins_when_the_last_member_accepts(club):
    game = club.challenge("ann", "bob", "cy")
    club.disconnect("ann")
    club.accept("bob", game)
    assert club.games.get(game) is None
    club.disconnect("bob")
    club.accept("cy", game)
    assert [seat.name for seat in club.games.get(game).seats] == ["ann", "bob", "cy"]
    assert challenges_of(club, "ann") == ()


def test_a_challenges_game_is_rated_and_hides_its_dice(club):
    game = club.start_slow("ann", "bob")
    assert club.games.get(game).rated
    assert len(club.record("ann", game).terms.chain_ends) == 2


@pytest.mark.parametrize("days", [1, 3, 7])
def test_a_move_has_the_days_that_the_challenge_gave(club, days):
    game = club.start_slow("ann", "bob", days=days)
    rival = "bob" if club.awaited(game) == "ann" else "ann"
    club.wait(days - 0.01)
    with pytest.raises(RefusedError, match="to go"):
        club.claim(rival, game)
    club.wait(0.02)
    club.claim(rival, game)
    assert club.ladder()[rival].wins == 1


@pytest.mark.parametrize(
    ("rivals", "terms", "reason"),
    [
        ((), {}, "1 to 3 members"),
        (("bob", "cy", "di", "ed"), {}, "1 to 3 members"),
        (("ANN",), {}, "yourself"),
        (("bob", "Bob"), {}, "each member once"),
        (("zed",), {}, "No member is called zed"),
        (("bob",), {"days": 2}, "1, 3 or 7 days"),
        (("bob",), {"preset": "chess"}, "no preset 'chess'"),
    ],
)
def test_a_bad_challenge_is_refused_with_its_reason(club, rivals, terms, reason):
    with pytest.raises(RefusedError, match=reason):
        club.challenge("ann", *rivals, **terms)


def test_a_member_has_one_challenge_to_answer_from_each_challenger(club):
    club.challenge("ann", "bob")
    with pytest.raises(RefusedError, match="bob has yet to answer"):
        club.challenge("ann", "cy", "bob")


def test_two_members_cannot_challenge_each_other_into_two_games(club):
    club.challenge("ann", "bob")
    with pytest.raises(RefusedError, match="ann has already challenged you"):
        club.challenge("bob", "ann")


def test_a_member_cannot_be_buried_in_challenges(club, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLUB_CHALLENGES", 1)
    club.challenge("ann", "bob")
    with pytest.raises(RefusedError, match="bob has 1 open"):
        club.challenge("cy", "bob")


def test_sending_and_withdrawing_cannot_flood_the_notifications(club, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLUB_CHALLENGES_PER_HOUR", 2)
    club.restart()
    for _ in range(2):
        club.call_off("ann", club.challenge("ann", "bob"))
    with pytest.raises(RefusedError, match="too many challenges"):
        club.challenge("ann", "bob")


def test_only_its_members_can_answer_a_challenge(club):
    game = club.challenge("ann", "bob")
    with pytest.raises(RefusedError, match="no longer open"):
        club.call_off("cy", game)


def test_one_refusal_ends_a_challenge_and_the_others_are_told(club):
    game = club.challenge("ann", "bob", "cy")
    club.disconnect("ann")
    club.call_off("bob", game)
    assert challenges_of(club, "cy") == ()
    assert club.chat("ann") == [("", "Your challenge with bob and cy is off: bob declined.")]
    assert club.chat("bob") == []


def test_a_withdrawn_challenge_cannot_be_accepted(club):
    game = club.challenge("ann", "bob")
    club.call_off("ann", game)
    with pytest.raises(RefusedError, match="no longer open"):
        club.accept("bob", game)


def test_a_challenge_lapses_after_a_week(club):
    club.challenge("ann", "bob")
    club.wait(6.9)
    assert len(challenges_of(club, "bob")) == 1
    club.wait(0.2)
    assert challenges_of(club, "bob") == ()
    assert "bob did not answer in 7 days" in club.news["ann"][-1]


def test_a_removed_members_challenges_end(club):
    club.challenge("ann", "bob")
    club.remove("ann")
    assert challenges_of(club, "bob") == ()


def fail(*_):
    raise StorageError("Cannot write.")


@pytest.mark.parametrize(
    "step",
    [(first_records, "_plan"), (SeatFolder, "append"), (SeatFolder, "release"), (Games, "add")],
)
def test_a_game_whose_start_was_cut_short_begins_at_the_next_opening(club, monkeypatch, step):
    game = club.challenge("ann", "bob", days=1)
    with monkeypatch.context() as patch:
        patch.setattr(*step, fail)
        club.accept("bob", game)
    club.restart()
    assert club.games.get(game).seconds_per_move == DAY
    assert club.challenges.all() == []
    assert len(list(club.folder.glob("homes/*/games/*"))) == 2
    assert sorted(state.name for name in ("ann", "bob") for state in club.states(name)) == [
        GameState.WAITING.name,
        GameState.YOUR_MOVE.name,
    ]


def test_a_rematch_is_a_challenge_on_the_same_terms(club):
    old = club.finish("ann", "bob", bots=0, preset="fair", extras=Options(march=True))
    club.request("ann", club.referee.offer_rematch, old)
    (challenge,) = challenges_of(club, "bob")
    club.accept("bob", challenge.game)
    plan = club.record("bob", challenge.game).plan
    assert (plan.preset, plan.extras) == ("fair", Options(march=True))


def test_two_members_who_each_ask_for_a_rematch_get_one_game(club):
    old = club.start_slow("ann", "bob", days=1)
    club.resign("ann", old)
    for name in ("ann", "bob"):
        club.request(name, club.referee.offer_rematch, old)
    (game,) = club.games.unfinished()
    assert game.seconds_per_move == DAY
    assert club.challenges.all() == []
