"""No game is lost or stuck, and each one that ends counts once."""

import shutil
from pathlib import Path

import pytest

from anthill.options import Options
from net.club import GameState
from net.errors import RefusedError
from net.protocol.lockstep import leaving
from net.protocol.record.notes import Vote
from net.storage.seat import read_record

ONE_ROUND = Options(rounds=1)

# ---- Acting for absent members


def test_members_take_turns_without_meeting(club):
    game = club.start("ann", "bob")
    club.disconnect("bob")
    club.play_turn("ann", game)
    club.disconnect("ann")
    assert club.states("bob") == [GameState.YOUR_MOVE]
    assert club.sit("bob", game).may_write


def test_a_concession_counts_while_the_awaited_rival_is_away(club):
    game = club.start("ann", "bob")
    club.disconnect("ann")
    club.concede("bob", game)
    assert club.peers["bob", game].record.state.winners == (0,)
    assert club.ladder()["ann"].wins == 1


def test_a_concession_counts_though_the_conceder_drops_before_reporting_it(club):
    game = club.start("ann", "bob")
    club.disconnect("ann")
    club.concede("bob", game, report=False)
    club.disconnect("bob")
    assert club.ladder()["ann"].wins == 1


def test_a_member_can_concede_without_opening_the_game(club):
    game = club.start("ann", "bob")
    club.disconnect("bob")
    club.resign("bob", game)
    assert club.peers["ann", game].record.state.winners == (0,)


def test_a_member_can_concede_with_nobody_at_the_table(club):
    game = club.start("ann", "bob")
    club.disconnect("ann", "bob")
    club.resign("bob", game)
    assert club.places(game) == (0, 1)


@pytest.mark.parametrize("way", ["concede", "hand_to_bot"])
def test_one_who_left_early_sees_the_end_and_has_the_whole_record(club, way):
    game = club.start("ann", "bob", "cat", extras=ONE_ROUND)
    getattr(club, way)("cat", game)
    club.disconnect("cat")
    club.play_out(game)
    assert club.record("cat", game).state.winners
    assert club.states("cat") == [GameState.ENDED]
    assert club.sit("cat", game).settled


def test_a_game_leaves_the_hall_once_its_end_is_seen(club):
    club.finish("ann", "bob")
    assert club.hall("bob") == ()


def test_only_the_right_member_is_awaited_after_a_bots_keeper_concedes_alone(club):
    game = club.start("ann", "bob", "cat", bots=1)
    club.disconnect("bob", "cat")
    club.concede("ann", game)
    club.disconnect("ann")
    halls = [club.states(name) for name in ("ann", "bob", "cat")]
    assert halls == [[], [GameState.YOUR_MOVE], [GameState.WAITING]]


def test_the_last_mover_of_three_finds_the_result_though_nobody_else_has_come(club):
    game = club.start("ann", "bob", "cat", extras=ONE_ROUND)
    club.play_turn("ann", game)
    club.play_turn("bob", game)
    club.disconnect("ann", "bob")
    while club.writer(game):
        club.move(game, report=False)
    club.restart()
    assert club.states("cat") == [GameState.ENDED]
    assert club.sit("cat", game).settled


def test_a_game_that_only_bots_are_left_in_is_given_an_end_to_review(club):
    game = club.start("ann", "bob", bots=2)
    club.concede("bob", game)
    club.concede("ann", game)
    club.disconnect("ann", "bob")
    assert club.places(game)[:2] == (2, 3)
    assert club.record("bob", game).state.winners


def test_a_game_that_both_members_hand_to_bots_at_once_is_ended(club):
    game = club.start("ann", "bob")
    for name in ("ann", "bob"):
        club.act(name, game, lambda peer: leaving.leave(peer, concede=False), report=False)
    club.settle()
    assert "Every member has left this game" in club.games.get(game).result.note


def test_a_vote_for_a_stand_in_does_not_hide_the_returning_members_move(club):
    game = club.start("ann", "bob", "cat")
    club.disconnect("ann")
    club.act("bob", game, lambda peer: peer.gossip.post(Vote(peer.record.heads[-1], 0)))
    club.disconnect("bob", "cat")
    club.sit("ann", game)
    club.play_turn("ann", game)
    club.disconnect("ann")
    assert club.sit("bob", game).may_write


# ---- Counting once


def test_deleting_a_finished_game_does_not_rate_it_again(club):
    game = club.start("ann", "bob", "cat")
    club.concede("cat", game)
    club.concede("bob", game)
    club.disconnect("ann")
    club.stand("bob", game)
    before = club.ladder()
    shutil.rmtree(club.seat_folder("bob", game).path)
    club.sit("ann", game)
    club.restart()
    assert club.ladder() == before
    assert before["ann"].games == 1


def test_a_deleted_game_stays_deleted(club):
    game = club.finish("ann", "bob")
    shutil.rmtree(club.seat_folder("bob", game).path)
    club.sit("ann", game)
    assert not club.seat_folder("bob", game).path.exists()


def test_a_result_stands_when_its_file_is_cut_short(club):
    game = club.finish("ann", "bob")
    before = club.ladder()
    path = club.club.results / f"{game}.anthill"
    path.write_bytes(path.read_bytes()[:-100])
    club.restart()
    assert club.ladder() == before


def test_a_results_file_is_repaired_from_a_seats_copy(club):
    game = club.finish("ann", "bob")
    path = club.club.results / f"{game}.anthill"
    path.write_bytes(path.read_bytes()[:-50])
    club.sit("ann", game)
    assert read_record(path).record.state.winners == (0,)


def test_a_result_whose_record_could_not_be_read_is_tried_again(club, monkeypatch):
    def fail(path):
        raise OSError(5, "Input/output error")

    game = club.start("ann", "bob")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", fail)
        club.concede("ann", game)
    assert club.places(game) is None
    club.wait(0)
    assert club.places(game) == (1, 0)


# ---- Lost files


def lose_folder(folder):
    shutil.rmtree(folder.path)


def damage_key(folder):
    (folder.path / "key").write_text("junk")


def damage_record(folder):
    folder.record.write_text("junk")


@pytest.mark.parametrize("harm", [lose_folder, damage_key, damage_record])
def test_a_member_plays_on_after_losing_their_seats_files(club, harm):
    game = club.start("ann", "bob")
    club.play_turn("ann", game)
    club.disconnect("ann", "bob")
    harm(club.seat_folder("bob", game))
    assert club.sit("bob", game).may_write


@pytest.mark.parametrize("harm", [lose_folder, damage_key, damage_record])
def test_a_game_can_be_claimed_from_a_member_whose_files_are_lost(club, harm):
    game = club.start("bob", "ann")
    club.disconnect("bob")
    harm(club.seat_folder("bob", game))
    club.wait(7)
    club.claim("ann", game)
    assert club.record("ann", game).state.winners == (1,)


def start_with_a_lost_key(club, harm):
    """bob's key goes before the club has a copy of it, as it may have in an upgraded club."""
    game = club.start("bob", "ann", saved_by=("bob", "ann"))
    folder = club.peers["bob", game].storage
    club.kill()
    harm(folder)
    club.open()
    return game


@pytest.mark.parametrize("harm", [lose_folder, damage_key])
def test_an_early_claim_names_the_member_whose_key_is_lost_for_good(club, harm):
    game = start_with_a_lost_key(club, harm)
    with pytest.raises(RefusedError, match=r"bob's files for this game are damaged.*7 days to go"):
        club.claim("ann", game)


@pytest.mark.parametrize("harm", [lose_folder, damage_key])
def test_a_claim_ends_a_game_whose_key_is_lost_for_good(club, harm):
    game = start_with_a_lost_key(club, harm)
    club.sit("ann", game)
    club.wait(7)
    club.claim("ann", game)
    expected = "bob's files for this game are damaged, so the club has ended it. ann wins."
    assert club.stopped["ann"] == expected
    assert club.ladder()["ann"].wins == 1


def test_a_member_whose_key_is_lost_for_good_can_still_concede(club):
    game = start_with_a_lost_key(club, lose_folder)
    with pytest.raises(RefusedError, match="Your key for this game is lost"):
        club.sit("bob", game)
    club.resign("bob", game)
    assert club.places(game) == (1, 0)


def test_a_game_with_no_readable_record_ends_and_does_not_count(club):
    game = club.start("ann", "bob")
    club.disconnect("ann", "bob")
    for name in ("ann", "bob"):
        damage_record(club.seat_folder(name, game))
    with pytest.raises(RefusedError, match="record is lost, so it does not count"):
        club.sit("ann", game)
    assert club.ladder()["ann"].games == 0


# ---- A kill as a game starts


def test_a_game_that_never_began_leaves_no_folder(club):
    club.start("ann", "bob", saved_by=())
    club.restart()
    assert list(club.club.homes.glob("*/games/*")) == []


def test_a_game_that_only_its_host_saved_can_be_played(club):
    game = club.start("bob", "ann", saved_by=("ann",))
    club.restart()
    assert club.states("bob") == [GameState.YOUR_MOVE]
    assert club.sit("bob", game).may_write


# ---- Reviewing


def test_the_record_of_an_absent_member_who_wrote_the_end_is_open_for_review(club):
    game = club.start("ann", "bob")
    club.disconnect("ann", "bob")
    club.resign("bob", game)
    assert read_record(club.seat_folder("ann", game).record).hands_open
