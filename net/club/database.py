"""The SQLite file that holds a club's members, games and ratings, and its backup snapshot.

Operators back a club up by copying its folder while it runs, and a copy of a live SQLite file can
be corrupt. So every change that could not be rebuilt from the saved games also writes a snapshot: a
complete copy of the database, renamed into place atomically. `Database.recover` falls back on the
snapshot.
"""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from net.errors import StorageError
from net.storage.files import wrap_os_errors, write_private

FORMAT = 1

_SCHEMA = """
CREATE TABLE members (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT UNIQUE,  -- NULL once the member is removed, which frees the name
    code TEXT NOT NULL,
    standing_orders INTEGER NOT NULL DEFAULT 1,  -- the club answers attacks and offers for them
    last_seen REAL  -- in seconds since 1970
);
CREATE TABLE ssh_keys (
    member INTEGER NOT NULL REFERENCES members,
    fingerprint TEXT NOT NULL,
    UNIQUE (fingerprint, member)
);
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    digest BLOB NOT NULL,  -- the hash of the header of the game's record
    rated INTEGER NOT NULL,
    preset TEXT NOT NULL,
    locked INTEGER NOT NULL,  -- its table has a password
    slow INTEGER NOT NULL,  -- it began from a challenge
    seconds_per_move REAL NOT NULL,
    round INTEGER NOT NULL DEFAULT 1,
    awaited_seat INTEGER,
    awaits_answer INTEGER NOT NULL DEFAULT 0,  -- that seat has to answer an attack or an offer
    wait_id TEXT NOT NULL DEFAULT '',
    waiting_since REAL NOT NULL DEFAULT 0  -- a time by the club's clock
);
CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    member INTEGER REFERENCES members,
    public_key BLOB NOT NULL,  -- empty for a bot
    secret_key BLOB NOT NULL,  -- empty for a bot, and if it was lost before the club had a copy
    playing INTEGER NOT NULL,
    seen_end INTEGER NOT NULL,
    PRIMARY KEY (game, number)
);
CREATE INDEX seats_by_member ON seats (member, seen_end);
CREATE TABLE results (
    number INTEGER PRIMARY KEY,  -- games are rated in this order
    game TEXT NOT NULL UNIQUE REFERENCES games,
    places TEXT NOT NULL,  -- a JSON list: for each seat, how many did better
    file TEXT NOT NULL,  -- the name of the record's copy in results/
    note TEXT NOT NULL,  -- why the club ended the game, if its record has no end
    ended_at REAL NOT NULL  -- in seconds since 1970
);
CREATE TABLE ratings (
    member INTEGER PRIMARY KEY REFERENCES members,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL
);
CREATE TABLE challenges (
    game TEXT PRIMARY KEY,  -- the id that its game will have
    preset TEXT NOT NULL,
    extras TEXT NOT NULL,  -- a JSON object: the rules that a rematch adds to the preset
    bots TEXT NOT NULL,  -- a JSON list: the levels of a rematch's bots
    days_per_move INTEGER NOT NULL,
    rematch_of TEXT NOT NULL,  -- a game's id, or empty
    expires_at REAL NOT NULL  -- a time by the club's clock
);
CREATE TABLE challenge_seats (
    game TEXT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    number INTEGER NOT NULL,  -- 0 is the challenger
    member INTEGER NOT NULL REFERENCES members,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (game, number)
);
CREATE TABLE chat (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,  -- empty for the hall
    speaker INTEGER REFERENCES members,  -- NULL for the club itself
    reader INTEGER REFERENCES members,  -- NULL if it is for everyone
    text TEXT NOT NULL,
    said_at REAL NOT NULL  -- in seconds since 1970
);
CREATE INDEX chat_by_reader ON chat (reader, game);
CREATE TABLE announced (  -- what each member has been told is waiting for them
    member INTEGER NOT NULL REFERENCES members,
    subject TEXT NOT NULL,
    PRIMARY KEY (member, subject)
);
CREATE TABLE clock (seconds_open REAL NOT NULL);
INSERT INTO clock VALUES (0);
"""
_BUSY_SECONDS = 10  # how long to wait for another process to unlock the database

log = logging.getLogger(__name__)


class Database:
    """One connection to a club's file, which threads may share. It connects on first use.

    Every failure is raised as a StorageError that names the file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.snapshot_path = path.with_name(f"{path.stem}-snapshot{path.suffix}")
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._snapshot_due = False

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def execute(self, statement: str, *parameters: object) -> list[sqlite3.Row]:
        """Run one statement, and return its rows."""
        with self._lock, self._wrap_errors():
            return self._connect().execute(statement, parameters).fetchall()

    @contextmanager
    def transaction(self, *, snapshot: bool = False) -> Iterator[None]:
        """Make the changes inside all at once or not at all. Transactions may nest.

        With `snapshot`, the snapshot is renewed after the commit.
        """
        with self._lock, self._wrap_errors():
            connection = self._connect()
            if connection.in_transaction:
                self._snapshot_due |= snapshot
                yield
                return
            self._snapshot_due = snapshot
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield
            if self._snapshot_due:
                self.save_snapshot()

    def save_snapshot(self) -> None:
        """Renew the snapshot. A failure is only logged, since the change itself is safe."""
        draft = self.path.with_name(f"snapshot-{os.getpid()}.new")
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            with self._lock, closing(sqlite3.connect(draft)) as copy:
                self._connect().backup(copy)
            draft.replace(self.snapshot_path)
        except (OSError, sqlite3.Error) as error:
            log.warning("Cannot write %s: %s", self.snapshot_path, error)

    @contextmanager
    def create(self) -> Iterator["Database"]:
        """Yield an empty database to fill. It takes this one's place only once it is complete."""
        draft = Database(self.path.with_name("draft.sqlite3"))
        with wrap_os_errors("create", self.path), self._wrap_errors():
            _delete_with_journal(draft.path)
            draft.path.touch(0o600)
            with closing(sqlite3.connect(draft.path)) as connection:
                connection.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT")
        with closing(draft), draft.transaction():
            yield draft
            draft._snapshot_due = False
        with wrap_os_errors("create", self.path):
            write_private(self.path, draft.path.read_bytes())
            draft.path.unlink()
        self.save_snapshot()

    @property
    def exists(self) -> bool:
        """Whether the database file or its snapshot exists."""
        return self.path.exists() or self.snapshot_path.exists()

    def recover(self) -> None:
        """Put the snapshot in the file's place, if the file is missing or damaged.

        No other process may be using the database.
        """
        self.close()
        with wrap_os_errors("tidy", self.path.parent):
            for draft in self.path.parent.glob("snapshot-*.new"):  # left behind by a killed process
                draft.unlink()
        with self._wrap_errors():
            if _is_sound(self.path):
                return
            if not _is_sound(self.snapshot_path):
                raise StorageError(
                    f"Cannot open {self.path}: it is damaged, and so is its snapshot. "
                    "Restore the club's folder from a backup."
                )
        log.warning("%s is missing or damaged, so its snapshot takes its place", self.path)
        with wrap_os_errors("restore", self.path):
            if self.path.exists():
                self.path.replace(self.path.with_suffix(".damaged"))
            _delete_with_journal(self.path)
            write_private(self.path, self.snapshot_path.read_bytes())

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = _connect_to_existing(self.path)
        return self._connection

    @contextmanager
    def _wrap_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"Cannot use {self.path}: {error}.") from None


def _connect_to_existing(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=rw",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise StorageError(f"Cannot open {path}: it is from a newer version. Update Anthill.")
        if version < 1:
            raise sqlite3.DatabaseError("it is not a club's database")
        connection.execute("PRAGMA foreign_keys = ON")
    except BaseException:
        connection.close()
        raise
    connection.row_factory = sqlite3.Row
    return connection


def _is_sound(path: Path) -> bool:
    """Return whether a database file is intact. Raise temporary errors, such as a lock."""
    if not path.exists():
        return False
    try:
        with closing(_connect_to_existing(path)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            orphans = connection.execute("PRAGMA foreign_key_check").fetchall()
            (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    except sqlite3.OperationalError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False
    # SQLite reads the missing end of a page as zeros, and its checks do not look at values.
    has_whole_pages = path.stat().st_size % page_size == 0
    return verdict == "ok" and not orphans and has_whole_pages


def _delete_with_journal(path: Path) -> None:
    """Delete a database and its journal, which SQLite would apply to a new file of that name."""
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    path.unlink(missing_ok=True)
