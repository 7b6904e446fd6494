"""Keys and lines that were not meant, at real terminals."""

import os
import termios
from functools import partial

import pytest

from net.session import Home, open_replay
from tests.support.terminal import ENTER
from tui.console.repeats import RepeatGuard

SHARED = ("play", "--names", "sam,kim", "--first", "sam", "--seed", 3, "--pace", 0)
ALONE = ("play", "--plain", "--name", "sam", "--first", "sam", "--seed", 3, "--pace", 0)
# Load must not stretch the gap between two keys into a deliberate pause.
PATIENT = (
    "from tui.console import repeats as r; r.TOO_SOON = r._NEXT_REPEAT = 1; r.FIRST_REPEAT = 2"
)


def played():
    return open_replay(Home().seats("*")[0].folder.record).history.actions


@pytest.mark.parametrize("mode", [(), ("--plain",)])
def test_a_held_enter_answers_one_prompt(anthill, mode):
    terminal = anthill.terminal(*SHARED, *mode, prelude=PATIENT)
    terminal.see("Pass the keyboard to sam")
    terminal.settle(0.6)
    terminal.type(ENTER)
    terminal.see("Your turn")
    for _ in range(50):
        terminal.type(ENTER)
        terminal.read(0.03)
    terminal.type("status\r" if mode else "i")
    terminal.see("(?s)\nstatus .*Your turn|Hint")
    assert played() == []


async def test_a_held_key_pauses_once_and_a_second_press_counts():
    guard, acted = RepeatGuard(), []
    for name, moment in [("held", 0), ("held", 0.5), ("held", 0.53), ("held", 0.56), ("again", 1)]:
        guard.saw("enter", moment)
        guard.if_meant(partial(acted.append, name))
    guard.saw("up", 1.01)
    assert acted == ["held", "again"]


@pytest.mark.parametrize("mode", [(), ("--plain",)])
def test_after_chat_only_chat_is_sent(anthill, mode):
    table = ("--port", 0, "--name", "ann", "--first", "ann", "--players", 2)
    host = anthill.terminal("host", *table, *mode, prelude=PATIENT)
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    friend = anthill.start("join", address, "--port", 0, "--plain", typing=True)
    friend.see("2 of 2")
    host.see("Start with 2")
    host.type("short\r" if mode else ENTER)
    host.see("Your turn")
    host.type(f"{'say ' if mode else 'c'}one\r\rno\rbot is quite\r\r")
    friend.see("ann: bot is quite")
    assert "ann: no\n" in friend.text and played() == []


def test_what_cannot_be_undone_asks_first_and_a_paste_cannot_answer(anthill):
    terminal = anthill.terminal(*ALONE, prelude=PATIENT, size=(120, 60))
    terminal.see("Enter to roll")
    terminal.type("concede?\rcall me later\rconcede\ryes\r")
    terminal.see(r'(?s)understand "\?".*understand "me later".*Type yes')
    terminal.settle(1.2)
    assert played() == []
    terminal.type("yes\r")
    terminal.see("sam concedes")


def test_ctrl_s_pauses_only_that_players_text(anthill):
    host = anthill.robot("host", "--rounds", 8, "--grace", "--players", 2, "--port", 0)
    address = f"127.0.0.1:{host.line('hosting')['port']}"
    stop = "import termios; termios.tcflow(1, termios.TCOOFF)"
    joining = ("join", address, "--plain", "--autoplay", "easy", "--pace", 0, "--port", 0)
    paused = anthill.terminal(*joining, prelude=stop)
    assert host.exit_code() == 0 and not host.lines("away")
    termios.tcflow(paused._slave, termios.TCOON)
    paused.see("The game is over")


def test_plain_mode_skips_looks_up_mutes_and_takes_back(anthill):
    Home().data.mkdir()
    Home().settings.write_text("quick_pass = true")
    terminal = anthill.terminal(*ALONE, "--bots", "hard", "--rules", "quick", size=(120, 200))
    terminal.see("Enter to roll")
    terminal.type("overview\rmute formica\rok\r")
    terminal.see("(?s)touch no enemy.*sam: 3 cards.*NOT SEEN.*Formica is hard.*offers are muted")
    terminal.see("(?s)No meld: you have no.*you have muted.*Enter to discard")
    terminal.type("ok\r")
    terminal.see("Enter to hatch")
    terminal.type("trade\rmeld on a1 1 fill\r")
    terminal.see("(?s)You can trade as.*sam hatches.*Or like: .*trade Formica")
    terminal.type("undo\r")
    terminal.see("(?s)You take back your move.*Enter to hatch")


def test_a_flag_that_was_misunderstood_is_explained(anthill):
    done = anthill.run("join", "127.0.0.1:9", "--port", 7420, "--json", "--watch")
    assert done.returncode == 1 and "anthill join 127.0.0.1:7420" in done.stderr
    table = ("--first", "nobody", "--players", 2, "--bots", "easy", "--rounds", 1, "--port", 0)
    host = anthill.robot("host", *table)
    assert host.exit_code() == 0 and "Nobody here is called nobody" in host.text


def test_a_home_that_is_not_there_is_a_message(anthill):
    for done in (
        anthill.run("play", "--plain", ANTHILL_HOME="~typo/a"),
        anthill.run("resume", "~typo/f", "--plain"),
        anthill.run("replay", "~typo/f", "--plain"),
    ):
        assert done.returncode == 1 and "home folder that ~typo/" in done.stderr


def test_a_game_resumes_from_a_folder_that_cannot_be_read(anthill, tmp_path, needs):
    anthill.run(*ALONE, typed="quit\n")
    argv = anthill.argv(["resume", Home().seats()[0].game, "--plain"])
    if not os.geteuid():
        needs("setpriv")
        argv = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search", *argv]
    (tmp_path / "shut").mkdir()
    shut_in = ["sh", "-c", f'cd {tmp_path}/shut && chmod 0 . && exec "$@"', "sh", *argv]
    anthill.in_terminal(shut_in, anthill.env()).see("Enter to roll")
    (tmp_path / "shut").chmod(0o700)


def test_plain_mode_puts_the_hint_in_the_prompt_and_can_stay_put(anthill):
    terminal = anthill.terminal(*ALONE, "--bots", "hard", "--rules", "quick", size=(120, 200))
    terminal.see("Enter to roll")
    terminal.type("attack c4 stay\ruse\r")
    terminal.see("(?s)No attack fits that.*Your hand.*Enter to")
    assert played() == []
