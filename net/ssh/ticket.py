"""Tickets: what the SSH server tells a visitor's process about who the visitor is."""

import unicodedata
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from net.session import Address, Home
from net.text import clean_name


@dataclass(frozen=True)
class MemberTicket:
    """What a club passes to a member's process."""

    name: str
    number: int  # the member's id in the club
    code: str  # the secret with which the member logs in when they have no enrolled key
    folder: str  # the club's data folder


@dataclass(frozen=True)
class GuestTicket:
    """What the gateway, a host's SSH server, passes to a guest's process.

    Each guest has a *home*, a folder that holds their saved seats. It is found by the guest's name
    and SSH key. A guest with no key is given a secret *code* to use instead.
    """

    name: str
    fingerprint: str  # identifies the SSH key that the guest signed with; empty if they have none
    game: str  # the game's id
    table: Address  # where the host's table listens
    bind: str | None  # the local address to use, or None for every address
    folder: str  # the folder that holds every guest's seats
    may_be_new: bool = True  # False where only a known guest may come from this address

    @property
    def name_folder(self) -> Path:
        """The folder that holds the homes of all the guests with this name."""
        name = clean_name(self.name).casefold()
        old_folder = Path(self.folder, _hash_for_path(_as_version_1_wrote(name)))
        if old_folder.exists():
            return old_folder
        return Path(self.folder, _hash_for_path(name))

    def home(self, code: str = "") -> Path:
        """Return this guest's own folder. It is named after their key, or else after `code`."""
        if self.fingerprint:
            return self.name_folder / f"key-{_hash_for_path(self.fingerprint)}"
        return self.name_folder / f"code-{_hash_for_path(code)}"

    def may_have_seat(self) -> bool:
        """Return whether this guest has a seat. With no key, any keyless namesake's seat counts."""
        if self.fingerprint:
            return bool(Home(self.home()).seats(self.game))
        return any(Home(home).seats(self.game) for home in self.name_folder.glob("code-*"))


Ticket = GuestTicket | MemberTicket


def _hash_for_path(text: str) -> str:
    """Hash text to make a folder's name, so that nothing a guest types can choose a path."""
    return sha256(text.encode()).hexdigest()[:32]


def _as_version_1_wrote(name: str) -> str:
    """Return a name with "?" for each character that Python does not know, as version 1 had it."""
    return "".join("?" if unicodedata.category(char) == "Cn" else char for char in name)
