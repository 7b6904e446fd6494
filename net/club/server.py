"""The referee's socket. Members' processes and the operator's commands connect to it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from net.club import messages
from net.club.announcer import Notify
from net.club.challenges import ChallengeTerms
from net.club.clock import ClubClock
from net.club.members import Club
from net.club.messages import Reply, Request, Update, Visitor
from net.club.notify_hook import Notification
from net.club.referee import Referee
from net.club.waiting import Waiting, waiting_for
from net.errors import ProtocolError, RefusedError, StorageError, TableError
from net.storage.files import wrap_os_errors

_TICK_SECONDS = 60
_MAX_UNSENT_BYTES = 1024 * 1024  # a process with more than this unread is disconnected

log = logging.getLogger(__name__)


class RefereeServer:
    """Runs a `Referee`, and lists the connected members. Use it with `async with`.

    The referee reads and replays files, so it has a thread of its own. This process also carries
    every member's key presses, and they must not wait for it.
    """

    def __init__(
        self, club: Club, clock: ClubClock | None = None, notify: Notify | None = None
    ) -> None:
        """`notify` is called, on the event loop, with each notification for an absent member."""
        self._notify = notify
        self._club = club
        self._clock = clock or ClubClock(club.database)
        self._referee = Referee(club, self._clock, self._tell_from_thread, self._notify_from_thread)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="referee")
        self._writers: dict[int, asyncio.StreamWriter] = {}  # each connected member's stream
        self._visitors: dict[int, Visitor] = {}  # what each connected member is doing
        # Maps every open connection to the task that serves it.
        self._connections: dict[asyncio.StreamWriter, asyncio.Task[None] | None] = {}
        self.members_changed = asyncio.Event()  # set when members may have been removed or changed

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        await self._in_thread(self._referee.open)
        with wrap_os_errors("listen in", self._club.sockets):
            listener = messages.referee_socket(self._club.sockets, listen=True)
        self._server = await asyncio.start_server(self._serve, sock=listener, backlog=256)
        self._ticking = asyncio.create_task(self._tick_every_minute())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._ticking.cancel()
        self._server.close()
        for writer in self._connections:
            writer.transport.abort()
        await asyncio.gather(*filter(None, self._connections.values()))
        await self._run_logged(self._clock.save)
        self._thread.shutdown()

    async def tick(self) -> None:
        """Do the referee's regular work, as happens by itself once a minute."""
        await self._run_logged(self._referee.tick)
        self.members_changed.set()  # in case an operator's command died before it could say so

    async def waiting_for(self, member: int) -> list[Waiting]:
        """List what waits for a member. It does not queue behind the referee's other work."""
        return await asyncio.to_thread(waiting_for, self._club, self._clock, member)

    async def _tick_every_minute(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            await self.tick()

    async def _in_thread(self, work: Callable[..., None], *arguments: object) -> None:
        await self._loop.run_in_executor(self._thread, work, *arguments)

    async def _run_logged(self, work: Callable[..., None], *arguments: object) -> None:
        """Run work that nobody is waiting for. Whatever goes wrong, the club carries on."""
        try:
            await self._in_thread(work, *arguments)
        except StorageError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("The referee failed")

    # ---- One connection

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections[writer] = asyncio.current_task()
        try:
            with suppress(EOFError, OSError, ProtocolError):
                first = await messages.receive(reader, Request)
                if isinstance(first, messages.Show):
                    await self._serve_member(first.visitor, reader, writer)
                else:  # an operator's command, whose only message is `MembersChanged`
                    self.members_changed.set()
                    await self._run_logged(self._referee.update_lists)
                    self._send(writer, Reply())
        finally:
            writer.close()
            del self._connections[writer]

    async def _serve_member(
        self, visitor: Visitor, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        member = visitor.number
        # A member has one process at a time, so an existing connection is from one that has ended.
        # Close it, and wait until it has been cleaned up.
        while member in self._writers:
            earlier = self._writers[member]
            earlier.transport.abort()
            await asyncio.wait(list(filter(None, [self._connections[earlier]])))
        self._writers[member] = writer
        try:
            await self._run_logged(self._referee.arrive, member)
            request: Request = messages.Show(visitor)
            while True:
                self._send(writer, await self._answer(member, request))
                request = await messages.receive(reader, Request)
        finally:
            self._visitors.pop(member, None)
            self._announce_visitors()
            await self._run_logged(self._referee.depart, member)
            del self._writers[member]

    async def _answer(self, member: int, request: Request) -> Reply:
        if isinstance(request, messages.Show):
            self._visitors[member] = request.visitor
            self._announce_visitors()
            return Reply()
        try:
            await self._in_thread(self._carry_out, member, request)
        except RefusedError as refusal:
            return Reply(str(refusal))
        except TableError as error:
            log.warning("%s", error)  # it names files, which are no business of a member's
            return Reply("The club cannot use its files just now. Tell its operator.")
        except Exception:
            log.exception("The referee failed")
            return Reply("Something went wrong in the club. Tell its operator.")
        return Reply()

    def _carry_out(self, member: int, request: Request) -> None:
        referee = self._referee
        match request:
            case messages.SitDown(game):
                referee.sit_down(member, game)
            case messages.StandUp(game):
                referee.stand_up(member, game)
            case messages.Moved(game, position):
                referee.moved(game, position)
            case messages.Claim(game):
                referee.claim(member, game)
            case messages.Resign(game):
                referee.resign(member, game)
            case messages.SawEnd(game):
                referee.saw_end(member, game)
            case messages.SendChallenge(names, preset, days_per_move):
                referee.challenge(member, names, ChallengeTerms(preset, days_per_move))
            case messages.OfferRematch(game):
                referee.offer_rematch(member, game)
            case messages.AcceptChallenge(game):
                referee.accept_challenge(member, game)
            case messages.CallOffChallenge(game):
                referee.call_off_challenge(member, game)
            case messages.Say(text):
                referee.chat.say(member, text)
            case messages.KeepLine(game, text, seats):
                referee.keep_line(member, game, text, seats)
            case messages.SetStandingOrders(enabled):
                referee.set_standing_orders(member, enabled)
            case messages.SetKey(fingerprint, enrolled=False):
                self._club.remove_key(member, fingerprint)
            case messages.SetKey(fingerprint, enrolled=True):
                owner = self._club.numbered(member)
                if owner:
                    self._club.enrol(owner, fingerprint)

    # ---- Sending

    def _announce_visitors(self) -> None:
        visitors = sorted(self._visitors.values(), key=lambda visitor: visitor.name.casefold())
        data = messages.frame(messages.Visitors(tuple(visitors)), Update)
        for member in self._visitors:
            self._write(self._writers[member], data)

    def _tell_from_thread(self, member: int, update: Update) -> None:
        self._loop.call_soon_threadsafe(self._tell, member, update)

    def _notify_from_thread(self, notification: Notification) -> None:
        if self._notify:
            self._loop.call_soon_threadsafe(self._notify, notification)

    def _tell(self, member: int, update: Update) -> None:
        if member in self._writers:
            self._send(self._writers[member], update)

    def _send(self, writer: asyncio.StreamWriter, update: Update) -> None:
        self._write(writer, messages.frame(update, Update))

    def _write(self, writer: asyncio.StreamWriter, data: bytes) -> None:
        if writer.transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            writer.transport.abort()
        if not writer.is_closing():
            writer.write(data)
