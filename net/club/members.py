"""A club's folder, and its members. Each has a file, so that a damaged one hides no other.

A member is their number, which is never used again. A name is free once its member is removed.
"""

import json
import os
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from net import limits
from net.errors import BadFileError, RefusedError, StorageError
from net.protocol.lobby.host import BOT_NAMES
from net.protocol.record.header import ID_LETTERS
from net.protocol.wire.keys import Lock, password_key
from net.storage.files import locked, private_folder, reported, write_private
from net.storage.home import Home
from net.text import tidy_name, too_long

FORMAT = 1


class Member(NamedTuple):
    number: int
    name: str
    code: str
    keys: tuple[str, ...] = ()  # the fingerprints of their SSH keys

    def has_code(self, typed: str) -> bool:
        return secrets.compare_digest(_bare(typed), _bare(self.code))


def _bare(code: str) -> bytes:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).lower().encode()


def _new_code() -> str:
    return "-".join("".join(secrets.choice(ID_LETTERS) for _ in range(4)) for _ in range(3))


def _claim(name: str) -> str:
    """The same for names that differ only in case, width or invisible characters. It is a hash, so
    that no name can choose a path."""
    letters = unicodedata.normalize("NFKC", tidy_name(name)).casefold()
    return sha256("".join(filter(str.isprintable, letters)).encode()).hexdigest()[:32]


@contextmanager
def _stored(path: Path) -> Iterator[dict[str, Any]]:
    with reported("read", path):
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise BadFileError("it is from a newer release: update Anthill")
            yield stored
        except (ValueError, TypeError, KeyError, RecursionError):
            raise BadFileError("it is damaged") from None


def _store(path: Path, **fields: object) -> None:
    with reported("write", path):
        write_private(path, json.dumps({"format": FORMAT, **fields}, indent=2).encode())


class Club:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.homes, self.here, self.results = (folder / n for n in ("homes", "here", "results"))
        self._members, self._password = folder / "members", folder / "password.json"

    def found(self) -> None:
        """Make its folder, or make it private again: it may have been restored from a backup."""
        with reported("keep a club in", self.folder):
            private_folder(self.here)
            self.folder.chmod(0o700)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """The club, its members' processes and the operator's commands take turns."""
        with reported("change", self.folder), locked(self.folder / "lock"):
            yield

    # ---- Reading

    def _files(self, number: object = "*", claim: str = "*") -> list[Path]:
        return [p for p in self._members.glob(f"{number}-{claim}.json") if _number_of(p)]

    def members(self) -> Iterator[Member | StorageError]:
        for path in sorted(self._files(), key=_number_of):
            try:
                yield _read(path)
            except StorageError as error:
                yield error

    def named(self, name: str) -> Member | None:
        return next(map(_read, self._files(claim=_claim(name))), None)

    def numbered(self, number: int) -> Member | None:
        """None once they are removed."""
        return next(map(_read, self._files(number)), None)

    def owners_of_key(self, fingerprint: str) -> list[Member]:
        """Return the members who have enrolled this SSH key, the earliest to join first."""
        readable = [member for member in self.members() if isinstance(member, Member)]
        return [member for member in readable if fingerprint in member.keys]

    def is_member(self, number: int) -> bool:
        return bool(self._files(number))

    def home_of(self, number: int) -> Home:
        return Home(self.homes / str(number))

    def note_visit(self, number: int) -> None:
        with suppress(OSError):  # a full disk keeps nobody out
            (self.home_of(number).data / "seen").touch(0o600)

    def last_visit(self, number: int) -> float | None:
        with suppress(OSError):
            return (self.home_of(number).data / "seen").stat().st_mtime
        return None

    # ---- Changing

    def check_free(self, name: str) -> None:
        if not tidy_name(name) or too_long(name):
            raise RefusedError(f"A name has 1 to {limits.NAME_CHARACTERS} characters.")
        if _claim(name) in map(_claim, BOT_NAMES):
            raise RefusedError(f"{tidy_name(name)} is a bot's name. Connect again with another.")
        if self._files(claim=_claim(name)):
            raise RefusedError(f"{tidy_name(name)} has just been taken.")
        if len(self._files()) >= limits.CLUB_MEMBERS:
            raise RefusedError(f"This club has its {limits.CLUB_MEMBERS} members already.")

    def sign_up(self, name: str, fingerprint: str) -> Member:
        with self.changing():
            self.check_free(name)
            private_folder(self.homes)
            used = [int(home) for home in os.listdir(self.homes) if home.isdecimal()]  # noqa: PTH208
            number = 1 + max([0, *used, *map(_number_of, self._files())])
            private_folder(self.home_of(number).data)
            keys = (fingerprint,) if fingerprint else ()
            return self._save(Member(number, tidy_name(name), _new_code(), keys))

    def enrol(self, member: Member, fingerprint: str) -> Member:
        """One key too many forgets the oldest."""
        with self.changing():
            if (now := self.numbered(member.number)) is None or now.code != member.code:
                raise RefusedError("That is not the code any more.")
            return self._save(now._replace(keys=(*now.keys, fingerprint)[-limits.CLUB_KEYS :]))

    def renew(self, name: str) -> Member:
        """A new code, and no keys. This also mends a damaged file."""
        with self.changing():
            path = self._file_of(name)
            with suppress(StorageError):
                name = _read(path).name
            return self._save(Member(_number_of(path), tidy_name(name), _new_code()))

    def remove(self, name: str) -> None:
        """Their home stays: other members' games may need its seats."""
        with self.changing():
            self._file_of(name).unlink()

    def _file_of(self, name: str) -> Path:
        if not (files := self._files(claim=_claim(name))):
            raise RefusedError(f"No member is called {tidy_name(name)}.")
        return files[0]

    def check_member(self, name: str) -> None:
        self._file_of(name)

    def _save(self, member: Member) -> Member:
        path = self._members / f"{member.number}-{_claim(member.name)}.json"
        _store(path, name=member.name, code=member.code, keys=member.keys)
        return member

    # ---- The password for signing up

    def set_password(self, password: str) -> None:
        lock = Lock.of(password)
        _store(self._password, salt=lock.salt.hex(), public=lock.public.hex())

    @property
    def has_password(self) -> bool:
        return os.path.lexists(self._password)

    def is_password(self, typed: str) -> bool:
        with _stored(self._password) as stored:
            lock = Lock(bytes.fromhex(stored["salt"]), bytes.fromhex(stored["public"]))
        return secrets.compare_digest(password_key(typed, lock.salt).public, lock.public)


def _number_of(path: Path) -> int:
    """0 for a file that is not ours."""
    number = path.name.partition("-")[0]
    return int(number) if number.isdecimal() else 0


def _read(path: Path) -> Member:
    with _stored(path) as stored:
        name, code, keys = stored["name"], stored["code"], stored["keys"]
        if not (_bare(code) and path.stem.endswith(_claim(name))):
            raise ValueError
        return Member(_number_of(path), tidy_name(name), code, tuple(keys))
