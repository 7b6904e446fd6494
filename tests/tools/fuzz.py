"""Fuzz the parsers with atheris: `python -m tests.tools.fuzz TARGET SECONDS`. See `TARGETS`.

Checksums, and signatures in half of the runs, are made to pass, so that the fuzzer reaches the code
behind them as a seated player with a modified client could. Anything but a refusal is a finding.
"""

import logging
import sys
import tempfile
import zlib
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

SAMPLE = Path(__file__).parents[1] / "samples/1/quick-unfinished.anthill"
BREAK = b"\xc1\xc1"  # between items; msgpack never uses this byte


def records(data):
    from net.errors import BadFileError
    from net.protocol.record import file_format

    framed = file_format.PREAMBLE
    for body in data[1:].split(BREAK):
        size = len(body).to_bytes(4)
        framed += size + zlib.crc32(size).to_bytes(4) + zlib.crc32(body).to_bytes(4) + body
    with suppress(BadFileError), _trusting(data):
        file_format.parse(framed if data[:1] != b"\0" else file_format.PREAMBLE + data[1:])


def frames(data):
    """The parser alone, down to the bodies of signed messages: far faster than a whole table."""
    from net.errors import ProtocolError
    from net.protocol.links.link import Link, frame
    from net.protocol.links.messages import Greeting
    from net.protocol.record.entry import Entry
    from net.protocol.record.header import Terms
    from net.protocol.record.notes import Note
    from net.protocol.wire import codec
    from net.protocol.wire.address import Address

    link = Link(Address("x", 1), False, 0)
    link.key = b"proved"
    with suppress(ProtocolError):
        for message in link.receive(frame(Greeting()) + data, 0):
            for signed in getattr(message, "entries", ()):
                codec.unpack(signed.body, Entry)
            for signed in getattr(message, "notes", ()):
                codec.unpack(signed.body, Note)
            if hasattr(message, "terms"):
                codec.unpack(message.terms, Terms)


def tables(data):
    """The first byte chooses who receives the rest, and when."""
    from net.protocol.wire.address import Address

    kind = data[0] // 2 % 4 if data else 0
    with patch("os.urandom", Random(1).randbytes):
        world, sender, receiver = _scene(kind)
    link = world.link(receiver, sender) if kind else receiver.connect(Address("x", 1), False)
    with _trusting(data):
        for body in data[1:].split(BREAK):
            receiver.receive(link, len(body).to_bytes(4) + body)
        world.step(play=1)
    assert kind == 3 or not receiver.node.failure


def tunnels(data):
    """The first byte chooses the end that receives the rest, and whether TLS is up by then."""
    from net.errors import ProtocolError

    caller, listener = _tunnel_pair(rounds=3 if data[:1] and data[0] & 2 else 0)
    tunnel = caller if data[:1] and data[0] & 1 else listener
    with suppress(ProtocolError):
        for part in data[1:].split(BREAK):
            assert not tunnel.open(part), "bytes that nobody sealed came out"
            tunnel.seal()


def _tunnel_pair(rounds, said=None):
    from net.lan.tls import Tunnel
    from net.protocol.links.link import Link
    from net.protocol.wire.address import Address

    ends = [Tunnel(Link(Address("x", 1), dialled, 0)) for dialled in (True, False)]
    for number, (source, sink) in enumerate([ends, ends[::-1]] * rounds):
        sink.open(sent := source.seal())
        if said:
            said[number % 2] += sent
    return ends


def tunnel_seeds():
    _tunnel_pair(3, said := [b"", b""])
    return [bytes([kind]) + said[kind % 2] for kind in range(4)]


def knocks(data):
    from net.errors import ProtocolError
    from net.protocol.links import password
    from net.protocol.links.messages import PasswordChallenge
    from net.protocol.wire.keys import Lock

    with suppress(ProtocolError):
        password.answer(PasswordChallenge(data), Lock(b"salt", b"secret"), b"transcript")


def knock_seeds():
    from net.protocol.links.password import PasswordChallenger

    return [
        PasswordChallenger("sesame", b"salt", b"").challenge.message,
        b"A" + bytes(32),
        b"B\1" + bytes(31),
    ]


def _scene(kind):
    from tests.support.world import World

    world = World()
    if kind < 2:
        host, guest, _ = world.seat(3, first="host")
        return world, host, guest
    host, guest = world.host(), world.arrive("guest")
    world.until(lambda: guest.node.stage.plan)
    return (world, guest, host) if kind == 2 else (world, host, guest)


def _trusting(data):
    return (
        patch("net.protocol.wire.keys._load_public_key")
        if data[:1] and data[0] % 2
        else nullcontext()
    )


def record_seeds():
    from net.protocol.record import file_format
    from net.protocol.wire import codec

    items = [
        codec.pack(item, file_format.Item)
        for item, _ in file_format._read_items(SAMPLE.read_bytes())
    ]
    yield b"\0" + SAMPLE.read_bytes()[len(file_format.PREAMBLE) : 3000]
    for count in (1, 5, 30):
        yield b"\1" + BREAK.join(items[:count])
        yield b"\2" + BREAK.join(items[:count])


def table_seeds():
    """Everything that honest peers say in a short game with a takeover."""
    from net.protocol.links import link
    from net.protocol.links.messages import Greeting
    from net.protocol.wire import codec

    said, frame = [], link.frame
    with (
        patch("os.urandom", Random(1).randbytes),
        patch.object(link, "frame", lambda message: said.append(frame(message)) or said[-1]),
    ):
        world, host, guest = _scene(1)
        world.wait(1, play=1)
        guest.node.say("hello")
        guest.leave(True)
        host.peer.record.state.food[3] += 1
        world.wait(2, play=1)
    for message in dict.fromkeys(said):
        yield b"\0" + codec.pack(Greeting()) + BREAK + message[4:]
        yield from (bytes([kind]) + message[4:] for kind in (3, 5, 7))


def frame_seeds():
    for seed in table_seeds():
        if seed[0] == 3:
            yield (len(seed) - 1).to_bytes(4) + seed[1:]


TARGETS = {
    "frames": (frames, frame_seeds),
    "tunnels": (tunnels, tunnel_seeds),
    "knocks": (knocks, knock_seeds),
    "records": (records, record_seeds),
    "tables": (tables, table_seeds),
}

if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["net", "anthill"]):
        import tests.support.world  # noqa: F401

    logging.disable()
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path(tempfile.mkdtemp(prefix="anthill-fuzz-"))
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    caps = [f"-max_total_time={int(sys.argv[2])}", "-rss_limit_mb=512", "-timeout=5"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", *caps], target)
    atheris.Fuzz()
