"""Reports one of a member's tables to the club's referee, and applies the referee's updates.

The referee runs in the club's own process, and tracks every game's deadline and result.
"""

import asyncio
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from net.club import messages
from net.club.client import RefereeClient
from net.club.copies import catch_up, read_copies
from net.club.messages import ClubTable
from net.club.position import Position, position_of
from net.errors import StorageError, TableError
from net.lan.unix_sockets import CLUB
from net.protocol.wire.address import Address
from net.session import Table


class TableReporter:
    """Reports a table's changes until it closes, and applies what the referee says about it."""

    def __init__(self, table: Table, referee: RefereeClient, member: int) -> None:
        self._table = table
        self._referee = referee
        self._member = member
        self._game_id = table.status.game_id
        self._reported: Position | None = None
        self._chat_lines_read = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False
        table.listeners.append(self._report)
        table.runtime.close_listeners.append(self._close)
        referee.table_listeners.append(self._hear)
        self._report()

    def _report(self) -> None:
        """Tell the referee what has changed. The table calls this after every change."""
        if self._is_closed:
            return
        self._show_in_hall()
        peer = self._table.runtime.peer
        if peer is None or peer.me is None or peer.record.is_local or peer.node.failure:
            return
        position = position_of(peer)
        # `progress` changes with every move, so leave it out of the comparison. The referee needs a
        # report only when something else changes, such as whom the game waits for.
        summary = replace(position, progress=())
        if summary != self._reported:
            self._reported = summary
            self._referee.send(messages.Moved(self._game_id, position))
        self._pass_on_missed_chat(peer.plan.names)

    def _pass_on_missed_chat(self, names: list[str]) -> None:
        """Have the club keep this member's new lines of chat for the players who are away."""
        for line in self._table.chat_since(self._chat_lines_read):
            self._chat_lines_read = line.number
            seats = tuple(seat for seat, name in enumerate(names) if name in line.missed_by)
            if seats:
                self._referee.send(messages.KeepLine(self._game_id, line.text, seats))

    def _show_in_hall(self) -> None:
        """Tell the other members what this member is doing, and how to reach their table."""
        status = self._table.status
        lobby = status.lobby
        game = status.game
        if not status.network:
            self._referee.show("playing alone")
        elif self._table.runtime.node.offline:
            self._referee.show("away")
        elif lobby and lobby.hosting and lobby.rules:
            table = ClubTable(
                game=status.game_id,
                names=tuple(seat.name for seat in lobby.seats),
                size=lobby.size,
                preset=lobby.rules.preset,
                round=0,
                locked=lobby.rules.has_password,
                port=self._member,
                kept_for=tuple(seat.name for seat in lobby.seats if seat.absent),
            )
            self._referee.show("hosting", table, self._game_id)
        elif game and game.my_seats and not game.over:
            table = ClubTable(
                game=game.id,
                names=game.names,
                size=len(game.names),
                preset=game.rules.preset,
                round=game.history.round,
                locked=game.rules.has_password,
                port=self._member,
            )
            self._referee.show("playing", table, self._game_id)
        elif game and not game.my_seats:
            self._referee.show("watching")
        else:
            self._referee.show("at a table", game=self._game_id)

    def _hear(self, update: messages.TableUpdate) -> None:
        """Start a task that applies an update from the referee."""
        task = asyncio.create_task(self.apply(update))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def apply(self, update: messages.TableUpdate) -> None:
        """Act on what the referee has said, if it concerns this table."""
        if update.game != self._game_id:
            return
        runtime = self._table.runtime
        match update:
            case messages.CatchUp():
                await self._catch_up(update)
            case messages.KeptChat() if runtime.peer:
                names = runtime.peer.plan.names
                for line in update.lines:
                    runtime.node.chat.add_kept_line(line.seat, names[line.seat], line.text)
                runtime.changed()
            case messages.Stopped():
                runtime.node.failure = TableError(update.reason)
                runtime.changed()

    async def _catch_up(self, update: messages.CatchUp) -> None:
        """Read the moves and votes that absent players have saved, and add them to our game."""
        runtime = self._table.runtime
        # The referee has just read these files, so a failure is rare, and its next `CatchUp`
        # message makes up for one.
        with suppress(StorageError):
            copies = await asyncio.to_thread(read_copies, map(Path, update.records))
            peer = runtime.peer
            if peer is None or self._is_closed or peer.node.failure:
                return
            with runtime.command():
                catch_up(peer, copies.values(), update.notes)
                for member in update.members:
                    if member != self._member:
                        # A member's number is the "port" that names their Unix socket.
                        peer.node.add_candidate_address(Address(CLUB, member))

    def _close(self) -> None:
        self._is_closed = True
        self._referee.table_listeners.remove(self._hear)
        runtime = self._table.runtime
        if runtime.peer and runtime.folder and runtime.peer.me is None:
            shutil.rmtree(runtime.folder.path, ignore_errors=True)  # a watcher keeps no record
        if runtime.transport:
            self._referee.send(messages.StandUp(self._game_id))
