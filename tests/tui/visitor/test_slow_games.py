"""Challenges, notices and the hall's commands, at a real club through the real `ssh`."""

import json
import re
import shlex
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from net.storage.seat import read_record
from tests.support.club import OpenClub, key_file
from tests.support.lan import eventually


@pytest.fixture
def posted(tmp_path):
    """The file to which the club's `--notify` command appends."""
    path = tmp_path / "posted"
    path.touch()
    return path


@pytest.fixture
def club(anthill, needs, posted):
    needs("ssh")
    script = 'echo "$ANTHILL_EVENT $(cat)" >> "$0"'
    opened = OpenClub(anthill, "--notify", shlex.join(["sh", "-c", script, str(posted)]))
    for name in ("ann", "mary lou"):
        opened.enrol(name)
    return opened


def status(club, name, *flags, key=None):
    argv = club.call(name, key or key_file(name), "status", *flags)
    return subprocess.run(argv, input="", capture_output=True, text=True, timeout=60)


def waiting(club, name):
    return [json.loads(line) for line in status(club, name, "--json").stdout.splitlines()]


def begin_game(club):
    """Return the id of a new slow game, and its members' names in the order that they move."""
    ann = club.come("ann")
    ann.say("challenge mary lou blitz 1", "You have challenged mary lou: blitz, 1 day a move")
    ann.leave()
    mary = club.come("mary lou")
    goes_first = mary.say("accept ann", r"has begun. (You move|ann moves)")[1] == "You move"
    mary.leave()
    names = ["mary lou", "ann"] if goes_first else ["ann", "mary lou"]
    return waiting(club, names[0])[0]["game"], *names


def play_turn(member):
    """Take the proposed moves, from the open question until the game waits for the rival."""
    member.type("status\n")
    member.until(lambda: member.answer_prompts() or "Waiting for" in member.text)


def test_a_challenge_is_posted_and_shown_by_status_to_its_members_key_alone(club, posted):
    ann = club.come("ann")
    ann.say("challenge mary lou", r"Pending +challenge to mary lou")
    eventually(lambda: posted.read_text().startswith("challenge Anthill, for mary lou: ann chall"))
    printed = status(club, "mary lou").stdout
    assert printed == "ann challenges you (duel, 3 days a move); 7 days to answer.\n"

    (line,) = waiting(club, "mary lou")
    assert (line["type"], line["what"], line["rivals"]) == ("waiting", "challenge", ["ann"])
    time_left = datetime.fromisoformat(line["deadline"]) - datetime.now(UTC)
    assert timedelta(days=6.9) < time_left <= timedelta(days=7)

    stranger = status(club, "mary lou", key="ann.key")
    assert (stranger.returncode, stranger.stdout) == (1, "")
    own = status(club, "ann")
    assert (own.returncode, own.stdout) == (0, "")
    ann.say("help", "accept NAME")  # her session has been left alone


def test_a_turn_is_played_in_one_visit_and_the_rival_finds_all_of_it(club, posted):
    game, first, second = begin_game(club)
    mover = club.come(first)
    mover.say(f"resume {game}", "Enter to")
    card = mover.say("hand", r"Your hand: .*?(\w+) (\d+)")
    mover.say(f"give {card[1]} {card[2]}", f"The club accepts the gift for {second}")
    mover.say("say back at six", f"{second} is away, and will read that later")
    play_turn(mover)
    mover.leave()
    eventually(lambda: f"move Anthill, for {second}: Your move against" in posted.read_text())

    club.server.close()
    club.open()
    rival = club.come(second)
    assert re.search(
        rf"1\. Your move +against {first}, .* left, 1 message, game {game}", rival.first_hall
    )
    rival.say(f"resume {first}", f"The club accepts the gift for {second}")
    rival.hear(f"{first}: back at six")
    rival.say("concede", f"{first} wins")
    assert re.search(rf"Result +{first} beat {second}", rival.hall())
    rival.say("result\nend\nboard", f"{first}'s hand")
    (result,) = club.files.results.iterdir()
    assert len(read_record(result).record.standing_orders) == 1


def test_the_plain_hall_prints_one_line_for_each_change(club, anthill):
    ann = club.come("ann")
    mary = club.come("mary lou")
    mary.say("say [b]hello", r"mary lou: \[b\]hello")
    mary.say("challenge zed", "No member is called zed")
    mary.say("challenge ann fast", "After the names, give")
    mary.say("challenge ann 7", "You have challenged ann")
    ann.hear("Answer +mary lou's challenge")
    ann.say("decline mary lou", "You have declined")
    mary.hear("is off: ann declined")
    mary.leave()
    ann.hear("mary lou has gone")
    assert ann.text.count("The hall") == 1
    assert ann.text.count("hello") == 1

    anthill.call("club", "rename", "ann", "Anna")
    ann.see("Connect as Anna")
    assert re.search(r"Anna: .*last seen 2\d{3}-", anthill.call("club", "members").stdout)


def test_a_member_in_one_game_is_told_of_another_and_goes_to_it_with_one_key(club):
    game, first, second = begin_game(club)
    screen = club.terminal(second)
    screen.see(f"Resume +{first}'s move")
    screen.pick("Ladder")
    screen.see("The ladder")
    screen.type("m")
    screen.see("By wins")
    screen.type("j" if second == "ann" else "k")
    screen.see("has finished ahead")
    screen.type("c")
    screen.pick("blitz")
    screen.see("How long")
    screen.pick("3 days")
    screen.see("Pending")
    screen.type("clunch?\r")
    screen.see(f"{second}: lunch")
    screen.type("\r")
    screen.see("c chat")
    screen.pick("against bots")
    screen.see("Start with 2")
    screen.type("\r")
    screen.see("Round 1")
    screen.type("q")
    screen.pick("Concede")
    screen.see("Final score")

    rings = screen.raw.count(b"\x07")
    mover = club.come(first)
    mover.say(f"resume {game}", "Enter to")
    play_turn(mover)
    screen.see(f"(?s)Your move against {first}.*g next game")
    screen.until(lambda _: screen.raw.count(b"\x07") > rings)
    screen.type("g")
    screen.see(f"(?s){first}.*(Your turn|Discard|discard)")


def test_a_small_window_can_go_on_in_plain_mode_which_wraps_at_words(club):
    phone = club.terminal("ann", size=(50, 30))
    phone.see("press\\s+p\\s+for\\s+plain")
    phone.type("p")
    phone.see("Type a number")
    phone.type("help\r")
    phone.see(r"(?m)invite\s+members")
    assert all(
        len(line) <= 50 for line in phone.raw.decode().rpartition("The hall")[2].splitlines()
    )
