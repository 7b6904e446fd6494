"""Which addresses are nearby, and which count as one. All of them are made up."""

import socket
from ipaddress import ip_network
from types import SimpleNamespace

import psutil
import pytest

from net.lan.nearby import address_group, is_nearby, own_subnets

SUBNETS = [ip_network("198.51.100.0/24"), ip_network("2001:db8:a:b::/64")]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "::1", "10.1.2.3", "172.31.255.255", "192.168.1.20", "fd00::2"),
        *("169.254.1.1", "fe80::1%eth0", "100.64.0.1", "100.127.255.255", "::ffff:192.168.1.20"),
        *("198.51.100.7", "::ffff:198.51.100.7", "2001:db8:a:b::7"),
    ],
)
def test_an_address_is_nearby(address):
    assert is_nearby(address, SUBNETS)


@pytest.mark.parametrize(
    "address",
    [
        *("203.0.113.9", "::ffff:203.0.113.9", "172.32.0.1", "100.128.0.1", "198.51.101.7"),
        *("2001:db8:a:c::7", "2001:0:1::1", "2002:c0a8:101::1", "64:ff9b::a00:1"),
    ],
)
def test_an_address_is_not_nearby(address):
    assert not is_nearby(address, SUBNETS)


@pytest.mark.parametrize(
    ("one", "other"),
    [("2001:db8:1:1::1", "2001:db8:1:1:ffff::2"), ("203.0.113.9", "::ffff:203.0.113.9")],
)
def test_two_addresses_count_as_one(one, other):
    assert address_group(one, SUBNETS) == address_group(other, SUBNETS)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2001:db8:1:1::1", "2001:db8:1:2::1"),
        ("2001:db8:a:b::1", "2001:db8:a:b::2"),
        ("::ffff:203.0.113.9", "::ffff:203.0.113.10"),
    ],
)
def test_two_addresses_count_apart(one, other):
    assert address_group(one, SUBNETS) != address_group(other, SUBNETS)


def test_own_subnets_are_those_of_live_interfaces_with_a_mask(monkeypatch):
    def entry(family, address, netmask):
        return SimpleNamespace(family=family, address=address, netmask=netmask)

    interfaces = {
        "eth0": [
            entry(socket.AF_INET, "198.51.100.7", "255.255.255.0"),
            entry(socket.AF_INET6, "2001:db8:a:b::7%eth0", "ffff:ffff:ffff:ffff::"),
            entry(psutil.AF_LINK, "02:00:00:00:00:01", None),
        ],
        "unplugged": [entry(socket.AF_INET, "203.0.113.1", "255.255.255.0")],
        "tun0": [entry(socket.AF_INET, "10.8.0.2", "0.0.0.0")],
        "ppp0": [entry(socket.AF_INET, "10.9.0.2", None)],
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"unplugged": SimpleNamespace(isup=False)})
    assert own_subnets() == SUBNETS
