"""Keys and lines that were not meant, at real terminals."""

import termios

import pytest

from net.session import Home, open_replay
from tests.support.terminal import ENTER

SHARED = ("play", "--names", "sam,kim", "--first", "sam", "--seed", 3, "--pace", 0)
ALONE = ("play", "--plain", "--name", "sam", "--first", "sam", "--seed", 3, "--pace", 0)
# Load must not stretch the gap between two keys into a deliberate pause.
SLOW_KEYS = (
    "from tui.console import repeats as r; r.TOO_SOON = r._NEXT_REPEAT = 1; r.FIRST_REPEAT = 2"
)
in_both_modes = pytest.mark.parametrize("mode", [(), ("--plain",)], ids=["screen", "plain"])


def moves_played():
    seat = Home().seats("*")[0]
    return open_replay(seat.folder.record).history.actions


@in_both_modes
def test_a_held_enter_answers_one_prompt(anthill, mode):
    terminal = anthill.terminal(*SHARED, *mode, prelude=SLOW_KEYS)
    terminal.see("Pass the keyboard to sam")
    terminal.settle(0.6)
    terminal.type(ENTER)
    terminal.see("Your turn")
    for _ in range(50):
        terminal.type(ENTER)
        terminal.read(0.03)
    terminal.type("status\r" if mode else "i")
    terminal.see("(?s)\nstatus .*Your turn|Hint")
    assert moves_played() == []


@in_both_modes
def test_after_chat_only_chat_is_sent(anthill, mode):
    table = ("--port", 0, "--name", "ann", "--first", "ann", "--players", 2, "--rules", "fair")
    host = anthill.terminal("host", *table, *mode, prelude=SLOW_KEYS)
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    friend = anthill.start("join", address, "--port", 0, "--plain", typing=True)
    friend.see("2 of 2")
    host.see("Start with 2")
    host.type("start\r" if mode else ENTER)
    host.see("Your turn")
    start_chat = "say " if mode else "c"
    host.type(f"{start_chat}one\r\rno\rbot is quite\r\r")
    friend.see("ann: bot is quite")
    assert "ann: no\n" in friend.text
    assert moves_played() == []


def test_what_cannot_be_undone_asks_first_and_a_paste_cannot_answer(anthill):
    terminal = anthill.terminal(*ALONE, prelude=SLOW_KEYS, size=(120, 60))
    terminal.see("Enter to roll")
    terminal.type("concede?\rcall me later\rconcede\ryes\r")
    terminal.see(r'(?s)understand "\?".*understand "me later".*Type yes')
    terminal.settle(1.2)
    assert moves_played() == []
    terminal.type("yes\r")
    terminal.see("sam concedes")


def test_ctrl_s_pauses_only_that_players_text(anthill):
    host = anthill.robot("host", "--rounds", 8, "--grace", "--players", 2, "--port", 0)
    address = f"127.0.0.1:{host.line('hosting')['port']}"
    press_ctrl_s = "import termios; termios.tcflow(1, termios.TCOOFF)"
    joining = ("join", address, "--plain", "--autoplay", "easy", "--pace", 0, "--port", 0)
    paused = anthill.terminal(*joining, prelude=press_ctrl_s)
    assert host.exit_code() == 0
    assert not host.lines("away")
    termios.tcflow(paused._slave, termios.TCOON)
    paused.see("The game is over")
