"""Opens tables for a club member, and reports each game to the club's referee.

The referee runs in the club's own process, and tracks deadlines and results. While a member does
not have a game open, the referee may write to their copy of it. So the launcher sends `SitDown`
before it opens a game, and `StandUp` is sent when the game is closed.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from net import limits
from net.club import messages
from net.club.client import RefereeClient
from net.club.copies import furthest, read_copies
from net.club.games import ClubGame, Games
from net.club.members import Club, Member
from net.club.messages import GameState, MyGame
from net.club.month import Month
from net.club.policy import ClubPolicy
from net.club.reporter import TableReporter
from net.errors import RefusedError, StorageError, TableError
from net.lan.unix_sockets import CLUB
from net.protocol.links.messages import Purpose
from net.protocol.wire.address import Address
from net.session import AutoplayConfig, History, Home, LanConfig, Launcher, Replay, Table
from net.session.runtime import Runtime
from net.storage.seat import SeatFolder


class _MembersHome(Home):
    """A member's folder, with the club's limits on what it may hold."""

    def check_writable(self) -> None:
        """Stop new games while there is still room to finish those that have begun."""
        super().check_writable()
        if shutil.disk_usage(self.games).free < limits.MIN_CLUB_FREE_BYTES:
            raise StorageError("The club's disk is nearly full, so no new game can start.")
        if len(self.unfinished()) >= limits.MAX_CLUB_UNFINISHED:
            raise TableError(
                f"You have {limits.MAX_CLUB_UNFINISHED} unfinished games: end one first."
            )
        if len(self.folders()) >= limits.MAX_CLUB_GAMES:
            raise TableError(f"You have {limits.MAX_CLUB_GAMES} games here: delete one first.")


@dataclass(kw_only=True)
class ClubLauncher(Launcher):
    """Opens tables for one member. Connect its `referee` first, with `async with`."""

    club: Club
    member: Member
    referee: RefereeClient
    # The tables opened since the member was last in the hall, the club's main screen.
    tables: list[Table] = field(default_factory=list)
    _reporters: dict[Table, TableReporter] = field(default_factory=dict)

    @classmethod
    def for_member(cls, club: Club, member: Member, autoplay: AutoplayConfig) -> Self:
        """Return a launcher that uses this member's name, home folder and socket."""
        return cls(
            name=member.name,
            home=_MembersHome(club.home_of(member.number).data),
            autoplay=autoplay,
            # A club's tables use Unix sockets, named after a "port" that is the member's number.
            lan=LanConfig(bind=CLUB, port=member.number, policy=ClubPolicy(club)),
            club=club,
            member=member,
            referee=RefereeClient(club, member),
        )

    # ---- Opening and closing tables

    async def _open(self, runtime: Runtime) -> Table:
        game_id = runtime.node.stage.game
        self.forget_closed_tables()  # at a rematch, the member has seen how the last game ended
        is_player = runtime.node.me.purpose is Purpose.PLAY
        if runtime.transport and is_player and not runtime.resumed:
            await self.referee.ask(messages.SitDown(game_id))
        table = await super()._open(runtime)
        self.tables.append(table)
        self._reporters[table] = TableReporter(table, self.referee, self.member.number)
        return table

    async def resume(self, folder: SeatFolder, address: Address | None = None) -> Table:
        """Resume a game, after the referee has brought the member's copy of it up to date."""
        # The referee's updates arrive before the table exists, so collect them to apply later.
        updates: list[messages.TableUpdate] = []
        self.referee.table_listeners.append(updates.append)
        try:
            await self.referee.ask(messages.SitDown(folder.game))
            table = await super().resume(folder)
        except BaseException:
            self.referee.send(messages.StandUp(folder.game))
            raise
        finally:
            self.referee.table_listeners.remove(updates.append)
        if not table.status.network:  # a local game, whose reporter will send no `StandUp`
            self.referee.send(messages.StandUp(folder.game))
        for update in updates:
            await self._reporters[table].apply(update)
        return table

    async def open_game(self, game: MyGame) -> Table:
        """Resume a game from the member's list of games."""
        return await self.resume(SeatFolder(Path(game.folder)))

    def forget_closed_tables(self) -> None:
        """Forget the closed tables, and tell the referee which games' ends the member has seen.

        Call it once the member has moved on from those tables. Until then, their connection could
        drop before the result is shown.
        """
        while self.tables:
            table = self.tables.pop()
            del self._reporters[table]
            game = table.status.game
            if game and game.over and game.my_seats and table.status.network:
                self.referee.send(messages.SawEnd(game.id))

    # ---- Asking the referee. Each raises RefusedError, with the reason, if it is not possible.

    async def claim(self, game_id: str) -> None:
        """Have the club concede for the member whom a game waits for, if their time is up."""
        await self.referee.ask(messages.Claim(game_id))

    async def resign(self, game_id: str) -> None:
        """Concede a game without opening it."""
        await self.referee.ask(messages.Resign(game_id))

    async def set_ssh_key_enrolled(self, fingerprint: str, enrolled: bool) -> None:
        """Allow an SSH key to log in as this member, or stop allowing it."""
        await self.referee.ask(messages.SetKey(fingerprint, enrolled))

    async def set_standing_orders(self, enabled: bool) -> None:
        """Have the club answer attacks and offers while the member is away, or have them wait."""
        await self.referee.ask(messages.SetStandingOrders(enabled))

    async def challenge(self, names: Sequence[str], preset: str, days_per_move: int) -> None:
        """Invite the members who have these names to a slow game."""
        self.home.check_writable()
        await self.referee.ask(messages.SendChallenge(tuple(names), preset, days_per_move))

    async def offer_rematch(self, game_id: str) -> None:
        """Challenge a finished game's members to another, or accept if one of them has done so."""
        self.home.check_writable()
        await self.referee.ask(messages.OfferRematch(game_id))

    async def accept_challenge(self, game_id: str) -> None:
        """Accept a challenge. If nobody else has to, its game has begun when this returns."""
        self.home.check_writable()
        await self.referee.ask(messages.AcceptChallenge(game_id))

    async def call_off_challenge(self, game_id: str) -> None:
        """Decline a challenge, or withdraw from it."""
        await self.referee.ask(messages.CallOffChallenge(game_id))

    async def say(self, text: str) -> None:
        """Add a line to the hall's chat."""
        await self.referee.ask(messages.Say(text))

    async def dismiss(self, game_id: str) -> None:
        """Take a finished game off the member's list, and stop the club restoring its files."""
        await self.referee.ask(messages.SawEnd(game_id))

    # ---- Reading the club's database

    def rivals_now(self) -> set[int]:
        """Return the numbers of the members with whom this one has a game in progress."""
        games = Games(self.club).open_for(self.member.number)
        return self._rivals_in([game for game in games if game.result is None])

    def rivals_this_month(self) -> set[int]:
        """Return the numbers of the members with whom this one has finished a game this month."""
        month = Month.current()
        return self._rivals_in(Games(self.club).ended_between(month.start, month.plus(1).start))

    def _rivals_in(self, games: list[ClubGame]) -> set[int]:
        own_games = [game for game in games if game.seat_of(self.member.number)]
        members = {seat.member for game in own_games for seat in game.seats if seat.member}
        return members - {self.member.number}

    def next_move(self, other_than: str) -> MyGame | None:
        """Return the most urgent game that waits for the member's move, apart from this one."""
        for game in self.referee.games:
            if game.state is GameState.YOUR_MOVE and game.game != other_than:
                return game
        return None

    def replay_of(self, game_id: str) -> Replay:
        """Return any game between members, with its hands hidden until it has ended."""
        games = Games(self.club)
        game = games.get(game_id)
        if game is None:
            raise RefusedError("That game is no longer here.")
        if game.locked and game.seat_of(self.member.number) is None:
            raise RefusedError("That game has a password, so only its players can replay it.")
        if game.result and game.result.note:
            raise RefusedError(game.result.note)
        paths = [games.result_path(game)]
        if game.result is None:
            paths = [games.folder_of(game, seat).record for seat in game.players]
        copies = read_copies(paths, game.digest)
        if not copies:
            raise RefusedError("That game's record is lost.")
        open_seats = [seat.number for seat in game.seats] if game.result else []
        return Replay(History.of(furthest(copies).record), open_seats, torn=False)

    def needs_challenge_for_rematch(self, table: Table) -> bool:
        """Tell whether a finished game's rematch must be a challenge, and cannot be a lobby.

        It must if the game was a slow one, or if one of its members has left or been renamed.
        """
        status = table.game
        game = Games(self.club).get(status.id)
        if game is None or not status.my_seats:
            return False
        if game.slow or tuple(seat.name for seat in game.seats) != status.names:
            return True
        if status.rematch_host:
            return False
        present = {visitor.name for visitor in self.referee.visitors if visitor.game == game.id}
        return any(seat.name not in present for seat in game.players)

    def ssh_keys(self) -> tuple[str, ...]:
        """List the fingerprints of the keys that let this member in."""
        member = self.club.numbered(self.member.number)
        return member.keys if member else ()

    def is_in_progress(self, game_id: str) -> bool:
        """Tell whether this is a game between members that has no result yet."""
        game = Games(self.club).get(game_id)
        return game is not None and game.result is None

    def is_playing(self, game_id: str) -> bool:
        """Tell whether this member's colony is still in a game between members."""
        game = Games(self.club).get(game_id)
        seat = game.seat_of(self.member.number) if game else None
        return seat is not None and seat.playing
