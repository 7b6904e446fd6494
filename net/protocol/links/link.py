"""One connection, without its socket: bytes in, messages out, and every buffer capped."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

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


class VersionError(ProtocolError):
    def __init__(self, theirs: Greeting) -> None:
        self.versions = f"{theirs}, and you run {Greeting()}. Update the older."
        super().__init__(f"That table runs {self.versions}")


def compare_versions(theirs: Greeting) -> None:
    if (theirs.protocol, theirs.rules) != (Greeting.protocol, Greeting.rules):
        raise VersionError(theirs)


def frame(message: Message | Greeting) -> bytes:
    body = codec.pack(message, Greeting if isinstance(message, Greeting) else Message)
    return len(body).to_bytes(4) + body


@dataclass(frozen=True)
class Identity:
    key: Key
    name: str
    purpose: Purpose = Purpose.PLAY
    password: str = field(default="", repr=False)  # as the player typed it


class Link:
    def __init__(self, address: Address, dialled: bool, now: float) -> None:
        self.address, self.dialled = address, dialled
        self.created = self.heard = self.spoke = now
        self.step = (
            LinkState.AWAITING_WELCOME if dialled else LinkState.AWAITING_HELLO
        )  # of the handshake
        self.hello: Hello | None = None
        self.welcome: Welcome | None = None
        self.lock: Lock | None = None  # listener: the one that this caller must open
        self.knock: PasswordChallenge | None = None  # listener: until it is answered
        self.name = ""  # listener: what the caller is called
        self.challenger: PasswordChallenger | None = None  # caller
        self.trusted = False  # caller: the listener has proved a key that we accept
        self.binding = b""  # names the encrypted tunnel that this link runs in
        self.transcript = b""  # the Hello and the Welcome, byte for byte as they travelled
        self.key = b""  # the other end's public key, once the link is open
        self.ending: Bye | None = None  # why it is closing, once either end has said

        # Entries and notes are not queued for a link. We only mark what it still lacks, so a peer
        # that stops reading costs no memory, and gets just the latest notes when it reads again.
        self.sent: int | None = None  # how many of our entries it holds; None until it says
        self.owed: dict[tuple[int, type], None] = {}  # an ordered set of (player, kind of note)

        self._inbox = bytearray()
        self._outbox = deque([frame(Greeting())])
        self._greeted = False
        self._credit = float(limits.MAX_MESSAGE_BURST)  # the rate limit's token bucket

    def receive(self, data: bytes, now: float) -> Iterator[Message]:
        self.earn((now - self.heard) * limits.MAX_MESSAGES_PER_SECOND)
        self.heard = now
        inbox = self._inbox
        inbox += data
        while len(inbox) >= 4 and not self.ending:
            size = int.from_bytes(inbox[:4])
            most = limits.MAX_FRAME_BYTES if self.key else limits.MAX_HELLO_BYTES
            if size > most:
                raise ProtocolError(
                    f"a frame of {size} bytes is over the limit of {most}"
                    if self._greeted
                    else NOT_ANTHILL
                )
            if len(inbox) < 4 + size:
                return
            body = bytes(inbox[4 : 4 + size])
            del inbox[: 4 + size]
            self.spend(1)
            if self._greeted:
                message = codec.unpack(body, Message)
                self._transcribe(message, body)
                yield message
            else:
                compare_versions(codec.unpack(body, Greeting))
                self._greeted = True

    def _transcribe(self, message: Message, body: bytes) -> None:
        if isinstance(message, Hello | Welcome):
            self.transcript += body

    def spend(self, messages: float) -> None:
        self._credit -= messages
        if self._credit < 0:
            raise ProtocolError(f"over {limits.MAX_MESSAGES_PER_SECOND} messages a second")

    def earn(self, messages: float) -> None:
        self._credit = min(limits.MAX_MESSAGE_BURST, self._credit + messages)

    def send(self, message: Message) -> None:
        if len(self._outbox) >= limits.MAX_QUEUED_MESSAGES:
            self._outbox.clear()
            self.close("you stopped reading")
        if not self.ending:
            self._outbox.append(framed := frame(message))
            self._transcribe(message, framed[4:])

    def close(self, reason: str, kind: ByeKind = ByeKind.TEMPORARY) -> None:
        if not self.ending:
            self.ending = Bye(reason, kind)
            self._outbox.append(frame(self.ending))

    def tick(self, now: float) -> None:
        if not self.key:
            if now - self.created > limits.HELLO_SECONDS:
                self.close(f"no hello and proof within {limits.HELLO_SECONDS:.0f} seconds")
        elif now - self.heard > limits.SILENCE_SECONDS:
            self.close("the link went silent")
        elif now - self.spoke >= limits.PING_SECONDS and not self._outbox:
            self.send(Ping())

    def drain(self, now: float) -> bytes:
        if not self._outbox:
            return b""
        data, self.spoke = b"".join(self._outbox), now
        self._outbox.clear()
        return data
