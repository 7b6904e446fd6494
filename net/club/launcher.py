"""A member's way to a table. They are an ordinary player, but for where their sockets are."""

import asyncio
import math
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from net import limits
from net.club import ladder, seats
from net.club.members import Club, Member
from net.club.presence import ClubTable, Presence, Visitor
from net.club.seats import Seats, Unfinished
from net.errors import RefusedError, StorageError, TableError
from net.lan.private import CLUB
from net.protocol.lockstep import leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Saved
from net.protocol.wire.address import Address
from net.session import AutoplayConfig, Home, LanConfig, Launcher, Summary, Table
from net.session.runtime import Runtime, now
from net.storage.files import reported
from net.storage.seat import SeatFolder

_PATIENCE_SECONDS = limits.CLUB_PATIENCE_DAYS * 24 * 3600


class _MembersHome(Home):
    def check_writable(self) -> None:
        """New games stop while there is still room to finish those that have begun."""
        super().check_writable()
        if shutil.disk_usage(self.games).free < limits.CLUB_SPARE_BYTES:
            raise StorageError("The club's disk is nearly full, so no new game can start.")
        if len(self.unfinished()) >= limits.CLUB_UNFINISHED:
            raise TableError(f"You have {limits.CLUB_UNFINISHED} unfinished games: end one first.")
        if len(self.folders()) >= limits.CLUB_GAMES:
            raise TableError(f"You have {limits.CLUB_GAMES} games here: delete one first.")


@dataclass(kw_only=True)
class ClubLauncher(Launcher):
    club: Club
    member: Member
    presence: Presence
    tables: list[Table] = field(default_factory=list)  # since the member was last in the hall
    _entered: set[str] = field(default_factory=set)
    _known: dict[Path, tuple[Seats, list[int], Unfinished | None]] = field(default_factory=dict)

    @classmethod
    def of(cls, club: Club, member: Member, autoplay: AutoplayConfig) -> Self:
        home, lan = _MembersHome(club.home_of(member.number).data), LanConfig(CLUB, member.number)
        return cls(
            member.name, home, autoplay, lan, club=club, member=member, presence=Presence(club)
        )

    # ---- At a table

    async def _open(self, runtime: Runtime) -> Table:
        table = await super()._open(runtime)
        self.put_away()  # at a rematch, they have seen how the last game ended
        self.tables.append(table)
        table.listeners.append(lambda: self._follow(table))
        self._follow(table)
        return table

    def show(self, doing: str, table: ClubTable | None = None) -> None:
        self.presence.show(Visitor(self.member.number, self.member.name, doing, table))

    def _follow(self, table: Table) -> None:
        status, peer, folder = table.status, table.runtime.peer, table.runtime.folder
        lobby, game, port = status.lobby, status.game, self.member.number
        if not status.network:
            self.show("playing alone")
        elif table.runtime.node.offline:
            self.show("away")
        elif lobby and lobby.hosting and lobby.rules:
            names, rules = [seat.name for seat in lobby.seats], lobby.rules
            about = names, lobby.size, rules.preset, 0, rules.has_password
            self.show("hosting", ClubTable(status.game_id, *about, port))
        elif game and game.my_seats and not game.over:
            rules, names = game.rules, list(game.names)
            about = names, len(names), rules.preset, game.history.round, rules.has_password
            self.show("playing", ClubTable(game.id, *about, port))
        else:
            self.show("watching" if game and not game.my_seats else "at a table")
        if peer and folder and peer.settled and peer.me is not None and not peer.record.is_local:
            with suppress(StorageError):  # the hall tries again
                self._enter_result(folder.record, peer.record)

    def _enter_result(self, path: Path, record: Record) -> None:
        if (game := record.plan.game) not in self._entered:
            with reported("read", path):
                data = path.read_bytes()
            ladder.enter_result(self.club, game, Seats(self.club, game).owners(record.terms), data)
            self._entered.add(game)

    def put_away(self) -> None:
        """Only once they move on is it certain that the member saw how their games ended."""
        while self.tables:
            runtime = self.tables.pop().runtime
            if runtime.peer and runtime.folder and runtime.peer.me is None:
                shutil.rmtree(runtime.folder.path, ignore_errors=True)
            elif runtime.folder and runtime.folder.game in self._entered:
                runtime.folder.mark_done()

    # ---- Games with other members

    def unfinished(self) -> list[Unfinished]:
        """It may read many records, so call it in a thread."""
        folders = (SeatFolder(Path(path)) for path in self.home.folders())
        found = [self._standing(folder) for folder in folders if not folder.done]
        return sorted(filter(None, found), key=lambda game: not game.waits_for_us)

    def _standing(self, folder: SeatFolder) -> Unfinished | None:
        table, sizes, known = self._known.get(folder.path) or (
            Seats(self.club, folder.game),
            [],
            None,
        )
        with suppress(OSError, StorageError):  # My games says what is wrong with it
            if (sizes_now := table.sizes()) != sizes:
                sizes, known, copies = sizes_now, None, table.copies()
                path, furthest = next(iter(copies.items()), (None, None))
                if path and furthest and not furthest.record.is_local:
                    known = seats.standing_of(folder, list(copies.values()))
                    if seats.is_final(furthest):
                        self._enter_result(path, furthest.record)
        self._known[folder.path] = table, sizes, known
        return known

    async def resume(self, folder: SeatFolder, lead: Address | None = None) -> Table:
        game = Seats(self.club, folder.game)
        found = await asyncio.to_thread(game.copies)
        copies = list(found.values())
        if copies and folder.record not in found:
            with reported("mend", folder.record):
                seats.start_again(folder, copies[0])
        table = await super().resume(folder)
        if (peer := table.runtime.peer) and not peer.record.is_local:
            with table.runtime.command():
                seats.catch_up(peer, copies)
                for number in set(game.owners(peer.record.terms)) - {0, self.member.number}:
                    peer.node.add_lead(Address(CLUB, number))
        return table

    async def concede_for_the_absent(self, table: Table) -> None:
        """For each who holds up the game. Raises RefusedError if it is too soon."""
        peer, game = table.runtime.peer, Seats(self.club, table.status.game_id)
        assert peer is not None
        copies = await asyncio.to_thread(game.copies)
        owners = dict(zip(peer.plan.names, game.owners(peer.record.terms), strict=True))
        days = {name: self._days_to_wait(owners[name], copies) for name in table.game.missing}
        if days and min(days.values()):
            name = min(days, key=days.__getitem__)
            raise RefusedError(
                f"You can have the club concede for {name} after {limits.CLUB_PATIENCE_DAYS} days "
                f"of waiting: {days[name]} to go."
            )
        try:
            for name in (name for name in days if not days[name]):
                self._concede(game.folder_of(owners[name]), name, copies)
        except TableError as error:
            raise RefusedError(str(error)) from None
        conceded = await asyncio.to_thread(game.copies)
        with table.runtime.command():
            seats.catch_up(peer, list(conceded.values()))

    def _days_to_wait(self, number: int, copies: dict[Path, Saved]) -> int:
        """Coming to the club, but not to this game, does not put it off."""
        if not self.club.is_member(number):
            return 0
        since = min(self.club.last_visit(number) or time.time(), seats.last_move(copies))
        return max(0, math.ceil((since + _PATIENCE_SECONDS - time.time()) / (24 * 3600)))

    def _concede(self, folder: SeatFolder, name: str, copies: dict[Path, Saved]) -> None:
        """Sit in their seat for a moment, with no links, and leave it as they would."""
        if folder.in_use:
            raise RefusedError(f"{name} has just come back.")
        if folder.record not in copies:
            seats.start_again(folder, next(iter(copies.values())))
        key, saved = folder.key(), folder.take()
        assert saved is not None
        node = self._restore(key, folder, saved)
        peer = node.stage
        assert isinstance(peer, Peer)
        with node.input(now()):
            seats.catch_up(peer, list(copies.values()))
            if not peer.record.state.winners:
                leaving.leave(peer, concede=True)
        folder.release()
        if node.failure:
            raise node.failure

    def check_may_delete(self, game: Summary) -> None:
        """The club must have entered the result, which takes every seat's folder."""
        copies = Seats(self.club, game.game).copies().values()
        is_shared = any(not saved.record.is_local for saved in copies)
        if is_shared and not (game.desynced or ladder.has_result(self.club, game.game)):
            raise TableError(
                "A game with other members stays until it is over. You can concede it."
            )
