"""All that the server tells a visitor's process."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from unicodedata import category

from net.session import Address, Home
from net.text import clean_name


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class MemberTicket:
    name: str
    number: int
    code: str
    folder: str  # the club's


@dataclass(frozen=True)
class GuestTicket:
    """What the gateway passes to a guest's process."""

    name: str
    fingerprint: str  # of the SSH key that the guest proved; empty if they have none
    game: str
    table: Address
    bind: str | None
    folder: str  # the folder that holds every guest's seats
    may_be_new: bool = True  # False where only a known guest may come from this address

    # Names are hashed, so that no name can choose a path.

    @property
    def namesakes(self) -> Path:
        """The folder of all the guests with this name."""
        guests, name = Path(self.folder), clean_name(self.name).casefold()
        # Release 1 wrote "?" for a character that its Python did not know.
        release_1 = guests / _digest("".join("?" if category(c) == "Cn" else c for c in name))
        return release_1 if release_1.exists() else guests / _digest(name)

    def home(self, code: str = "") -> Path:
        proof = f"key-{_digest(self.fingerprint)}" if self.fingerprint else f"code-{_digest(code)}"
        return self.namesakes / proof

    def may_have_seat(self) -> bool:
        """With no key, only the code can tell."""
        homes = [self.home()] if self.fingerprint else self.namesakes.glob("code-*")
        return any(Home(home).seats(self.game) for home in homes)


Ticket = GuestTicket | MemberTicket
