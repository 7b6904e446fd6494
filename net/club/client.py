"""The client of the referee's socket, for a member's process or an operator's command.

The referee runs in the club's own process, and tracks every game and connected member.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from net.club import messages
from net.club.members import Club, Member
from net.club.messages import (
    ClubTable,
    HallLine,
    ListedGame,
    MyChallenge,
    MyGame,
    Reply,
    Request,
    TableUpdate,
    Update,
    Visitor,
)
from net.errors import RefusedError, TableError
from net.observable import Observable

_CLOSED = "The club has closed for now. Your games are saved."
_OPERATOR_SECONDS = 5  # how long an operator's command waits for the referee

log = logging.getLogger(__name__)


class RefereeClient(Observable):
    """A member's connection to the referee. Use it with `async with`.

    It holds what the referee last said, and calls its listeners whenever that changes.
    """

    def __init__(self, club: Club, member: Member) -> None:
        super().__init__()
        self._club = club
        self._member = member
        self._shown = Visitor(member.number, member.name, "in the hall")
        # A future for each unanswered request, oldest first; None if nobody awaits the reply.
        self._replies: deque[asyncio.Future[Reply] | None] = deque()
        self.visitors: tuple[Visitor, ...] = ()
        self.games: tuple[MyGame, ...] = ()
        self.challenges: tuple[MyChallenge, ...] = ()
        self.club_games: tuple[ListedGame, ...] = ()
        self.chat: tuple[HallLine, ...] = ()
        self.table_listeners: list[Callable[[TableUpdate], None]] = []
        self.news_listeners: list[Callable[[messages.News], None]] = []

    async def __aenter__(self) -> Self:
        try:
            connection = messages.referee_socket(self._club.sockets, listen=False)
        except OSError:
            raise TableError(_CLOSED) from None
        reader, self._writer = await asyncio.open_connection(sock=connection)
        self._listening = asyncio.create_task(self._listen(reader))
        await self.ask(messages.Show(self._shown))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listening.cancel()
        self._writer.close()

    def check(self) -> None:
        """Raise TableError if the referee has gone."""
        if self._writer.is_closing():
            raise TableError(_CLOSED)

    def my_game(self, game_id: str) -> MyGame | None:
        """Return the entry of `games` that has this id, or None."""
        return next((game for game in self.games if game.game == game_id), None)

    def show(self, doing: str, table: ClubTable | None = None, game: str = "") -> None:
        """Tell the other members what this member is doing, if that has changed."""
        visitor = Visitor(self._member.number, self._member.name, doing, table, game)
        if visitor != self._shown:
            self._shown = visitor
            self.send(messages.Show(visitor))

    def send(self, request: Request) -> None:
        """Send a request, and do not wait for it to be done."""
        self._send(request, None)

    async def ask(self, request: Request) -> None:
        """Send a request, and wait until it is done. Raises RefusedError if it is refused."""
        self.check()
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._send(request, answer)
        reply = await answer
        if reply.refusal:
            raise RefusedError(reply.refusal)

    async def sync(self) -> None:
        """Wait until the referee has dealt with everything that we have sent."""
        await self.ask(messages.Show(self._shown))

    def _send(self, request: Request, answer: asyncio.Future[Reply] | None) -> None:
        if not self._writer.is_closing():
            self._replies.append(answer)
            self._writer.write(messages.frame(request, Request))

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        with suppress(EOFError, OSError):
            while True:
                update = await messages.receive(reader, Update)
                try:
                    self._take(update)
                except Exception:  # if we stopped reading, no request would ever be answered
                    log.exception("A listener to the referee failed")
        self._writer.close()
        for answer in self._replies:
            if answer and not answer.done():
                answer.set_exception(TableError(_CLOSED))
        self.notify()

    def _take(self, update: Update) -> None:
        """Handle one message from the referee."""
        match update:
            case Reply():
                answer = self._replies.popleft()
                if answer and not answer.done():
                    answer.set_result(update)
            case messages.Visitors(visitors):
                self.visitors = visitors
                self.notify()
            case messages.MyGames(games, challenges):
                self.games = games
                self.challenges = challenges
                self.notify()
            case messages.ClubGames(club_games):
                self.club_games = club_games
                self.notify()
            case messages.HallChat(lines):
                self.chat = lines
                self.notify()
            case messages.News():
                for news_listener in list(self.news_listeners):
                    news_listener(update)
            case messages.CatchUp() | messages.KeptChat() | messages.Stopped():
                for listener in list(self.table_listeners):
                    listener(update)


def announce_members_changed(club: Club) -> None:
    """Tell the club, if it is running, that an operator's command has changed its members."""
    with suppress(OSError), messages.referee_socket(club.sockets, listen=False) as connection:
        connection.settimeout(_OPERATOR_SECONDS)
        connection.sendall(messages.frame(messages.MembersChanged(), Request))
        connection.recv(1)  # wait until the referee replies
