"""`host --ssh`, with the real OpenSSH client on other hosts."""

import re
import signal
import subprocess
import sys
import tempfile

import pytest

from net import limits
from net.protocol.wire.address import Address
from net.ssh.ticket import GuestTicket
from tests.support import ssh
from tests.support.commands import Process
from tests.support.playing import finish, play_until
from tests.support.processes import visitors
from tests.support.terminal import DOWN, LEFT, RIGHT, UP

RULES = ("--rounds", 2, "--grace", "--seed", 1, "--ssh", 2222)


@pytest.fixture(autouse=True)
def openssh(lan, needs):
    needs("ssh")


def robot_host(anthill, *flags, **how):
    host = anthill.robot("host", *RULES, "--name", "host", *flags, on=1, **how)
    host.line("hosting")
    return host


def call(anthill, name, key, *more, on=2, flags=()):
    return ssh.client(anthill, key, *flags, "-p", 2222, "-l", name, "10.77.0.1", *more, on=on)


def guest(anthill, name, key, on=2, size=(80, 24), flags=(), **env):
    return anthill.in_terminal(
        call(anthill, name, key, on=on, flags=flags), anthill.env(**env), size
    )


def plain_guest(anthill, name, key):
    return anthill.keep(Process(call(anthill, name, key, flags=["-T"]), None, subprocess.PIPE))


def test_two_guests_and_an_installed_player_finish_and_one_drops_and_returns(anthill, lan):
    host = anthill.terminal("host", *RULES, "--players", 3, "--name", "host", on=1)
    host.see("ssh -p 2222 NAME@10.77.0.1")
    fingerprint = host.see(r"SHA256:\S+")[0]
    ann, bob = guest(anthill, "ann", "ann.key"), guest(anthill, "bob", "bob.key", 3, (120, 40))
    host.see("Start with 3")
    known = subprocess.check_output(
        ["ssh-keygen", "-lf", anthill.folder / "known_hosts"], text=True
    )
    assert fingerprint in known
    host.type("\r")
    bob.see("Tokens")  # the roomy layout
    bob.resize(80, 24)
    bob.until(lambda text: "Tokens" not in text and "Forage" in text)

    play_until([host, ann, bob], "Round 2 of")
    lan.cut(2)
    host.see("ann is away")
    thief = guest(anthill, "ann", "thief.key", on=4)
    thief.see("you have no seat")
    thief.type("\r")
    thief.see("You are watching")
    assert finish(host, guest(anthill, "ann", "ann.key", on=4), bob)
    bob.type("q")
    assert bob.exit_code() == 0
    assert str(anthill.folder) not in bob.text()
    assert not bob.unrestored()


def test_a_guest_with_no_key_gets_a_code_and_plain_mode_with_no_terminal(anthill):
    host = robot_host(anthill, "--players", 2)
    first = plain_guest(anthill, "ann", None)
    code = first.see("note this code").split()[-1]
    first.type("\n")
    first.see("You are ann")
    first.close()
    host.line("away", seat=1)

    guesser = plain_guest(anthill, "ann", None)
    guesser.type("aaaa-aaaa\nbbbb\n../..\n")
    assert guesser.exit_code() == 1
    assert "not the code" in guesser.text
    back = plain_guest(anthill, "ann", None)
    back.type(f" {code.upper()} " + "\n" * 50)
    assert back.exit_code() == 0
    assert "\x1b" not in back.text
    assert "You are ann" in back.text
    assert host.exit_code() == 0
    assert host.lines("over")


def test_a_person_who_asks_for_plain_mode_is_not_taken_for_a_script(anthill):
    robot_host(anthill, "--players", 2, "--first", "ann")
    forgetful = anthill.in_terminal(call(anthill, "ann", "ann.key", "plain"), anthill.env())
    assert forgetful.exit_code() == 1
    assert "ssh -t" in forgetful.text()
    ann = anthill.in_terminal(call(anthill, "ann", "ann.key", "plain", flags=["-t"]), anthill.env())
    ann.see("Enter to roll")
    ann.type("concede\r")
    ann.see("Concede: .* Type yes")
    assert b"\x1b" not in ann.raw


def test_the_tables_password_applies(anthill):
    robot_host(anthill, ANTHILL_PASSWORD="sesame")
    eve, ann = plain_guest(anthill, "eve", "eve.key"), plain_guest(anthill, "ann", "ann.key")
    eve.type("a\nb\nc\nsesame\n")
    assert eve.exit_code() == 1
    assert "not the table's password" in eve.text
    assert "lobby" not in eve.text
    ann.type("sesame\n")
    ann.see("ann (you)")
    assert len(list((anthill.folder / "home/guests").glob("*/key-*"))) == 1


def test_a_guest_gets_the_game_and_nothing_else(anthill, lan, tmp_path):
    robot_host(anthill)
    proof = tmp_path / "proof"

    def refused(argv):
        done = subprocess.run(argv, input="", capture_output=True, text=True, timeout=60)
        assert done.returncode
        return done.stderr

    assert "runs no commands" in refused(call(anthill, "eve", "k", f"touch {proof}"))
    assert "runs no commands" in refused(call(anthill, "eve", "k", f"plain; touch {proof}"))
    assert "subsystem request failed" in refused(call(anthill, "eve", "k", "sftp", flags=["-s"]))
    copy = ("-O", "-P", 2222, "eve@10.77.0.1:/etc/hostname", proof)
    assert "runs no commands" in refused(ssh.client(anthill, "k", *copy, on=2, tool="scp"))
    assert "open failed" in refused(call(anthill, "eve", "k", flags=["-W", "127.0.0.1:7345"]))
    for where in (9000, proof):
        listen = ["-N", "-oExitOnForwardFailure=yes", "-R", f"{where}:127.0.0.1:7345"]
        assert "forwarding failed" in refused(call(anthill, "eve", "k", flags=listen))
    assert not proof.exists()

    sent = f"-oSetEnv=ANTHILL_HOME={proof} PYTHONPATH={proof} LC_ALL=../x NO_COLOR=1"
    eve = guest(anthill, "../../eve", "k", flags=[sent, "-A"], TERM="screen")
    eve.see(r"\.\./\.\./eve +you")
    assert not proof.exists()
    assert b"38;5;" not in eve.raw
    eve.type("q")  # out, and not to a menu
    assert eve.exit_code() == 0


def test_limits_on_guests_and_on_logging_in(anthill, lan):
    small = "import net.limits as n; n.MAX_SSH_GUESTS = 1; n.SSH_LOGIN_SECONDS = 5"
    robot_host(anthill, prelude=small)
    idler = anthill.keep(Process(call(anthill, "idler", "k", flags=["-N"]), None))
    plain_guest(anthill, "ann", "ann.key").see("ann (you)")
    extra = plain_guest(anthill, "bob", "bob.key")
    assert extra.exit_code() == 1
    assert "room for only 1 guests" in extra.text
    assert idler.exit_code() == 255


def test_idle_callers_make_room(anthill):
    small = "import net.limits as n; n.MAX_SSH_CALLERS_PER_ADDRESS = 1"
    robot_host(anthill, prelude=small)
    idler = anthill.keep(Process(call(anthill, "idler", "k", flags=["-N", "-v"]), None))
    idler.see("Entering interactive session")
    plain_guest(anthill, "ann", "ann.key").see("ann (you)")
    assert idler.exit_code(30) == 255  # well before its time to log in is up


def test_the_agent_is_refused(anthill, lan, needs):
    needs("ssh-agent")
    robot_host(anthill)
    with tempfile.TemporaryDirectory() as short:  # for the sake of a Unix socket
        agent = anthill.keep(Process(["ssh-agent", "-d", "-a", f"{short}/agent"], None))
        agent.see("SSH_AUTH_SOCK")
        argv = call(anthill, "eve", "k", flags=["-T", "-v", "-v", "-A"])
        argv[argv.index("-oIdentityAgent=none")] = f"-oIdentityAgent={short}/agent"
        eve = anthill.keep(Process(argv, None, subprocess.PIPE))
        eve.see("eve (you)")
        eve.see("request auth-agent-req")
        unix_sockets = subprocess.check_output(lan.command(1, ["ss", "-xl"]), text=True)
        assert "agent" not in unix_sockets


def test_a_full_table_offers_watching_and_guests_follow_a_rematch(anthill):
    host = anthill.terminal("host", *RULES, "--rounds", 1, "--players", 2, "--name", "host", on=1)
    host.see("Guests type")
    ann = guest(anthill, "ann", "ann.key")
    host.see("Start with 2")
    late = guest(anthill, "late", "late.key", on=3)
    late.see("That table is full")
    late.type("\r")
    late.see("Waiting for host")
    host.type("\r")
    assert finish(host, ann, late)
    assert "rematch" not in ann.text()
    host.type("r")
    for follower in (ann, late):
        follower.see("host wants a rematch")
        follower.type("r")
        follower.see("Waiting for host")
    host.see("Start with 2")
    host.type("\r")
    late.see("You are watching")
    ann.see("Online 2/2")
    guest(anthill, "ann", "ann.key", on=4).see(r"(?s)Round 1 of 1.*Online 2/2.*Forage")


def test_a_frozen_guest_is_away_and_stalls_nobody(anthill):
    host = robot_host(anthill, "--players", 3, "--patience", 0)
    ann = guest(anthill, "ann", "ann.key")
    ann.see("ann +you")
    other = anthill.robot("join", "--patience", 0, on=3)
    ann.see("Your turn")
    ann.process.send_signal(signal.SIGSTOP)
    assert other.exit_code() == 0
    assert host.line("over")
    assert host.lines("away", seat=1)


def test_a_host_who_quits_is_told_and_goes_on_serving(anthill):
    host = anthill.terminal("host", *RULES, "--rounds", 1, "--players", 3, on=1)
    host.see("Guests type")
    ann, bob = guest(anthill, "ann", "ann.key"), guest(anthill, "bob", "bob.key")
    host.see("Start with 3")
    host.type("\r")
    host.see("Round 1 of")
    host.type("q")
    host.see("Leave the game")
    host.pick("Hand my seat")
    host.until(lambda text: "goes on serving" in text.replace("\n", ""))
    again = guest(anthill, "ann", "ann.key", on=3)
    ann.see("another terminal")
    assert finish(again, bob)
    again.type("q")
    bob.type("q")
    assert host.exit_code() == 0


def test_resume_brings_the_guests_back_with_the_same_host_key(anthill):
    host = robot_host(anthill, "--players", 2)
    ann = guest(anthill, "ann", "ann.key")
    play_until([ann], "Round 2 of")
    host.close()
    assert ann.exit_code()
    host = anthill.robot("resume", "--ssh", 2222, on=1)
    host.line("hosting")
    strict = guest(anthill, "ann", "ann.key")
    assert finish(strict)
    assert not re.search("Permanently added|WARNING", strict.raw.decode())


def test_a_guest_who_never_answers_is_sent_away(anthill, tmp_path):
    ticket = GuestTicket("ann", "", "k3x9pq", Address("127.0.0.1", 9), "127.0.0.1", str(tmp_path))
    main = f"""if True:
        from tui.visitor import guest
        from net.ssh.ticket import Address, GuestTicket
        guest.limits.SSH_ANSWER_SECONDS = 0.1
        exit(guest.main({ticket!r}, wants_plain=True))
    """
    env = anthill.env()
    guest = anthill.keep(Process([sys.executable, "-c", main], env, subprocess.PIPE))
    assert guest.exit_code() == 1
    assert "note this code" in guest.text
    assert "too long" in guest.text


def test_a_game_night_with_a_password_and_a_guest_from_the_menu_alone(anthill):
    host = anthill.terminal(on=1, LOGNAME="host")
    host.pick("Host")
    host.see("Friends type")
    host.type(UP + UP + RIGHT)
    host.see("ssh -p 2222 NAME@10.77.0.1")
    host.type(f"{UP}sesame\r")
    host.see("--password")
    ann = guest(anthill, "ann", "ann.key")
    ann.see("Password:")
    ann.type("sesame\r")
    ann.see("(?s)ssh -p 2222.*SSH guests +on")
    host.type(DOWN + LEFT)
    host.see("SSH stays on while there are guests: ann")
    host.type(UP * 3)  # past the password, the house rules and the timer
    host.see("Round limit: ")
    host.type("1\r\r")
    assert finish(host, ann)


def test_a_guest_outlives_an_outage_and_is_away_meanwhile(anthill, lan):
    host = robot_host(anthill, "--players", 2)
    ann = guest(anthill, "ann", "ann.key")
    ann.see("Round 1")
    lan.cut(2)
    host.line("away", seat=1)
    lan.restore(2)
    ann.type(RIGHT)
    ann.until(lambda _: host.lines("back"), 20)
    assert finish(ann)
    assert limits.SSH_OUTAGE_SECONDS > 2 * 60  # TCP may take as long to recover


def test_a_guest_whose_process_is_killed_gets_their_terminal_back(anthill):
    host = robot_host(anthill)
    ann = guest(anthill, "ann", "ann.key")
    ann.see("Waiting for host")
    (process,) = visitors(host)
    process.kill()
    assert ann.exit_code() == 0
    assert ann.unrestored() == []
    assert ann.raw.rfind(b"\x1b[23;2t") > ann.raw.rfind(b"Anthill\x07")  # the window's title


@pytest.mark.parametrize("algorithm", ["ecdsa-sha2-nistp256", "rsa-sha2-256"])
def test_a_client_with_no_ed25519_gets_in(anthill, algorithm):
    robot_host(anthill)
    guest(anthill, "ann", "ann.key", flags=[f"-oHostKeyAlgorithms={algorithm}"]).see("Waiting for")


def test_a_password_is_corrected_with_the_guests_own_erase_key(anthill):
    robot_host(anthill, ANTHILL_PASSWORD="sesame")
    argv = ["sh", "-c", 'stty erase ^H iutf8; exec "$@"', "sh", *call(anthill, "ann", "ann.key")]
    ann = anthill.in_terminal(argv, anthill.env(TERM="dumb"))
    ann.see("Password:")
    ann.type("sesé\x08ame\r")
    ann.see("Waiting for host")


def test_the_printed_resume_command_lets_the_guests_back_in(anthill):
    flags = ("--players", 2, "--plain", "--port", 7420, "--first", "host", "--name", "host")
    host = anthill.start("host", *RULES, *flags, on=1, typing=True)
    host.see("Guests type")
    ann = guest(anthill, "ann", "ann.key")
    host.type("\n")
    ann.see("Round 1")
    ann.type("\x03")
    ann.exit_code()
    host.type("quit\n")
    host.process.terminate()
    command = host.see("Come back with").partition("anthill ")[2].split()
    host.exit_code()
    again = anthill.robot(*command, on=1)
    assert again.line("hosting").items() >= {"port": 7420, "ssh": 2222}.items()
    guest(anthill, "ann", "ann.key").see("Online 2/2")
