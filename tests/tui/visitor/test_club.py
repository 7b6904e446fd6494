"""`anthill club`, promise by promise, with the real OpenSSH client."""

import re
import signal
import subprocess

import psutil
import pytest

from net import limits
from net.club import ClubLauncher
from net.errors import StorageError
from net.session import AutoplayConfig
from tests.support.club import OpenClub, play_out
from tests.support.playing import finish
from tests.support.processes import visitors

CODE = r"\w{4}-\w{4}-\w{4}"


@pytest.fixture
def club(anthill, needs):
    needs("ssh")
    return OpenClub(anthill)


# ---- 1 and 2: the whole game, from the hall


def test_two_members_meet_in_the_hall_play_review_and_have_a_rematch(club):
    club.enrol("ann")
    ann, bob = club.terminal("ann"), club.terminal("[b]ob")
    bob.see(r"Join as \[b\]ob")
    bob.type("\r")
    bob.see(f"(?s){CODE}.*Press Enter")
    bob.type("\r")
    ann.see(r"(?s)The hall.*None yet.*Here: 2.*\[b\]ob in the hall")
    ann.pick("a table for members")
    ann.see("Other members see this table in the hall")
    bob.see(r"(?s)1 Join +ann: duel, 1 of 4.*ann hosting")
    bob.type("1")
    ann.see("(?s)This game is rated.*Start with 2|Start with 2.*This game is rated")
    ann.type("\r")
    ann.see("Round 1")
    ann.type("q")
    ann.pick("Concede")
    assert finish(ann, bob).startswith("[b]ob wins")
    ann.see("cards and dice")
    ann.type("r")
    bob.see("wants a rematch")
    bob.type("v")
    bob.see("o summary")
    bob.type("q")
    bob.see("r rematch")
    bob.type("r")
    ann.see("Start with 2")
    ann.type("q")
    ann.see("The hall")
    assert "Ended" not in ann.text()
    ann.pick("Ladder")
    ann.see(r"(?s)1 +\[b\]ob +27\.\d +1 +1 +provisional.*▸ 2 +ann +22\.\d +1 +0")
    ann.type("k")
    ann.see(r"ann has finished ahead of \[b\]ob 0 times, and behind 1 time")
    ann.type("q")
    ann.see("(?s)The hall.*▸ Ladder")
    ann.type("q")
    assert ann.exit_code() == 0
    assert not ann.unrestored()


def test_games_and_settings_are_there_next_time_from_another_machine(club):
    ann = club.come("ann")
    code = ann.say("settings", CODE)[0]
    ann.say("bell", "Bell +off")
    ann.say("back", "Type a number")
    ann.say("tutorial", "You are Red")
    ann.say("quit", "Type a number")
    ann.say("play\nstart", "Enter to")
    ann.say("hint", r"Go on: |(Offer|Discard) (Formica|[A-Z][a-z]+ \d)")
    ann.say("concede", "Formica wins")
    elsewhere = club.knock("ANN", f"{code}\ny\n", key="laptop.key")
    elsewhere.hall()
    ann.see("You have connected from another terminal")
    elsewhere.say("settings", "Bell +off")
    elsewhere.say("back", "Type a number")
    elsewhere.say("my games", "conceded")
    elsewhere.say("1\nreview", "EACH COLONY'S GAME")


def test_settings_list_a_members_keys_and_remove_one(club):
    member = club.enrol("ann")
    club.files.enrol(member, "SHA256:borrowed")
    ann = club.come("ann")
    ann.say("settings", "SSH key 2 on SHA256:borrowed")
    ann.say("ssh key 2", "SSH key 2 off")
    assert club.files.named("ann").keys == member.keys


# ---- 4 and 5: secret hands, and nothing else


def test_hands_are_secret_and_tables_are_not_on_the_network(club, anthill):
    ann, bob = club.table("ann", "bob")
    bobs_hand = bob.say("hand", r"Your hand: (.*)")[1]
    server = psutil.Process(club.server.process.pid)
    everyone = [server, *server.children(recursive=True)]
    sockets = [each for process in everyone for each in process.net_connections("inet")]
    assert len(visitors(club.server)) == 2
    assert {each.laddr.port for each in sockets} == {club.port}
    assert club.files.folder.stat().st_mode & 0o777 == 0o700
    sockets = {path.name for path in club.files.sockets.iterdir()}
    assert sockets == {"1.socket", "2.socket", "referee.socket"}

    cy = club.come("cy")
    cy.say("watch", "Hands are hidden")
    cy.say("hand", "Hands are hidden")
    bob.leave()
    ann.hear("bob is away")
    ann.say("copy", "not|Not")
    ann.say("hint", "Games between members have no hints")
    ann.say("quit", "Type a number")
    ann.say("my games", "Type a number")
    ann.say("1", r"3\. Delete")
    ann.say("delete", "cannot be deleted until it is over")
    ann.say("keep\n1\nreplay\nend\nboard", "ann's hand")
    ann.say("quit", "Which game")
    assert not re.search("Export|Review|bob's hand|bob draws [A-Z]", ann.text)
    assert bobs_hand not in ann.text + cy.text
    assert str(anthill.folder) not in ann.text + bob.text + cy.text
    assert "anthill " not in ann.text


def test_a_member_gets_no_shell_file_path_or_forwarding(club, anthill):
    member = club.enrol("ann")

    def refused(*more, flags=()):
        argv = club.call("ann", "ann.key", *more, flags=flags)
        done = subprocess.run(argv, input="", capture_output=True, text=True, timeout=60)
        assert done.returncode, done.stdout
        return done.stderr

    assert "runs no commands" in refused("cat /etc/passwd")
    assert "subsystem request failed" in refused("sftp", flags=["-s"])
    assert "forwarding failed" in refused(flags=["-W", f"127.0.0.1:{club.port}"])
    assert "forwarding failed" in refused(
        flags=["-NR", "0:127.0.0.1:9", "-oExitOnForwardFailure=yes"]
    )
    ann = club.come("ann")
    assert "Join" not in ann.first_hall
    ann.say("host", "Wait for friends")
    ann.say("bot os:system", "level: random")
    ann.say("set ssh on", "no setting called ssh")
    ann.say("set seed 1", "no setting called seed")
    ann.say("quit", "Type a number")
    (games := club.files.home_of(member.number).games).rmdir()
    games.touch()
    ann.say("host", "Cannot save games in your files: ")
    assert str(anthill.folder) not in ann.text


# ---- 6: nothing lost, and nothing stuck


def test_members_can_take_turns_without_meeting_and_one_who_missed_the_end_sees_it(club):
    ann, bob = club.table("ann", "bob")
    ann.hear("Enter to")
    bob.leave()
    ann.say("concede", "bob wins")
    ann.hall()
    ann.leave()
    club.server.process.send_signal(signal.SIGTERM)
    assert club.server.exit_code() == 0
    club.open()
    bob = club.come("bob")
    assert re.search(r"1\. Ended +your game with ann", bob.first_hall)
    bob.say("", "bob wins")
    assert "Ended" not in bob.hall()
    assert club.ladder()["bob"]["wins"] == 1


def test_the_club_concedes_for_a_removed_member_when_a_rival_claims(club, anthill):
    ann, bob = club.table("ann", "bob")
    bob.leave()
    ann.until(lambda: ann.answer_prompts() or "Waiting for bob to come back (7 days" in ann.text)
    ann.say("claim", "bob's time is up: 7 days to go")
    anthill.call("club", "remove", "bob", "--yes")
    ann.hear("Type claim")
    ann.say("claim", "ann wins")
    ann.hall()
    assert club.ladder()["ann"]["wins"] == 1


def test_a_concession_counts_while_the_rival_is_away_and_comes_with_no_advice_for_a_shell(club):
    ann, bob = club.table("ann", "bob")
    ann.leave()
    bob.hear("Waiting for ann to come back")
    bob.say("concede", "ann wins")
    bob.hall()
    assert club.ladder()["ann"]["wins"] == 1
    assert not re.search("reconnecting|anthill ", bob.text)


def test_a_member_who_went_to_the_hall_is_offered_the_rematch_as_a_challenge(club):
    for name in ("ann", "bob"):
        club.enrol(name)
    ann = club.terminal("ann")
    bob = club.terminal("bob")
    bob.pick("a table for members")
    ann.see("1 Join")
    ann.type("1")
    bob.see("Start with 2")
    bob.type("\r")
    ann.see("Round 1")
    ann.type("q")
    ann.pick("Concede")
    finish(ann, bob)
    ann.type("q")
    ann.see("The hall")
    bob.type("r")
    ann.see("Answer +bob's rematch")
    ann.pick("Answer")
    ann.see("Decide later")
    ann.pick("Accept")
    ann.see("Round 1")
    bob.see("(?s)The hall.*(Your move +against ann|Resume +ann's move)")


def test_a_table_that_fills_up_can_be_watched_instead(club):
    ann = club.come("ann")
    ann.say("host", "Wait for friends")
    ann.say("set seats 2", "1 of 2 seats")
    bob = club.come("bob")
    ann.say("bot easy", "Start with 2")
    bob.hear(r"Watch +ann, Formica")
    bob.say("watch", "Waiting for")


def test_a_lost_record_comes_back_from_a_rivals(club):
    for member in club.table("ann", "bob"):
        member.leave()
    club.records("1")[0].write_bytes(b"junk")
    ann = club.come("ann")
    assert re.search(r"1\. Your move +against bob", ann.first_hall)
    ann.say("", "Enter to")


def test_a_full_disk_stops_new_games_with_the_reason(club, monkeypatch):
    ann, bob = club.table("ann", "bob", rounds=2)
    monkeypatch.setattr(limits, "MIN_CLUB_FREE_BYTES", 2**60)
    launcher = ClubLauncher.for_member(club.files, club.files.named("ann"), AutoplayConfig())
    with pytest.raises(StorageError, match="disk is nearly full"):
        launcher.home.check_writable()
    play_out(ann, bob)


# ---- 7: limits


def test_a_frozen_member_holds_up_nobody_and_a_second_club_is_refused(club, anthill):
    second = anthill.start("club", "--ssh", 0)
    club.come("eve")
    (frozen,) = visitors(club.server)
    frozen.suspend()
    play_out(*club.table("ann", "bob", rounds=1))
    club.come("eve")
    assert not frozen.is_running()
    assert second.exit_code() == 1
    assert "A club is open already" in second.text


# ---- 8: the ladder


def test_a_seat_handed_to_a_bot_loses_and_no_deleting_or_removing_changes_a_rating(club, anthill):
    ann, bob = club.table("ann", "bob")
    ann.hear("Enter to")
    ann.say("bot", "Type a number")
    assert not club.ladder()["ann"]["games"]
    while not bob.answer_prompts():  # he never hatches, so the bot wins for her
        bob.until(lambda: bob.read < len(bob.out))
        if bob.out[-1].startswith("Enter to hatch"):
            bob.read = len(bob.out)
            bob.type("no\n")
    ladder = club.ladder()
    assert (ladder["ann"]["wins"], ladder["bob"]["wins"]) == (0, 1)
    assert ladder["ann"]["rating"] < 25 < ladder["bob"]["rating"]
    bob.hall()
    bob.say("ladder\nann", "bob has finished ahead of ann 1 time, and behind 0 times")
    bob.say("\nmy games\n1\ndelete\nyes", "no saved game")
    anthill.call("club", "remove", "ann", "--yes")
    club.enrol("ann")
    newcomer = {"type": "member", "name": "ann", "games": 0, "wins": 0, "rating": None}
    newcomer |= {"place": None, "provisional": True, "last_seen": None}
    assert club.ladder() == {"bob": ladder["bob"], "ann": newcomer}
