"""Real processes and sockets, on a LAN of network namespaces."""

import json
import signal

from tests.support.commands import same_game

RULES = ("--rules", "quick", "--seed", 1)


def table(anthill, players, rounds=6, *flags, pace=0.1):
    """One robot on each host. Nobody is given an address."""
    each = ("--pace", pace, *flags)
    host = ("host", *RULES, "--rounds", rounds, "--players", players)
    robots = [anthill.robot(*host, "--name", "p1", *each, on=1, home="1")]
    for n in range(2, players + 1):
        robots.append(anthill.robot("join", "--name", f"p{n}", *each, on=n, home=str(n)))
    for robot in robots:
        robot.line("phase", round=2)
    return robots


def seat(robot):
    return robot.line("started")["seat"]


def test_three_hosts_find_one_table_and_finish_though_two_are_killed(anthill, lan):
    one, two, three = table(anthill, 3)
    one.close()
    two.line("away", seat=0)
    one = anthill.robot("resume", "--pace", 0.05, on=1, home="1")
    two.line("back", seat=0)
    two.close()
    robots = one, anthill.robot("join", on=2, home="2"), three
    assert same_game(*robots)["rounds"] == 6
    assert sorted(map(seat, robots)) == [0, 1, 2]
    for robot in robots:
        assert anthill.call("replay", robot.line("started")["record"], "--verify").returncode == 0


def test_a_silent_cut_heals_from_a_new_address(anthill, lan):
    one, two = table(anthill, 2)
    lan.cut(2)
    one.line("away", seat=1)
    lan.readdress(2, "10.77.0.99")
    lan.restore(2)
    same_game(one, two)


def test_a_frozen_peer_gets_a_stand_in_and_then_its_seat(anthill, lan):
    one, two, three = table(anthill, 3, 10, "--patience", 0)
    one.process.send_signal(signal.SIGSTOP)
    two.line("away", seat=0)
    stalled = two.lines("phase")[-1]["round"]
    two.line("phase", round=stalled + 2)
    one.process.send_signal(signal.SIGCONT)
    same_game(one, two, three)


def test_a_split_gives_one_history(anthill, lan):
    robots = table(anthill, 4, 4, "--patience", 0)
    lan.split(3, 4)
    robots[0].line("away", seat=seat(robots[3]))
    robots[3].line("away", seat=0)
    lan.restore(3, 4)
    same_game(*robots)


def test_the_table_outlives_its_host_and_is_still_found(anthill, lan):
    one, two, three = table(anthill, 3, 8, "--patience", 0, pace=0.2)
    one.close()
    watcher = anthill.start("join", "--watch", "--json", on=4, home="4")
    same_game(two, three, watcher)
    assert seat(watcher) is None


def test_everyone_leaves_and_resumes_elsewhere_in_another_order(anthill, lan):
    robots = table(anthill, 3)
    printed = max((robot.lines("phase") for robot in robots), key=len)
    for n, robot in enumerate(robots, 1):
        robot.close()
        lan.readdress(n, f"10.77.0.{n + 50}")
    again = [anthill.robot("resume", on=n % 3 + 1, home=str(n)) for n in (3, 1, 2)]
    same_game(*again)
    assert again[0].lines("phase")[: len(printed)] == printed


def test_100_ms_of_delay_and_5_percent_loss_with_a_kill_and_a_cut(anthill, lan, needs):
    needs("nft", "vde_switch", "wirefilter")
    for host in (1, 2, 3):
        lan.delay(host, 50)  # at each end, so 100 ms from one host to another
        lan.drop(host, "iifname eth0 numgen random mod 100 < 5")
    one, two, three = table(anthill, 3, 5, pace=0)
    one.close()
    lan.ip("switch", "link set b3 nomaster")
    one = anthill.robot("resume", on=1, home="1")
    two.line("away", seat=seat(three))
    lan.ip("switch", "link set b3 master near")
    same_game(one, two, three)


def test_a_killed_host_is_not_listed(anthill, lan):
    hosts = [anthill.robot("host", "--name", f"p{n}", on=n) for n in (1, 2)]
    games = [host.line("hosting")["game"] for host in hosts]
    refusal = anthill.run("join", "--json", "--autoplay", "easy", on=3)
    assert refusal.returncode == 1 and all(game in refusal.stderr for game in games)
    hosts[0].close()
    listed = anthill.run("list", "--json", "--wait", 3, on=3).stdout
    assert json.loads(listed) == {
        "type": "table", "game": games[1], "host": "p2", "address": "10.77.0.2", "port": 7345,
        "seats": 4, "taken": 1, "started": False, "password": False,
    }  # fmt: skip
