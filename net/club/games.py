"""The games between members, as the database holds them: seats, deadlines and results.

The moves are not in the database. They are in the game's *record*, a file that each player saves.
"""

import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from net import limits
from net.club.clock import SECONDS_PER_DAY
from net.club.members import Club
from net.storage.seat import SeatFolder

SECONDS_PER_MOVE = limits.CLUB_DEADLINE_DAYS * SECONDS_PER_DAY


@dataclass(frozen=True)
class ClubSeat:
    """One seat of a game between members."""

    number: int
    name: str
    member: int | None  # None for a bot
    public_key: bytes
    secret_key: bytes  # the club's copy of the key, with which it signs for an absent member
    playing: bool = True  # its colony is alive, and its member has not left
    seen_end: bool = False  # its member has seen how the game ended


@dataclass(frozen=True)
class GameResult:
    """How a game ended."""

    places: tuple[int, ...]  # for each seat, how many did better; empty if the game is void
    file: str  # the name of the club's copy of the record, if there is one
    note: str  # why the club ended the game, if its record has no end
    ended_at: float  # the time in seconds since 1970


@dataclass(frozen=True)
class ClubGame:
    """A game between two members or more."""

    id: str
    digest: bytes  # the hash of the record's header, which identifies the game's files
    rated: bool
    preset: str
    locked: bool  # its table has a password
    seats: tuple[ClubSeat, ...]
    slow: bool = False  # it began from a challenge, so its members need never meet
    seconds_per_move: float = SECONDS_PER_MOVE
    round: int = 1
    awaited_seat: int | None = None  # the seat of the member who must move next
    awaits_answer: bool = False  # that member has only to answer an attack or a trade offer
    wait_id: str = ""  # changes whenever a new deadline starts; see `Position.wait_id`
    waiting_since: float = 0  # when the present wait began, by the club's clock
    result: GameResult | None = None

    @property
    def players(self) -> list[ClubSeat]:
        """The seats that belong to members, and not to bots."""
        return [seat for seat in self.seats if seat.member is not None]

    @property
    def awaited(self) -> ClubSeat | None:
        """The seat that the game is waiting for, or None if there is none or it has ended."""
        if self.awaited_seat is None or self.result:
            return None
        return self.seats[self.awaited_seat]

    def seat_of(self, member: int) -> ClubSeat | None:
        return next((seat for seat in self.seats if seat.member == member), None)

    def rivals_of(self, member: int) -> tuple[str, ...]:
        """Return the names of the other people in the game."""
        return tuple(seat.name for seat in self.seats if seat.public_key and seat.member != member)


class Games:
    """Reads and writes the club's games."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._database = club.database

    def folder_of(self, game: ClubGame, seat: ClubSeat) -> SeatFolder:
        """Return the folder that holds a member's key and record for a game."""
        assert seat.member is not None
        return self._club.home_of(seat.member).seat_folder(game.id, seat.public_key)

    def result_path(self, game: ClubGame) -> Path:
        """Return where the club keeps its own copy of a finished game."""
        if game.result and game.result.file:
            return self._club.results / game.result.file
        return self._club.results / f"{game.id}.anthill"

    # ---- Reading

    def get(self, game_id: str) -> ClubGame | None:
        return next(iter(self._select("id = ?", game_id)), None)

    def reload(self, game: ClubGame) -> ClubGame:
        """Return a game as the database has it now."""
        return self._select("id = ?", game.id)[0]

    def ids(self) -> set[str]:
        return {row["id"] for row in self._database.execute("SELECT id FROM games")}

    def unfinished(self) -> list[ClubGame]:
        return self._select("results.number IS NULL")

    def finished(self) -> list[ClubGame]:
        """List the finished games, in the order in which they ended."""
        return self._select("results.number IS NOT NULL")

    def newest_unfinished(self, count: int) -> list[ClubGame]:
        """List the games in progress that began last, the newest first."""
        newest = (
            "SELECT id FROM games WHERE id NOT IN (SELECT game FROM results)"
            " ORDER BY rowid DESC LIMIT ?"
        )
        return self._select(f"id IN ({newest})", count)[::-1]

    def newest_finished(self, count: int) -> list[ClubGame]:
        """List the games that ended last, the latest first."""
        newest = "SELECT game FROM results ORDER BY number DESC LIMIT ?"
        return self._select(f"id IN ({newest})", count)[::-1]

    def ended_between(self, start: float, stop: float) -> list[ClubGame]:
        """List the games that ended from `start` until `stop`, in seconds since 1970."""
        return self._select("ended_at >= ? AND ended_at < ?", start, stop)

    def open_for(self, member: int) -> list[ClubGame]:
        """List a member's games whose end they have not seen."""
        return self._select(
            "id IN (SELECT game FROM seats WHERE member = ? AND NOT seen_end)", member
        )

    def between(self, member: int, rival: int) -> list[ClubGame]:
        """List the games in which both had a seat."""
        seated = "SELECT game FROM seats WHERE member = ?"
        return self._select(f"id IN ({seated} INTERSECT {seated})", member, rival)

    def _select(self, condition: str, *parameters: object) -> list[ClubGame]:
        rows = self._database.execute(
            "SELECT * FROM games LEFT JOIN results ON game = id"
            f" WHERE {condition} ORDER BY results.number, games.rowid",
            *parameters,
        )
        return [self._game_from(row) for row in rows]

    def _game_from(self, row: sqlite3.Row) -> ClubGame:
        seats = self._database.execute(
            "SELECT * FROM seats WHERE game = ? ORDER BY number", row["id"]
        )
        result = None
        if row["places"] is not None:
            places = tuple(json.loads(row["places"]))
            result = GameResult(places, row["file"], row["note"], row["ended_at"])
        return ClubGame(
            id=row["id"],
            digest=row["digest"],
            rated=bool(row["rated"]),
            preset=row["preset"],
            locked=bool(row["locked"]),
            seats=tuple(_seat_from(seat) for seat in seats),
            slow=bool(row["slow"]),
            seconds_per_move=row["seconds_per_move"],
            round=row["round"],
            awaited_seat=row["awaited_seat"],
            awaits_answer=bool(row["awaits_answer"]),
            wait_id=row["wait_id"],
            waiting_since=row["waiting_since"],
            result=result,
        )

    # ---- Writing

    def add(self, game: ClubGame) -> None:
        with self._database.transaction(snapshot=True):
            self._database.execute(
                "INSERT INTO games (id, digest, rated, preset, locked, slow, seconds_per_move)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                game.id,
                game.digest,
                game.rated,
                game.preset,
                game.locked,
                game.slow,
                game.seconds_per_move,
            )
            for seat in game.seats:
                self._add_seat(game.id, seat)

    def _add_seat(self, game_id: str, seat: ClubSeat) -> None:
        if seat.member is not None:
            self._club.reserve_number(seat.member)
        self._database.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            game_id,
            seat.number,
            seat.name,
            seat.member,
            seat.public_key,
            seat.secret_key,
            seat.playing,
            seat.seen_end,
        )

    def forget(self, game_id: str) -> None:
        """Delete a game that has no result."""
        self._database.execute("DELETE FROM games WHERE id = ?", game_id)

    def start_waiting(self, game_id: str, seat: int | None, wait_id: str, now: float) -> None:
        """Store that a game has been waiting for `seat` since `now`, by the club's clock."""
        self._database.execute(
            "UPDATE games SET awaited_seat = ?, wait_id = ?, waiting_since = ? WHERE id = ?",
            seat,
            wait_id,
            now,
            game_id,
        )

    def set_stage(self, game_id: str, round_: int, awaits_answer: bool) -> None:
        """Store a game's round, and whether it waits for the answer to an attack or an offer."""
        statement = "UPDATE games SET round = ?, awaits_answer = ? WHERE id = ?"
        self._database.execute(statement, round_, awaits_answer, game_id)

    def set_playing(self, game_id: str, seat: int, playing: bool) -> None:
        statement = "UPDATE seats SET playing = ? WHERE game = ? AND number = ?"
        self._database.execute(statement, playing, game_id, seat)

    def mark_end_seen(self, game_id: str, member: int) -> None:
        statement = "UPDATE seats SET seen_end = 1 WHERE game = ? AND member = ?"
        self._database.execute(statement, game_id, member)

    def add_result(self, game_id: str, result: GameResult) -> None:
        """Enter a result. The database refuses a second one for the same game."""
        self._database.execute(
            "INSERT INTO results (game, places, file, note, ended_at) VALUES (?, ?, ?, ?, ?)",
            game_id,
            json.dumps(result.places),
            result.file,
            result.note,
            result.ended_at,
        )


def _seat_from(row: sqlite3.Row) -> ClubSeat:
    return ClubSeat(
        number=row["number"],
        name=row["name"],
        member=row["member"],
        public_key=row["public_key"],
        secret_key=row["secret_key"],
        playing=bool(row["playing"]),
        seen_end=bool(row["seen_end"]),
    )
