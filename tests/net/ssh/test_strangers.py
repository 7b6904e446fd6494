"""From where a newcomer may sign up at a club. Every address but loopback is made up."""

import asyncssh
import pytest

from net import limits
from tests.support.club import OpenClub
from tests.support.door import CODE, ON_THE_INTERNET, MadeUpAddress


@pytest.fixture
def call_from(monkeypatch):
    """A function that sets where callers seem to be. At first, they are on the internet."""
    real_info = asyncssh.SSHServerConnection.get_extra_info

    def set_address(address):
        def made_up_info(connection, name, default=None):
            if name == "peername":
                return address, 50000
            return real_info(connection, name, default)

        monkeypatch.setattr(asyncssh.SSHServerConnection, "get_extra_info", made_up_info)

    set_address(ON_THE_INTERNET)
    return set_address


@pytest.fixture
def club(open_door, call_from):
    return open_door()


def test_a_stranger_on_the_internet_cannot_sign_up(club):
    club.knock("eve", "\n\n").see("only from its own network")
    assert club.files.named("eve") is None


def test_only_the_open_flag_lets_a_stranger_sign_up_at_a_club_with_no_password(anthill, needs):
    needs("ssh")
    address = MadeUpAddress(anthill.folder)
    address.set(ON_THE_INTERNET)
    club = OpenClub(anthill, prelude=address.prelude)
    club.knock("eve", "\n").see("only from its own network")
    club.server.close()
    club.open("--open", prelude=address.prelude)
    club.knock("eve", "\n").hear(CODE)


def test_the_password_lets_a_stranger_sign_up(club):
    club.files.set_password("sesame")
    club.knock("eve", "\nsesame\n").hear(CODE)


def test_open_does_not_lift_the_password(open_door, call_from, monkeypatch):
    monkeypatch.setattr(limits, "GUESS_SECONDS", 0)
    club = open_door(open_to_all=True)
    club.files.set_password("sesame")
    club.knock("eve", "\nguess\n").hear("That is not the club's password")


def test_a_member_comes_from_anywhere_by_key(club):
    club.enrol("ann")
    club.knock("ann").hall()


def test_a_member_comes_from_anywhere_by_code(club):
    code = club.enrol("ann").code
    club.knock("ann", f"{code}\n", key=None).hall()


def test_sign_ups_from_one_ipv6_network_share_a_limit(open_door, call_from, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLUB_SIGN_UPS_PER_HOUR", 1)
    club = open_door(open_to_all=True)
    call_from("2001:db8:1:1::1")
    club.knock("ann", "\n").hear(CODE)
    call_from("2001:db8:1:1::2")
    club.knock("bob", "\n").see("Too many sign-ups from your address")
    call_from("2001:db8:1:2::1")
    club.knock("cy", "\n").hear(CODE)
