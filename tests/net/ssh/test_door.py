"""Who gets into a club, with the real OpenSSH client."""

import asyncio
import re

import asyncssh
import pytest

from net import limits
from tests.support.club import OpenClub
from tests.support.door import CODE, connect, idle_connections, knock, with_limits


@pytest.fixture
def club(open_door):
    return open_door()


@pytest.fixture
def whole_club(anthill, needs):
    """The real `anthill club`, with the real hall."""
    needs("ssh")
    return OpenClub(anthill, prelude=with_limits(GUESS_SECONDS=0))


# ---- Names and the password


def test_a_name_has_one_owner(whole_club, anthill):
    club = whole_club
    first = club.knock("ann", "\n\n")
    code = first.hear(CODE)[0]
    first.hall()
    first.leave()
    for twin in ("Ann", "ａｎｎ", "ann\u200d"):
        assert club.files.named(twin).code == code
    thief = club.knock("Ann", "aaaa-aaaa-aaaa\n", key="thief.key")
    thief.hear("That is not the code")
    thief.process.stdin.close()
    assert thief.exit_code() == 1
    assert "The hall" not in thief.text
    club.knock("ann", f" {code.upper().replace('-', ' ')}\r\n", key=None).hall()
    club.knock("ann", f"{code}\ny\n", key="second.key").hall()
    inside = club.knock("ann", key="second.key")
    inside.hall()

    new_code = re.search(CODE, anthill.call("club", "code", "ANN").stdout)[0]
    inside.see("given you a new code")
    club.knock("ann", f"{code}\n").hear("That is not the code")
    inside = club.knock("ann", f"{new_code}\n\n")
    inside.hall()
    assert anthill.run("club", "remove", "ann").returncode == 1
    assert "ann" in club.ladder()
    assert anthill.call("club", "remove", "ann", "--yes").returncode == 0
    inside.see("removed you")
    assert "brings you back" not in inside.text
    assert "No member is called ann" in anthill.call("club", "code", "ann").stderr
    club.knock("ann").hear("Nobody here is called ann")
    log = (anthill.folder / "home/logs/anthill.log").read_text()
    assert "ann came, from 127.0.0.1" in log
    assert "ann went" in log
    assert not re.search(CODE, re.sub(r"\d{4}-\d\d-\d\d", "", log))


def test_bad_names_and_a_change_of_mind_claim_nothing(club):
    club.knock("formica").see("a bot's name")
    club.knock("x" * 21).see("A name has 1 to 20 characters")
    club.knock("root", "no\n").see("connect again, with the name that you want")
    club.knock("flood", "x" * 5000).see("answer is too long")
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


@pytest.mark.parametrize("name", ["ann🐜", "דנה1"])
def test_a_name_that_ssh_cannot_carry_gets_a_plain_sentence(club, name):
    club.knock(name, key="some.key").see("SSH cannot carry that name")


# ---- Keys


def test_an_enrolled_key_gets_in_after_many_others(club, anthill):
    club.enrol("ann")
    others = [f"other{number}.key" for number in range(8)]
    ann = knock(anthill, club.port, "ann", [*others, "ann.key"])
    ann.process.stdin.close()
    ann.see("The hall")


@pytest.mark.parametrize("flags", [[], ["-oBatchMode=yes"]], ids=["usual", "keys only"])
def test_a_new_machine_enrols_its_first_key_with_the_code(club, anthill, flags):
    code = club.enrol("ann").code
    knock(anthill, club.port, "ann", ["new.key", "spare.key"], f"{code}\ny\n", flags).hall()
    new_key = asyncssh.read_public_key(anthill.folder / "new.key.pub")
    assert club.files.named("ann").keys[1:] == (new_key.get_fingerprint(),)


def test_a_borrowed_machines_key_is_not_enrolled_by_default(club):
    ann = club.enrol("ann")
    club.knock("ann", f"{ann.code}\n\n", key="borrowed.key").hall()
    assert club.files.named("ann").keys == ann.keys


@pytest.mark.parametrize("name", ["ann", "anne"])
def test_a_key_that_is_shown_but_cannot_sign_lets_nobody_in(club, anthill, name):
    club.enrol("ann")
    (anthill.folder / "ann.key").write_text("Only the public half is left.")
    caller = club.knock(name, key="ann.key")
    caller.process.stdin.close()
    assert caller.exit_code() == 1
    assert "as ann?" not in caller.text
    assert "The hall" not in caller.text


async def test_a_members_key_with_a_wrong_signature_is_asked_for_the_code(club, anthill):
    club.enrol("ann")
    (key,) = asyncssh.load_keypairs(anthill.folder / "ann.key")
    real_sign = key.sign
    key.sign = lambda data: real_sign(b"something else")
    async with connect(club.port, "ann", key) as connection:
        visit = await connection.run(stdin=asyncssh.DEVNULL)
    assert "The code:" in visit.stdout


async def test_a_client_that_offers_a_new_key_only_once_can_enrol_it(club):
    code = club.enrol("ann").code
    key = asyncssh.generate_private_key("ssh-ed25519")
    async with connect(club.port, "ann", key) as connection:
        await connection.run(input=f"{code}\ny\nquit\n")
    assert key.get_fingerprint() in club.files.named("ann").keys


def test_a_members_key_under_a_new_name_is_offered_its_own_name(club):
    club.enrol("fay")
    fay = club.knock("faye", "\n", key="fay.key")
    fay.hear(r"Go in as fay\?")
    fay.hall()
    assert club.files.named("faye") is None


def test_a_members_key_may_still_sign_up_under_a_new_name(club):
    fay = club.enrol("fay")
    club.knock("faye", "n\n\n", key="fay.key").hear(CODE)
    assert club.files.named("faye").keys == fay.keys


# ---- A busy door


@pytest.mark.parametrize("spread", [False, True], ids=["one address", "many addresses"])
def test_a_member_gets_in_past_idle_connections(club, spread):
    club.enrol("ann")
    with idle_connections(club.port, 150, spread):
        club.knock("ann").hall()


async def test_24_members_log_in_at_once(club, anthill):
    names = [club.enrol(f"member{number}").name for number in range(24)]
    logins = [connect(club.port, name, anthill.folder / f"{name}.key") for name in names]
    connections = await asyncio.gather(*logins)
    for connection in connections:
        async with connection:
            answer = await connection.run("true")
            assert "runs no commands" in answer.stderr


def test_a_member_who_has_logged_in_is_not_cut_off_for_strangers(club, anthill, monkeypatch):
    club.enrol("ann")
    shared = ["-S", "mux"]  # relative, since a socket's path must be short
    monkeypatch.chdir(anthill.folder)
    master = knock(anthill, club.port, "ann", ["ann.key"], flags=["-v", "-N", "-M", *shared])
    master.see("Entering interactive session")
    with idle_connections(club.port, 100):
        knock(anthill, club.port, "ann", [], "", shared).hall()


def test_a_class_of_30_signs_up_at_once(club):
    pupils = [club.knock(f"pupil{number}") for number in range(30)]
    for pupil in pupils:
        pupil.hear("Welcome")
    for pupil in pupils:
        pupil.type("\n")
    for pupil in pupils:
        pupil.hear(CODE)
    assert len(club.ladder()) == 30


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("MAX_SSH_CALLERS_PER_ADDRESS", "Too many connections from your address"),
        ("MAX_SSH_CALLERS", "Too many people are connecting"),
    ],
)
def test_a_newcomer_who_is_cut_off_is_told_why(open_door, monkeypatch, limit, reason):
    monkeypatch.setattr(limits, limit, 2)
    club = open_door()
    slow = club.knock("slow")
    slow.hear("Welcome")
    with idle_connections(club.port, 2):
        slow.see(reason)


def test_a_caller_who_never_opens_a_session_is_told_why_it_ends(club, anthill, monkeypatch):
    monkeypatch.setattr(limits, "SSH_LOGIN_SECONDS", 3)
    knock(anthill, club.port, "idler", [], flags=["-N"]).see("Logging in took too long")


def test_a_newcomer_is_told_when_the_club_closes(whole_club):
    newcomer = whole_club.knock("ann")
    newcomer.hear("Welcome")
    whole_club.server.process.terminate()
    newcomer.see("The club has closed")


# ---- Limits


def test_guesses_and_sign_ups_are_limited_but_a_known_key_never_is(open_door, monkeypatch):
    monkeypatch.setattr(limits, "GUESS_SECONDS", 0)
    monkeypatch.setattr(limits, "MAX_CLUB_GUESSES_PER_HOUR", 1)
    monkeypatch.setattr(limits, "MAX_CLUB_SIGN_UPS_PER_HOUR", 1)
    monkeypatch.setattr(limits, "MAX_CLUB_SESSIONS", 2)
    monkeypatch.setattr(limits, "MAX_CLUB_MEMBERS", 3)
    club = open_door()
    code = club.enrol("ann").code
    club.knock("ann", f"wrong\n{code}\n", key=None).see("Too many wrong guesses from your address")
    club.knock("bob", "\n\n").hall()
    club.knock("cy", "\n\n").see("Too many sign-ups from your address")
    club.come("ann")
    club.enrol("di")
    club.knock("di").see("The club has 2 members here")
    club.knock("ed").see("has its 3 members already")
    club.knock("ann").hall()
