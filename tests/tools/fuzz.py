"""Fuzz the parsers with atheris: `python -m tests.tools.fuzz TARGET SECONDS`. See `TARGETS`.

Checksums, and signatures in half of the runs, are made to pass, so that the fuzzer reaches the code
behind them as a seated player with a modified client could. Anything but a refusal is a finding.

Most targets read their input's first byte as a *mode*, which chooses among their variations.
"""

import logging
import sys
import tempfile
import zlib
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

# Atheris measures coverage only in the modules that are imported under its hook.
_instrumented = nullcontext()
if __name__ == "__main__":
    import atheris

    _instrumented = atheris.instrument_imports(include=["net", "anthill"])

with _instrumented:
    from net.errors import BadFileError, ProtocolError
    from net.lan.tls import Tunnel
    from net.protocol.links import password
    from net.protocol.links.link import Link, frame
    from net.protocol.links.messages import Greeting, PasswordChallenge
    from net.protocol.record import file_format
    from net.protocol.record.entry import Entry
    from net.protocol.record.header import Terms
    from net.protocol.record.notes import Note
    from net.protocol.wire import codec
    from net.protocol.wire.address import Address
    from net.protocol.wire.keys import Lock
    from tests.support.forgery import raw_frame
    from tests.support.world import World

SAMPLE = Path(__file__).parents[1] / "samples/1/quick-unfinished.anthill"
SEPARATOR = b"\xc1\xc1"  # between the parts of an input; msgpack never uses this byte
ANY_ADDRESS = Address("x", 1)

# The scenes of the `tables` target: who sends the input, and to whom.
STRANGER_TO_PLAYER, PLAYER_TO_PLAYER, GUEST_TO_HOST, HOST_TO_GUEST = range(4)


def split_mode(data):
    """Return an input's mode, and the rest of it."""
    return int.from_bytes(data[:1]), data[1:]


def signatures_pass_if_odd(mode):
    if mode % 2:
        return patch("net.protocol.wire.keys._load_public_key")
    return nullcontext()


def fuzz_record(data):
    """Parse a record file. In mode 0 the input is raw; otherwise its parts are checksummed."""
    mode, rest = split_mode(data)
    contents = file_format.PREAMBLE
    if mode == 0:
        contents += rest
    else:
        for body in rest.split(SEPARATOR):
            size = len(body).to_bytes(4)
            contents += size + zlib.crc32(size).to_bytes(4) + zlib.crc32(body).to_bytes(4) + body
    with suppress(BadFileError), signatures_pass_if_odd(mode):
        file_format.parse(contents)


def record_seeds():
    sample = SAMPLE.read_bytes()
    items = [codec.pack(item, file_format.Item) for item, _ in file_format._read_items(sample)]
    yield b"\0" + sample[len(file_format.PREAMBLE) : 3000]
    for count in (1, 5, 30):
        yield b"\1" + SEPARATOR.join(items[:count])
        yield b"\2" + SEPARATOR.join(items[:count])


def fuzz_frames(data):
    """Parse frames, down to the bodies of signed messages. It is far faster than a whole table."""
    link = Link(ANY_ADDRESS, dialled=False, now=0)
    link.key = b"proved"
    with suppress(ProtocolError):
        for message in link.receive(frame(Greeting()) + data, 0):
            for signed in getattr(message, "entries", ()):
                codec.unpack(signed.body, Entry)
            for signed in getattr(message, "notes", ()):
                codec.unpack(signed.body, Note)
            if hasattr(message, "terms"):
                codec.unpack(message.terms, Terms)


def frame_seeds():
    return [raw_frame(body) for body in honest_messages()]


def fuzz_table(data):
    """Send messages to a node at a whole table. The mode chooses the scene."""
    mode, rest = split_mode(data)
    scene = mode // 2 % 4
    with patch("os.urandom", Random(1).randbytes):
        world, sender, receiver = set_scene(scene)
    if scene == STRANGER_TO_PLAYER:
        link = receiver.connect(ANY_ADDRESS, dialled=False)
    else:
        link = world.link(receiver, sender)
    with signatures_pass_if_odd(mode):
        for body in rest.split(SEPARATOR):
            receiver.receive(link, raw_frame(body))
        world.step(play=1)
    if scene != HOST_TO_GUEST:  # only a lobby's host may send anyone away
        assert not receiver.node.failure


def table_seeds():
    for body in honest_messages():
        yield b"\0" + codec.pack(Greeting()) + SEPARATOR + body
        for scene in (PLAYER_TO_PLAYER, GUEST_TO_HOST, HOST_TO_GUEST):
            yield bytes([2 * scene + 1]) + body


def set_scene(scene):
    """Return a world, the machine that sends, and the machine that receives."""
    world = World()
    if scene in (STRANGER_TO_PLAYER, PLAYER_TO_PLAYER):
        host, guest, _ = world.seat(3, first="host")
        return world, host, guest
    host = world.host()
    guest = world.join("guest")
    if scene == GUEST_TO_HOST:
        return world, guest, host
    return world, host, guest


def honest_messages():
    """Return the body of each message in a short game with chat, a concession and a bad hash."""
    frames = []

    def recording_frame(message):
        frames.append(frame(message))
        return frames[-1]

    with (
        patch("os.urandom", Random(1).randbytes),
        patch("net.protocol.links.link.frame", recording_frame),
    ):
        world, host, guest = set_scene(PLAYER_TO_PLAYER)
        world.wait(1, play=1)
        guest.node.say("hello")
        guest.leave(concede=True)
        host.peer.record.state.food[3] += 1
        world.wait(2, play=1)
    return [framed[4:] for framed in dict.fromkeys(frames)]


def fuzz_tunnel(data):
    """Send bytes to a TLS tunnel. The mode chooses which end, and whether TLS is up by then."""
    mode, rest = split_mode(data)
    caller, listener = new_tunnels()
    if mode & 2:
        run_tls_handshake(caller, listener)
    tunnel = caller if mode & 1 else listener
    with suppress(ProtocolError):
        for part in rest.split(SEPARATOR):
            assert not tunnel.open(part), "bytes that nobody sealed came out"
            tunnel.seal()


def tunnel_seeds():
    from_caller, from_listener = run_tls_handshake(*new_tunnels())
    return [b"\0" + from_caller, b"\1" + from_listener, b"\2" + from_caller, b"\3" + from_listener]


def new_tunnels():
    caller = Tunnel(Link(ANY_ADDRESS, dialled=True, now=0))
    listener = Tunnel(Link(ANY_ADDRESS, dialled=False, now=0))
    return caller, listener


def run_tls_handshake(caller, listener):
    """Bring two tunnels up, and return all that the caller sent, and all that the listener did."""
    from_caller = b""
    from_listener = b""
    for _ in range(3):
        data = caller.seal()
        listener.open(data)
        from_caller += data
        data = listener.seal()
        caller.open(data)
        from_listener += data
    return from_caller, from_listener


def fuzz_challenge(data):
    """Answer a password challenge."""
    with suppress(ProtocolError):
        password.answer(PasswordChallenge(data), Lock(b"salt", b"secret"), b"transcript")


def challenge_seeds():
    honest = password.PasswordChallenger("sesame", b"salt", b"").challenge
    return [honest.message, b"A" + bytes(32), b"B\1" + bytes(31)]


# By name, the function to fuzz and the function that gives its first inputs.
TARGETS = {
    "frames": (fuzz_frames, frame_seeds),
    "tunnels": (fuzz_tunnel, tunnel_seeds),
    "passwords": (fuzz_challenge, challenge_seeds),
    "records": (fuzz_record, record_seeds),
    "tables": (fuzz_table, table_seeds),
}


def main():
    logging.disable()
    target, make_seeds = TARGETS[sys.argv[1]]
    corpus = Path(tempfile.mkdtemp(prefix="anthill-fuzz-"))
    for number, seed in enumerate(make_seeds()):
        (corpus / str(number)).write_bytes(seed)
    limits = [f"-max_total_time={int(sys.argv[2])}", "-rss_limit_mb=512", "-timeout=5"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", *limits], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
