"""Upgrading a club from the files that held its facts before it had a database.

    members/7-HASH.json                  member 7, in member format 1
    results/000012-GAME-4.7.0.anthill    the twelfth result, between members 4 and 7 and a bot

The database is built under another name, and takes its place in one step. Only then are the old
files deleted, so a kill at any point loses nothing.
"""

import json
import logging
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from net.club.copies import furthest, read_copies
from net.club.games import ClubGame, ClubSeat, GameResult, Games
from net.club.ladder import Ladder
from net.club.members import Club, name_key, normalise_code
from net.club.rating_rules import places
from net.club.registration import is_local, read_new_game
from net.errors import StorageError
from net.protocol.record.chain import Record
from net.protocol.record.file_format import SavedRecord
from net.storage.files import wrap_os_errors, write_private
from net.storage.seat import SeatFolder
from net.text import clean_name

_MEMBER_FILE = re.compile(r"([1-9]\d*)-([0-9a-f]{32})\.json")
_RESULT_FILE = re.compile(r"(\d+)-([a-z0-9]{6})-(\d+(?:\.\d+)+)\.anthill")

log = logging.getLogger(__name__)


@dataclass
class _OldResult:
    """A finished game, and the member of each seat; 0 for a bot."""

    path: Path
    saved: SavedRecord
    owners: list[int]


def has_old_files(club: Club) -> bool:
    """Return whether the club has files from before the database."""
    return (club.folder / "members").is_dir()


def upgrade(club: Club) -> None:
    """Create the club's database from its old files."""
    with club.database.create() as draft:
        new_club = Club(club.folder, draft)
        _import_members(new_club)
        _import_results(new_club)
        _import_unfinished_games(new_club)
    log.info("The club's files are upgraded")


def check_for_later_members(club: Club) -> None:
    """Raise StorageError if an old member file was never imported, so that it is not deleted."""
    folder = club.folder / "members"
    for match in _matching(folder, _MEMBER_FILE):
        query = "SELECT 1 FROM members WHERE number = ? AND name_key = ?"
        if not club.database.execute(query, int(match[1]), match[2]):
            raise StorageError(
                "Cannot open the club: version 3 has signed up members since the upgrade. "
                f"Restore a backup, or move {folder} away to open the club without them."
            )


def delete_old_files(club: Club) -> None:
    """Delete what the database has replaced."""
    with wrap_os_errors("tidy", club.folder):
        for name in ("ladder-cache.json", "lock"):
            (club.folder / name).unlink(missing_ok=True)
        for seen in club.homes.glob("*/seen"):
            seen.unlink()
        shutil.rmtree(club.folder / "here", ignore_errors=True)
        # This goes last, so that `has_old_files` stays true if the deletion is interrupted.
        shutil.rmtree(club.folder / "members")


def _matching(folder: Path, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """Match the file names in a folder, and sort the matches by their leading numbers."""
    with wrap_os_errors("read", folder):
        names = [path.name for path in folder.iterdir()] if folder.exists() else []
    matches = filter(None, map(pattern.fullmatch, sorted(names)))
    return sorted(matches, key=lambda match: int(match[1]))


def _import_members(club: Club) -> None:
    folder = club.folder / "members"
    for match in _matching(folder, _MEMBER_FILE):
        number = int(match[1])
        name, code, keys = _read_member(folder / match[0], key=match[2])
        insert = "INSERT OR IGNORE INTO members (number, name, name_key, code) VALUES (?, ?, ?, ?)"
        club.database.execute(insert, number, name, match[2], code)
        club.reserve_number(number)
        for fingerprint in keys:
            statement = "INSERT OR IGNORE INTO ssh_keys VALUES (?, ?)"
            club.database.execute(statement, number, fingerprint)


def _read_member(path: Path, key: str) -> tuple[str, str, list[str]]:
    """Return a member's name, code and SSH key fingerprints; all empty if the file is damaged.

    `key` is the hash of the name, taken from the file's name.
    """
    with wrap_os_errors("read", path):
        data = path.read_bytes()
    try:
        stored = json.loads(data)
        if normalise_code(stored["code"]) and name_key(stored["name"]) == key:
            return clean_name(stored["name"]), stored["code"], [str(k) for k in stored["keys"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    log.warning("%s is damaged. That member keeps their name, and needs a new code", path)
    return "", "", []


def _import_results(club: Club) -> None:
    games = Games(club)
    ladder = Ladder(club)
    for number, old in enumerate(_read_results(club), 1):
        record = old.saved.record
        game_id = record.plan.game
        if games.get(game_id):  # two games drew the same id
            game_id = f"{game_id}-{number}"
        seats = tuple(_old_seat(club, record, seat, old.owners) for seat in range(len(old.owners)))
        game = ClubGame(
            id=game_id,
            digest=record.digest,
            rated=True,
            preset=record.plan.preset,
            locked=bool(record.plan.lock),
            seats=seats,
        )
        games.add(game)
        with wrap_os_errors("read", old.path):
            ended_at = old.path.stat().st_mtime
        ladder.enter_result(game, GameResult(places(record), old.path.name, "", ended_at))


def _read_results(club: Club) -> list[_OldResult]:
    """Read each finished game once.

    The old format could store a game's result twice, if a member deleted their seat's folder.
    """
    by_digest: dict[bytes, _OldResult] = {}
    for match in _matching(club.results, _RESULT_FILE):
        path = club.results / match[0]
        owners = [int(owner) for owner in match[3].split(".")]
        saved = _read_or_repair(club, path, match[2])
        if saved is None or len(owners) != len(saved.record.plan.seats):
            log.warning("%s has no end, and no seat has a whole copy, so it does not count", path)
            continue
        first = by_digest.setdefault(saved.record.digest, _OldResult(path, saved, owners))
        first.owners = [known or other for known, other in zip(first.owners, owners, strict=True)]
    return list(by_digest.values())


def _read_or_repair(club: Club, path: Path, game_id: str) -> SavedRecord | None:
    """Read a result. If it is cut short or damaged, write it again from a seat's copy."""
    saved = read_copies([path]).get(path)
    if saved and saved.record.state.winners:
        return saved
    paths = club.homes.glob(f"*/games/{game_id}-*/{game_id}.anthill")
    copies = read_copies(paths, saved.record.digest if saved else None)
    if not copies or not furthest(copies).record.state.winners:
        return None
    saved = furthest(copies)
    with wrap_os_errors("write", path):
        write_private(path, saved.whole)
    return saved


def _old_seat(club: Club, record: Record, number: int, owners: Sequence[int]) -> ClubSeat:
    public_key = record.plan.seats[number].key
    seat = ClubSeat(number, record.plan.names[number], None, public_key, secret_key=b"")
    if not owners[number]:
        return seat
    folder = club.home_of(owners[number]).seat_folder(record.plan.game, public_key)
    return replace(seat, member=owners[number], seen_end=_has_seen_end(folder, record, number))


def _has_seen_end(folder: SeatFolder, record: Record, seat: int) -> bool:
    """Tell whether a member saw how a game ended, or has deleted it."""
    if not folder.path.exists():
        return True
    if not folder.done:
        return False
    if record.keepers.owners[seat] in record.keepers.succession:
        return True
    # The member left before the end, so they saw it only if their own copy has it.
    own_copy = read_copies([folder.record]).get(folder.record)
    return own_copy is not None and bool(own_copy.record.state.winners)


def _import_unfinished_games(club: Club) -> None:
    """Add the unfinished games, all as rated, since every game was rated when they began."""
    games = Games(club)
    for member in club.home_numbers():
        for path in club.home_of(member).folders():
            folder = SeatFolder(Path(path))
            if folder.done or games.get(folder.game) or is_local(folder):
                continue
            game = read_new_game(club, folder.game)
            if game:
                games.add(replace(game, rated=True))
