"""`anthill doctor`."""

import re


def test_a_sound_machine_passes(cli):
    assert cli("doctor").returncode == 0


def test_each_failure_says_what_to_do(anthill, tmp_path):
    (tmp_path / "file").touch()
    terminal = anthill.terminal("doctor", size=(79, 30), home="file")
    assert terminal.exit_code() == 1
    assert re.search(r"(?s)FAIL  terminal.*Enlarge.*FAIL  data.*ANTHILL_HOME", terminal.text())
