"""The real program in real pseudo-terminals, good and bad."""

import os
import re
import signal
import sys
import termios

import pytest

from anthill.events import Fought, Hatched, Traded
from net.storage.home import Home
from net.storage.seat import read_record
from tests.support.lan import eventually
from tests.support.playing import finish, play_until
from tests.support.terminal import ESC, LEFT, RIGHT, UP

PLAY = ("play", "--name", "sam", "--first", "sam", "--seed", 3, "--rounds", 3, "--pace", 0)
COLOUR = re.compile(rb"\x1b\[[\d;]*?(?<![\d])(?:3[0-8]|4[0-8]|9[0-7]|10[0-7])[;m]")
TITLE = re.compile(rb"\x1b\]2;.*?\x07|\x1b\[2[23];2t")
RESTORE_TITLE = b"\x1b[23;2t"


@pytest.fixture
def game(anthill):
    terminal = anthill.terminal(*PLAY, COLUMNS="80", LINES="24")
    terminal.see("Your turn")
    return terminal


def start_hasty(anthill, *args, **env):
    """A terminal whose prompts take keys at once, for playing a whole game."""
    prelude = "from tui.screen.screens import game; game.GLANCE_SECONDS = 0"
    terminal = anthill.terminal(*args, prelude=prelude, **env)
    terminal.glance = 0
    return terminal


def record_length():
    (seat,) = Home().seats("*")
    return read_record(seat.folder.record).record.length


def test_with_no_terminal_it_says_to_use_ssh_t(anthill):
    done = anthill.run("play")
    assert done.returncode == 2
    assert "ssh -t" in done.stderr


def test_with_standard_error_redirected_it_says_to_use_ssh_t(anthill, tmp_path):
    argv = ["sh", "-c", f'exec "$@" 2>{tmp_path}/err', "sh", *anthill.argv(PLAY)]
    assert anthill.in_terminal(argv, anthill.env()).exit_code() == 2
    assert "ssh -t" in (tmp_path / "err").read_text()


@pytest.mark.parametrize("mode", [(), ("--plain",)])
@pytest.mark.parametrize("deaf", [False, True])
def test_a_hang_up_ends_the_process(anthill, mode, deaf):
    no_signal = "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])"
    terminal = anthill.terminal(*PLAY, *mode, prelude=no_signal if deaf else None)
    terminal.see("Your turn")
    terminal.hang_up()
    assert terminal.process.wait(20) == 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, "\x03", "q\r"])
def test_every_way_out_restores_the_terminal_and_keeps_the_move(game, how):
    game.answer("\r")
    game.see("(?s)Round 2.*Enter roll")
    played = record_length()
    if isinstance(how, str):
        game.type(how)
    else:
        game.process.send_signal(how)
    assert game.exit_code() == 0
    assert game.unrestored() == []
    assert "anthill resume" in game.text()
    assert record_length() >= played > 1
    assert TITLE.findall(game.raw)[-1] == RESTORE_TITLE
    # pyte has no alternate screen, like GNU screen and mosh, and the prompt is still clean.
    assert game.text().split()[:4] == ["The", "game", "is", "saved."]
    assert "R10" not in game.text()


@pytest.mark.parametrize(("command", "shown"), [((), "Host"), (("host", "--port", 0), "Friends")])
def test_q_restores_the_title_from_any_screen(anthill, command, shown):
    terminal = anthill.terminal(*command)
    terminal.see(shown)
    terminal.type("q")
    assert terminal.exit_code() == 0
    assert TITLE.findall(terminal.raw)[-1] == RESTORE_TITLE


def test_a_crash_is_one_sentence_and_a_log_with_no_hand(anthill):
    terminal = anthill.terminal(
        *PLAY, prelude="import tui.text.hints; tui.text.hints.best_move = lambda v: 1/0"
    )
    terminal.see("Your turn")
    terminal.type("i")
    terminal.see("Something went wrong")
    assert terminal.exit_code() == 1
    assert terminal.unrestored() == []
    log = (Home().logs / "anthill.log").read_text()
    assert b"Traceback" not in terminal.raw
    assert "ZeroDivisionError" in log
    assert "dig 2" not in log


def test_bad_bytes_and_split_arrows_do_no_harm(game):
    game.type(b"\xe9\xff\xc3")
    game.type(ESC)
    game.settle(0.4)
    game.type("[C\x1b[200~n\rq\r\x1b[201~")
    game.type(RIGHT)
    game.see("[b-h]1: no ants")
    assert "Your turn" in game.text()
    assert record_length() == 0


def test_a_good_terminal_gets_colour_a_title_and_a_bell_but_no_mouse(game):
    assert COLOUR.search(game.raw)
    assert b"48;5;" in game.raw
    assert not re.search(rb"\x1b\[\?100[0-36]h", game.raw)
    game.until(lambda _: game.screen.title == "Your move - Anthill")
    assert b"\x07" in re.sub(rb"\x1b\]2;.*?\x07", b"", game.raw)


def test_a_cursor_key_is_cheap_and_idling_is_free(game):
    game.type(UP)
    game.see("a[2-8]: no ants")
    game.settle()
    before = len(game.raw)
    game.type(RIGHT)
    game.see("b[2-8]: ")
    game.settle()
    assert len(game.raw) - before <= 2000
    assert not game.read(1)


def test_a_small_window_says_what_it_needs_and_resizing_keeps_the_choice(game):
    game.type("t")
    game.see("Offer to trade")
    game.answer("\r7")
    choice = game.see(r"Offer Formica .* 7 or better\?")[0]
    game.resize(60, 20)
    game.see("needs 80x24, and this window is 60x20")
    for size in ((120, 40), (80, 23)):
        game.resize(*size)
        game.until(lambda text: choice in "".join(text.splitlines()[-4:]) and "Round 1 of" in text)


@pytest.mark.parametrize(
    ("flags", "env", "never"),
    [
        ((), {"NO_COLOR": "1", "LANG": "C"}, COLOUR.pattern + rb"|[\x80-\xff]"),
        ((), {"TERM": "vt220"}, COLOUR),
        (("--ascii",), {"TERM": "xterm"}, rb"[34]8;[25];|[\x80-\xff]"),
        ((), {"LC_ALL": "en_US.ISO-8859-1"}, rb"[\x80-\xff]"),
        ((), {"TERM": "linux"}, rb"[\x80-\xff]|[34]8;[25];|\x1b\]"),
    ],
)
def test_a_whole_game_in_a_poor_terminal(anthill, flags, env, never):
    terminal = start_hasty(anthill, *PLAY, "--rounds", 1, *flags, **env)
    terminal.see("R10")
    finish(terminal)
    assert not re.search(never, terminal.raw)
    assert "??" not in terminal.text()


def test_a_large_window_never_shows_the_small_layout(anthill):
    terminal = anthill.terminal(*PLAY, size=(130, 42))
    terminal.see("(?s)Backyard.*Your turn")
    assert b"Colonies" not in terminal.raw.partition(b"Backyard")[0]  # only a box has this title


def test_a_dumb_terminal_gets_plain_mode(anthill):
    terminal = anthill.terminal(*PLAY, TERM="dumb")
    terminal.see("Enter to roll")
    terminal.type("quit\r")
    assert terminal.exit_code() == 0
    assert b"\x1b" not in terminal.raw


def test_a_terminal_that_stops_reading_never_stalls_the_table(anthill):
    rules = ("--rounds", 8, "--grace", "--players", 2, "--port", 0)
    host = anthill.robot("host", *rules)
    address = f"127.0.0.1:{host.line('hosting')['port']}"
    stuck = anthill.terminal("join", address, "--autoplay", "easy", "--pace", 0.02, "--port", 0)
    stuck.see("Round")
    stuck.stop_reading()
    assert host.exit_code() == 0
    assert not host.lines("away")
    stuck.process.terminate()
    assert stuck.process.wait(20) == 0


def test_names_and_chat_stay_text_on_every_screen(anthill):
    host = anthill.terminal("host", "--port", 0, "--name", "[/bold]蟻\x1b]2;x\x07", "--rounds", 1)
    address = host.see(r"127\.0\.0\.1:\d+")[0]
    guest = anthill.terminal("join", address, "--port", 0, "--name", "../\u202e{0}%s")
    guest.see(re.escape("[/bold]蟻?]2;x?"))
    guest.type("c[red]héllo[/]\x1b[200~\x07\u202e!\x1b[201~\r")
    host.see(re.escape("../?{0}%s: [red]héllo[/]??!"))
    host.type("\r")
    finish(host, guest)
    for terminal in (host, guest):
        assert b"2;x\x07" not in terminal.raw
        assert "\u202e".encode() not in terminal.raw
    assert all(re.fullmatch(r"[\w.-]+", path.name) for path in Home().games.rglob("*"))


def test_the_password_is_asked_for_unseen(anthill):
    host = anthill.terminal("host", "--port", 0, "--password")
    host.see("password:")
    host.type("sesame\r")
    guest = anthill.terminal("join", host.see(r"127\.0\.0\.1:\d+")[0], "--port", 0)
    guest.see("Password:")
    guest.type("wrong\r")
    guest.see("not the table's password")
    guest.type("sesame\r")
    host.see("Start with 2")
    assert b"sesame" not in host.raw + guest.raw


def test_the_tutorial_can_be_finished_and_stores_nothing(anthill):
    Home().settings.parent.mkdir()
    Home().settings.write_text("pace = 0")
    terminal = start_hasty(anthill, "tutorial", LOGNAME="sam")
    terminal.see("You are Red")
    assert "sam wins" in finish(terminal)
    terminal.type("q")
    assert terminal.exit_code() == 0
    assert not Home().games.exists()


def test_two_terminals_finish_with_a_trade_a_defence_and_tokens(anthill):
    rules = ("--rounds", 8, "--seed", 1083, "--grace", "--march", "--first", "ann")
    ann = start_hasty(anthill, "host", *rules, "--players", 2, "--name", "ann", "--port", 0)
    bob = start_hasty(
        anthill, "join", ann.see(r"127\.0\.0\.1:\d+")[0], "--name", "bob", "--port", 0
    )
    ann.see("Start with 2")
    ann.type("\r")
    assert play_until([ann, bob], "Defend with")
    ann.type("t")
    assert play_until([ann, bob], "Offer to trade") is ann
    bob.see("Online 2/2")
    ann.answer("\r")
    ann.see("Offer bob")
    for wanted in ("for a Dig", "for a Breed", "for a Fight", "as a gift"):
        ann.answer("\t")
        ann.see(wanted)
    ann.answer("\r")
    bob.see("Take the gift")
    assert finish(ann, bob)

    events = read_record(Home().seats("*")[0].folder.record).record.events
    assert any(isinstance(event, Traded) for event in events)
    assert any(isinstance(event, Fought) and event.answer for event in events)
    assert any(isinstance(event, Hatched) and any(event.meld.tokens) for event in events)

    bob.type("r")
    ann.see("bob wants a rematch")
    ann.type("r")
    bob.see("Start with 2")


def test_a_hang_up_in_the_middle_of_a_line_is_no_failure(anthill):
    script = """if True:
        import os, signal, tui.console.output
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        tui.console.output.say("ready")
        try: os.read(0, 1)
        except OSError: pass
        tui.console.output.say("too late")
    """
    terminal = anthill.in_terminal([sys.executable, "-c", script], anthill.env())
    terminal.see("ready")
    terminal.hang_up()
    assert terminal.process.wait(20) == 0


def test_chat_is_edited_with_a_cursor_and_keeps_joiners_and_spaces(anthill):
    host = anthill.terminal("host", "--port", 0, "--name", "ann")
    friend = anthill.start(
        "join", host.see(r"127\.0\.0\.1:\d+")[0], "--port", 0, "--plain", typing=True
    )
    host.see("Start with 2")
    host.type(f"csm{LEFT}a\x1b[HX\r")
    friend.see("ann: Xsam\n")
    host.see("(?s)ann: Xsam.*Enter start")
    host.type("c蟻\u3000の\u00a0a\u202fb\u2003c\r")
    assert friend.see("ann: 蟻").endswith("ann: 蟻 の a b c\n")
    host.see("(?s)a b c.*Enter start")
    host.type("cمی\u200cروم 👩\u200d🌾🩷\r")
    friend.see("ann: می\u200cروم 👩\u200d🌾🩷\n")


def test_a_burst_of_keys_in_a_form_takes_effect_in_order(anthill):
    terminal = anthill.terminal(size=(80, 40))
    terminal.pick("Play")
    terminal.see("Start with 2")
    terminal.type(f"b{RIGHT}{RIGHT}{LEFT}\r")
    terminal.see("Round 1 of")
    terminal.type("v")
    terminal.see("is hard")


def test_escape_closes_a_dialog(game):
    game.type("q")
    game.see("Leave the game")
    game.type(ESC)
    game.until(lambda text: "Leave the game" not in text)
    game.answer("\r")
    game.see("Draw cards|Hatch")
    assert game.process.poll() is None


@pytest.mark.parametrize("stop", [signal.SIGTSTP, signal.SIGSTOP])
def test_however_it_was_stopped_it_comes_back_whole(game, stop):
    game.process.send_signal(stop)
    os.waitpid(game.process.pid, os.WUNTRACED)
    termios.tcsetattr(game._slave, termios.TCSANOW, game._usual)  # as a shell does
    game.settle()
    # The shell clears the screen. CAN comes first, to end any escape sequence that was cut short.
    os.write(game._slave, b"\x18\x1b[2J\x1b[HStopped")
    assert "R10" not in game.see("Stopped").string
    game.process.send_signal(signal.SIGCONT)
    # A frame that was waiting to be written may show first. Keys are dropped until the game has
    # taken the terminal back, since they were meant for the shell.
    game.until(lambda _: termios.tcgetattr(game._slave) != game._usual)
    game.see("(?s)R10.*Your turn")
    game.type("t")
    game.see("Offer to trade")
    game.type("\x03")
    assert game.exit_code() == 0
    assert game.unrestored() == []


@pytest.mark.parametrize("mode", [(), ("--plain",)])
def test_a_terminal_left_non_blocking_is_waited_for(anthill, mode):
    unblock = "import os, termios; os.set_blocking(0, False); termios.tcflow(1, termios.TCOOFF)"
    terminal = anthill.terminal(*PLAY, *mode, prelude=unblock)
    eventually(lambda: Home().seats() and os.get_blocking(terminal._slave))
    termios.tcflow(terminal._slave, termios.TCOON)
    terminal.see("(?s)(R10|10 on a1).*Your turn")
    os.set_blocking(terminal._slave, False)
    terminal.type("x\r" if mode else "t")
    terminal.see("not clear|Offer to trade")
    terminal.answer("hand\r" if mode else "\r")
    terminal.see("(?s)not clear.*Your hand|or better")
