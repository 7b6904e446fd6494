"""Players who come by OpenSSH's own server."""

from tests.support import ssh
from tests.support.commands import Process, same_game
from tests.support.lan import eventually
from tests.support.playing import finish, play_until


def test_an_evening_on_a_shared_account(anthill, lan, needs):
    needs("ssh", "sshd")
    box = ssh.Sshd(anthill, on=2)
    rules = ("--rounds", 6, "--march", "--grace", "--seed", SEED, "--first", "host")
    host = anthill.terminal("host", *rules, "--players", 3, "--name", "host", on=1, home="1")
    host.see("Friends type")
    friends = {}
    for name, source in (("ann", 3), ("bob", 4)):
        friends[name] = box.terminal("join", "--name", name, "--pace", 0, source=source, home="box")
        friends[name].see("host's table")
        friends[name].type("\r")
        host.see(name)
    host.type("\r")

    defender = play_until([host, *friends.values()], "Under attack")
    name, source = ("ann", 3) if defender is friends["ann"] else ("bob", 4)
    assert defender is friends[name]
    prompt = defender.see(r"Under attack.*")[0]
    lan.cut(source)  # the old process lingers on the box, and still holds the seat
    (other,) = (terminal for terminal in friends.values() if terminal is not defender)

    back = box.terminal("resume", "--pace", 0, source=1, home="box")
    back.see("Which seat is yours")
    back.press("j", f"▸ \\w+  {name} against") if f"  {name} against" not in _picked(back) else None
    back.type("\r")
    back.see("still connected")
    back.type("\r")
    assert back.see(r"Under attack.*")[0] == prompt
    assert "Since your last move" in back.press("L", r"(?s) ANTHILL  Log.*")[0]
    back.type("q")
    eventually(lambda: lan.running(2, "--name") == 1)

    host.press("q", "Leave the game")
    host.press("j", "▸ Hand my seat")
    host.type("\r")
    assert host.exit_code() == 0
    assert finish(back, other)


def _picked(terminal):
    return terminal.see("▸.*")[0]


def test_a_player_who_reaches_only_the_host_through_a_tunnel(anthill, lan, needs):
    needs("ssh", "sshd", "nft")
    box = ssh.Sshd(anthill, on=1)
    lan.drop(3, "iifname eth0 meta l4proto udp")
    lan.drop(3, "iifname eth0 tcp sport != 22")
    host = anthill.robot("host", "--rules", "quick", "--players", 3, on=1)
    host.line("hosting")
    forward = ("-v", "-N", "-L", "7345:localhost:7345", box.login)
    anthill.keep(Process(ssh.client(anthill, "account", *forward, on=3), None)).see("Entering")
    same_game(host, anthill.robot("join", on=2), anthill.robot("join", "localhost", on=3))
