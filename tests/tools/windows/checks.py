"""What `./run windows` checks. `anthill` runs on Linux, and `windows` under Wine."""

import os
import re
import shutil
import subprocess

import pytest

from anthill.options import PRESETS
from tests.support.commands import ROOT, Process, same_game
from tests.tools.windows.wine import OnWindows

pytestmark = pytest.mark.slow

SHORT = ("--rules", "blitz", "--rounds", 4, "--seed", 1, "--name", "sam")
FROM_NUL = "import os; os.dup2(os.open('NUL', os.O_RDONLY), 0); assert os.isatty(0)"
BACKUP = """
import _winapi, sys, time
share_only_reads = 1
files = [
    _winapi.CreateFile(name, _winapi.GENERIC_READ, share_only_reads, 0, _winapi.OPEN_EXISTING, 0, 0)
    for name in sys.argv[1:]
]
print("held", flush=True)
time.sleep(0.7)
"""


@pytest.fixture
def windows(tmp_path):
    commands = OnWindows(tmp_path)
    yield commands
    commands.close()


@pytest.mark.parametrize("preset", PRESETS)
def test_the_same_hashes_as_linux(anthill, windows, preset):
    bots = "expert" if preset == "duel" else "expert,hard"
    game = "play", "--rules", preset, "--rounds", 12, "--seed", 5, "--bots", bots
    same_game(anthill.robot(*game, "--name", "sam"), windows.robot(*game, "--name", "sam"))


def test_a_kill_and_a_resume(anthill, windows):
    killed = windows.robot("play", *SHORT, "--pace", 0.2)
    killed.line("phase", round=2)
    killed.close()
    same_game(windows.robot("resume"), anthill.robot("play", *SHORT))


def test_a_locked_lan_game_with_linux(anthill, windows):
    host = windows.robot("host", *SHORT, "--players", 2, "--port", 0, ANTHILL_PASSWORD="sésame")
    join = "join", f"127.0.0.1:{host.line('hosting')['port']}", "--port", 0
    assert anthill.robot(*join, ANTHILL_PASSWORD="sesame").exit_code() == 1
    same_game(host, anthill.robot(*join, ANTHILL_PASSWORD="sésame"))


@pytest.mark.parametrize("name", ["*.anthill", "lock", "life"])
def test_a_backup_that_holds_a_file_ends_no_game(windows, tmp_path, name):
    game = windows.start("play", *SHORT, "--plain", "--pace", 0, typing=True)
    game.see("Enter to")
    argv = windows.python("-c", BACKUP, *tmp_path.glob(f"windows/games/*/{name}"))
    windows.keep(Process(argv, windows.env())).see("held")
    game.type("\n" * 100)
    game.process.stdin.close()
    assert game.exit_code() == 0
    assert " wins" in game.text


@pytest.mark.parametrize(
    "command", [[], ["replay", ROOT / "tests/samples/1/quick-finished.anthill"]]
)
def test_ctrl_c_leaves_plain_mode(windows, command):
    terminal = windows.terminal(*command, "--plain")
    terminal.see("Enter (for|shows)")
    terminal.settle(1)
    terminal.type("\x03")
    assert terminal.exit_code() == 0


def test_a_seat_that_had_a_gateway_resumes_without_one(anthill, windows, tmp_path):
    host = anthill.robot("host", *SHORT, "--players", 2, "--ssh", 0, "--port", 0, "--pace", 0.2)
    port = host.line("hosting")["port"]
    guest = anthill.robot("join", f"127.0.0.1:{port}", "--port", 0, home="guest")
    host.line("phase", round=2)
    host.close()
    shutil.copytree(tmp_path / "home", tmp_path / "windows")
    for heartbeat in tmp_path.glob("windows/games/*/life"):
        os.utime(heartbeat, (0, 0))  # or the seat would still seem to be in use
    asked = windows.start("resume", "--plain", typing=True)
    asked.see("resumes without its SSH guests")
    asked.close()
    resumed = windows.robot("resume")
    assert same_game(resumed, guest)
    assert "resumes without its SSH guests" in resumed.text


def test_a_closed_pipe_is_no_failure(windows):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(windows.argv(["rules"]), env=windows.env(), **pipes) as rules:
        rules.stdout.close()
        assert (rules.stderr.read(), rules.wait(60)) == (b"", 0)


def test_nul_is_the_end_of_input(windows):
    assert windows.start("play", "--plain", prelude=FROM_NUL).exit_code(60) == 0


def wait_for_output(terminal, text):
    """Wait for text in the raw bytes: Wine's console garbles escape codes, so no screen forms."""
    terminal.until(lambda _: text.encode() in terminal.raw.replace(b"\r\r\n", b""), 90)


@pytest.mark.parametrize("mode", [[], ["--plain"]])
def test_a_console_that_stops_reading_holds_up_nobody(anthill, windows, mode):
    """Wine's console has no selection, so its terminal is stopped. That also blocks calls about
    the keyboard, as a selection does not, and so plain mode is given none."""
    host = anthill.robot("host", *SHORT, "--players", 2, "--port", 0, "--pace", 0.2)
    join = "join", f"127.0.0.1:{host.line('hosting')['port']}", "--port", 0, "--pace", 0.1
    terminal = windows.terminal(*join, "--autoplay", "normal", *mode, prelude=mode and FROM_NUL)
    wait_for_output(terminal, "Round 1")
    terminal.stop_reading()
    assert not host.lines("over")
    assert host.line("over")
    assert not host.lines("away")


def test_a_game_on_the_screen(windows):
    terminal = windows.terminal("play", *SHORT, "--autoplay", "normal", "--pace", 0)
    wait_for_output(terminal, "cards and dice")
    assert "◆".encode() in terminal.raw
    terminal.type("q")
    assert terminal.exit_code() == 0


def test_doctor_names_the_console(windows):
    windows.terminal("doctor", TERM=None).see("A Windows console, 80x24")


def test_run_gives_advice_for_windows(windows, tmp_path):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "venv.py").write_text("raise SystemExit('No module named venv')")
    running = windows.keep(
        Process(windows.python(tmp_path / "run"), windows.env(PYTHONPATH=str(tmp_path)))
    )
    assert running.exit_code() == 1
    assert "python.org" in running.text
    assert "Debian" not in running.text


def test_an_export_names_a_file_that_exists(windows, tmp_path):
    playing = windows.robot("play", *SHORT)
    assert playing.exit_code() == 0, playing.text
    game = playing.line("started")["game"]
    printed = windows.run("games", "export", game, "Zoë 蟻.anthill", cwd=tmp_path).stdout
    assert (tmp_path / re.fullmatch(r"Exported to (.*)\s*", printed)[1]).is_file()
