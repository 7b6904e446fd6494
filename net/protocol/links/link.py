"""One connection without its socket: framing, buffers, timeouts and the rate limit."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from net import limits
from net.errors import ProtocolError
from net.protocol.links.messages import (
    Bye,
    ByeKind,
    Greeting,
    Hello,
    Message,
    PasswordChallenge,
    Ping,
    Purpose,
    Welcome,
)
from net.protocol.links.password import PasswordChallenger
from net.protocol.links.states import LinkState
from net.protocol.wire import codec
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Lock

NOT_ANTHILL = "the other end does not speak Anthill"
_PREFIX_BYTES = 4  # a frame begins with the size of its body


class VersionError(ProtocolError):
    """The other end has a different version of the protocol or of the rules."""

    def __init__(self, theirs: Greeting) -> None:
        self.versions = f"{theirs}, and you run {Greeting()}. Update the older one."
        super().__init__(f"That table runs {self.versions}")


def check_versions(theirs: Greeting) -> None:
    """Raise VersionError unless this greeting has our versions of the protocol and the rules."""
    if theirs.protocol != Greeting.protocol or theirs.rules != Greeting.rules:
        raise VersionError(theirs)


def frame(message: Message | Greeting) -> bytes:
    """Encode a message as it travels: its size, and then its body."""
    shape = Greeting if isinstance(message, Greeting) else Message
    body = codec.pack(message, shape)
    return len(body).to_bytes(_PREFIX_BYTES) + body


@dataclass(frozen=True)
class Identity:
    """Who this process is at a table, and what it presents in a handshake."""

    key: Key
    name: str
    purpose: Purpose = Purpose.PLAY
    password: str = field(default="", repr=False)  # as the player typed it


class Link:
    """Our end of one connection to another node. It turns bytes into messages, and back.

    A link goes through three periods:

    1. During the handshake, `key` is empty, and `state` says which message is due.
    2. Once the other end has proved its `key`, the link is *open*.
    3. Once either end has said `Bye`, `ending` holds it. Nothing more is read or queued, and the
       code that owns the socket closes it.

    The *caller* is the end that `dialled`, and the other is the *listener*. Every buffer is capped,
    so the other end can never cost us more than a fixed amount of memory.
    """

    def __init__(self, address: Address, dialled: bool, now: float) -> None:
        self.address = address
        self.dialled = dialled
        self.key = b""  # the other end's public key
        self.ending: Bye | None = None
        self.created_at = now
        self.last_received_at = now
        self._last_sent_at = now

        # The handshake, at both ends
        self.state = LinkState.AWAITING_WELCOME if dialled else LinkState.AWAITING_HELLO
        self.hello: Hello | None = None
        self.welcome: Welcome | None = None
        self.binding = b""  # the hash of the listener's TLS certificate, set by `Tunnel`
        self.transcript = b""  # the Hello and the Welcome, byte for byte as they travelled
        # The handshake, at the caller's end
        self.trusted = False  # the listener has proved a key that we accept
        self.challenger: PasswordChallenger | None = None
        # The handshake, at the listener's end
        self.lock: Lock | None = None  # the verifier of the password that this caller must know
        self.queued_challenge: PasswordChallenge | None = None  # waiting for our answer
        self.name = ""  # the caller's name

        # Entries (of the game's move log) and notes (players' signed statements) are not queued for
        # a link. We only mark what the other end still lacks, so a peer that stops reading costs no
        # memory, and gets just the latest notes when it reads again.
        #
        # The index of the first entry that the other end lacks; None until it has sent a `Have`.
        self.next_entry: int | None = None
        # The notes still to be sent, as an ordered set of (player, kind of note).
        self.owed_notes: dict[tuple[int, type], None] = {}

        self._inbox = bytearray()
        self._outbox = deque([frame(Greeting())])
        self._has_greeted = False  # whether the other end's `Greeting` has arrived
        self._credit = float(limits.MAX_MESSAGE_BURST)  # the rate limit's token bucket

    @property
    def is_open(self) -> bool:
        """Whether the handshake is done, and neither end has said `Bye`."""
        return bool(self.key) and self.ending is None

    def transcript_digest(self) -> bytes:
        """Return the hash that both ends sign in the handshake. No other link has the same."""
        return sha256(self.binding + self.transcript).digest()

    def _add_to_transcript(self, message: Message, body: bytes) -> None:
        if isinstance(message, Hello | Welcome):
            self.transcript += body

    # ---- Receiving

    def receive(self, data: bytes, now: float) -> Iterator[Message]:
        """Take bytes from the socket, and yield each message that they complete.

        Handle each message before asking for the next, since it may open or close the link.
        Raises ProtocolError for bytes that are malformed, too many or too fast.
        """
        self.earn_credit((now - self.last_received_at) * limits.MAX_MESSAGES_PER_SECOND)
        self.last_received_at = now
        self._inbox += data
        while not self.ending:
            body = self._take_frame()
            if body is None:
                return
            self.spend_credit(1)
            if self._has_greeted:
                message = codec.unpack(body, Message)
                self._add_to_transcript(message, body)
                yield message
            else:
                check_versions(codec.unpack(body, Greeting))
                self._has_greeted = True

    def _take_frame(self) -> bytes | None:
        """Remove the first frame from the inbox and return its body, or None if it is partial."""
        if len(self._inbox) < _PREFIX_BYTES:
            return None
        size = int.from_bytes(self._inbox[:_PREFIX_BYTES])
        max_size = limits.MAX_FRAME_BYTES if self.key else limits.MAX_HELLO_BYTES
        if size > max_size:
            if not self._has_greeted:
                raise ProtocolError(NOT_ANTHILL)
            raise ProtocolError(f"a frame of {size} bytes is over the limit of {max_size}")
        end = _PREFIX_BYTES + size
        if len(self._inbox) < end:
            return None
        body = bytes(self._inbox[_PREFIX_BYTES:end])
        del self._inbox[:end]
        return body

    def spend_credit(self, messages: float) -> None:
        """Count this many messages against the rate limit, and raise ProtocolError if over it."""
        self._credit -= messages
        if self._credit < 0:
            raise ProtocolError(f"over {limits.MAX_MESSAGES_PER_SECOND} messages a second")

    def earn_credit(self, messages: float) -> None:
        """Allow the other end this many more messages, up to the largest burst."""
        self._credit = min(limits.MAX_MESSAGE_BURST, self._credit + messages)

    # ---- Sending

    def send(self, message: Message) -> None:
        """Queue a message. If the other end has let the queue fill up, close the link instead."""
        if len(self._outbox) >= limits.MAX_QUEUED_MESSAGES:
            self._outbox.clear()
            self.close("you stopped reading")
        if self.ending:
            return
        framed = frame(message)
        self._outbox.append(framed)
        self._add_to_transcript(message, framed[_PREFIX_BYTES:])

    def close(self, reason: str, kind: ByeKind = ByeKind.TEMPORARY) -> None:
        """Queue a `Bye` that tells the other end why, unless the link is closing already."""
        if not self.ending:
            self.ending = Bye(reason, kind)
            self._outbox.append(frame(self.ending))

    def tick(self, now: float) -> None:
        """Close the link if it has timed out, or queue a heartbeat if one is due."""
        if not self.key:
            if now - self.created_at > limits.HELLO_SECONDS:
                self.close(f"no hello and proof within {limits.HELLO_SECONDS:.0f} seconds")
        elif now - self.last_received_at > limits.SILENCE_SECONDS:
            self.close("the link went silent")
        elif now - self._last_sent_at >= limits.PING_SECONDS and not self._outbox:
            self.send(Ping())

    def drain(self, now: float) -> bytes:
        """Empty the queue, and return its bytes for the socket."""
        if not self._outbox:
            return b""
        data = b"".join(self._outbox)
        self._outbox.clear()
        self._last_sent_at = now
        return data
