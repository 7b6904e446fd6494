"""The header of a game's record (its move log): the terms, signed by every player, and the seed.

The host chooses a `Plan`. Each player picks a *share*, a random contribution to the seed, and at
first shows only its hash, the *commitment*. The `Terms` are the plan with each player's key and
commitment. Each player answers with a `Pledge`, which signs the terms and reveals the share. The
terms and the pledges make the `Header`.
"""

import os
import re
from dataclasses import dataclass
from hashlib import sha256

from anthill.options import Options, check_players
from anthill.redeal import Fork
from net.errors import ProtocolError
from net.limits import MAX_NAME_LENGTH
from net.protocol.record import old_formats
from net.protocol.record.dice import LINK_BYTES
from net.protocol.wire import codec
from net.protocol.wire.keys import Key, Lock, verify
from net.text import make_printable

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # without look-alikes, such as l and 1
GAME_ID = re.compile(r"[a-z0-9]{6}")
MAX_SEATS = 4
SHARE_BYTES = 32  # the size of a player's share of the seed
_SEED_BYTES = 32
_GAME_ID_LENGTH = 6
_MAX_BOT_LEVEL_LENGTH = 200
_TERMS_CONTEXT = b"terms"


def new_game_id() -> str:
    """Make a random game id."""
    return "".join(ID_LETTERS[byte % len(ID_LETTERS)] for byte in os.urandom(_GAME_ID_LENGTH))


def parse_game_id(text: str | None) -> str:
    """Return the game id that a player typed, in lower case, or "" if the text is not an id."""
    game = (text or "").strip().lower()
    if GAME_ID.fullmatch(game):
        return game
    return ""


@dataclass(frozen=True, slots=True)
class Seat:
    """A place at the table, and who has it: either a player's key or a bot's level."""

    name: str
    key: bytes = b""  # the player's public key; people who share a keyboard share one
    bot: str = ""  # the bot's level; empty for a person

    def __post_init__(self) -> None:
        if not 0 < len(self.name) <= MAX_NAME_LENGTH:
            raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
        if len(self.bot) > _MAX_BOT_LEVEL_LENGTH:
            raise ValueError(f"a bot's level has {_MAX_BOT_LEVEL_LENGTH} characters at most")


@dataclass(frozen=True, slots=True)
class Plan:
    """The host's choices for a game. They can change in the lobby, and are fixed in the terms."""

    game: str  # the game's id
    seats: tuple[Seat, ...]
    preset: str = "classic"
    extras: Options = Options()  # noqa: RUF009  # frozen; applied on top of the preset
    first: str = ""  # the name of whoever goes first; empty leaves it to the die
    seed: bytes = b""  # empty unless the host has fixed the seed
    timer: float | None = None  # the seconds allowed for a decision; None for no limit
    lock: Lock | None = None  # the password's verifier, if the table has a password

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game):
            raise ValueError("bad game id")
        if not 1 <= len(self.seats) <= MAX_SEATS or len(self.seed) not in (0, _SEED_BYTES):
            raise ValueError("bad seats or seed")
        if self.timer is not None and self.timer <= 0:
            raise ValueError("bad timer")
        # This raises ValueError for a preset that is unknown, or has no room for these seats.
        self.extras.with_preset(self.preset, max(2, len(self.seats)))

    @property
    def options(self) -> Options:
        """The rules of the game: the preset with the extras."""
        players = max(2, len(self.seats))  # a lobby may have only one seat so far
        return self.extras.with_preset(self.preset, players)

    @property
    def names(self) -> list[str]:
        """The seats' names, safe to show."""
        return [make_printable(seat.name) for seat in self.seats]

    @property
    def first_seat(self) -> int | None:
        """The seat that goes first, or None if the die decides."""
        for number, seat in enumerate(self.seats):
            if seat.name == self.first:
                return number
        return None


def needs_dice_chains(plan: Plan) -> bool:
    """Tell whether a new game must hide its dice: it has several players, and no fixed seed.

    Dice chains are the hash chains that keep future rolls secret: see `dice.py`.
    """
    keys = {seat.key for seat in plan.seats if seat.key}
    return len(keys) > 1 and not plan.seed


@dataclass(frozen=True, slots=True)
class Terms:
    """The agreement that every player signs before a game starts.

    Throughout the protocol, a *player* is an index into `keys`. Player 0 is the host.

    A *copy* is a local game that replays the start of another game, its *original*, and then
    *forks*: it goes on with new dice and hands.
    """

    rules: int  # the version of the rules
    plan: Plan
    keys: tuple[bytes, ...]
    # The hash of each player's share of the seed.
    commitments: tuple[bytes, ...]
    # The ids of a copy's originals, separated by spaces, with its direct parent first.
    copy_of: str = ""
    # The points at which a copy, and each copy that it descends from, forked. Its own is last.
    forks: tuple[Fork, ...] = ()
    # The end of each player's first dice chain. With none, the seed alone gives all the dice.
    chain_ends: tuple[bytes, ...] = ()

    def __post_init__(self) -> None:
        check_players(len(self.plan.seats))
        if self.forks and len(self.keys) > 1:
            raise ValueError("only a game with one player can be a copy")
        seated_keys = {seat.key for seat in self.plan.seats if seat.key}
        if not seated_keys or sorted(seated_keys) != sorted(self.keys):
            raise ValueError("the keys do not match the seats")
        if len(self.commitments) != len(self.keys):
            raise ValueError("each player commits to one share of the seed")
        if self.chain_ends:
            self._check_chain_ends()

    def _check_chain_ends(self) -> None:
        if not needs_dice_chains(self.plan):
            raise ValueError("a game with one player or a fixed seed has no dice chains")
        has_wrong_size = any(len(end) != LINK_BYTES for end in self.chain_ends)
        if has_wrong_size or len(self.chain_ends) != len(self.keys):
            raise ValueError("each player commits to one dice chain")

    @property
    def originals(self) -> list[str]:
        """The ids of the games whose seeds a copy holds: its parent, that one's parent, and so on.

        An id that an old record does not hold is `?`.
        """
        named = make_printable(self.copy_of).split()
        return old_formats.pad_format_2_originals(named, len(self.forks))


@dataclass(frozen=True, slots=True)
class Pledge:
    """A player's signature on the terms, with their share of the seed, which it reveals."""

    share: bytes
    signature: bytes

    @classmethod
    def make(cls, key: Key, share: bytes, terms: bytes) -> "Pledge":
        """Sign the encoded terms."""
        return cls(share, key.sign(terms, _TERMS_CONTEXT).signature)

    def is_valid(self, public: bytes, committed: bytes, terms: bytes) -> bool:
        """Tell whether this key signed these terms, and the share is the one it committed to."""
        if commitment(public, self.share) != committed:
            return False
        return verify(public, self.signature, _TERMS_CONTEXT + terms)


def commitment(public: bytes, share: bytes) -> bytes:
    """Return the hash that binds a player to their share of the seed without revealing it."""
    return sha256(b"share" + public + share).digest()


@dataclass(frozen=True, slots=True)
class Header:
    """The first part of a record: the encoded terms, and each player's pledge, in order."""

    terms: bytes
    pledges: tuple[Pledge, ...]

    def open(self) -> Terms:
        """Decode the terms. Raise ProtocolError unless every player has signed them."""
        terms: Terms = codec.unpack(self.terms, Terms)
        if not self._is_signed_by_all(terms):
            raise ProtocolError("the game's terms are not signed by all its players")
        return terms

    def _is_signed_by_all(self, terms: Terms) -> bool:
        if len(self.pledges) != len(terms.keys):
            return False
        return all(
            pledge.is_valid(terms.keys[player], terms.commitments[player], self.terms)
            for player, pledge in enumerate(self.pledges)
        )

    def digest(self) -> bytes:
        """Return the hash of the terms and the shares, which identifies the game.

        Every later signature covers it. It is also the seed, unless the plan fixes one.
        """
        shares = b"".join(pledge.share for pledge in self.pledges)
        return sha256(self.terms + shares).digest()
