"""Deciding which callers are on this machine's own network, and which count as one address."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import psutil

Subnet = IPv4Network | IPv6Network

# Not `is_private`, which also covers ranges that are reached from the internet, such as Teredo's.
_NEVER_ROUTED = (
    ip_network("127.0.0.0/8"),  # loopback
    ip_network("::1/128"),
    ip_network("10.0.0.0/8"),  # private
    ip_network("172.16.0.0/12"),
    ip_network("192.168.0.0/16"),
    ip_network("fc00::/7"),
    ip_network("169.254.0.0/16"),  # link-local
    ip_network("fe80::/10"),
    ip_network("100.64.0.0/10"),  # carrier-grade NAT, which Tailscale uses too
)


def own_subnets() -> list[Subnet]:
    """Return the subnets of this machine's interfaces that are up."""
    states = psutil.net_if_stats()
    subnets = []
    for interface, entries in psutil.net_if_addrs().items():
        if interface in states and not states[interface].isup:
            continue
        for entry in entries:
            if entry.family not in (socket.AF_INET, socket.AF_INET6) or not entry.netmask:
                continue
            prefix_length = int(ip_address(entry.netmask)).bit_count()
            if prefix_length > 0:  # a tunnel with an empty mask would take in the whole internet
                subnets.append(ip_network(f"{_parse(entry.address)}/{prefix_length}", strict=False))
    return subnets


def is_nearby(address: str, subnets: Sequence[Subnet]) -> bool:
    """Return whether `address` is in `subnets`, or in a range that the internet never routes."""
    parsed = _parse(address)
    return any(parsed in subnet for subnet in (*_NEVER_ROUTED, *subnets))


def address_group(address: str, subnets: Sequence[Subnet]) -> str:
    """Return the key under which a per-address limit counts `address`: itself, or its /64.

    One IPv6 customer has a whole /64 to choose addresses from, so a /64 counts as one address.
    The exception is a /64 among `subnets`, where each address is a different neighbour.
    """
    parsed = _parse(address)
    if isinstance(parsed, IPv4Address):
        return str(parsed)
    network = IPv6Network((parsed, 64), strict=False)
    if any(subnet.version == 6 and subnet.overlaps(network) for subnet in subnets):
        return str(parsed)
    return str(network)


def _parse(address: str) -> IPv4Address | IPv6Address:
    """Parse an address, less its `%interface`. A dual-stack socket shows IPv4 as `::ffff:...`."""
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        return parsed.ipv4_mapped
    return parsed
