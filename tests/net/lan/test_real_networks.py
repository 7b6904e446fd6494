"""Links that come up late, interfaces that mislead, and firewalls."""

import shlex
import subprocess
import sys

from net.storage.home import Home
from tests.support.commands import Process, same_game
from tests.support.lan import ASK_MDNS_OFTEN, NOTICE_SILENCE_SOON, eventually

HOST = ("host", "--players", 2, "--rounds", 1)
# zeroconf's own first questions are over in 14 s. These tests start as if that time had passed.
ONLY_OUR_QUESTIONS = (
    ASK_MDNS_OFTEN
    + """
import zeroconf
send = zeroconf.Zeroconf.async_send
def send_unless_the_browser_asks(self, *arguments, **named):
    import sys
    if "asyncio" not in sys._getframe(1).f_code.co_filename or not arguments[0].questions:
        send(self, *arguments, **named)
zeroconf.Zeroconf.async_send = send_unless_the_browser_asks
"""
)


def open_lobby(anthill, *flags, prelude=None):
    robot = ("--plain", "--autoplay", "easy", "--pace", 0)
    return anthill.start(*HOST, *robot, *flags, on=1, prelude=prelude, typing=True)


def check_that_the_printed_command_joins(anthill, host):
    command = shlex.split(host.see("by address").partition("anthill ")[2])
    guest = anthill.robot(*command, on=2)
    host.type("\n")
    assert guest.exit_code() == 0, guest.text


def test_a_list_that_was_opened_before_the_network_finds_the_table(anthill, lan):
    lan.ip(2, "addr flush dev eth0")
    host = anthill.robot(*HOST, on=1)
    host.line("hosting")
    guest = anthill.robot("join", on=2, prelude=ONLY_OUR_QUESTIONS + "print('looking', flush=True)")
    guest.see("looking")
    eventually(lambda: lan.has_udp_socket(2))
    lan.readdress(2, "10.77.0.2")
    assert guest.exit_code(30) == 0


def test_players_who_resume_at_new_addresses_meet_after_a_long_cut(anthill, lan):
    pace = ("--pace", 0.05)
    one = anthill.robot("host", "--players", 2, "--rounds", 6, "--grace", *pace, on=1, home="1")
    two = anthill.robot("join", *pace, on=2, home="2")
    two.line("phase", round=2)
    for n, robot in enumerate((one, two), 1):
        robot.close()
        lan.readdress(n, f"10.77.0.{n + 50}")
    lan.cut(2)
    prelude = ONLY_OUR_QUESTIONS + NOTICE_SILENCE_SOON
    again = [anthill.robot("resume", on=n, home=str(n), prelude=prelude) for n in (1, 2)]
    for robot in again:
        robot.line("away")  # by now, each has made its announcements, unheard
    lan.restore(2)
    for robot in again:
        assert robot.exit_code(30) == 0


def test_an_interface_with_no_carrier_is_not_offered(anthill, lan):
    lan.readdress(1, "10.66.0.1")
    lan.ip(1, "route add default via 10.66.0.254")
    lan.ip("switch", "link set p1 down")
    lan.plug(1, "wlan0", "10.77.0.1")
    eventually(lambda: "NO-CARRIER" in lan.show(1, "eth0"))
    host = open_lobby(anthill)
    assert "10.77.0.1:" in host.see("by address")
    check_that_the_printed_command_joins(anthill, host)


def test_on_a_network_with_only_ipv6_the_table_is_found_and_its_command_works(anthill, lan):
    for n in (1, 2):
        lan.ip(n, "addr flush dev eth0", f"addr add fd00::{n}/64 dev eth0 nodad")
    host = open_lobby(anthill)
    anthill.start("list", "--wait", 20, on=2).see("[fd00::1]:7345")
    check_that_the_printed_command_joins(anthill, host)


def test_a_table_is_listed_once_its_new_ipv6_address_is_no_longer_tentative(anthill, lan):
    lan.ip(1, "addr flush dev eth0")
    lan.ip(2, "addr flush dev eth0", "addr add fd00::2/64 dev eth0 nodad")
    # Two checks for a duplicate, a second apart: the host is sure to look in the meantime.
    setting = "echo 2 >/proc/sys/net/ipv6/conf/eth0/dad_transmits"
    subprocess.run(lan.command(1, ["sh", "-c", setting]), check=True)
    open_lobby(anthill).see("127.0.0.1:7345")
    lan.ip(1, "addr add fd00::1/64 dev eth0")
    anthill.start("list", "--wait", 20, on=2).see("[fd00::1]:7345")


def test_repeated_questions_name_the_tables_that_are_known(anthill, lan):
    sniff = """if True:
        import socket, zeroconf
        sniffer = socket.socket(type=socket.SOCK_DGRAM)
        sniffer.bind(("", 5353))
        group = socket.inet_aton("224.0.0.251") + socket.inet_aton("10.77.0.3")
        sniffer.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
        print("ready", flush=True)
        for _ in range(60):
            data, (host, port) = sniffer.recvfrom(9000)
            packet = zeroconf.DNSIncoming(data)
            if host == "10.77.0.2" and packet.is_query():
                for known in packet.answers():
                    asker = "shared" if port == 5353 else "private"
                    print(asker, "knows", getattr(known, "alias", ""), flush=True)
    """
    sniffer = anthill.keep(Process(lan.command(3, [sys.executable, "-c", sniff]), None))
    sniffer.see("ready")
    game = anthill.robot(*HOST, on=1).line("hosting")["game"]
    anthill.start("list", "--wait", 60, on=2, prelude=ONLY_OUR_QUESTIONS)
    sniffer.see(f"shared knows {game}")
    sniffer.see(f"private knows {game}")


def test_a_link_local_address_can_be_bound(anthill, lan):
    for n in (1, 2):
        lan.ip(n, f"addr add fe80::{n}/64 dev eth0 nodad")
    check_that_the_printed_command_joins(anthill, open_lobby(anthill, "--bind", "fe80::1%eth0"))


def test_the_invitations_follow_the_hosts_address_for_everyone(anthill, lan):
    host = open_lobby(anthill, "--ssh", 2222, prelude=NOTICE_SILENCE_SOON)
    host.see("by address")
    friend = anthill.start(
        "join", "10.77.0.1", "--plain", on=2, prelude=NOTICE_SILENCE_SOON, typing=True
    )
    friend.see("NAME@10.77.0.1")
    lan.readdress(1, "10.77.0.61")
    for player in (host, friend):
        player.see("NAME@10.77.0.61")
        player.see("anthill join 10.77.0.61:7345")


def test_many_bridges_never_keep_the_lan_out_of_the_group(anthill, lan):
    for n in range(25):
        lan.ip(1, f"link add br-{n} up type veth peer name veth{n}", f"link set veth{n} up")
        lan.ip(1, f"addr add 172.18.{n}.1/24 dev br-{n}")
    script = """if True:
        import asyncio, pathlib, re
        from net.session import Browser
        async def main():
            for _ in range(10):
                async with Browser(None):
                    groups = pathlib.Path("/proc/net/igmp").read_text()
                    joined = re.search(r"eth0.*\\n\\s+FB0000E0", groups)
                    print(bool(joined), groups.count("FB0000E0"))
        asyncio.run(main())
    """
    done = anthill.keep(Process(lan.command(1, [sys.executable, "-c", script]), anthill.env()))
    assert done.exit_code() == 0
    assert done.out == ["True 8\n"] * 10
    same_game(anthill.robot(*HOST, on=1), anthill.robot("join", on=2))


def test_the_doctor_is_not_fooled_by_loopback(anthill, lan, needs):
    needs("nft")
    lan.drop(1, "iifname eth0 udp dport 5353")
    blocked = anthill.start("doctor", on=1)
    working = anthill.start("doctor", on=2)
    bound_to_loopback = anthill.start("doctor")
    blocked.see("FAIL  multicast")
    working.see("ok    multicast")
    bound_to_loopback.see("note  multicast")


def test_a_network_that_goes_away_leaves_no_traceback_in_the_log(anthill, lan, needs):
    needs("nft")
    lan.drop(1, "udp dport 5353", hook="output")
    anthill.run("list", "--wait", 1, on=1)
    log = (Home().logs / "anthill.log").read_text()
    assert "not permitted" in log
    assert "Traceback" not in log
