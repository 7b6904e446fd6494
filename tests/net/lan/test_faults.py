"""Games that survive kills, cuts and delays: real processes, on a LAN of network namespaces."""

import json
import signal

from tests.support.commands import same_game
from tests.support.lan import ASK_MDNS_OFTEN, NOTICE_SILENCE_SOON

VOTE_AT_ONCE = ("--patience", 0)


def robot(anthill, number, *args, on=None):
    """Start a bot with player `number`'s data folder, on their own host by default."""
    prelude = NOTICE_SILENCE_SOON + ASK_MDNS_OFTEN
    return anthill.robot(*args, on=on or number, home=str(number), prelude=prelude)


def game_in_round_two(anthill, players, *flags, rounds=4, pace=0.1):
    """Start a robot on each host, giving none an address, and let them play a round."""
    flags = ("--pace", pace, *flags)
    rules = ("--rules", "quick", "--seed", 1, "--rounds", rounds, "--players", players)
    robots = [robot(anthill, 1, "host", *rules, "--name", "p1", *flags)]
    for number in range(2, players + 1):
        robots.append(robot(anthill, number, "join", "--name", f"p{number}", *flags))
    for process in robots:
        process.line("phase", round=2)
    return robots


def seat_of(process):
    return process.line("started")["seat"]


def test_a_table_is_found_without_its_host_and_finishes_though_two_are_killed(anthill, lan):
    one, two, three = game_in_round_two(anthill, 3)
    one.close()
    two.line("away", seat=0)
    watcher = anthill.start("join", "--watch", "--json", on=4, home="4")
    assert seat_of(watcher) is None

    one = robot(anthill, 1, "resume", "--pace", 0.05)
    two.line("back", seat=0)
    two.close()
    two = robot(anthill, 2, "join")
    assert same_game(one, two, three, watcher)["rounds"] == 4
    assert {seat_of(one), seat_of(two), seat_of(three)} == {0, 1, 2}
    for process in (one, two, three):
        record = process.line("started")["record"]
        assert anthill.call("replay", record, "--verify").returncode == 0


def test_a_silent_cut_heals_from_a_new_address(anthill, lan):
    one, two = game_in_round_two(anthill, 2, rounds=5)
    lan.cut(2)
    one.line("away", seat=1)
    lan.readdress(2, "10.77.0.99")
    lan.restore(2)
    same_game(one, two)


def test_a_frozen_peer_gets_a_stand_in_and_then_its_seat(anthill, lan):
    one, two, three = game_in_round_two(anthill, 3, *VOTE_AT_ONCE, rounds=7)
    one.process.send_signal(signal.SIGSTOP)
    two.line("away", seat=0)
    stalled_round = two.lines("phase")[-1]["round"]
    two.line("phase", round=stalled_round + 2)
    one.process.send_signal(signal.SIGCONT)
    same_game(one, two, three)


def test_a_split_gives_one_history(anthill, lan):
    one, two, three, four = game_in_round_two(anthill, 4, *VOTE_AT_ONCE, rounds=3)
    lan.split(3, 4)
    one.line("away", seat=seat_of(four))
    four.line("away", seat=0)
    lan.restore(3, 4)
    same_game(one, two, three, four)


def test_everyone_leaves_and_resumes_elsewhere_in_another_order(anthill, lan):
    robots = game_in_round_two(anthill, 3)
    phases_printed = max((process.lines("phase") for process in robots), key=len)
    for process in robots:
        process.close()
    for host in (1, 2, 3):
        lan.readdress(host, f"10.77.0.{host + 50}")
    three = robot(anthill, 3, "resume", on=1)
    one = robot(anthill, 1, "resume", on=2)
    two = robot(anthill, 2, "resume", on=3)
    same_game(three, one, two)
    assert three.lines("phase")[: len(phases_printed)] == phases_printed


def test_100_ms_of_delay_and_5_percent_loss_with_a_kill_and_a_cut(anthill, lan, needs):
    needs("nft", "vde_switch", "wirefilter")
    for host in (1, 2, 3):
        lan.delay(host, 50)  # at each end, so 100 ms from one host to another
        lan.drop(host, "iifname eth0 numgen random mod 100 < 5")
    one, two, three = game_in_round_two(anthill, 3, pace=0)
    one.close()
    lan.ip("switch", "link set b3 nomaster")  # a delayed host is cut off at its far tap
    one = robot(anthill, 1, "resume")
    two.line("away", seat=seat_of(three))
    lan.ip("switch", "link set b3 master near")
    same_game(one, two, three)


def test_a_killed_host_is_not_listed(anthill, lan):
    hosts = [anthill.robot("host", "--name", f"p{n}", on=n) for n in (1, 2)]
    games = [host.line("hosting")["game"] for host in hosts]
    hosts[0].close()
    listed = anthill.run("list", "--json", "--wait", 3, on=3).stdout
    assert json.loads(listed) == {
        "type": "table", "game": games[1], "host": "p2", "address": "10.77.0.2", "port": 7345,
        "seats": 4, "taken": 1, "started": False, "password": False,
    }  # fmt: skip
