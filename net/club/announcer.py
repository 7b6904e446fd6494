"""Tells members when something starts to wait for them, and when a deadline is near.

A connected member gets a notice on their screen. For anyone else, the operator's command is run.
What has been announced is stored, so that nothing is announced again after a restart.
"""

from collections.abc import Callable
from dataclasses import replace

from net.club import messages
from net.club.attendance import Attendance
from net.club.clock import SECONDS_PER_DAY, ClubClock
from net.club.games import Games
from net.club.members import Club
from net.club.notify_hook import Notification, defuse
from net.club.waiting import Waiting, What, waiting_for

Notify = Callable[[Notification], None]

_DEADLINE_EVENT = "deadline"
_REMINDER_SECONDS = SECONDS_PER_DAY  # a member is reminded of a move when this much time is left
_SHORT_REMINDER_SECONDS = 6 * 3600  # the same, in a game that allows only a day for each move


class Announcer:
    """Announces each thing that waits for a member once."""

    def __init__(
        self, club: Club, clock: ClubClock, attendance: Attendance, notify: Notify | None
    ) -> None:
        self._club = club
        self._clock = clock
        self._attendance = attendance
        self._notify = notify
        self._games = Games(club)

    def announce_to(self, member: int) -> None:
        """Announce whatever waits for a member and has not been announced yet."""
        if not self._club.is_member(member):
            return
        # Maps each subject to the event's name, and the thing that waits.
        due: dict[str, tuple[str, Waiting]] = {}
        for waiting in waiting_for(self._club, self._clock, member):
            due[waiting.subject] = (waiting.what, waiting)
            if _is_deadline_near(waiting):
                due[f"{_DEADLINE_EVENT} {waiting.subject}"] = (_DEADLINE_EVENT, waiting)
        announced = self._announced_to(member)
        if announced == due.keys():
            return
        # This is stored first, so that a crash can lose an announcement but never repeat one.
        with self._club.database.transaction():
            self._club.database.execute("DELETE FROM announced WHERE member = ?", member)
            for subject in due:
                self._club.database.execute("INSERT INTO announced VALUES (?, ?)", member, subject)
        for subject, (event, waiting) in due.items():
            if subject not in announced:
                self._announce(member, event, waiting)

    def _announced_to(self, member: int) -> set[str]:
        query = "SELECT subject FROM announced WHERE member = ?"
        return {row["subject"] for row in self._club.database.execute(query, member)}

    def _announce(self, member: int, event: str, waiting: Waiting) -> None:
        if not self._attendance.is_connected(member):
            self._run_hook(member, event, waiting)
        elif event == _DEADLINE_EVENT or not self._is_at_its_table(member, waiting):
            news = messages.News(waiting.sentence(), event != _DEADLINE_EVENT, rings=True)
            self._attendance.tell(member, news)

    def _is_at_its_table(self, member: int, waiting: Waiting) -> bool:
        game = self._games.get(waiting.game)
        return game is not None and member in self._attendance.members_at_table(game)

    def _run_hook(self, number: int, event: str, waiting: Waiting) -> None:
        member = self._club.numbered(number)
        if self._notify is None or member is None:
            return
        name = defuse(member.name)
        defused = replace(
            waiting,
            rivals=tuple(map(defuse, waiting.rivals)),
            winners=tuple(map(defuse, waiting.winners)),
        )
        self._notify(Notification(name, event, f"Anthill, for {name}: {defused.sentence()}"))


def _is_deadline_near(waiting: Waiting) -> bool:
    if waiting.what is not What.MOVE or waiting.seconds_left is None:
        return False
    if waiting.seconds_allowed > _REMINDER_SECONDS:
        return waiting.seconds_left <= _REMINDER_SECONDS
    return waiting.seconds_left <= _SHORT_REMINDER_SECONDS
