"""Visitors' processes: how they start and end, what they share, and where they log."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from net import limits
from tests.support.club import Member, OpenClub
from tests.support.commands import ROOT
from tests.support.lan import eventually
from tests.support.processes import fork_server, has_ended, visitors


@pytest.fixture(autouse=True)
def openssh(needs):
    needs("ssh")


@pytest.fixture
def club(anthill):
    return OpenClub(anthill)


@pytest.fixture
def installed(tmp_path):
    """A copy of the source, which a test may change."""
    folder = tmp_path / "installed"
    for package in ("anthill", "net", "tui"):
        shutil.copytree(ROOT / package, folder / package)
    return folder


def open_installed(anthill, installed, monkeypatch):
    monkeypatch.chdir(anthill.folder)  # or Python would find the checkout first
    return OpenClub(anthill, PYTHONPATH=str(installed))


def in_the_hall(club, name, **environment):
    club.enrol(name)
    argv = club.call(name, f"{name}.key", flags=["-oSendEnv=COLORTERM"])
    terminal = club.anthill.in_terminal(argv, club.anthill.env(**environment))
    terminal.see("My games")
    return terminal


def open_files(process):
    """What each descriptor above the standard three refers to."""
    links = Path(f"/proc/{process.pid}/fd").iterdir()
    return {str(link.readlink()) for link in links if int(link.name) > 2}


# ---- What a fork shares


def test_each_member_gets_the_colours_of_their_own_terminal(anthill):
    club = OpenClub(anthill, TERM="xterm-256color", NO_COLOR="1")
    ann = in_the_hall(club, "ann", TERM="xterm-256color", COLORTERM="truecolor")
    bob = in_the_hall(club, "bob", TERM="xterm-256color", COLORTERM=None)
    assert b"38;2;" in ann.raw
    assert b"38;5;" in bob.raw
    assert b"38;2;" not in bob.raw


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_member_holds_nothing_of_an_earlier_members(club):
    in_the_hall(club, "ann")
    (ann,) = visitors(club.server)
    in_the_hall(club, "bob")
    (bob,) = set(visitors(club.server)) - {ann}
    assert bob.terminal() != ann.terminal()
    assert not [name for name in open_files(bob) if name.startswith("/dev/pt")]
    assert not [name for name in open_files(ann) & open_files(bob) if name.startswith("socket")]


def test_a_member_starts_with_one_thread_for_numpy(anthill):
    club = OpenClub(anthill, OPENBLAS_NUM_THREADS="4")
    club.come("ann")
    assert fork_server(club.server).num_threads() == 1


def test_a_member_does_not_need_the_files_that_an_upgrade_replaces(anthill, installed, monkeypatch):
    club = open_installed(anthill, installed, monkeypatch)
    club.come("ann")
    for path in installed.rglob("*.*"):
        if path.is_file():
            path.write_text("This is {not the same release")
    bob = in_the_hall(club, "bob")
    bob.pick("against bots")
    bob.see("Enter start")
    bob.type("\r")
    bob.see("Round 1")


def test_modules_in_the_operators_current_folder_are_not_loaded(anthill, monkeypatch):
    (anthill.folder / "textual.py").write_text("raise RuntimeError")
    monkeypatch.chdir(anthill.folder)
    club = OpenClub(anthill, prelude="import sys; sys.path.remove('')")  # as the `anthill` script
    in_the_hall(club, "ann")


def test_members_get_in_after_the_operators_current_folder_is_deleted(anthill, monkeypatch):
    folder = anthill.folder / "downloads"
    folder.mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(folder)
        club = OpenClub(anthill)
    club.come("ann")
    folder.rmdir()
    club.come("bob")


# ---- Kills


@pytest.mark.parametrize("hang_ups", ["SIG_DFL", "SIG_IGN"])  # the second is as under nohup
def test_no_process_outlives_a_killed_club(anthill, hang_ups):
    club = OpenClub(anthill, prelude=f"import signal as s; s.signal(s.SIGHUP, s.{hang_ups})")
    club.come("ann")
    in_the_hall(club, "bob")
    processes = psutil.Process(club.server.process.pid).children(recursive=True)
    club.server.close()
    eventually(lambda: all(map(has_ended, processes)))


def test_a_killed_fork_server_is_replaced(club):
    club.come("ann")
    fork_server(club.server).kill()
    club.come("bob")


def test_a_member_outlives_the_fork_server(club):
    ann = club.come("ann")
    fork_server(club.server).kill()
    club.come("bob")
    ann.say("ladder", "ann")
    ann.type("\n")
    ann.leave()


# ---- Open files


def test_the_club_raises_its_limit_on_open_files(anthill):
    lower = "import resource as r; n = r.RLIMIT_NOFILE; r.setrlimit(n, (24, r.getrlimit(n)[1]))"
    club = OpenClub(anthill, prelude=lower)
    server = psutil.Process(club.server.process.pid)
    for name in ("ann", "bob", "cy", "di", "ed"):
        club.come(name)
    before = server.num_fds()
    club.come("fay")
    files_each = server.num_fds() - before
    if sys.platform == "linux":
        assert (
            server.rlimit(psutil.RLIMIT_NOFILE)[0] > before + files_each * limits.MAX_CLUB_SESSIONS
        )


# ---- The log

CRASH = """
import logging

async def run_hall(*_):
    logging.getLogger("library").warning("A word of warning")
    raise ZeroDivisionError("planted")
"""


def test_a_members_warnings_and_crash_go_to_the_clubs_log_alone(anthill, installed, monkeypatch):
    with (installed / "tui/flows/club/hall.py").open("a") as source:
        source.write(CRASH)
    club = open_installed(anthill, installed, monkeypatch)
    club.enrol("ann")
    ann = club.knock("ann")
    assert ann.exit_code() == 1
    assert "Something went wrong" in ann.text
    assert "planted" not in ann.text
    log = anthill.folder / "home/logs/anthill.log"
    assert list(anthill.folder.rglob("*.log")) == [log]
    assert "ann: A word of warning" in log.read_text()
    assert "ZeroDivisionError: planted" in log.read_text()


def test_the_log_says_when_a_members_process_is_killed(club, anthill):
    ann = club.come("ann")
    (process,) = visitors(club.server)
    os.kill(process.pid, signal.SIGKILL)
    ann.exit_code()
    assert "ann: the process was killed" in (anthill.folder / "home/logs/anthill.log").read_text()


# ---- Keepalives

KEEPALIVE = "keepalive@openssh.com"


def test_a_member_is_probed_at_a_table_and_left_alone_in_the_hall(club):
    def come_verbosely(name):
        club.enrol(name)
        argv = club.call(name, f"{name}.key", flags=["-T", "-v"])
        member = club.anthill.keep(Member(argv, None, subprocess.PIPE))
        member.hall()
        return member

    ann = come_verbosely("ann")
    ann.say("host", "Wait for friends")
    ann.say("quit", "The hall")
    bob = come_verbosely("bob")
    anns_probes = ann.text.count(KEEPALIVE)
    bob.say("host", "Wait for friends")
    bob.until(lambda: bob.text.count(KEEPALIVE) >= 3, 20)
    assert ann.text.count(KEEPALIVE) == anns_probes
