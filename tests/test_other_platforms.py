"""Tests that imitate the documented behaviour of macOS, Windows and old machines.

`./run windows` runs Windows' own Python.
"""

import asyncio
import errno
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from net.errors import TableError
from net.lan import addresses, tcp
from net.protocol.wire.keys import Key
from net.session import Address, Home, ask_table
from net.storage.files import write_private
from tests.support.saved_games import saved


async def test_macos_without_the_local_network_permission(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    refusal = Mock(side_effect=OSError(errno.EHOSTUNREACH, ""))
    monkeypatch.setattr(asyncio.get_running_loop(), "create_connection", refusal)
    with pytest.raises(TableError, match="Privacy & Security, Local Network"):
        await ask_table(Address("127.0.0.1", 9), None)


async def test_macos_refusing_nodelay_after_a_reset():
    owner = Mock(connections=set())
    refusing = Mock()
    refusing.setsockopt.side_effect = OSError(errno.EINVAL, "")
    transport = Mock(get_extra_info={"socket": refusing}.get)
    connection = tcp._Connection(owner, None)
    connection.connection_made(transport)
    assert owner.connections == {connection}


def test_macos_keeps_the_games_of_an_older_platformdirs(monkeypatch, tmp_path):
    older = Home(tmp_path / "Library/Application Support/anthill")
    older.new_seat("abcdef", Key())
    older.settings.touch()
    monkeypatch.delenv("ANTHILL_HOME")
    for name, folder in {"HOME": "", "XDG_DATA_HOME": "data", "XDG_CONFIG_HOME": "config"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setattr("net.storage.older_formats.sys", Mock(platform="darwin"))
    assert Home().data == older.data
    assert Home().settings == older.settings
    Home(tmp_path / "data/anthill").new_seat("ghijkl", Key())
    assert {seat.game for seat in Home().saved("*")} == {"abcdef", "ghijkl"}


def test_windows_with_a_scanner_on_the_file(monkeypatch, tmp_path):
    refusals = [PermissionError(), PermissionError()]
    replace = Path.replace

    def held_at_first(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Path, "replace", held_at_first)
    write_private(tmp_path / "file", b"ant")
    assert (tmp_path / "file").read_bytes() == b"ant"


def test_windows_adapters_are_ranked_by_their_route(monkeypatch):
    live = {
        "169.254.3.3": "Bluetooth",
        "172.20.0.1": "vEthernet (WSL)",
        "192.168.56.1": "Ethernet 2",
        "192.168.1.20": "Wi-Fi",
    }
    monkeypatch.setattr(addresses, "live_addresses", lambda: live)
    monkeypatch.setattr(addresses, "_routed_address", lambda: "192.168.1.20")
    assert addresses.own_addresses(None) == list(reversed(live))


def test_a_keyboard_that_was_opened_as_dev_tty_is_reopened_by_name(anthill):
    argv = ["sh", "-c", 'exec "$@" </dev/tty', "sh", *anthill.argv(["play"])]
    terminal = anthill.in_terminal(argv, anthill.env())
    terminal.see("Your turn")
    assert "/pts/" in str(Path(f"/proc/{terminal.process.pid}/fd/0").readlink())


@pytest.fixture
def old_processor(tmp_path):
    """A prelude, after which numpy refuses to load as it does without x86-64-v2."""
    folder = tmp_path / "old"
    folder.mkdir()
    (folder / "numpy.py").write_text("raise RuntimeError('your machine does not support X86_V2')")
    return f"import sys; sys.path.insert(0, {str(folder)!r})"


EXPERT_GAME = ("play", "--bots", "expert", "--rounds", 2, "--seed", 1, "--pace", 0)
SAM_FIRST = ("--name", "sam", "--first", "sam")


def test_with_no_numpy_the_game_goes_on_and_says_what_to_do(anthill, old_processor):
    typed = "hint\n" + "\n" * 40
    played = anthill.run(*EXPERT_GAME, *SAM_FIRST, "--plain", prelude=old_processor, typed=typed)
    assert played.returncode == 0
    assert played.stdout.count('Install "numpy<2.4"') == 2  # for the bot, and for the hint
    assert "Hard plays in place of expert" in played.stdout


@pytest.mark.parametrize("command", ["review", "review --json", "doctor"])
async def test_with_no_numpy_a_command_that_needs_it_says_what_to_do(
    anthill, old_processor, command
):
    await saved()
    done = anthill.run(*command.split(), prelude=old_processor)
    assert done.returncode == 1
    assert '"numpy<2.4"' in done.stdout + done.stderr


def test_with_no_numpy_the_results_screen_says_why_it_has_no_review(anthill, old_processor):
    game = (*EXPERT_GAME, *SAM_FIRST, "--autoplay", "normal")
    terminal = anthill.terminal(*game, prelude=old_processor)
    terminal.see("numpy")
    terminal.type("v")
    terminal.pick("Back")
    terminal.see("(?s)Final score.*v review")


async def test_a_path_keeps_its_accents_where_the_locale_is_ascii(anthill, tmp_path):
    game = await saved()
    file = tmp_path / "Zoë.anthill"
    done = anthill.run("games", "export", game.game_id, file, LANG="C")
    assert done.stdout == f"Exported to {file}\n"
    assert file.exists()
