"""Parsing typed addresses, and choosing which of our own to offer."""

import pytest

from net.lan import addresses
from net.lan.addresses import parse_address


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("box", "box:7345"),
        (" box.local:9 \r\n", "box.local:9"),
        ("10.0.0.1 : 80", "10.0.0.1:80"),
        ("fd00::2", "[fd00::2]:7345"),
        ("[fd00::2]", "[fd00::2]:7345"),
        ("'[fe80::1%eth0]:9'", "[fe80::1%eth0]:9"),
        ("anthill join 10.0.0.1:9", "10.0.0.1:9"),
        ("anthill join '[fd00::2]:9' --password", "[fd00::2]:9"),
        ("tcp://box:9/", "box:9"),
    ],
)
def test_an_address_is_understood_as_people_paste_it(typed, meant):
    assert str(parse_address(typed)) == meant


@pytest.mark.parametrize("typed", ["", "a b", "box:", "box:0", "box:65536", "box:http", "box:²"])
def test_bad_addresses_say_what_is_wrong(typed):
    with pytest.raises(ValueError, match=r"not an address|must be a number"):
        parse_address(typed)


@pytest.mark.parametrize(
    ("others", "shown"),
    [
        ({"fe80::1%lo0": "lo0"}, ["127.0.0.1"]),
        ({"fe80::1%lo0": "lo0", "fe80::2%en0": "en0"}, ["fe80::2%en0"]),
        ({"10.0.0.1": "lo0", "10.0.0.2": "lo0:1", "10.0.0.3": "en0"}, ["10.0.0.3"]),
    ],
)
def test_no_address_of_a_loopback_interface_is_offered(monkeypatch, others, shown):
    live = {"127.0.0.1": "lo0", "::1": "lo0", **others}
    monkeypatch.setattr(addresses, "live_addresses", lambda: live)
    monkeypatch.setattr(addresses, "_routed_address", lambda: "")
    assert addresses.own_addresses(None) == shown
