"""Whatever bytes the codec is given, it returns the declared types or refuses them."""

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill.actions import Action, Meld
from anthill.cards import DECK
from anthill.options import Options
from net.errors import ProtocolError
from net.protocol.links.messages import Have, Message
from net.protocol.record import entry  # noqa: F401  # it registers the actions' tags
from net.protocol.wire import codec

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 70) | st.floats() | st.binary() | st.text(),
    st.lists,
    max_leaves=8,
)
TAGS = [codec._TAGS[kind] for kind in (*Message.__args__, *Action.__args__)]


@given(st.sampled_from(TAGS), st.lists(ANYTHING, max_size=6), st.sampled_from([Message, Action]))
def test_any_shape_is_typed_or_refused(tag, fields, shape):
    try:
        value = codec.unpack(msgpack.packb([tag, fields]), shape)
    except ProtocolError as error:
        assert str(error).isprintable()
    else:
        assert codec.unpack(codec.pack(value, shape), shape) == value


def test_tuples_and_cards_come_back_as_they_went():
    meld = Meld((DECK[0], DECK[10], DECK[20]), (1, 0, 0), ((3, 1),))
    back = codec.unpack(codec.pack(meld, Action), Action)
    assert back == meld
    assert back.cards[0] is DECK[0]


def test_what_was_stored_before_a_field_was_added_still_reads():
    assert codec.unpack(msgpack.packb([9, True]), Options) == Options(rounds=9, march=True)


@pytest.mark.parametrize("fields", [[], [1, b"", 2]])
def test_too_few_or_too_many_fields_are_refused(fields):
    with pytest.raises(ProtocolError, match="2 fields of Have"):
        codec.unpack(msgpack.packb(fields), Have)
