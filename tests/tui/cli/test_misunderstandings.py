"""Flags and paths that do not mean what the user thought."""

import os

import pytest

from net.session import Home


def test_join_explains_that_port_is_not_the_hosts(anthill):
    done = anthill.run("join", "127.0.0.1:9", "--port", 7420, "--json", "--watch")
    assert done.returncode == 1
    assert "anthill join 127.0.0.1:7420" in done.stderr


def test_a_host_is_told_that_first_names_nobody(anthill):
    table = (
        "--first",
        "no-such-player",
        "--players",
        2,
        "--bots",
        "easy",
        "--rounds",
        1,
        "--port",
        0,
    )
    host = anthill.robot("host", *table)
    assert host.exit_code() == 0
    assert "Nobody here is called no-such-player" in host.text


def test_an_unknown_users_home_in_the_environment_is_explained(anthill):
    done = anthill.run("play", "--plain", ANTHILL_HOME="~typo/a")
    assert done.returncode == 1
    assert "home folder that ~typo/" in done.stderr


@pytest.mark.parametrize("command", ["resume", "replay"])
def test_an_unknown_users_home_in_a_path_is_explained(anthill, command):
    done = anthill.run(command, "~typo/f", "--plain")
    assert done.returncode == 1
    assert "home folder that ~typo/" in done.stderr


def test_a_game_resumes_in_a_working_folder_that_cannot_be_read(anthill, tmp_path, needs):
    anthill.run("play", "--plain", "--name", "sam", "--first", "sam", "--seed", 3, typed="quit\n")
    argv = anthill.argv(["resume", Home().seats()[0].game, "--plain"])
    if os.geteuid() == 0:  # root could read the folder anyway
        needs("setpriv")
        argv = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search", *argv]
    folder = tmp_path / "unreadable"
    folder.mkdir()
    in_folder = ["sh", "-c", f'cd {folder} && chmod 0 . && exec "$@"', "sh", *argv]
    anthill.in_terminal(in_folder, anthill.env()).see("Enter to roll")
    folder.chmod(0o700)
