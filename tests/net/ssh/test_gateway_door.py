"""Who gets into `host --ssh`. Every address but loopback is made up."""

import pytest

from tests.support.door import ON_THE_INTERNET, MadeUpAddress, OpenGateway, idle_connections

REFUSAL = "only from the host's own network"


@pytest.fixture(autouse=True)
def address(tmp_path, needs):
    needs("ssh")
    return MadeUpAddress(tmp_path)


def test_a_known_guest_gets_in_past_idle_connections(anthill):
    gateway = OpenGateway(anthill)
    gateway.seat("ann")
    with idle_connections(gateway.port, 150, spread=True):
        gateway.knock("ann", "ann.key").see("You are ann")


def test_a_guest_gets_her_seat_back_with_her_second_key(anthill):
    gateway = OpenGateway(anthill)
    gateway.seat("ann")
    gateway.knock("ann", "other.key", "ann.key").see("You are ann")


@pytest.mark.parametrize("keys", [["eve.key"], []], ids=["key", "no key"])
def test_a_stranger_on_the_internet_cannot_become_a_guest(anthill, address, keys):
    gateway = OpenGateway(anthill, prelude=address.prelude)
    address.set(ON_THE_INTERNET)
    gateway.knock("eve", *keys).see(REFUSAL)


def test_a_known_guest_comes_back_from_anywhere(anthill, address):
    gateway = OpenGateway(anthill, prelude=address.prelude)
    gateway.seat("ann")
    address.set(ON_THE_INTERNET)
    gateway.knock("ann", "ann.key").see("You are ann")


def test_a_guests_name_is_not_enough_from_the_internet(anthill, address):
    gateway = OpenGateway(anthill, prelude=address.prelude)
    gateway.seat("ann")
    address.set(ON_THE_INTERNET)
    gateway.knock("ann", "eve.key").see(REFUSAL)


def test_from_the_internet_a_guest_with_no_key_needs_her_code(anthill, address):
    gateway = OpenGateway(anthill, prelude=address.prelude)
    ann = gateway.knock("ann", typed="\n")
    code = ann.see("note this code").split()[-1]
    ann.see("You are ann")
    ann.close()
    address.set(ON_THE_INTERNET)
    gateway.knock("ann", typed="\n").see(REFUSAL)
    gateway.knock("ann", typed=f"{code}\n").see("You are ann")


def test_the_password_lets_a_stranger_in(anthill, address):
    gateway = OpenGateway(anthill, prelude=address.prelude, ANTHILL_PASSWORD="sesame")
    address.set(ON_THE_INTERNET)
    gateway.knock("eve", "eve.key", typed="sesame\n").see("You are eve")


def test_open_lets_a_stranger_in_and_resume_remembers_it(anthill, address):
    gateway = OpenGateway(anthill, "--open", prelude=address.prelude)
    address.set(ON_THE_INTERNET)
    gateway.seat("ann")
    gateway.resume(prelude=address.prelude)
    gateway.knock("eve", "eve.key").see("you have no seat")


def test_resume_keeps_strangers_out_unless_it_is_given_open(anthill, address):
    gateway = OpenGateway(anthill)
    gateway.seat("ann")
    address.set(ON_THE_INTERNET)
    gateway.resume(prelude=address.prelude)
    gateway.knock("eve", "eve.key").see(REFUSAL)
    gateway.resume("--open", prelude=address.prelude)
    gateway.knock("eve", "eve.key").see("you have no seat")


@pytest.mark.parametrize(
    ("flags", "password", "sentence"),
    [
        ([], None, "Behind a tunnel or proxy, set a password"),
        (["--open"], None, "Anyone who can reach this port can be a guest"),
        ([], "sesame", "Guests need the password"),
    ],
)
def test_the_lobby_says_who_can_be_a_guest(anthill, flags, password, sentence):
    host = ("host", "--plain", "--port", 0, "--ssh", 0, *flags)
    anthill.start(*host, typing=True, ANTHILL_PASSWORD=password).see(sentence)
