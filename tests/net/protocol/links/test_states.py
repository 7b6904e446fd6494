"""The table of who may send each message, and when."""

from typing import get_args

import pytest

from net.errors import ProtocolError
from net.protocol.links.messages import Bye, Message, Ping
from net.protocol.links.states import ACCEPTED, LinkState, Role, accepts


def test_the_table_covers_every_state():
    assert set(ACCEPTED) == set(LinkState)


def test_the_table_covers_every_kind_of_message():
    listed = {kind for row in ACCEPTED.values() for kind in row}
    assert listed | {Bye} == set(get_args(Message))


def test_a_stranger_may_not_even_ping():
    with pytest.raises(ProtocolError, match="before the handshake"):
        accepts(LinkState.PLAYING, Role.STRANGER, Ping())
