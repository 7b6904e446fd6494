"""Conceding a saved network game without sitting down to it, so that its seat can be deleted."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from net.errors import SeatTakenError, TableError
from net.protocol.lockstep import leaving
from net.protocol.lockstep.peer import Peer
from net.session.autoplay import AutoplayConfig
from net.session.launcher import Launcher
from net.session.table import Table
from net.storage.summary import GameSummary

_MAX_SEARCH_SECONDS = 4
_MAX_DELIVERY_SECONDS = 5


class Withdrawal:
    """A seat that is open only so that its player can give it up. `open_withdrawal` makes one."""

    def __init__(self, game: GameSummary, table: Table | None) -> None:
        self._game = game
        self._table = table  # None if the seat has no table to tell, or cannot be opened

    @property
    def _peer(self) -> Peer | None:
        return self._table.runtime.peer if self._table else None

    @property
    def rivals(self) -> list[str]:
        """The players who would be left waiting if the seat vanished now."""
        peer = self._peer
        if peer is None:
            return _remote_player_names(self._game)
        if _can_vanish(peer):
            return []
        waiting = peer.others if peer.record.state.winners else peer.rivals
        return [peer.record.name_of(player) for player in sorted(waiting)]

    @property
    def can_tell_a_rival(self) -> bool:
        """Whether another player is here to take the concession."""
        peer = self._peer
        if peer is None or peer.node.failure:
            return False
        return leaving.can_hand_over(peer) and not peer.catching_up

    async def look_for_players(self) -> None:
        """Wait a few seconds at most for another player to connect."""
        await self._until(lambda: self.can_tell_a_rival or not self.rivals, _MAX_SEARCH_SECONDS)

    async def concede(self) -> bool:
        """Concede if anyone is here. Return whether another player has saved the concession."""
        peer = self._peer
        if self._table is None or peer is None or not self.can_tell_a_rival:
            return False
        if not peer.record.state.winners:
            with self._table.runtime.command():
                has_colony = bool(peer.record.living_seats_of(peer.me))
                leaving.leave(peer, concede=has_colony)
        return await self._until(lambda: _can_vanish(peer), _MAX_DELIVERY_SECONDS)

    async def _until(self, ready: Callable[[], bool], seconds: float) -> bool:
        """Wait as `Table.until` does, but return False if the table has failed.

        A full disk, say, must not stop a player from deleting a game.
        """
        if self._table is None:
            return False
        try:
            return await self._table.until(ready, seconds)
        except SeatTakenError:
            raise
        except TableError:
            return False


def _can_vanish(peer: Peer) -> bool:
    """Return whether the others can do without this seat: they have the end, or our leaving."""
    if not peer.record.state.winners:
        return leaving.is_no_longer_needed(peer)
    return not peer.others or leaving.players_lacking_last_entry(peer) != peer.others


def _remote_player_names(game: GameSummary) -> list[str]:
    """Return the names at other terminals, if the game may still need this seat."""
    has_left = game.winners is None and game.folder.done
    if game.read_error or game.hands_open or has_left:
        return []
    others = (seat for seat in range(len(game.names)) if seat not in game.seats)
    return [game.names[seat] for seat in others if not game.bots[seat]]


@asynccontextmanager
async def open_withdrawal(launcher: Launcher, game: GameSummary) -> AsyncIterator[Withdrawal]:
    """Resume a seat with no bots or timer, and look for its rivals. Close it again afterwards.

    A game is not opened if it is local, or a rival has its end.
    Raises SeatTakenError if the seat is in use elsewhere.
    """
    table = None
    if _remote_player_names(game):
        folder = game.folder
        paused_launcher = replace(launcher, autoplay=AutoplayConfig(paused=True))
        try:
            table = await paused_launcher.resume(folder)
        except TableError:
            folder.release()
    try:
        withdrawal = Withdrawal(game, table)
        await withdrawal.look_for_players()
        yield withdrawal
    finally:
        if table:
            await table.close()
