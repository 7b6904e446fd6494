"""Dataclasses to msgpack and back, checked against their annotations.

A dataclass is a list of its fields in order, and a member of a union is `[tag, value]`.
Last fields that have defaults may be missing, so a record outlives the adding of one.
There are no maps, so nothing depends on the order of keys. Whatever `unpack` returns has the
declared types all the way down, so the code behind it checks meaning, never shape.
"""

import math
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from inspect import signature
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import msgpack

from anthill.cards import DECK, Card
from net.errors import ProtocolError
from net.limits import MAX_LIST_ITEMS
from net.text import printable


class _Codec(NamedTuple):
    out: Callable[[Any], Any]
    back: Callable[[Any], Any]


_TAGS: dict[type, str] = {}


def set_tags(tags: Mapping[type, str]) -> None:
    """Say what stands for each member of a union, on the wire and on disk.

    A released tag never changes. Its class may be renamed freely.
    """
    _TAGS.update(tags)


def pack(value: object, shape: Any = None) -> bytes:
    """`shape` is needed only when the value travels as a member of a union."""
    shape = shape or type(value)
    data: bytes = msgpack.packb(_codec(shape).out(value))
    return data


def unpack(data: bytes, shape: Any) -> Any:
    try:
        raw = msgpack.unpackb(data, max_array_len=MAX_LIST_ITEMS, max_map_len=0, max_ext_len=0)
        return _codec(shape).back(raw)
    except (ValueError, msgpack.UnpackException) as error:
        reason = printable(str(error))[:120] or "it is nested too deeply or is not msgpack"
        raise ProtocolError(f"malformed data: {reason}") from None


def _expect(raw: Any, kind: type, length: int | None = None) -> Any:
    if type(raw) is not kind or (length is not None and len(raw) != length):  # type: ignore[arg-type]
        raise ValueError(f"expected {kind.__name__}" + (f" of {length}" if length else ""))
    return raw


def _natural(raw: Any) -> int:
    if type(raw) is not int or not 0 <= raw < 1 << 62:
        raise ValueError("expected a whole number")
    return raw


def _finite(raw: Any) -> Any:
    if not math.isfinite(_expect(raw, float)):
        raise ValueError("expected a finite number")
    return raw


def _card(raw: Any) -> Card:
    if (number := _natural(raw)) >= len(DECK):
        raise ValueError("no such card")
    return DECK[number]


def _same(value: Any) -> Any:
    return value


_PLAIN: dict[Any, _Codec] = {
    int: _Codec(_same, _natural),
    float: _Codec(float, _finite),
    bool: _Codec(bool, lambda raw: _expect(raw, bool)),
    bytes: _Codec(_same, lambda raw: _expect(raw, bytes)),
    # Text is kept as it came, so that peers agree on it. It is cleaned where it is shown.
    str: _Codec(_same, lambda raw: _expect(raw, str)),
    Card: _Codec(int, _card),
}


@cache
def _codec(shape: Any) -> _Codec:
    if shape in _PLAIN:
        return _PLAIN[shape]
    if get_origin(shape) is UnionType:
        return _union(get_args(shape))
    if get_origin(shape) is tuple:
        return _tuple(get_args(shape))
    if issubclass(shape, Enum):
        kind = type(next(iter(shape)).value)
        return _Codec(lambda member: shape(member).value, lambda raw: shape(_expect(raw, kind)))
    return _dataclass(shape)


def _dataclass(shape: Any) -> _Codec:
    fields = [(name, *_codec(kind)) for name, kind in get_type_hints(shape).items()]

    least = sum(p.default is p.empty for p in signature(shape).parameters.values())

    def back(raw: Any) -> Any:
        if not least <= len(_expect(raw, list)) <= len(fields):
            raise ValueError(f"expected {len(fields)} fields of {shape.__name__}")
        pairs = zip(fields, raw, strict=False)
        return shape(**{name: read(item) for (name, _, read), item in pairs})

    return _Codec(lambda value: [out(getattr(value, name)) for name, out, _ in fields], back)


def _tuple(items: tuple[Any, ...]) -> _Codec:
    if items[-1] is ...:
        out, back = _codec(items[0])
        return _Codec(
            lambda value: [out(item) for item in value],
            lambda raw: tuple([back(item) for item in _expect(raw, list)]),
        )
    codecs = [_codec(item) for item in items]
    return _Codec(
        lambda value: [c.out(item) for c, item in zip(codecs, value, strict=True)],
        lambda raw: tuple(
            [c.back(x) for c, x in zip(codecs, _expect(raw, list, len(codecs)), strict=True)]
        ),
    )


def _union(members: tuple[Any, ...]) -> _Codec:
    if NoneType in members:
        (member,) = (member for member in members if member is not NoneType)
        out, read = _codec(member)
        return _Codec(
            lambda value: None if value is None else out(value),
            lambda raw: None if raw is None else read(raw),
        )
    codecs = {_TAGS[member]: _codec(member) for member in members}

    def back(raw: Any) -> Any:
        tag, body = _expect(raw, list, 2)
        if _expect(tag, str) not in codecs:
            raise ValueError(f"unknown kind {tag!r}")
        return codecs[tag].back(body)

    return _Codec(lambda value: [tag := _TAGS[type(value)], codecs[tag].out(value)], back)
