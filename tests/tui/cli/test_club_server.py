"""What `anthill club` says and does as it opens."""

import subprocess

import pytest


@pytest.mark.parametrize(
    ("flags", "password", "sentence"),
    [
        ([], None, "Newcomers can sign up only from this machine's own network"),
        ([], None, "Behind a tunnel or proxy"),
        (["--open"], None, "Anyone who can reach this port can sign up"),
        (["--open"], "sesame", "Newcomers can sign up from anywhere, with the password"),
    ],
)
def test_the_club_says_who_can_sign_up(anthill, flags, password, sentence):
    anthill.start("club", "--ssh", 0, *flags, ANTHILL_PASSWORD=password).see(sentence)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_the_club_says_that_it_took_a_password_from_the_environment(anthill, flags):
    club = anthill.start("club", "--ssh", 0, *flags, ANTHILL_PASSWORD="left over")
    club.see("has set its password from ANTHILL_PASSWORD")
    club.see(str(anthill.folder / "home/club/password.json"))


def test_open_is_only_for_opening_the_club(anthill):
    assert "for opening the club" in anthill.run("club", "members", "--open").stderr


def test_the_club_waits_for_its_address_to_come_up(anthill, lan):
    club = anthill.start("club", "--bind", "10.77.0.99", "--json", on=1)
    club.see("Waiting for 10.77.0.99")
    add_address = ["ip", "address", "add", "10.77.0.99/24", "dev", "eth0"]
    subprocess.run(lan.command(1, add_address), check=True)
    assert club.line("club")["port"] == 2222
