"""How the command starts, and how it reports a failure."""

import io

import pytest

from net.errors import NoPasswordError, PasswordNeededError
from net.session import Address, Home, UnknownFirstPlayerError, UnreachableError
from tui.cli import main
from tui.console import output

AUTOPLAY = ("--json", "--autoplay", "normal")


def assert_failed(done, cause):
    assert done.returncode == 1
    assert done.stdout == ""
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("replay nowhere --verify", "No such file"),
        ("replay --verify", "no game in"),
        ("replay . --json", "not a file"),
    ],
)
def test_a_failure_to_replay_exits_1_and_names_the_cause(cli, line, cause):
    assert_failed(cli(*line.split()), cause)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("resume", "no unfinished game"), ("play --first no-such-player", "must name a player")],
)
def test_a_failure_to_play_exits_1_and_names_the_cause(anthill, line, cause):
    assert_failed(anthill.run(*line.split(), *AUTOPLAY), cause)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (NoPasswordError(), "drop --password"),
        (PasswordNeededError(), "Add --password"),
        (
            UnknownFirstPlayerError(["ann", "bob"]),
            "--first must name a player: choose among ann, bob",
        ),
        (UnreachableError(Address("127.0.0.2", 9), "No route", "127.0.0.1"), "--bind 127.0.0.1"),
    ],
)
def test_only_the_command_line_names_the_flags_behind_an_error(cli, monkeypatch, error, advice):
    def fail(args):
        raise error

    monkeypatch.setattr("tui.cli.dispatch.run", fail)
    assert_failed(cli("join"), advice)
    assert "--" not in str(error)


WITHOUT_TEXTUAL = """
import contextlib, io, sys
sys.modules["textual"] = None
from tui.cli import main
for line in ("--help", "--version", "list --wait 0"):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exit_code = main(line.split())
    except SystemExit as stop:
        exit_code = stop.code
    assert exit_code == 0, line
    assert printed.getvalue(), line
"""


def test_textual_is_imported_only_to_draw(anthill):
    line = "simulate --bots easy,easy --games 1 --jobs 1"
    done = anthill.run(*line.split(), prelude=WITHOUT_TEXTUAL)
    assert done.returncode == 0
    assert done.stdout


@pytest.mark.parametrize("library", ["cryptography", "msgpack", "zeroconf"])
def test_a_broken_library_is_named(anthill, library):
    done = anthill.run("list", prelude=f"import sys; sys.modules['{library}'] = None")
    assert done.returncode == 1
    assert library in done.stderr
    assert "Install" in done.stderr
    if library == "zeroconf":  # the log needs the others
        assert "ModuleNotFoundError" in (Home().logs / "anthill.log").read_text()


def test_a_failure_is_wrapped_between_words_for_a_terminal_alone(anthill):
    line = ("replay", "there/is/no/such/record", "--verify")
    terminal = anthill.terminal(*line, size=(40, 24), TERM="dumb", COLUMNS="80")
    (in_a_pipe,) = anthill.call(*line).stderr.splitlines()
    assert len(in_a_pipe) > 40
    assert terminal.exit_code() == 1
    assert terminal.text().split() == in_a_pipe.split()


def test_a_pipe_on_windows_is_utf_8_whatever_the_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.setattr("sys.stdout", pipe)
        with pytest.raises(SystemExit):
            main(["--version"])
        assert pipe.encoding == "utf-8"
        assert output.fit_to_terminal("█") == "█"
