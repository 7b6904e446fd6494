"""Builds the lists that fill the members' halls: their games and challenges, and the club's."""

import math

from net import limits
from net.club import messages
from net.club.attendance import Attendance
from net.club.challenges import Challenge, Challenges
from net.club.chat import Chat
from net.club.clock import ClubClock
from net.club.games import ClubGame, Games
from net.club.members import Club
from net.club.messages import GameState, ListedGame, MyChallenge, MyGame
from net.club.waiting import seconds_left, seconds_to_answer


class GameLists:
    """Sends each connected member their lists, whenever they have changed."""

    def __init__(self, club: Club, clock: ClubClock, attendance: Attendance, chat: Chat) -> None:
        self._club = club
        self._clock = clock
        self._attendance = attendance
        self._chat = chat
        self._games = Games(club)
        self._challenges = Challenges(club.database)
        # What was last sent to each member.
        self._own_lists: dict[int, messages.MyGames] = {}
        self._club_lists: dict[int, messages.ClubGames] = {}

    def forget(self, member: int) -> None:
        """Drop what was sent to a member who has disconnected."""
        self._own_lists.pop(member, None)
        self._club_lists.pop(member, None)

    # ---- A member's own games and challenges

    def send_own_lists(self, member: int) -> None:
        described = [self._describe(game, member) for game in self._games.open_for(member)]
        games = [game for game in described if game is not None]
        # `GameState` is declared with the most urgent state first.
        games.sort(key=lambda game: (game.state.value, game.minutes_left))
        challenges = [
            self._describe_challenge(challenge, member)
            for challenge in self._challenges.involving(member)
        ]
        message = messages.MyGames(tuple(games[: limits.MAX_LIST_ITEMS]), tuple(challenges))
        if message != self._own_lists.get(member):
            self._own_lists[member] = message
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
        return MyGame(
            game=game.id,
            folder=str(self._games.folder_of(game, seat).path),
            rivals=game.rivals_of(member),
            state=state,
            awaited=awaited.name if awaited else "",
            minutes_left=math.ceil(seconds / 60),
            unread_lines=self._chat.count_kept(game.id, member),
        )

    def _describe_challenge(self, challenge: Challenge, member: int) -> MyChallenge:
        terms = challenge.terms
        return MyChallenge(
            game=challenge.game,
            challenger=challenge.challenger.name,
            rivals=challenge.rivals_of(member),
            unanswered=tuple(party.name for party in challenge.unanswered),
            needs_my_answer=challenge.waits_for(member),
            preset=terms.preset,
            days_per_move=terms.days_per_move,
            rematch_of=terms.rematch_of,
            minutes_left=math.ceil(seconds_to_answer(self._clock, challenge) / 60),
        )

    # ---- Everyone's games

    def send_club_list(self) -> None:
        """Send the club's games in progress, and its latest results, to everyone who lacks them."""
        if not self._attendance.members:
            return
        games = self._games.newest_unfinished(limits.MAX_CLUB_LISTED_GAMES)
        games += self._games.newest_finished(limits.MAX_CLUB_LISTED_RESULTS)
        message = messages.ClubGames(tuple(_listed(game) for game in games))
        for member in self._attendance.members:
            if message != self._club_lists.get(member):
                self._club_lists[member] = message
                self._attendance.tell(member, message)


def _listed(game: ClubGame) -> ListedGame:
    return ListedGame(
        game=game.id,
        names=tuple(seat.name for seat in game.seats),
        preset=game.preset,
        round=game.round,
        locked=game.locked,
        places=game.result.places if game.result else None,
    )
