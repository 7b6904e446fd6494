"""Conversion of dataclasses to msgpack and back, checked against their type annotations.

A dataclass is encoded as a list of its fields in order, and a member of a union as `[tag, value]`.
Trailing fields that have defaults may be missing, so old files still read when a field is added.
There are no maps, so nothing depends on the order of keys.

Whatever `unpack` returns has the declared types all the way down, so its callers need to check
only what a value means.

In this module, a *shape* is a type annotation, and a *raw* value is one that msgpack can hold.
"""

import math
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from inspect import Parameter, signature
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import msgpack

from anthill.cards import DECK, Card
from net.errors import ProtocolError
from net.limits import MAX_LIST_ITEMS
from net.text import make_printable

_MAX_INTEGER = (1 << 62) - 1
_MAX_REASON_LENGTH = 120

_TAGS: dict[type, str] = {}


def set_tags(tags: Mapping[type, str]) -> None:
    """Register the tag that stands for each of these classes in a union, on the wire and on disk.

    A released tag never changes. Its class may be renamed freely.
    """
    _TAGS.update(tags)


def pack(value: object, shape: Any = None) -> bytes:
    """Encode a value. Pass `shape` if it is not simply the value's class, as for a union."""
    if shape is None:
        shape = type(value)
    data: bytes = msgpack.packb(_codec_for(shape).encode(value))
    return data


def unpack(data: bytes, shape: Any) -> Any:
    """Decode a value of this shape, or raise ProtocolError if the bytes hold anything else."""
    try:
        raw = msgpack.unpackb(data, max_array_len=MAX_LIST_ITEMS, max_map_len=0, max_ext_len=0)
        return _codec_for(shape).decode(raw)
    except (ValueError, msgpack.UnpackException) as error:
        reason = make_printable(str(error))[:_MAX_REASON_LENGTH]
        if not reason:  # some of msgpack's errors have no message
            reason = "it is nested too deeply or is not msgpack"
        raise ProtocolError(f"malformed data: {reason}") from None


class _Codec(NamedTuple):
    """The two conversions for one shape. `decode` raises ValueError if a raw value does not fit."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


def _expect(raw: Any, kind: type) -> Any:
    """Return a raw value if it is of exactly this type, so that a bool never passes for an int."""
    if type(raw) is not kind:
        raise ValueError(f"expected {kind.__name__}")
    return raw


def _expect_list(raw: Any, length: int) -> list[Any]:
    if type(raw) is not list or len(raw) != length:
        raise ValueError(f"expected list of {length}")
    return raw


def _decode_int(raw: Any) -> int:
    if type(raw) is not int or not 0 <= raw <= _MAX_INTEGER:
        raise ValueError("expected a whole number")
    return raw


def _decode_float(raw: Any) -> float:
    number: float = _expect(raw, float)
    if not math.isfinite(number):
        raise ValueError("expected a finite number")
    return number


def _decode_card(raw: Any) -> Card:
    number = _decode_int(raw)
    if number >= len(DECK):
        raise ValueError("no such card")
    return DECK[number]


def _unchanged(value: Any) -> Any:
    return value


_SCALAR_CODECS: dict[Any, _Codec] = {
    int: _Codec(_unchanged, _decode_int),
    float: _Codec(float, _decode_float),
    bool: _Codec(bool, lambda raw: _expect(raw, bool)),
    bytes: _Codec(_unchanged, lambda raw: _expect(raw, bytes)),
    # Text is kept as it came, so that peers agree on it. It is cleaned where it is shown.
    str: _Codec(_unchanged, lambda raw: _expect(raw, str)),
    Card: _Codec(int, _decode_card),
}


@cache
def _codec_for(shape: Any) -> _Codec:
    """Build the codec for a shape from the codecs of its parts."""
    if shape in _SCALAR_CODECS:
        return _SCALAR_CODECS[shape]
    parts = get_args(shape)
    if get_origin(shape) is UnionType:
        if NoneType in parts:
            return _optional_codec(parts)
        return _tagged_union_codec(parts)
    if get_origin(shape) is tuple:
        if parts[-1] is ...:
            return _variable_tuple_codec(parts[0])
        return _fixed_tuple_codec(parts)
    if issubclass(shape, Enum):
        return _enum_codec(shape)
    return _dataclass_codec(shape)


def _enum_codec(shape: type[Enum]) -> _Codec:
    first_member = next(iter(shape))
    value_type = type(first_member.value)

    def encode(member: Any) -> Any:
        return shape(member).value

    def decode(raw: Any) -> Enum:
        return shape(_expect(raw, value_type))

    return _Codec(encode, decode)


def _dataclass_codec(shape: Any) -> _Codec:
    fields = [(name, _codec_for(hint)) for name, hint in get_type_hints(shape).items()]
    parameters = signature(shape).parameters.values()
    required_count = sum(parameter.default is Parameter.empty for parameter in parameters)

    def encode(value: Any) -> list[Any]:
        return [codec.encode(getattr(value, name)) for name, codec in fields]

    def decode(raw: Any) -> Any:
        items = _expect(raw, list)
        if not required_count <= len(items) <= len(fields):
            raise ValueError(f"expected {len(fields)} fields of {shape.__name__}")
        arguments = {}
        for (name, codec), item in zip(fields, items, strict=False):
            arguments[name] = codec.decode(item)
        return shape(**arguments)

    return _Codec(encode, decode)


def _variable_tuple_codec(item_shape: Any) -> _Codec:
    """Build the codec for `tuple[X, ...]`."""
    codec = _codec_for(item_shape)

    def encode(value: Any) -> list[Any]:
        return [codec.encode(item) for item in value]

    def decode(raw: Any) -> tuple[Any, ...]:
        return tuple(map(codec.decode, _expect(raw, list)))

    return _Codec(encode, decode)


def _fixed_tuple_codec(item_shapes: tuple[Any, ...]) -> _Codec:
    """Build the codec for `tuple[X, Y]`."""
    codecs = [_codec_for(item_shape) for item_shape in item_shapes]

    def encode(value: Any) -> list[Any]:
        return [codec.encode(item) for codec, item in zip(codecs, value, strict=True)]

    def decode(raw: Any) -> tuple[Any, ...]:
        items = _expect_list(raw, len(codecs))
        return tuple(codec.decode(item) for codec, item in zip(codecs, items, strict=True))

    return _Codec(encode, decode)


def _optional_codec(members: tuple[Any, ...]) -> _Codec:
    """Build the codec for `X | None`, which needs no tag."""
    (shape,) = [member for member in members if member is not NoneType]
    codec = _codec_for(shape)

    def encode(value: Any) -> Any:
        return None if value is None else codec.encode(value)

    def decode(raw: Any) -> Any:
        return None if raw is None else codec.decode(raw)

    return _Codec(encode, decode)


def _tagged_union_codec(members: tuple[Any, ...]) -> _Codec:
    """Build the codec for `X | Y`, whose members have been given to `set_tags`."""
    codecs_by_tag = {_TAGS[member]: _codec_for(member) for member in members}

    def encode(value: Any) -> list[Any]:
        tag = _TAGS[type(value)]
        return [tag, codecs_by_tag[tag].encode(value)]

    def decode(raw: Any) -> Any:
        tag, body = _expect_list(raw, 2)
        if _expect(tag, str) not in codecs_by_tag:
            raise ValueError(f"unknown kind {tag!r}")
        return codecs_by_tag[tag].decode(body)

    return _Codec(encode, decode)
