"""`anthill club`, promise by promise, with the real OpenSSH client."""

import re
import signal
import subprocess
import time
from contextlib import suppress
from random import Random

import psutil
import pytest

from net import limits
from net.club import ClubLauncher
from net.errors import StorageError
from net.session import AutoplayConfig, open_replay
from net.storage.seat import note_played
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
    ann.see(r"(?s)The hall.*None just now.*Here: 2.*\[b\]ob in the hall")
    ann.pick("a table for members")
    ann.see("Other members see this table in the hall")
    bob.see(r"(?s)1 Join +ann: fair, 1 of 4.*ann hosting")
    bob.type("1")
    ann.see("Start with 2")
    ann.type("\r")
    ann.see("Round 1")
    ann.type("q")
    ann.pick("Concede")
    assert finish(ann, bob).startswith("[b]ob wins")
    ann.see("Why it was lost")
    ann.type("r")
    bob.see("wants a rematch")
    bob.type("v")
    bob.see("m mistake")
    bob.type("q")
    bob.see("r rematch")
    bob.type("r")
    ann.see("Start with 2")
    assert len(list(club.files.homes.glob("*/games/*/done"))) == 2  # no longer news in the hall
    ann.type("q")
    ann.see("The hall")
    ann.pick("Ladder")
    ann.see(r"(?s)1 +\[b\]ob +27\.\d +1 +1.*▸ 2 +ann +22\.\d +1 +0")
    ann.type("k")
    ann.see(r"ann has finished ahead of \[b\]ob 0 times, and behind 1 time")
    ann.type("q")
    ann.see("(?s)The hall.*▸ Ladder")
    ann.type("q")
    assert ann.exit_code() == 0 and not ann.unrestored()


def test_games_and_settings_are_there_next_time_from_another_machine(club):
    ann = club.come("ann")
    code = ann.say("settings", CODE)[0]
    ann.say("bell", "Bell +off")
    ann.say("back", "Type a number")
    ann.say("tutorial", "You are Red")
    ann.say("quit", "Type a number")
    ann.say("play\n\n\n", "Enter to")
    ann.say("hint", "as proposed|Beside|Go on|Offer")
    ann.say("concede", "Formica wins")
    elsewhere = club.knock("ANN", f"{code}\ny\n", key="laptop.key")
    elsewhere.hall()
    ann.see("You have connected from another terminal")
    elsewhere.say("settings", "Bell +off")
    elsewhere.say("back", "Type a number")
    elsewhere.say("my games", "conceded")
    elsewhere.say("1\nreview", "WHY IT WAS LOST")


# ---- 3: names


def test_a_damaged_member_hides_no_other_and_keeps_their_name(club, anthill):
    club.enrol("ann"), club.enrol("bob")
    next(club.files.folder.glob("members/1-*")).write_text("{")
    club.knock("ann", "\n\n").see("it is damaged. Tell its operator")
    listed = anthill.call("club", "members")
    assert "bob" in listed.stdout and "it is damaged" in listed.stderr
    code = re.search(CODE, anthill.call("club", "code", "ann").stdout)[0]
    club.knock("ann", f"{code}\ny\n").hall()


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
    assert len(list(club.files.here.glob("*.socket"))) == 2

    cy = club.come("cy")
    cy.say("watch", "Hands are hidden")
    cy.say("hand", "Hands are hidden")
    bob.leave()
    ann.hear("bob is away")
    ann.say("copy", "not|Not")
    ann.say("hint", "counts for the ladder, so it has no hints")
    ann.say("quit", "Type a number")
    ann.say("my games", "Type a number")
    ann.say("1", r"3\. Delete")
    ann.say("delete", "stays until it is over")
    ann.say("\n1\nreplay\nend\nboard", "ann's hand")
    ann.say("quit", "Which game")
    assert not re.search("Export|Review|bob's hand|bob draws [A-Z]", ann.text)
    assert bobs_hand not in ann.text + cy.text
    assert str(anthill.folder) not in ann.text + bob.text + cy.text and "anthill " not in ann.text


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
    ann.say("bot os:system", "A bot is random")
    ann.say("set ssh on", "nothing here called ssh")
    ann.say("set seed 1", "nothing here called seed")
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
    assert "Ended" not in bob.hall() and club.ladder()["bob"]["wins"] == 1


@pytest.mark.parametrize("why", ["a week", "removed"])
def test_the_club_concedes_for_one_who_is_long_gone(club, anthill, why):
    ann, bob = club.table("ann", "bob")
    bob.leave()
    ann.until(lambda: ann.answer_prompts() or "Type claim" in ann.text)
    ann.say("claim", "after 7 days of waiting: 7 to go")
    if why == "removed":
        anthill.call("club", "remove", "bob", "--yes")
    else:  # bob has been at the club since, but never at this game
        for record in club.records():
            note_played(str(record.parent), time.time_ns() - 8 * 24 * 3600 * 10**9)
    ann.say("claim", "ann wins")
    ann.hall()
    assert club.ladder()["ann"]["wins"] == 1


def test_a_lost_record_comes_back_from_a_rivals(club):
    for member in club.table("ann", "bob"):
        member.leave()
    club.records("1")[0].write_bytes(b"junk")
    ann = club.come("ann")
    assert re.search(r"1\. Your move +against bob", ann.first_hall)
    ann.say("", "Enter to")


def test_a_full_disk_stops_new_games_with_the_reason(club, monkeypatch):
    ann, bob = club.table("ann", "bob")
    monkeypatch.setattr(limits, "CLUB_SPARE_BYTES", 2**60)
    launcher = ClubLauncher.of(club.files, club.files.named("ann"), AutoplayConfig())
    with pytest.raises(StorageError, match="disk is nearly full"):
        launcher.home.check_writable()
    play_out(ann, bob)


def soak(club, seed, faults):
    """Two games, in which links drop and the club is killed, again and again."""
    rng, tables = Random(seed), (("ann", "bob"), ("cy", "di", "ed"))
    members = {}
    for names in tables:
        members |= dict(zip(names, club.table(*names, rounds=faults), strict=True))
    done, deadline = set(), time.monotonic() + 40 * faults

    def moves():
        return sum(path.stat().st_size for path in club.records())

    next_fault = moves()
    while len(done) < len(members):
        assert time.monotonic() < deadline, "\n=====\n".join(
            m.text[-600:] for m in members.values()
        )
        for name, member in members.items():
            if name not in done and member.answer_prompts():
                if re.search(r"1\. (Your move|Resume|Ended)", member.hall()):
                    member.type("1\n")
                else:
                    done.add(name)
        if faults and moves() > next_fault + rng.randrange(2000, 6000):
            faults, next_fault, hit = faults - 1, moves(), [rng.choice(list(members))]
            if faults % 3 == 0:
                running = visitors(club.server)
                club.server.close()
                for process in running if rng.random() < 0.5 else ():  # as in a power cut
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                club.open()
                hit = list(members)
            for name in hit:
                members[name].close()
                members[name] = club.knock(name)
                done.discard(name)
        time.sleep(0.005)

    histories = {}
    for path in [*club.records(), *club.files.results.iterdir()]:
        history = open_replay(path).history
        assert history.ending and history.phases() == histories.setdefault(
            history.game, history.phases()
        )
    ladder = club.ladder()
    assert len(histories) == len(tables) and [row["games"] for row in ladder.values()] == [1] * 5
    (club.files.folder / "ladder-cache.json").unlink()
    assert club.ladder() == ladder
    return faults


def test_a_soak_ends_every_game_with_one_history_and_the_ladder_of_a_rebuild(club):
    assert soak(club, seed=1, faults=4) == 0


# ---- 7: limits


def test_a_frozen_member_holds_up_nobody_and_a_second_club_is_refused(club, anthill):
    second = anthill.start("club", "--ssh", 0)
    club.come("eve")
    (frozen,) = visitors(club.server)
    frozen.suspend()
    play_out(*club.table("ann", "bob", rounds=1))
    club.come("eve")
    assert not frozen.is_running()
    assert second.exit_code() == 1 and "A club is open already" in second.text


# ---- 8: the ladder


def test_a_seat_handed_to_a_bot_loses_and_no_deleting_or_removing_changes_a_rating(club, anthill):
    ann, bob = club.table("ann", "bob", rounds=6)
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
    (club.files.folder / "ladder-cache.json").write_text("[1, 2")
    newcomer = {"type": "member", "name": "ann", "games": 0, "wins": 0, "rating": None}
    assert club.ladder() == {"bob": ladder["bob"], "ann": newcomer}
