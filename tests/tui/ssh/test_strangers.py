"""From where a newcomer may sign up at a club. Every address but loopback is made up."""

import pytest

from tests.support.club import OpenClub
from tests.support.door import CODE, ON_THE_INTERNET, MadeUpAddress, with_limits


@pytest.fixture
def address(tmp_path, needs):
    needs("ssh")
    made_up = MadeUpAddress(tmp_path)
    made_up.set(ON_THE_INTERNET)
    return made_up


def test_a_stranger_on_the_internet_cannot_sign_up(anthill, address):
    club = OpenClub(anthill, prelude=address.prelude)
    club.knock("eve", "\n\n").see("only from its own network")
    assert club.files.named("eve") is None


def test_open_lets_a_stranger_sign_up(anthill, address):
    club = OpenClub(anthill, "--open", prelude=address.prelude)
    club.knock("eve", "\n").hear(CODE)


def test_the_password_lets_a_stranger_sign_up(anthill, address):
    club = OpenClub(anthill, prelude=address.prelude, ANTHILL_PASSWORD="sesame")
    club.knock("eve", "\nsesame\n").hear(CODE)


def test_open_does_not_lift_the_password(anthill, address):
    club = OpenClub(anthill, "--open", prelude=address.prelude, ANTHILL_PASSWORD="sesame")
    club.knock("eve", "\nguess\n").hear("That is not the club's password")


def test_a_member_comes_from_anywhere_by_key(anthill, address):
    club = OpenClub(anthill, prelude=address.prelude)
    club.enrol("ann")
    club.knock("ann").hall()


def test_a_member_comes_from_anywhere_by_code(anthill, address):
    club = OpenClub(anthill, prelude=address.prelude)
    code = club.enrol("ann").code
    club.knock("ann", f"{code}\n", key=None).hall()


def test_sign_ups_from_one_ipv6_network_share_a_limit(anthill, address):
    prelude = address.prelude + with_limits(MAX_CLUB_SIGN_UPS_PER_HOUR=1)
    club = OpenClub(anthill, prelude=prelude, ANTHILL_PASSWORD="sesame")
    address.set("2001:db8:1:1::1")
    club.knock("ann", "\nsesame\n").hear(CODE)
    address.set("2001:db8:1:1::2")
    club.knock("bob", "\nsesame\n").see("Too many sign-ups from your address")
    address.set("2001:db8:1:2::1")
    club.knock("cy", "\nsesame\n").hear(CODE)
