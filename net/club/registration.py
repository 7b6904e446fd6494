"""Works out from the members' saved files who plays in a new game, and whether it is rated.

Each player has a folder for the game, which holds their secret key and their copy of its *record*,
the log of moves.
"""

from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from net.club.copies import furthest, read_copies
from net.club.games import ClubGame, ClubSeat
from net.club.members import Club
from net.club.rating_rules import why_unrated
from net.errors import ProtocolError, StorageError
from net.protocol.record import file_format
from net.protocol.record.chain import Record
from net.protocol.record.header import Seat
from net.storage.seat import SeatFolder

_FIRST_REFEREED_FORMAT = 4  # the first record format written by clubs that have a database


def seat_folders(club: Club, game_id: str) -> dict[Path, int]:
    """Find every folder that a game has at the club, with the member in whose home it is."""
    paths = club.homes.glob(f"*/games/{game_id}-*")
    homes = {path: path.parents[1].name for path in paths}
    return {path: int(home) for path, home in homes.items() if home.isdecimal()}


def read_new_game(club: Club, game_id: str) -> ClubGame | None:
    """Describe a game from its seats' folders; None unless it has begun between members.

    Every player saves their key before agreeing to the terms. So once any one of them has a
    record, all of the folders are there.
    """
    folders = seat_folders(club, game_id)
    records = [SeatFolder(path).record for path in folders]
    copies = read_copies([*records, club.results / f"{game_id}.anthill"])
    if not copies:
        return None
    record = furthest(copies).record
    if record.is_local:
        return None
    seat_count = len(record.plan.seats)
    seats = tuple(_read_seat(club, record, number, folders) for number in range(seat_count))
    numbers = dict.fromkeys(seat.member for seat in seats if seat.member is not None)
    members = []
    for number in numbers:
        with suppress(StorageError):  # a damaged member, who has no keys to share
            members.append(club.numbered(number))
    reason = why_unrated(record.plan, [member for member in members if member])
    return ClubGame(
        id=game_id,
        digest=record.digest,
        rated=not reason,
        preset=record.plan.preset,
        locked=bool(record.plan.lock),
        seats=seats,
    )


def unknown_finished_games(club: Club, known: Set[str]) -> list[str]:
    """Return the ids of the finished or abandoned games that have files but are not `known`.

    In a restored backup, the database may be older than the other files, and so lack these games.
    Games from before the club had a database are left out.
    """
    # Match only a six-character game id. Version 3 gave its results longer names.
    games = [path.stem for path in club.results.glob("??????.anthill")]
    for marker in club.homes.glob("*/games/*/done"):
        folder = SeatFolder(marker.parent)
        if folder.game in known:
            continue
        if _record_format(folder) >= _FIRST_REFEREED_FORMAT and not is_local(folder):
            games.append(folder.game)
    return sorted(set(games) - known)


def _record_format(folder: SeatFolder) -> int:
    """Return the format number of a seat's record; 0 if it cannot be read."""
    with suppress(OSError), folder.record.open("rb") as file:
        # The file's preamble ends with the format number, in two bytes.
        return int.from_bytes(file.read(len(file_format.PREAMBLE))[-2:])
    return 0


def _read_seat(club: Club, record: Record, number: int, folders: dict[Path, int]) -> ClubSeat:
    """Describe a seat. Its member is the one whose home has the folder for the seat's key."""
    seat = record.plan.seats[number]
    name = record.plan.names[number]
    if not seat.key:
        return ClubSeat(number, name, member=None, public_key=b"", secret_key=b"")
    for path, member in folders.items():
        folder = club.home_of(member).seat_folder(record.plan.game, seat.key)
        if folder.path == path.absolute():
            return ClubSeat(number, name, member, seat.key, _read_secret(folder, seat))
    return ClubSeat(number, name, _member_named(club, name), seat.key, secret_key=b"")


def _read_secret(folder: SeatFolder, seat: Seat) -> bytes:
    with suppress(StorageError):
        key = folder.key()
        if key.public == seat.key:
            return key.secret
    return b""


def _member_named(club: Club, name: str) -> int | None:
    """Find the owner of a seat whose folder is lost. Members play under their own names."""
    with suppress(StorageError):
        member = club.named(name)
        if member:
            return member.number
    return None


def is_local(folder: SeatFolder) -> bool:
    """Tell, from its header alone, whether a folder holds a game that one member plays alone."""
    opening = folder.opening()
    if opening is None:
        return False
    try:
        return len(opening.header.open().keys) == 1
    except ProtocolError:
        return False
