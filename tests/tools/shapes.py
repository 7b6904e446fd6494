"""The shapes that records store and peers send. At a release: `python -m tests.tools.shapes`.

That writes them to released-shapes.json, with which the tests compare every later change.
"""

import json
import sys
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin, get_type_hints

from anthill import Card, __version__, options
from net.protocol.links.messages import PROTOCOL_VERSION, Greeting, Message, Remark
from net.protocol.record.entry import Entry
from net.protocol.record.file_format import FORMAT_VERSION, Item
from net.protocol.record.header import Terms
from net.protocol.record.notes import Note
from net.protocol.wire import codec

RELEASED = Path(__file__).with_name("released-shapes.json")


def shape(kind):
    """Describe how the codec encodes a type. Names are left out, since they are never stored."""
    if kind in (int, float, bool, bytes, str, type(None), Card):
        return kind.__name__
    if kind is ...:
        return "..."
    if get_origin(kind) is UnionType:
        members = (f"{codec._TAGS.get(member, '')}:{shape(member)}" for member in get_args(kind))
        return f"<{'|'.join(sorted(members))}>"
    if get_origin(kind) is tuple:
        return f"[{','.join(map(shape, get_args(kind)))}]"
    if issubclass(kind, Enum):
        return f"<{'|'.join(sorted(str(member.value) for member in kind))}>"
    return f"({','.join(map(shape, get_type_hints(kind).values()))})"


def current():
    """Return each version number, with the shapes that it covers."""
    # A preset is stored by name, and a release refuses one that it does not know.
    presets = " ".join(sorted(options.PRESETS))
    stored = [presets, *map(shape, (Item, Terms, Entry, Note))]
    sent = [presets, *map(shape, (Terms, Entry, Note, Greeting, Message, Remark))]
    return {
        "FORMAT_VERSION": {"number": FORMAT_VERSION, "shapes": stored},
        "PROTOCOL_VERSION": {"number": PROTOCOL_VERSION, "shapes": sent},
    }


def to_raise(released):
    """Name the version numbers whose shapes have changed since a release, but are no higher."""
    return [
        name
        for name, now in current().items()
        if now != released[name] and now["number"] <= released[name]["number"]
    ]


def main():
    if RELEASED.exists():
        numbers = to_raise(json.loads(RELEASED.read_bytes()))
        if numbers:
            sys.exit(f"Raise {' and '.join(numbers)} first.")
    RELEASED.write_text(json.dumps({"release": __version__, **current()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
