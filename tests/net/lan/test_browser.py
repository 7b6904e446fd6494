"""Asking a table about itself, when there is no answer."""

import errno
import socket
from unittest.mock import AsyncMock

import pytest

from net.errors import TableError
from net.lan.browser import UnreachableError, ask_table
from net.protocol.wire.address import Address
from tests.support.friends import LOOPBACK


@pytest.fixture
def bound_socket():
    with socket.socket() as bound:
        bound.bind((LOOPBACK, 0))
        yield bound


async def test_a_closed_port_says_that_nothing_listens(bound_socket):
    with pytest.raises(TableError, match="nothing listens there"):
        await ask_table(Address(*bound_socket.getsockname()), LOOPBACK)


async def test_a_silent_port_suggests_a_firewall(bound_socket):
    bound_socket.listen()
    with pytest.raises(TableError, match="firewall"):
        await ask_table(Address(*bound_socket.getsockname()), LOOPBACK, 0.1)


async def test_an_unreachable_network_says_which_address_we_called_from(monkeypatch):
    unreachable = AsyncMock(side_effect=OSError(errno.ENETUNREACH, ""))
    monkeypatch.setattr("net.lan.browser.connect", unreachable)
    with pytest.raises(UnreachableError, match="same network") as raised:
        await ask_table(Address(LOOPBACK, 9), LOOPBACK)
    assert raised.value.bind == LOOPBACK
