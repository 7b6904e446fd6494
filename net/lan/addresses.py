"""Addresses: this machine's, and the ones that people paste."""

import ipaddress
import re

from net.protocol.wire.address import Address

DEFAULT_PORT = 7345
# Bridges and tunnels that friends on the LAN most likely cannot reach.
_UNLIKELY = ("docker", "br-", "virbr", "veth", "tun", "tap", "wg", "utun", "tailscale", "vmnet")


def own_addresses(bind: str | None) -> list[str]:
    """Where others might reach us, the likeliest first."""
    if bind:
        return [bind]
    import ifaddr

    adapters = sorted(ifaddr.get_adapters(), key=lambda a: a.nice_name.startswith(_UNLIKELY))
    found = [ip.ip for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)]
    return [ip for ip in found if not ip.startswith("127.")] or ["127.0.0.1"]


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
