"""Frames, entries and notes as a modified client might make them."""

from dataclasses import replace

from net.protocol.links.link import frame
from net.protocol.links.messages import Entries
from net.protocol.record.notes import Note
from net.protocol.wire import codec


def raw_frame(body):
    """Frame any bytes, whether or not they are a message."""
    return len(body).to_bytes(4) + body


def entry_frame(machine, payload, **changes):
    """Frame a machine's next entry, with some fields changed. Its own record is not changed."""
    record = machine.peer.record
    entry = replace(record.sign(machine.key, payload).entry, **changes)
    signed = machine.key.sign(codec.pack(entry), b"entry" + record.digest)
    return frame(Entries((signed,)))


def signed_note(machine, claim, **changes):
    """Sign a note that is newer than any the machine has posted, with some fields changed."""
    note = replace(Note(machine.peer.me, (9, 9), claim), **changes)
    return machine.key.sign(codec.pack(note), b"note" + machine.peer.record.digest)
