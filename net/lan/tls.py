"""TLS 1.3 for every connection.

A `Tunnel` sits between the socket and the `Link`, the protocol's end of the connection. It does no
I/O.

The certificate is a throwaway that vouches for nobody. Anthill's own handshake, inside the tunnel,
proves who is at each end: both ends sign the certificate's hash, the *binding*, with their players'
keys. A man in the middle would have to show a certificate of its own, and then the two ends would
sign different things.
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
from net.protocol.links.link import NOT_ANTHILL, Link, check_versions, frame
from net.protocol.links.messages import Greeting
from net.protocol.wire import codec

_LENGTH_PREFIX_BYTES = 4  # a frame starts with its length
_READ_BYTES = 64 * 1024


class ServerIdentity(NamedTuple):
    """The TLS context for the connections that we accept, and the hash of its certificate."""

    context: ssl.SSLContext
    binding: bytes


def _new_context(protocol: ssl._SSLMethod) -> ssl.SSLContext:
    context = ssl.SSLContext(protocol)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


@cache
def _client_context() -> ssl.SSLContext:
    return _new_context(ssl.PROTOCOL_TLS_CLIENT)


@cache
def server_identity() -> ServerIdentity:
    """Return this process's certificate, making it on first use. Its key is never kept on disk."""
    # These are slow to import, and a local game does without them.
    from cryptography import x509
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key = Ed25519PrivateKey.generate()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "anthill")])
    builder = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=1,
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 1, 1, tzinfo=UTC),
    )
    certificate = builder.sign(key, algorithm=None)

    # `ssl` loads a key only from a file, so encrypt it with a password that stays in memory.
    password = os.urandom(32).hex().encode()
    key_pem = key.private_bytes(
        encoding=serialization.Encoding.PEM,
        format=serialization.PrivateFormat.PKCS8,
        encryption_algorithm=serialization.BestAvailableEncryption(password),
    )
    certificate_pem = certificate.public_bytes(serialization.Encoding.PEM)
    context = _server_context(certificate_pem + key_pem, password)
    certificate_der = certificate.public_bytes(serialization.Encoding.DER)
    return ServerIdentity(context, binding=sha256(certificate_der).digest())


def _server_context(pem: bytes, password: bytes) -> ssl.SSLContext:
    context = _new_context(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "tls.pem")
            path.write_bytes(pem)
            context.load_cert_chain(path, password=password)
    except OSError as error:
        raise TableError(f"Encrypting links needs a temporary file: {error.strerror}.") from None
    return context


class Tunnel:
    """Encrypts and decrypts the bytes of one link.

    It goes through three stages:

    1. Each end sends a `Greeting` in the clear, so that any version can be told to update. A
       forged one can cause nothing but a refusal, since the link sends its own again inside.
    2. The TLS handshake runs, and gives the link its binding.
    3. The tunnel is `ready`, and carries the link's bytes.
    """

    def __init__(self, link: Link) -> None:
        self.ready = False
        self._link = link
        self._unsent_greeting = frame(Greeting())
        self._partial_greeting = b""  # what has arrived of the other end's
        self._has_their_greeting = False
        self._handshake_bytes = 0
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()
        context = _client_context() if link.dialled else server_identity().context
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=not link.dialled)

    def open(self, data: bytes) -> bytes:
        """Decrypt bytes from the socket, and return any for the link. Raises ProtocolError."""
        if not self._has_their_greeting:
            data = self._read_greeting(data)
        if not self._has_their_greeting:
            return b""
        self._incoming.write(data)
        chunks = []
        try:
            with suppress(ssl.SSLWantReadError):
                if not self.ready:
                    self._continue_handshake(len(data))
                while self._incoming.pending or self._tls.pending():
                    chunk = self._tls.read(_READ_BYTES)
                    if not chunk:
                        raise ssl.SSLZeroReturnError
                    chunks.append(chunk)
        except ssl.SSLError:
            self.ready = False
            # Discard the TLS alert, so that the other end gets our greeting and nothing else.
            self._outgoing.read()
            raise ProtocolError("the encrypted link failed") from None
        return b"".join(chunks)

    def _read_greeting(self, data: bytes) -> bytes:
        """Collect the other end's greeting. Once it is whole, check it, and return what follows."""
        received = self._partial_greeting + data
        length = int.from_bytes(received[:_LENGTH_PREFIX_BYTES])
        if len(received) >= _LENGTH_PREFIX_BYTES and length > limits.MAX_HELLO_BYTES:
            raise ProtocolError(NOT_ANTHILL)
        end = _LENGTH_PREFIX_BYTES + length
        if len(received) < end:
            self._partial_greeting = received
            return b""
        check_versions(codec.unpack(received[_LENGTH_PREFIX_BYTES:end], Greeting))
        self._has_their_greeting = True
        self._partial_greeting = b""
        return received[end:]

    def _continue_handshake(self, new_bytes: int) -> None:
        """Advance the TLS handshake. Raises SSLWantReadError until it is complete."""
        self._handshake_bytes += new_bytes
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            if self._handshake_bytes > limits.MAX_TLS_HANDSHAKE_BYTES:
                raise ProtocolError("the TLS handshake is too long") from None
            raise
        # Python has no channel binding for TLS 1.3 (CPython 95341), so the certificate serves.
        if self._link.dialled:
            certificate = self._tls.getpeercert(binary_form=True) or b""
            self._link.binding = sha256(certificate).digest()
        else:
            self._link.binding = server_identity().binding
        self.ready = True

    def seal(self, plaintext: bytes = b"") -> bytes:
        """Encrypt the link's bytes, and return all that is due on the socket.

        That includes our greeting and the handshake. Pass no `plaintext` until `ready`.
        """
        if plaintext:
            self._tls.write(plaintext)
        data = self._unsent_greeting + self._outgoing.read()
        self._unsent_greeting = b""
        return data
