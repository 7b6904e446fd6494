"""Players who come by OpenSSH's own server."""

from tests.support import ssh
from tests.support.commands import Process, same_game
from tests.support.lan import eventually
from tests.support.playing import finish, play_until

SEED = 1770  # on which ann is the first to be attacked, and has an answer


def test_an_evening_on_a_shared_account(anthill, lan, needs):
    needs("ssh", "sshd")
    box = ssh.Sshd(anthill, on=2)
    rules = ("--rules", "quick", "--rounds", 5, "--march", "--seed", SEED, "--first", "host")
    host = anthill.terminal("host", *rules, "--players", 3, "--name", "host", on=1, home="1")
    host.see("Friends type")
    friends = {}
    for name, source in (("ann", 3), ("bob", 4)):
        friends[name] = box.terminal("join", "--name", name, "--pace", 0, source=source, home="box")
        friends[name].see("host's table")
        friends[name].type("\r")
        host.see(name)
    host.type("\r")

    ann, bob = friends.values()
    assert play_until([host, ann, bob], "Under attack") is ann
    prompt = ann.see(r"Under attack.*")[0]
    lan.cut(3)  # her old process lingers on the box, and still holds the seat

    back = box.terminal("resume", source=4, home="box")
    back.see("Which seat is yours")
    back.pick("ann against")
    back.see("still connected")
    back.type("\r")
    assert back.see(r"Under attack.*")[0] == prompt
    back.type("L")
    assert "Since your last move" in back.see(r"(?s).*Esc close")[0]
    back.type("q")
    eventually(lambda: lan.running(2, "--name") == 1)

    host.type("q")
    host.see("Leave the game")
    host.pick("Hand my seat")
    assert host.exit_code() == 0
    assert finish(back, bob)


def test_a_player_who_reaches_only_the_host_through_a_tunnel(anthill, lan, needs):
    needs("ssh", "sshd", "nft")
    box = ssh.Sshd(anthill, on=1)
    lan.drop(3, "iifname eth0 meta l4proto udp")
    lan.drop(3, "iifname eth0 tcp sport != 22")
    host = anthill.robot("host", "--rounds", 4, "--players", 3, on=1)
    host.line("hosting")
    forward = ("-v", "-N", "-L", "7345:localhost:7345", box.login)
    anthill.keep(Process(ssh.client(anthill, "account", *forward, on=3), None)).see("Entering")
    same_game(host, anthill.robot("join", on=2), anthill.robot("join", "localhost", on=3))
