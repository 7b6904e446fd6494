"""How a record begins: the terms of the game, signed by every player, and the seed."""

import os
import re
from dataclasses import dataclass
from hashlib import sha256

from anthill.options import Options, check_players
from anthill.redeal import Fork
from net.errors import ProtocolError
from net.limits import MAX_NAME_LENGTH
from net.protocol.record.dice import LINK_BYTES
from net.protocol.wire import codec
from net.protocol.wire.keys import Key, Lock, verify
from net.text import printable

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # nothing that looks like something else
GAME_ID = re.compile(r"[a-z0-9]{6}")


def new_game_id() -> str:
    return "".join(ID_LETTERS[byte % len(ID_LETTERS)] for byte in os.urandom(6))


def typed_game_id(text: str | None) -> str:
    """The game id that a player typed, in whatever case; empty if it is not one."""
    game = (text or "").strip().lower()
    return game if GAME_ID.fullmatch(game) else ""


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    key: bytes = b""  # a player's; one key has several seats on a shared keyboard
    bot: str = ""  # or a bot's level

    def __post_init__(self) -> None:
        if not 0 < len(self.name) <= MAX_NAME_LENGTH:
            raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
        if len(self.bot) > 200:
            raise ValueError("a bot's level has 200 characters at most")


@dataclass(frozen=True, slots=True)
class Plan:
    """What the host chooses. It changes in the lobby, and is then fixed in the terms."""

    game: str
    seats: tuple[Seat, ...]
    preset: str = "classic"
    extras: Options = Options()  # noqa: RUF009  # frozen; on top of the preset
    first: str = ""  # the name of whoever goes first; empty leaves it to the die
    seed: bytes = b""  # set only when chance is fixed
    timer: float | None = None
    lock: Lock | None = None

    def __post_init__(self) -> None:
        if not GAME_ID.fullmatch(self.game):
            raise ValueError("bad game id")
        if not 1 <= len(self.seats) <= 4 or len(self.seed) not in (0, 32):
            raise ValueError("bad seats or seed")
        if self.timer is not None and self.timer <= 0:
            raise ValueError("bad timer")
        self.extras.with_preset(self.preset, 2)

    @property
    def options(self) -> Options:
        return self.extras.with_preset(self.preset, max(2, len(self.seats)))

    @property
    def names(self) -> list[str]:
        """The seats' names, safe to show."""
        return [printable(seat.name) for seat in self.seats]

    @property
    def first_seat(self) -> int | None:
        """None leaves it to the die."""
        return next((n for n, seat in enumerate(self.seats) if seat.name == self.first), None)


def needs_dice_chains(plan: Plan) -> bool:
    """Whether a new game must keep its dice from its players: it has several, and no fixed seed."""
    keys = {seat.key for seat in plan.seats if seat.key}
    return len(keys) > 1 and not plan.seed


@dataclass(frozen=True, slots=True)
class Terms:
    """What every player signs. A *player* is an index into `keys`; player 0 is the host."""

    rules: int
    plan: Plan
    keys: tuple[bytes, ...]
    commitments: tuple[bytes, ...]
    copy_of: str = ""  # the originals' ids, the parent first, with spaces between
    forks: tuple[Fork, ...] = ()  # of a copy, and of the copies that it was made from
    # The end of each player's first dice chain. With none, the seed alone gives all the dice.
    chain_ends: tuple[bytes, ...] = ()

    def __post_init__(self) -> None:
        check_players(len(self.plan.seats))
        if self.forks and len(self.keys) > 1:
            raise ValueError("only a game with one player can be a copy")
        seated = {seat.key for seat in self.plan.seats if seat.key}
        if not seated or sorted(seated) != sorted(self.keys):
            raise ValueError("the keys do not match the seats")
        if len(self.commitments) != len(self.keys):
            raise ValueError("each player commits to one share of the seed")
        if self.chain_ends and not needs_dice_chains(self.plan):
            raise ValueError("a game with one player or a fixed seed has no dice chains")
        if self.chain_ends and list(map(len, self.chain_ends)) != [LINK_BYTES] * len(self.keys):
            raise ValueError("each player commits to one dice chain")

    @property
    def originals(self) -> list[str]:
        """The games whose seeds a copy holds: its parent, its parent's parent, and so on.

        Before format 3 a copy named only its parent, so the others are each `?`.
        """
        named = printable(self.copy_of).split()
        return named + ["?"] * (len(self.forks) - len(named))


@dataclass(frozen=True, slots=True)
class Pledge:
    """A player's yes to the terms, which reveals their share of the seed."""

    share: bytes
    signature: bytes

    @classmethod
    def make(cls, key: Key, share: bytes, terms: bytes) -> "Pledge":
        return cls(share, key.sign(terms, b"terms").signature)

    def holds(self, public: bytes, committed: bytes, terms: bytes) -> bool:
        return commitment(public, self.share) == committed and verify(
            public, self.signature, b"terms" + terms
        )


def commitment(public: bytes, share: bytes) -> bytes:
    return sha256(b"share" + public + share).digest()


@dataclass(frozen=True, slots=True)
class Header:
    terms: bytes
    pledges: tuple[Pledge, ...]

    def open(self) -> Terms:
        """Decode the terms, and check that every player signed them."""
        terms: Terms = codec.unpack(self.terms, Terms)
        signers = zip(self.pledges, terms.keys, terms.commitments, strict=False)
        if len(self.pledges) != len(terms.keys) or not all(
            pledge.holds(public, committed, self.terms) for pledge, public, committed in signers
        ):
            raise ProtocolError("the game's terms are not signed by all its players")
        return terms

    def digest(self) -> bytes:
        """Every later signature covers this. It is also the seed, unless `--seed` fixed one."""
        return sha256(self.terms + b"".join(pledge.share for pledge in self.pledges)).digest()
