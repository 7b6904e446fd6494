"""Every link is TLS 1.3. A `Tunnel` sits between the socket and the `Link`, and does no I/O.

The certificate is a throwaway that vouches for nobody. What proves who is there is the handshake
inside: both ends sign its hash, the *binding*, with their seats' keys. A relay would have to show a
certificate of its own, and then the two ends would sign different things.
"""

import os
import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from net import limits
from net.errors import ProtocolError, TableError
from net.protocol.links.link import NOT_ANTHILL, Link, compare_versions, frame
from net.protocol.links.messages import Greeting
from net.protocol.wire import codec


class Listener(NamedTuple):
    context: ssl.SSLContext
    binding: bytes


def _context(protocol: ssl._SSLMethod) -> ssl.SSLContext:
    context = ssl.SSLContext(protocol)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


@cache
def _caller() -> ssl.SSLContext:
    return _context(ssl.PROTOCOL_TLS_CLIENT)


@cache
def listener() -> Listener:
    """Made once for each process. Its key is never stored, and never shared."""
    from cryptography import x509  # a local game does without these
    from cryptography.hazmat.primitives import serialization as stored
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key, secret = Ed25519PrivateKey.generate(), os.urandom(32).hex().encode()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "anthill")])
    forever = datetime(2000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *forever)
    certificate = builder.sign(key, None)
    locked = key.private_bytes(
        stored.Encoding.PEM, stored.PrivateFormat.PKCS8, stored.BestAvailableEncryption(secret)
    )
    context = _context(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0
    try:
        with tempfile.TemporaryDirectory() as folder:  # `ssl` loads only from a file
            pem = Path(folder, "tls.pem")
            pem.write_bytes(certificate.public_bytes(stored.Encoding.PEM) + locked)
            context.load_cert_chain(pem, password=secret)
    except OSError as error:
        raise TableError(f"Encrypting links needs a temporary file: {error.strerror}.") from None
    return Listener(context, sha256(certificate.public_bytes(stored.Encoding.DER)).digest())


class Tunnel:
    """Only a `Greeting` travels in the clear, so that another release can be told to update. It can
    cause nothing but a refusal: the link sends its own again inside."""

    def __init__(self, link: Link) -> None:
        self.ready = False  # the link may speak
        self._link, self._received = link, 0
        self._our_greeting = frame(Greeting())
        self._their_greeting: bytes | None = b""  # what has come of it; None once it has passed
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        context = _caller() if link.dialled else listener().context
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=not link.dialled)

    def open(self, data: bytes) -> bytes:
        """Bytes from the socket into bytes for the link. Raises ProtocolError."""
        if self._their_greeting is not None:
            data = self._after_greeting(self._their_greeting + data)
        if self._their_greeting is not None:
            return b""
        self._incoming.write(data)
        plain = []
        try:
            with suppress(ssl.SSLWantReadError):
                if not self.ready:
                    self._shake_hands(len(data))
                while self._incoming.pending or self._tls.pending():
                    if not (part := self._tls.read(1 << 16)):
                        raise ssl.SSLZeroReturnError
                    plain.append(part)
        except ssl.SSLError:
            self.ready = False
            self._outgoing.read()  # not even an alert: they get our greeting and nothing else
            raise ProtocolError("the encrypted link failed") from None
        return b"".join(plain)

    def _after_greeting(self, data: bytes) -> bytes:
        end = 4 + int.from_bytes(data[:4])
        if len(data) >= 4 and end > 4 + limits.MAX_HELLO_BYTES:
            raise ProtocolError(NOT_ANTHILL)
        if len(data) < end:
            self._their_greeting = data
            return b""
        compare_versions(codec.unpack(data[4:end], Greeting))
        self._their_greeting = None
        return data[end:]

    def _shake_hands(self, received: int) -> None:
        self._received += received
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            if self._received > limits.MAX_TLS_HANDSHAKE_BYTES:
                raise ProtocolError("the TLS handshake is too long") from None
            raise
        # Python has no channel binding for TLS 1.3 (CPython 95341), so the certificate serves.
        theirs = self._tls.getpeercert(binary_form=True) or b""
        self._link.binding = sha256(theirs).digest() if self._link.dialled else listener().binding
        self.ready = True

    def seal(self, plain: bytes = b"") -> bytes:
        """Bytes for the socket: these, once `ready`, and whatever the tunnel has to say itself."""
        if plain:
            self._tls.write(plain)
        greeting, self._our_greeting = self._our_greeting, b""
        return greeting + self._outgoing.read()
