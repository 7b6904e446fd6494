"""What `anthill club` says and does as it opens."""

import subprocess


def test_by_default_the_club_says_that_only_its_own_network_can_sign_up(anthill):
    club = anthill.start("club", "--ssh", 0)
    club.see("Newcomers can sign up only from this machine's own network")
    club.see("Behind a tunnel or proxy")


def test_an_open_club_says_that_anyone_can_sign_up(anthill):
    club = anthill.start("club", "--ssh", 0, "--open")
    club.see("Anyone who can reach this port can sign up")


def check_password_notice(anthill, club):
    club.see("has set its password from ANTHILL_PASSWORD")
    club.see(str(anthill.folder / "home/club/password.json"))


def test_a_club_with_a_password_says_where_it_came_from_and_who_needs_it(anthill):
    club = anthill.start("club", "--ssh", 0, "--open", ANTHILL_PASSWORD="sesame")
    check_password_notice(anthill, club)
    club.see("Newcomers can sign up from anywhere, with the password")


def test_with_json_too_the_club_says_that_it_took_a_password_from_the_environment(anthill):
    club = anthill.start("club", "--ssh", 0, "--json", ANTHILL_PASSWORD="left over")
    check_password_notice(anthill, club)


def test_the_club_waits_for_its_address_to_come_up(anthill, lan):
    club = anthill.start("club", "--bind", "10.77.0.99", "--json", on=1)
    club.see("Waiting for 10.77.0.99")
    add_address = ["ip", "address", "add", "10.77.0.99/24", "dev", "eth0"]
    subprocess.run(lan.command(1, add_address), check=True)
    assert club.line("club")["port"] == 2222
