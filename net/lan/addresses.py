"""Listing this machine's IP addresses, and parsing the addresses that people type."""

import errno
import ipaddress
import re
import socket
from contextlib import suppress

import psutil

from net.protocol.wire.address import Address

DEFAULT_PORT = 7345
# How the names of bridges and tunnels begin. Friends on the LAN most likely cannot reach those.
_VIRTUAL_INTERFACE_PREFIXES = (
    *("docker", "br-", "virbr", "veth", "tun", "tap", "wg", "tailscale", "vmnet"),
    *("utun", "bridge", "awdl", "llw"),  # macOS
    *("vethernet", "virtualbox", "vmware"),  # Windows
)
_MAX_OWN_ADDRESSES = 8  # Linux lets a socket join a multicast group on 20 interfaces at most
# An address that is reserved for documentation (RFC 5737), so only the default route leads to it.
_OFF_NETWORK_ADDRESS = ("192.0.2.1", 9)

# What comes along when the lobby's whole command, or a URL, is pasted as an address.
_PASTED_COMMAND_PATTERN = re.compile(r"""anthill\s+join\s|\s--password|['"`]""")
_URL_SCHEME_PATTERN = re.compile(r"^\w+://")
_HOST_AND_PORT_PATTERN = re.compile(
    r"(?:\[(?P<bracketed>[^\]\s]+)\]|(?P<name>[\w.-]{1,253}))(?:\s*:\s*(?P<port>\S*))?"
)


def own_addresses(bind: str | None) -> list[str]:
    """Return the addresses at which others might reach this machine, the likeliest first.

    If `bind`, the address that the player chose to use, is given, it is the only one.
    """
    if bind:
        return [bind]
    routed = _routed_address()
    interfaces = live_addresses()

    def rank(host: str) -> tuple[bool, ...]:
        """Return a sort key: the address's drawbacks, the worst first. False sorts first."""
        address = ipaddress.ip_address(host)
        is_virtual = interfaces[host].lower().startswith(_VIRTUAL_INTERFACE_PREFIXES)
        return address.is_link_local, is_virtual, address.version == 6, host != routed

    hosts = sorted(_without_loopback(interfaces), key=rank)
    # A link-local IPv6 address, which has a `%interface` suffix, is a last resort: a friend must
    # add the name of their own interface to it.
    unscoped = [host for host in hosts if "%" not in host]
    if unscoped:
        hosts = unscoped
    return hosts[:_MAX_OWN_ADDRESSES] or ["127.0.0.1"]


def _without_loopback(interfaces: dict[str, str]) -> list[str]:
    """Return the addresses that are not on a loopback interface.

    Such an interface has other addresses too: fe80::1 on a Mac, or those of Linux's alias `lo:1`.
    """
    devices = {host: name.partition(":")[0] for host, name in interfaces.items()}
    loopback = {devices[host] for host in devices if ipaddress.ip_address(host).is_loopback}
    return [host for host in devices if devices[host] not in loopback]


def live_addresses() -> dict[str, str]:
    """Map each of this machine's usable IP addresses to the name of its interface."""
    states = psutil.net_if_stats()
    interfaces = {}
    for name, entries in psutil.net_if_addrs().items():
        # An interface that has lost its carrier keeps its addresses, but they are no use.
        if name in states and not states[name].isup:
            continue
        for entry in entries:
            is_usable_ipv6 = entry.family == socket.AF_INET6 and not is_unavailable(entry.address)
            if entry.family == socket.AF_INET or is_usable_ipv6:
                interfaces[entry.address] = name
    return interfaces


def is_unavailable(host: str) -> bool:
    """Return whether this machine lacks the address `host`, or cannot use it yet.

    A new IPv6 address is listed at once, but cannot be bound until it is known to be unique.
    """
    try:
        family, _, _, _, address = socket.getaddrinfo(host, 0, flags=socket.AI_NUMERICHOST)[0]
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind(address)
    except socket.gaierror:  # the interface after its % does not exist
        return True
    except OSError as error:
        return error.errno == errno.EADDRNOTAVAIL
    return False


def _routed_address() -> str:
    """Return our address on the default route, or "". Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_OFF_NETWORK_ADDRESS)
        return str(probe.getsockname()[0])
    return ""


def parse_address(text: str) -> Address:
    """Parse a host name or an IP address, with or without a port.

    Raises ValueError, with a message for the player, if it is neither.
    """
    typed = _PASTED_COMMAND_PATTERN.sub("", text).strip()
    typed = _URL_SCHEME_PATTERN.sub("", typed).rstrip("/")
    with suppress(ValueError):
        return Address(str(ipaddress.ip_address(typed)), DEFAULT_PORT)

    match = _HOST_AND_PORT_PATTERN.fullmatch(typed)
    if not match:
        raise ValueError(
            f"{text.strip()!r} is not an address. "
            "Write it like 192.168.1.20, 192.168.1.20:7345, [fd00::2]:7345 or myhost."
        )
    host = match["bracketed"] or match["name"]
    port = match["port"]
    if port is None:
        return Address(host, DEFAULT_PORT)
    if not _is_port_number(port):
        raise ValueError(f"The port in {text.strip()!r} must be a number from 1 to 65535.")
    return Address(host, int(port))


def _is_port_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 5 and 1 <= int(text) <= 65535
