"""Showing that both ends know a table's password, by SPAKE2.

Each exchange tests one guess. Neither a listener nor a false table learns anything to try further
guesses against. The shared secret is `Lock.public`, which every player's header holds, so any peer
can answer a knock.
"""

import hmac
from typing import Any

from net.errors import PasswordError, ProtocolError
from net.protocol.links.messages import PasswordChallenge
from net.protocol.wire.keys import Lock, password_key

WRONG_PASSWORD = "That is not the table's password."
_CALLER = b"anthill"


def _confirmation(exchange: Any, message: bytes) -> bytes:
    try:
        key: bytes = exchange.finish(message)
    except Exception:  # spake2 refuses junk with several classes of error, and with assertions
        raise ProtocolError("that is not a knock") from None
    return hmac.digest(key, b"table", "sha256")


class PasswordChallenger:
    """The caller's half."""

    def __init__(self, password: str, salt: bytes, transcript: bytes) -> None:
        import spake2  # only a locked table needs it

        self.key = password_key(password, salt)
        self._exchange = spake2.SPAKE2_A(self.key.public, idA=_CALLER, idB=transcript)
        self.knock = PasswordChallenge(self._exchange.start())

    def check(self, answer: PasswordChallenge) -> None:
        expected = _confirmation(self._exchange, answer.message)
        if not hmac.compare_digest(answer.confirmation, expected):
            raise PasswordError(WRONG_PASSWORD)


def answer(knock: PasswordChallenge, lock: Lock, transcript: bytes) -> PasswordChallenge:
    """The table's half."""
    import spake2

    exchange = spake2.SPAKE2_B(lock.public, idA=_CALLER, idB=transcript)
    return PasswordChallenge(exchange.start(), _confirmation(exchange, knock.message))
