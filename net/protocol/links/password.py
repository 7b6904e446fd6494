"""The SPAKE2 exchange, which shows that both ends of a connection know a table's password.

Each exchange tests one guess. Neither an eavesdropper nor a false table learns anything to try
further guesses against. The shared secret is `Lock.public`, a public key derived from the password.
The game's header holds it, so any player can answer a challenge, and not only the host.

`spake2` is imported late, because only a table with a password needs it.
"""

import hmac
from typing import Any

from net.errors import PasswordError, ProtocolError
from net.protocol.links.messages import PasswordChallenge
from net.protocol.wire.keys import Lock, password_key

WRONG_PASSWORD = "That is not the table's password."
_CALLER_ID = b"anthill"


class PasswordChallenger:
    """The caller's half of the exchange. Send its `challenge`, and then `check` the answer."""

    def __init__(self, password: str, salt: bytes, transcript: bytes) -> None:
        import spake2

        self.key = password_key(password, salt)
        self._exchange = spake2.SPAKE2_A(self.key.public, idA=_CALLER_ID, idB=transcript)
        self.challenge = PasswordChallenge(self._exchange.start())

    def check(self, answer: PasswordChallenge) -> None:
        """Raise PasswordError unless the table's answer shows that it has the same password."""
        expected = _finish_exchange(self._exchange, answer.message)
        if not hmac.compare_digest(answer.confirmation, expected):
            raise PasswordError(WRONG_PASSWORD)


def answer(challenge: PasswordChallenge, lock: Lock, transcript: bytes) -> PasswordChallenge:
    """Do the table's half of the exchange, and return its answer to a caller's challenge."""
    import spake2

    exchange = spake2.SPAKE2_B(lock.public, idA=_CALLER_ID, idB=transcript)
    message = exchange.start()
    confirmation = _finish_exchange(exchange, challenge.message)
    return PasswordChallenge(message, confirmation)


def _finish_exchange(exchange: Any, their_message: bytes) -> bytes:
    """Return the table's confirmation. Both ends get the same one only from the same password."""
    try:
        shared_key: bytes = exchange.finish(their_message)
    except Exception:  # spake2 refuses junk with several classes of error, and with assertions
        raise ProtocolError("that is not a knock") from None
    return hmac.digest(shared_key, b"table", "sha256")
