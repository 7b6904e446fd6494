"""When the others at a club's table may vote for a stand-in, and which ids its games get."""

from net.club.policy import ClubPolicy
from net.protocol.lockstep import absence
from tests.support.world import World


def test_a_new_game_never_takes_the_id_of_an_earlier_one(club, monkeypatch):
    drawn = iter([club.finish("ann", "bob"), "abcdef"])
    monkeypatch.setattr("net.session.policy.new_game_id", lambda: next(drawn))
    assert ClubPolicy(club.club).new_game_id() == "abcdef"


def table_without_the_awaited():
    """Return a world of three players, and one of the two who remain when the awaited drops."""
    world = World()
    machines = world.seat(3)
    gone = next(machine for machine in machines if machine.peer.may_write)
    gone.node = None
    voter = next(machine for machine in machines if machine is not gone)
    world.until(lambda: absence.may_vote(voter.peer))
    return world, voter


def test_a_stand_in_is_offered_only_after_two_minutes(club):
    world, voter = table_without_the_awaited()
    policy = ClubPolicy(club.club)
    world.wait(115)
    assert not policy.may_vote(voter.peer)
    world.wait(5)
    assert policy.may_vote(voter.peer)


def test_no_stand_in_is_offered_for_a_member_who_is_playing_at_their_own_pace(club):
    world, voter = table_without_the_awaited()
    voter.boot()  # a later visit, at which the awaited member has not been seen
    world.wait(130)
    assert absence.may_vote(voter.peer)
    assert not ClubPolicy(club.club).may_vote(voter.peer)
