"""mDNS on networks that are less than perfect."""

import asyncio
import socket
import sys

import pytest
from zeroconf import DNSOutgoing, DNSPointer

from net.lan.mdns import SERVICE, Announcement, Discovery
from tests.support.commands import Process, same_game
from tests.support.lan import program

HOST = ("host", "--players", 2, "--rounds", 1)


def test_two_players_meet_on_a_machine_with_no_network(anthill, lan):
    lan.ip(1, "link del eth0")
    same_game(anthill.robot(*HOST, on=1), anthill.robot("join", on=1))


def test_a_dead_address_of_the_host_does_no_harm(anthill, lan):
    lan.ip(1, "link add aaa0 up type bridge", "addr add 10.77.0.200/32 dev aaa0")
    lan.drop(1, "ip daddr 10.77.0.200")
    host = anthill.robot(*HOST, on=1)
    game = host.line("hosting")["game"]
    same_game(host, anthill.robot("join", game.upper(), on=2))


def test_a_table_is_joined_by_its_ipv6_address(anthill, lan):
    for n in (1, 2):
        lan.ip(n, f"addr add fd00::{n}/64 dev eth0 nodad")
    host = anthill.robot(*HOST, on=1)
    host.line("hosting")
    same_game(host, anthill.robot("join", " [fd00::1]:7345 ", on=2))


def test_where_multicast_is_blocked_the_lobbys_command_works(anthill, lan, needs):
    needs("nft")
    lan.drop(2, "udp sport 5353")
    host = anthill.start(*HOST, "--plain", "--autoplay", "easy", "--pace", 0, on=1, typing=True)
    command = host.see("by address").partition("anthill ")[2].split()
    listing = anthill.start("list", "--wait", 1, on=2)
    doctor = anthill.run("doctor", on=2)
    assert doctor.returncode == 1
    assert "FAIL  multicast" in doctor.stdout
    assert listing.exit_code() == 0
    assert "anthill join ADDRESS" in " ".join(listing.text.split())

    guest = anthill.robot(*command, on=2)
    host.type("\n")
    assert guest.exit_code() == 0


HOLD_PORT_5353 = """
import socket, time
holder = socket.socket(type=socket.SOCK_DGRAM)
holder.bind(("", 5353))
print("held", flush=True)
time.sleep(200)
"""


def test_with_port_5353_held_a_host_still_hosts_and_a_guest_still_finds(anthill, lan):
    holder = anthill.keep(Process(lan.command(2, [sys.executable, "-c", HOLD_PORT_5353]), None))
    holder.see("held")
    unlisted = anthill.start("host", "--plain", on=2, typing=True)
    assert "10.77.0.2:7345" in unlisted.see("by address")
    unlisted.see("not listed")
    same_game(anthill.robot(*HOST, on=1), anthill.robot("join", on=2))


def test_avahi_sees_our_tables(anthill, lan, needs, tmp_path):
    needs("avahi-daemon", "avahi-browse", "dbus-daemon", "unshare")
    game = anthill.robot("host", "--name", "dr. who", on=1).line("hosting")["game"]
    (tmp_path / "avahi.conf").write_text("[server]\nuse-ipv6=no\n")
    script = f"""
        mount -t tmpfs none /run && mkdir /run/dbus && dbus-daemon --system --fork --nopidfile
        {program("avahi-daemon")} -D --no-drop-root --no-chroot --no-rlimits \\
            -f {tmp_path}/avahi.conf
        exec stdbuf -oL avahi-browse --resolve --parsable _anthill._tcp
    """
    browser = anthill.keep(Process(lan.command(2, ["unshare", "-m", "sh", "-ec", script]), None))
    resolved = browser.see(";10.77.0.1;7345;")
    assert f'"game={game}"' in resolved
    assert '"host=dr. who"' in resolved


SLOW_TO_ANNOUNCE = """
import asyncio
from net.lan.mdns import Discovery
announce = Discovery.announce
async def late(*arguments):
    await asyncio.sleep(3)
    await announce(*arguments)
Discovery.announce = late
"""
SLOW_TO_ANSWER = """
import asyncio
from net.lan.tcp import _Connection
receive = _Connection.data_received
def late(*arguments):
    asyncio.get_running_loop().call_later(0.9, receive, *arguments)
_Connection.data_received = late
"""


@pytest.mark.parametrize("slow", [SLOW_TO_ANNOUNCE, SLOW_TO_ANSWER], ids=["announce", "answer"])
def test_a_script_never_guesses_because_one_table_is_slow(anthill, lan, slow):
    hosts = [anthill.robot(*HOST, on=1), anthill.robot(*HOST, on=2, prelude=slow)]
    games = [host.line("hosting")["game"] for host in hosts]
    guest = anthill.robot("join", on=3)
    assert guest.exit_code() == 1
    for game in games:
        assert game in "".join(guest.err)


def test_the_private_ports_question_is_no_duplicate_of_the_shared_ports(anthill, lan):
    sniff = """if True:
        import socket, zeroconf
        sniffer = socket.socket(type=socket.SOCK_DGRAM)
        sniffer.bind(("", 5353))
        group = socket.inet_aton("224.0.0.251") + socket.inet_aton("10.77.0.1")
        sniffer.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
        print("ready", flush=True)
        for _ in range(20):
            data, (_, port) = sniffer.recvfrom(9000)
            kind = "QU" if zeroconf.DNSIncoming(data).has_qu_question() else "QM"
            print("shared" if port == 5353 else "private", kind, flush=True)
    """
    sniffer = anthill.keep(Process(lan.command(1, [sys.executable, "-c", sniff]), None))
    sniffer.see("ready")
    anthill.start("list", "--wait", 60, on=2)
    assert sniffer.see("private") == "private QU\n"
    assert sniffer.see("shared") == "shared QM\n"


def test_a_mistyped_game_id_is_answered_with_the_open_tables(anthill, lan):
    game = anthill.robot("host", on=1).line("hosting")["game"]
    done = anthill.run("join", "o0o0o0", "--plain", on=2)
    assert done.returncode == 1
    assert game in done.stderr
    assert "No table" not in done.stderr


async def test_a_table_that_comes_and_goes_just_as_mdns_starts_does_not_stop_ours():
    discovery = Discovery("127.0.0.1", lambda *_: None, lambda: False)
    found = asyncio.Event()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("127.0.0.1"))
        for seconds_to_live in (120, 0):
            packet = DNSOutgoing(0x8400)  # a response
            packet.add_answer_at_time(
                DNSPointer(SERVICE, 12, 1, seconds_to_live, f"x.{SERVICE}"), 0
            )
            other.sendto(packet.packets()[0], ("224.0.0.251", 5353))
    await discovery.announce(Announcement("ours", "ann", 1))

    def on_found(game, addresses):
        if game == "ours":
            found.set()

    seeker = Discovery("127.0.0.1", on_found, is_looking=lambda: True)
    await asyncio.wait_for(found.wait(), 30)
    await asyncio.gather(discovery.close(), seeker.close())
