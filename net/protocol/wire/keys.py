"""Who is speaking: Ed25519 keys, and the key that a password stands for."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from net.limits import MAX_SIGNED_BYTES


@dataclass(frozen=True, slots=True)
class Signed:
    """The very bytes that were signed travel and are stored, so nobody encodes them twice."""

    body: bytes
    signature: bytes

    def __post_init__(self) -> None:
        if len(self.body) > MAX_SIGNED_BYTES or len(self.signature) != 64:
            raise ValueError("a signed message has the wrong size")

    def is_by(self, public: bytes, context: bytes) -> bool:
        return verify(public, self.signature, context + self.body)

    def digest(self) -> bytes:
        return hashlib.sha256(self.body + self.signature).digest()


class Key:
    def __init__(self, secret: bytes | None = None) -> None:
        self.secret = secret or os.urandom(32)
        self._private = Ed25519PrivateKey.from_private_bytes(self.secret)
        self.public = self._private.public_key().public_bytes_raw()

    def sign(self, body: bytes, context: bytes) -> Signed:
        """`context` names the purpose and the game, so a signature is good nowhere else."""
        return Signed(body, self._private.sign(context + body))


@lru_cache(maxsize=64)
def _loaded(public: bytes) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(public)


def verify(public: bytes, signature: bytes, message: bytes) -> bool:
    try:
        _loaded(public).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


def _composed(password: str) -> str:
    """NFC, so that `é` is one password however it was typed.

    Pythons differ about recent characters, so only those of Unicode 3.2 are composed.
    """
    runs = groupby(password, lambda c: unicodedata.ucd_3_2_0.category(c) != "Cn")
    return "".join(
        unicodedata.normalize("NFC", "".join(run)) if old else "".join(run) for old, run in runs
    )


def password_key(password: str, salt: bytes) -> Key:
    typed = _composed(password).encode(errors="replace")
    return Key(hashlib.scrypt(typed, salt=salt, n=1 << 14, r=8, p=2, dklen=32))


@dataclass(frozen=True, slots=True)
class Lock:
    """Lets any peer check a newcomer's password without holding it. It is shown only to those
    who are in, because it also lets its holder guess at the password offline."""

    salt: bytes
    public: bytes

    @classmethod
    def of(cls, password: str) -> "Lock":
        salt = os.urandom(16)
        return cls(salt, password_key(password, salt).public)
