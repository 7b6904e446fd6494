"""The chat that a club keeps: the hall's, and the lines that an absent player missed at a table.

The hall's chat also has lines for one member alone, such as that their challenge was declined.
"""

import time
from collections.abc import Iterable

from net import limits
from net.club import messages
from net.club.allowance import Allowance
from net.club.attendance import Attendance
from net.club.clock import ClubClock
from net.club.games import ClubGame, ClubSeat
from net.club.members import Club
from net.errors import RefusedError
from net.text import make_printable

_HALL = ""  # what the `game` column holds for a line in the hall


class Chat:
    """Stores lines of chat, and sends them to the members who should read them."""

    def __init__(self, club: Club, clock: ClubClock, attendance: Attendance) -> None:
        self._database = club.database
        self._attendance = attendance
        self._said = Allowance(
            limit=limits.MAX_CLUB_CHAT_LINES_PER_MINUTE,
            seconds=60,
            refusal="That is too many lines at once. Wait a minute.",
            now=clock.now,
        )

    def _store(self, game_id: str, speaker: int | None, reader: int | None, text: str) -> None:
        """Add a line, and delete the oldest of its kind if there are now too many."""
        same_kind = "FROM chat WHERE reader IS ?1 AND game = ?2"
        newest = f"SELECT number {same_kind} ORDER BY number DESC LIMIT ?3"
        with self._database.transaction():
            self._database.execute(
                "INSERT INTO chat (game, speaker, reader, text, said_at) VALUES (?, ?, ?, ?, ?)",
                game_id,
                speaker,
                reader,
                text,
                time.time(),
            )
            self._database.execute(
                f"DELETE {same_kind} AND number NOT IN ({newest})",
                reader,
                game_id,
                limits.MAX_CLUB_CHAT_LINES,
            )

    # ---- The hall

    def say(self, member: int, text: str) -> None:
        """Add a member's line to the hall's chat. Raise RefusedError if it is over a limit."""
        text = make_printable(text).strip()
        if len(text) > limits.MAX_CHAT_LENGTH:
            raise RefusedError(f"A chat line has {limits.MAX_CHAT_LENGTH} characters at most.")
        if not text:
            return
        self._said.spend(member)
        self._store(_HALL, speaker=member, reader=None, text=text)
        for reader in self._attendance.members:
            self.send_hall_chat(reader)

    def tell(self, member: int, text: str) -> None:
        """Add a line from the club to the hall's chat, for this member alone."""
        self._store(_HALL, speaker=None, reader=member, text=text)
        if self._attendance.is_connected(member):
            self.send_hall_chat(member)
            self._attendance.tell(member, messages.News(text, is_listed=True))

    def send_hall_chat(self, member: int) -> None:
        rows = self._database.execute(
            "SELECT chat.number, coalesce(name, '') AS name, text, said_at"
            " FROM chat LEFT JOIN members ON speaker = members.number"
            " WHERE game = ? AND (reader IS NULL OR reader = ?) ORDER BY chat.number",
            _HALL,
            member,
        )
        lines = tuple(messages.HallLine(**row) for row in rows)
        self._attendance.tell(member, messages.HallChat(lines))

    # ---- A table

    def keep_for(self, game: ClubGame, speaker: ClubSeat, text: str, seats: Iterable[int]) -> None:
        """Keep a line for the members in these seats, who missed it at the game's table."""
        for seat in (game.seats[number] for number in seats):
            if seat.member is None:
                continue
            if self._attendance.is_at_table(game, seat):  # they have only just sat down
                line = messages.KeptLine(speaker.number, text)
                self._attendance.tell(seat.member, messages.KeptChat(game.id, (line,)))
            elif seat.seen_end:  # they will not open this game again
                self.tell(seat.member, f"{speaker.name} said after your game: {text}")
            else:
                self._store(game.id, speaker.member, seat.member, text)

    def count_kept(self, game_id: str, member: int) -> int:
        """Count the lines that wait for a member at a game's table."""
        query = "SELECT count(*) FROM chat WHERE reader = ? AND game = ?"
        (count,) = self._database.execute(query, member, game_id)[0]
        return int(count)

    def send_kept(self, game: ClubGame, member: int) -> None:
        """Send a member who is opening a game the lines that they missed."""
        rows = self._database.execute(
            "SELECT seats.number AS seat, text FROM chat"
            " JOIN seats ON seats.game = chat.game AND member = speaker"
            " WHERE reader = ? AND chat.game = ? ORDER BY chat.number",
            member,
            game.id,
        )
        if rows:
            lines = tuple(messages.KeptLine(**row) for row in rows)
            self._attendance.tell(member, messages.KeptChat(game.id, lines))

    def forget_kept(self, game_id: str, member: int) -> None:
        """Delete the lines that a member has now read."""
        self._database.execute("DELETE FROM chat WHERE reader = ? AND game = ?", member, game_id)
