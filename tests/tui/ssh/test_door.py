"""Who gets into a club, with the real OpenSSH client."""

import re

import pytest

from tests.support.club import OpenClub

CODE = r"\w{4}-\w{4}-\w{4}"


@pytest.fixture
def club(anthill, needs):
    needs("ssh")
    return OpenClub(anthill)


def with_limits(**changes):
    return f"from net import limits; vars(limits).update({changes})"


# ---- Names and the password


def test_a_name_has_one_owner(club, anthill):
    first = club.knock("ann", "\n\n")
    code = first.hear(CODE)[0]
    first.hall()
    first.leave()
    for twin in ("Ann", "ａｎｎ", "ann\u200d"):
        assert club.files.named(twin).code == code
    thief = club.knock("Ann", "aaaa-aaaa-aaaa\n", key="thief.key")
    thief.hear("That is not the code")
    thief.process.stdin.close()
    assert thief.exit_code() == 1 and "The hall" not in thief.text
    club.knock("ann", f" {code.upper().replace('-', ' ')}\r\n", key=None).hall()
    club.knock("ann", f"{code}\n", key="second.key").hall()
    inside = club.knock("ann", key="second.key")
    inside.hall()

    new_code = re.search(CODE, anthill.call("club", "code", "ANN").stdout)[0]
    inside.see("given you a new code")
    club.knock("ann", f"{code}\n").hear("That is not the code")
    inside = club.knock("ann", f"{new_code}\n")
    inside.hall()
    assert anthill.run("club", "remove", "ann").returncode == 1 and "ann" in club.ladder()
    assert anthill.call("club", "remove", "ann", "--yes").returncode == 0
    inside.see("removed you")
    assert "brings you back" not in inside.text
    assert "No member is called ann" in anthill.call("club", "code", "ann").stderr
    club.knock("ann").hear("Nobody here is called ann")
    log = (anthill.folder / "home/logs/anthill.log").read_text()
    assert (
        "ann came, from 127.0.0.1" in log
        and "ann went" in log
        and not re.search(CODE, log.replace("2026-", ""))
    )


def test_bad_names_and_a_change_of_mind_claim_nothing(club):
    club.knock("formica").see("a bot's name")
    club.knock("x" * 21).see("A name has 1 to 20 characters")
    club.knock("root", "no\n").see("connect again, with the name that you want")
    club.knock("flood", "x" * 5000).see("too much to be an answer")
    assert not club.ladder()


def test_signing_up_takes_the_password_even_after_a_restart(anthill, needs):
    needs("ssh")
    club = OpenClub(anthill, "--password", ANTHILL_PASSWORD="sésame")
    club.server.close()
    club.open()
    club.knock("eve", "\nsesame\n").hear("That is not the club's password")
    club.knock("ann", "\nsésame\n\n").hall()
    assert list(club.ladder()) == ["ann"]
    stored = b"".join(
        path.read_bytes() for path in (anthill.folder / "home").rglob("*") if path.is_file()
    )
    assert "sésame".encode() not in stored


# ---- Limits


def test_guesses_and_sign_ups_are_limited_but_a_known_key_never_is(anthill, needs):
    needs("ssh")
    few = {
        "CLUB_GUESSES_AN_HOUR": 1,
        "CLUB_SIGN_UPS_AN_HOUR": 1,
        "CLUB_SESSIONS": 2,
        "CLUB_MEMBERS": 3,
    }
    club = OpenClub(anthill, prelude=with_limits(**few))
    code = club.enrol("ann").code
    club.knock("ann", f"wrong\n{code}\n", key=None).see("too many wrong guesses")
    club.knock("bob", "\n\n").hall()
    club.knock("cy", "\n\n").see("too many new members")
    club.come("ann")
    club.enrol("di")
    club.knock("di").see("The club has 2 members here")
    club.knock("ed").see("has its 3 members already")
    club.knock("ann").hall()
