"""Addresses: this machine's, and the ones that people paste."""

import errno
import ipaddress
import re
import socket
from contextlib import suppress

import psutil

from net.protocol.wire.address import Address

DEFAULT_PORT = 7345
# Bridges and tunnels that friends on the LAN most likely cannot reach.
_UNLIKELY = (
    *("docker", "br-", "virbr", "veth", "tun", "tap", "wg", "tailscale", "vmnet"),
    *("utun", "bridge", "awdl", "llw"),  # macOS
    *("vethernet", "virtualbox", "vmware"),  # Windows
)
_MOST = 8  # Linux lets a socket join a multicast group on 20 interfaces at most


def own_addresses(bind: str | None) -> list[str]:
    """Where others might reach us now, the likeliest first."""
    if bind:
        return [bind]
    routed, found = _routed_address(), live_addresses()

    def rank(host: str) -> tuple[bool, ...]:
        address, unlikely = ipaddress.ip_address(host), found[host].lower().startswith(_UNLIKELY)
        return address.is_link_local, unlikely, address.version == 6, host != routed

    # A loopback interface has other addresses too: fe80::1 on a Mac, or those of Linux's `lo:1`.
    interfaces = {host: name.partition(":")[0] for host, name in found.items()}
    loopback = {interfaces[host] for host in found if ipaddress.ip_address(host).is_loopback}
    ranked = sorted((host for host in found if interfaces[host] not in loopback), key=rank)
    # A link-local address is a last resort: a friend must add the name of their own interface.
    useful = [host for host in ranked if "%" not in host] or ranked
    return useful[:_MOST] or ["127.0.0.1"]


def live_addresses() -> dict[str, str]:
    """Each address and its interface. One that is up but has no carrier keeps its address."""

    states = psutil.net_if_stats()
    return {
        entry.address: name
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6)
        and (name not in states or states[name].isup)
        and not (entry.family == socket.AF_INET6 and is_unavailable(entry.address))
    }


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
    """The address that the default route uses. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return ""


def parse_address(text: str) -> Address:
    """A host name or an IP address, with or without a port."""
    typed = re.sub(r"""anthill\s+join\s|\s--password|['"`]""", "", text).strip()
    typed = re.sub(r"^\w+://", "", typed).rstrip("/")
    try:
        return Address(str(ipaddress.ip_address(typed)), DEFAULT_PORT)
    except ValueError:
        match = re.fullmatch(r"(?:\[([^\]\s]+)\]|([\w.-]{1,253}))(?:\s*:\s*(\S*))?", typed)
    if not match:
        raise ValueError(
            f"{text.strip()!r} is not an address. "
            "Write it like 192.168.1.20, 192.168.1.20:7345, [fd00::2]:7345 or myhost."
        )
    port = match[3] if match[3] is not None else str(DEFAULT_PORT)
    if not (port.isascii() and port.isdigit() and len(port) < 6 and 0 < int(port) < 65536):
        raise ValueError(f"The port in {text.strip()!r} must be a number from 1 to 65535.")
    return Address(match[1] or match[2], int(port))
