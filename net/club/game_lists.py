"""Builds the list of games, with the time left in each, for a member's hall (main screen)."""

import math

from net import limits
from net.club.attendance import Attendance
from net.club.clock import ClubClock
from net.club.games import ClubGame, Games
from net.club.members import Club
from net.club.messages import GameState, MyGame, MyGames


def seconds_left(club: Club, clock: ClubClock, game: ClubGame) -> float:
    """Return the time until the awaited member's deadline. A removed member has none left."""
    awaited = game.awaited
    if awaited is None or awaited.member is None or not club.is_member(awaited.member):
        return 0
    return max(0, game.waiting_since + game.seconds_per_move - clock.now())


class GameLists:
    """Sends each connected member their list of games, whenever it has changed."""

    def __init__(self, club: Club, clock: ClubClock, attendance: Attendance) -> None:
        self._club = club
        self._clock = clock
        self._attendance = attendance
        self._games = Games(club)
        self._last_sent: dict[int, MyGames] = {}  # the list last sent to each member

    def forget(self, member: int) -> None:
        """Drop what was sent to a member who has disconnected."""
        self._last_sent.pop(member, None)

    def send_to_everyone(self) -> None:
        for member in self._attendance.members:
            self.send_to(member)

    def send_to_players(self, game: ClubGame) -> None:
        for member in self._attendance.members:
            if game.seat_of(member):
                self.send_to(member)

    def send_to(self, member: int) -> None:
        described = [self._describe(game, member) for game in self._games.open_for(member)]
        listed = [game for game in described if game is not None]
        # `GameState` is declared with the most urgent state first.
        listed.sort(key=lambda game: game.state.value)
        message = MyGames(tuple(listed[: limits.MAX_LIST_ITEMS]))
        if message != self._last_sent.get(member):
            self._last_sent[member] = message
            self._attendance.tell(member, message)

    def _describe(self, game: ClubGame, member: int) -> MyGame | None:
        """Return a game's row in a member's list; None if they are out and have nothing to do."""
        seat = game.seat_of(member)
        assert seat is not None
        awaited = game.awaited
        seconds = seconds_left(self._club, self._clock, game)
        if game.result:
            state = GameState.ENDED
        elif awaited == seat:
            state = GameState.YOUR_MOVE
        elif awaited and seconds <= 0:
            state = GameState.CLAIMABLE
        elif seat.playing:
            state = GameState.WAITING
        else:
            return None
        rivals = [other.name for other in game.seats if other.public_key and other != seat]
        return MyGame(
            game=game.id,
            folder=str(self._games.folder_of(game, seat).path),
            rivals=tuple(rivals),
            state=state,
            awaited=awaited.name if awaited else "",
            minutes_left=math.ceil(seconds / 60),
        )
