"""Which members are connected, and which games each of them has open."""

from collections.abc import Callable

from net import limits
from net.club import messages
from net.club.clock import ClubClock
from net.club.games import ClubGame, ClubSeat

Tell = Callable[[int, messages.Update], None]  # sends a message to the member with that number


class Attendance:
    """Tracks the connected members, and the games that each has open.

    A member who has a game open is *at its table*. The club writes to a member's copy of a game
    only while they are not.
    """

    def __init__(self, clock: ClubClock, tell: Tell) -> None:
        self.tell = tell
        self._clock = clock
        self._opened_at = clock.now()
        # Maps a member and a game's id to when they closed that table, if that was a moment ago.
        self._left_at: dict[tuple[int, str], float] = {}
        # Maps each connected member's number to the ids of the games that they have open.
        self._open_games: dict[int, set[str]] = {}

    @property
    def members(self) -> list[int]:
        """The numbers of the connected members."""
        return list(self._open_games)

    def connect(self, member: int) -> None:
        self._open_games[member] = set()

    def disconnect(self, member: int) -> set[str]:
        """Forget a member, and return the ids of the games that they had open."""
        game_ids = self._open_games.pop(member, set())
        for game_id in game_ids:
            self._note_leaving(member, game_id)
        return game_ids

    def is_connected(self, member: int) -> bool:
        return member in self._open_games

    def sit_down(self, member: int, game_id: str) -> None:
        """Note that a member has opened a game."""
        self._open_games[member].add(game_id)

    def stand_up(self, member: int, game_id: str) -> None:
        """Note that a member has closed a game."""
        self._open_games[member].discard(game_id)
        self._note_leaving(member, game_id)

    def _note_leaving(self, member: int, game_id: str) -> None:
        self._left_at = {key: time for key, time in self._left_at.items() if self._is_recent(time)}
        self._left_at[member, game_id] = self._clock.now()

    def _is_recent(self, time: float) -> bool:
        return self._clock.now() - time < limits.CLUB_STAND_IN_SECONDS

    def has_gone(self, game: ClubGame, seat: ClubSeat) -> bool:
        """Tell whether a member is away from a game, and is not expected back at any moment.

        In a game that began at a table, someone who has just left may only have lost their
        connection. So may everyone, just after the club has opened.
        """
        if seat.member is None or self.is_at_table(game, seat):
            return False
        left_at = self._left_at.get((seat.member, game.id), self._opened_at)
        return game.slow or not self._is_recent(left_at)

    def is_attended(self, game_id: str) -> bool:
        """Tell whether anyone has this game, or its lobby, open."""
        return any(game_id in games for games in self._open_games.values())

    def is_at_table(self, game: ClubGame, seat: ClubSeat) -> bool:
        return seat.member is not None and game.id in self._open_games.get(seat.member, ())

    def members_at_table(self, game: ClubGame) -> list[int]:
        return [seat.member for seat in game.seats if seat.member and self.is_at_table(game, seat)]

    def stop_table(self, member: int, game_id: str, reason: str) -> None:
        """Close a member's table, and tell them why."""
        self.stand_up(member, game_id)
        self.tell(member, messages.Stopped(game_id, reason))
