"""Ed25519 keys and signatures, and the keys that are derived from passwords."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from net.limits import MAX_SIGNED_BYTES

KEY_BYTES = 32
_SIGNATURE_BYTES = 64
_SALT_BYTES = 16
# scrypt's cost parameters. Every peer must use the same ones, or a right password would fail.
_SCRYPT_COST = 1 << 14
_SCRYPT_BLOCK_SIZE = 8
_SCRYPT_PARALLELISM = 2


@dataclass(frozen=True, slots=True)
class Signed:
    """An encoded value and its signature.

    The very bytes that were signed are sent and stored, so nobody has to encode them again.
    """

    body: bytes
    signature: bytes

    def __post_init__(self) -> None:
        if len(self.body) > MAX_SIGNED_BYTES or len(self.signature) != _SIGNATURE_BYTES:
            raise ValueError("a signed message has the wrong size")

    def is_by(self, public: bytes, context: bytes) -> bool:
        """Tell whether the owner of this public key signed the body, in this context."""
        return verify(public, self.signature, context + self.body)

    def digest(self) -> bytes:
        """Return the SHA-256 of the body and the signature."""
        return hashlib.sha256(self.body + self.signature).digest()


class Key:
    """An Ed25519 key pair, which identifies a player. Given no secret, it makes a random one."""

    def __init__(self, secret: bytes | None = None) -> None:
        self.secret = secret or os.urandom(KEY_BYTES)
        self._private = Ed25519PrivateKey.from_private_bytes(self.secret)
        self.public = self._private.public_key().public_bytes_raw()

    def sign(self, body: bytes, context: bytes) -> Signed:
        """Sign `body`, prefixed with `context`.

        The context names the purpose and the game, so that the signature cannot be reused
        elsewhere.
        """
        return Signed(body, self._private.sign(context + body))


@lru_cache(maxsize=64)
def _load_public_key(public: bytes) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(public)


def verify(public: bytes, signature: bytes, message: bytes) -> bool:
    """Tell whether a signature is valid. A malformed key or signature is simply not."""
    try:
        _load_public_key(public).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


def password_key(password: str, salt: bytes) -> Key:
    """Derive a key from a password with scrypt, which is slow on purpose."""
    encoded = _normalise(password).encode(errors="replace")
    secret = hashlib.scrypt(
        encoded,
        salt=salt,
        n=_SCRYPT_COST,
        r=_SCRYPT_BLOCK_SIZE,
        p=_SCRYPT_PARALLELISM,
        dklen=KEY_BYTES,
    )
    return Key(secret)


def _normalise(password: str) -> str:
    """Return a password in Unicode NFC, so that `é` is the same however it was typed.

    Versions of Python differ about recent characters, so only those of Unicode 3.2 are normalised.
    """
    runs = []
    for is_old, characters in groupby(password, _is_in_unicode_3_2):
        run = "".join(characters)
        if is_old:
            run = unicodedata.normalize("NFC", run)
        runs.append(run)
    return "".join(runs)


def _is_in_unicode_3_2(character: str) -> bool:
    return unicodedata.ucd_3_2_0.category(character) != "Cn"  # Cn is "unassigned"


@dataclass(frozen=True, slots=True)
class Lock:
    """A password verifier: a salt, and the public half of the key that the password gives.

    With it, any peer can check a newcomer's password without knowing it. It is shown only to those
    who have been let in, because its holder can also guess the password offline.
    """

    salt: bytes
    public: bytes

    @classmethod
    def of(cls, password: str) -> "Lock":
        """Make a lock for this password, with a new random salt."""
        salt = os.urandom(_SALT_BYTES)
        return cls(salt, password_key(password, salt).public)
