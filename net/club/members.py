"""A club's folder, its members, and how they prove who they are.

A member is known by a number, which is never used again. A name is free once its member is removed.
"""

import json
import os
import secrets
import sqlite3
import time
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from net import limits
from net.club.database import Database
from net.errors import BadFileError, RefusedError, StorageError
from net.protocol.lobby.host import BOT_NAMES
from net.protocol.record.header import ID_LETTERS
from net.protocol.wire.keys import Lock, password_key
from net.storage.files import make_private_folder, wrap_os_errors, write_private
from net.storage.home import Home
from net.text import clean_name, is_name_too_long

PASSWORD_FORMAT = 1


@dataclass(frozen=True)
class Member:
    """Someone who belongs to the club."""

    number: int
    name: str
    code: str  # a secret that lets them log in without an enrolled SSH key
    keys: tuple[str, ...] = ()  # the fingerprints of their SSH keys, the oldest first

    def has_code(self, typed: str) -> bool:
        """Return whether `typed` is this member's code, comparing in constant time."""
        return secrets.compare_digest(normalise_code(typed), normalise_code(self.code))


def normalise_code(code: str) -> bytes:
    """Reduce a code to its letters and digits, so that case and dashes do not matter."""
    characters = unicodedata.normalize("NFKC", code)
    return "".join(filter(str.isalnum, characters)).lower().encode()


def _new_code() -> str:
    letters = "".join(secrets.choice(ID_LETTERS) for _ in range(12))
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def name_key(name: str) -> str:
    """Hash a name so that case, width and invisible characters make no difference."""
    folded = unicodedata.normalize("NFKC", clean_name(name)).casefold()
    visible = "".join(filter(str.isprintable, folded))
    return sha256(visible.encode()).hexdigest()[:32]


def _check_name(name: str) -> None:
    """Raise RefusedError, with the reason, if no member may have this name."""
    if not clean_name(name) or is_name_too_long(name):
        raise RefusedError(f"A name has 1 to {limits.MAX_NAME_LENGTH} characters.")
    if name_key(name) in map(name_key, BOT_NAMES):
        raise RefusedError(f"{clean_name(name)} is a bot's name. Choose another.")


class Club:
    """A club's folder and its list of members. `opening.py` makes it ready for use."""

    def __init__(self, folder: Path, database: Database | None = None) -> None:
        self.folder = folder
        self.homes = folder / "homes"
        self.results = folder / "results"
        self.sockets = folder / "sockets"
        self.password_file = folder / "password.json"
        self.database = database or Database(folder / "club.sqlite3")

    def home_of(self, number: int) -> Home:
        """Return the folder that holds a member's games and settings."""
        return Home(self.homes / str(number))

    def home_numbers(self) -> list[int]:
        """List the members, present and past, who have a home folder."""
        with wrap_os_errors("read", self.homes):
            names = [path.name for path in self.homes.glob("*")]
        return sorted(int(name) for name in names if name.isdecimal())

    # ---- Finding members

    def named(self, name: str) -> Member | None:
        """Return the member with this name, or None if there is none."""
        return self._find("name_key = ?", name_key(name))

    def numbered(self, number: int) -> Member | None:
        """Return the member with this number, or None once they are removed."""
        return self._find("number = ? AND name_key IS NOT NULL", number)

    def owners_of_key(self, fingerprint: str) -> list[Member]:
        """Return the members who have enrolled this SSH key, the earliest to join first."""
        rows = self.database.execute(
            "SELECT * FROM members JOIN ssh_keys ON member = number"
            " WHERE fingerprint = ? ORDER BY number",
            fingerprint,
        )
        return [self._member_from(row) for row in rows]

    def is_member(self, number: int) -> bool:
        """Return whether this number belongs to a member who has not been removed."""
        query = "SELECT 1 FROM members WHERE number = ? AND name_key IS NOT NULL"
        return bool(self.database.execute(query, number))

    def damaged_members(self) -> list[int]:
        """Return the numbers of the members whose files were unreadable at the club's upgrade."""
        query = "SELECT number FROM members WHERE code = '' AND name_key IS NOT NULL"
        return [row["number"] for row in self.database.execute(query)]

    def _find(self, condition: str, value: object) -> Member | None:
        rows = self.database.execute(f"SELECT * FROM members WHERE {condition}", value)
        if not rows:
            return None
        return self._member_from(rows[0])

    def _member_from(self, row: sqlite3.Row) -> Member:
        number = row["number"]
        if not row["code"]:
            raise StorageError(f"Cannot read the entry of member {number}: it is damaged.")
        query = "SELECT fingerprint FROM ssh_keys WHERE member = ? ORDER BY rowid"
        keys = tuple(key["fingerprint"] for key in self.database.execute(query, number))
        return Member(number, row["name"], row["code"], keys)

    def _row_named(self, name: str) -> sqlite3.Row:
        rows = self.database.execute("SELECT * FROM members WHERE name_key = ?", name_key(name))
        if not rows:
            raise RefusedError(f"No member is called {clean_name(name)}.")
        return rows[0]

    def check_member(self, name: str) -> None:
        """Raise RefusedError unless a member has this name."""
        self._row_named(name)

    # ---- Changing members

    def check_free(self, name: str) -> None:
        """Raise RefusedError, with the reason, if nobody may sign up under this name."""
        _check_name(name)
        if self.database.execute("SELECT 1 FROM members WHERE name_key = ?", name_key(name)):
            raise RefusedError(f"{clean_name(name)} has just been taken.")
        (count,) = self.database.execute("SELECT count(name_key) FROM members")[0]
        if count >= limits.MAX_CLUB_MEMBERS:
            raise RefusedError(f"This club has its {limits.MAX_CLUB_MEMBERS} members already.")

    def sign_up(self, name: str, fingerprint: str) -> Member:
        """Add a member. `fingerprint` is that of their SSH key, or empty if they have none."""
        with self.database.transaction(snapshot=True):
            self.check_free(name)
            number = self._next_number()
            home = self.home_of(number).data
            with wrap_os_errors("create", home):
                make_private_folder(home)
            member = Member(number, clean_name(name), _new_code())
            self.database.execute(
                "INSERT INTO members (number, name, name_key, code) VALUES (?, ?, ?, ?)",
                number,
                member.name,
                name_key(name),
                member.code,
            )
            if fingerprint:
                return self.enrol(member, fingerprint)
            return member

    def _next_number(self) -> int:
        # A restored backup may hold a home that its database has never heard of.
        (highest,) = self.database.execute("SELECT coalesce(max(number), 0) FROM members")[0]
        return 1 + max([int(highest), *self.home_numbers()])

    def enrol(self, member: Member, fingerprint: str) -> Member:
        """Allow an SSH key to log in as this member. At the limit, drop their oldest key."""
        with self.database.transaction(snapshot=True):
            current = self.numbered(member.number)
            if current is None or current.code != member.code:
                raise RefusedError("That is not the code any more.")
            if fingerprint in current.keys:
                return current
            self.database.execute("INSERT INTO ssh_keys VALUES (?, ?)", member.number, fingerprint)
            keys = (*current.keys, fingerprint)
            for oldest in keys[: -limits.MAX_CLUB_KEYS]:
                self.remove_key(member.number, oldest)
            return Member(current.number, current.name, current.code, keys[-limits.MAX_CLUB_KEYS :])

    def remove_key(self, number: int, fingerprint: str) -> None:
        with self.database.transaction(snapshot=True):
            statement = "DELETE FROM ssh_keys WHERE member = ? AND fingerprint = ?"
            self.database.execute(statement, number, fingerprint)

    def renew(self, name: str) -> Member:
        """Give a member a new code, and forget their keys. This also mends a damaged member."""
        with self.database.transaction(snapshot=True):
            row = self._row_named(name)
            member = Member(row["number"], row["name"] or clean_name(name), _new_code())
            self.database.execute("DELETE FROM ssh_keys WHERE member = ?", member.number)
            self.database.execute(
                "UPDATE members SET name = ?, code = ? WHERE number = ?",
                member.name,
                member.code,
                member.number,
            )
        return member

    def rename(self, old_name: str, new_name: str) -> str:
        """Change a member's name, and return it as stored. Saved records keep the old one."""
        _check_name(new_name)
        name = clean_name(new_name)
        with self.database.transaction(snapshot=True):
            number = self._row_named(old_name)["number"]
            query = "SELECT name FROM members WHERE name_key = ? AND number != ?"
            if self.database.execute(query, name_key(name), number):
                raise RefusedError(f"Another member is called {name}.")
            statement = "UPDATE members SET name = ?, name_key = ? WHERE number = ?"
            self.database.execute(statement, name, name_key(name), number)
            self.database.execute("UPDATE seats SET name = ? WHERE member = ?", name, number)
        return name

    def remove(self, name: str) -> None:
        """Free a member's name. Their seats and results stay, since they concern other members."""
        with self.database.transaction(snapshot=True):
            number = self._row_named(name)["number"]
            self.database.execute("DELETE FROM ssh_keys WHERE member = ?", number)
            statement = "UPDATE members SET name_key = NULL, code = '' WHERE number = ?"
            self.database.execute(statement, number)

    def reserve_number(self, number: int) -> None:
        """Add this number as a removed member if it is unknown, so that seats can refer to it."""
        statement = "INSERT OR IGNORE INTO members (number, name, code) VALUES (?, '', '')"
        self.database.execute(statement, number)

    # ---- A member's habits

    def has_standing_orders(self, number: int) -> bool:
        """Tell whether the club answers attacks and offers for this member while they are away."""
        query = "SELECT 1 FROM members WHERE number = ? AND standing_orders"
        return bool(self.database.execute(query, number))

    def set_standing_orders(self, number: int, enabled: bool) -> None:
        with self.database.transaction(snapshot=True):
            statement = "UPDATE members SET standing_orders = ? WHERE number = ?"
            self.database.execute(statement, enabled, number)

    def last_seen(self, number: int) -> float | None:
        """Return when a member was last connected, in seconds since 1970, if that is known."""
        query = "SELECT last_seen FROM members WHERE number = ?"
        moment: float | None = self.database.execute(query, number)[0]["last_seen"]
        return moment

    def mark_seen(self, numbers: Iterable[int]) -> None:
        """Store that these members are connected now."""
        with self.database.transaction():
            for number in numbers:
                statement = "UPDATE members SET last_seen = ? WHERE number = ?"
                self.database.execute(statement, time.time(), number)

    # ---- The password for signing up. It has its own file, which the operator deletes to lift it.

    def set_password(self, password: str) -> None:
        lock = Lock.of(password)
        fields = {"format": PASSWORD_FORMAT, "salt": lock.salt.hex(), "public": lock.public.hex()}
        with wrap_os_errors("write", self.password_file):
            write_private(self.password_file, json.dumps(fields, indent=2).encode())

    @property
    def has_password(self) -> bool:
        return os.path.lexists(self.password_file)

    def is_password(self, typed: str) -> bool:
        """Return whether `typed` is the club's password for signing up."""
        lock = self._read_password()
        return secrets.compare_digest(password_key(typed, lock.salt).public, lock.public)

    def _read_password(self) -> Lock:
        with wrap_os_errors("read", self.password_file):
            try:
                stored = json.loads(self.password_file.read_bytes())
                if stored["format"] > PASSWORD_FORMAT:
                    raise BadFileError("it is from a newer version: update Anthill")
                return Lock(bytes.fromhex(stored["salt"]), bytes.fromhex(stored["public"]))
            except (ValueError, TypeError, KeyError, RecursionError):
                raise BadFileError("it is damaged") from None
