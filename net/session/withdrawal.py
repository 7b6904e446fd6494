"""Concedes a saved network game without showing it, so that its folder can be deleted.

If a player simply deleted an unfinished game, the others would wait for them for ever. So the game
is first resumed in the background, to send them a `Leave` note: a signed statement that the player
has given up their seat.
"""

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

_MAX_SEARCH_SECONDS = 4  # how long to wait for another player to connect
_MAX_DELIVERY_SECONDS = 5  # how long to wait for another player to save the concession


class Withdrawal:
    """A game that is resumed only so that its player can concede. `open_withdrawal` makes one."""

    def __init__(self, game: GameSummary, table: Table | None) -> None:
        self._game = game
        self._table = table  # None if no other player needs to be told, or resuming failed

    @property
    def _peer(self) -> Peer | None:
        return self._table.runtime.peer if self._table else None

    @property
    def waiting_player_names(self) -> list[str]:
        """The names of the players who would be left waiting if the game were deleted now."""
        peer = self._peer
        if peer is None:
            return _remote_player_names(self._game)
        if _can_vanish(peer):
            return []
        waiting = peer.others if peer.record.state.winners else peer.rivals
        return [peer.record.name_of(player) for player in sorted(waiting)]

    @property
    def can_tell_a_rival(self) -> bool:
        """Whether another player is connected, and the concession can be sent to them now."""
        peer = self._peer
        if peer is None or peer.node.failure:
            return False
        return leaving.can_hand_over(peer) and not peer.catching_up

    async def look_for_players(self) -> None:
        """Wait a few seconds at most for another player to connect."""
        await self._until(
            lambda: self.can_tell_a_rival or not self.waiting_player_names, _MAX_SEARCH_SECONDS
        )

    async def concede(self) -> bool:
        """Concede if another player is connected. Return whether one has saved the concession."""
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
    """Return whether the game can be deleted without leaving anyone waiting.

    It can once another player has saved the final entry or our `Leave` note, or no other player
    remains.
    """
    if not peer.record.state.winners:
        return leaving.is_no_longer_needed(peer)
    return not peer.others or leaving.players_lacking_last_entry(peer) != peer.others


def _remote_player_names(game: GameSummary) -> list[str]:
    """Return the names of the people at other terminals, or [] if none can be waiting for us."""
    has_left = game.winners is None and game.folder.done
    if game.read_error or game.hands_open or has_left:
        return []
    others = (seat for seat in range(len(game.names)) if seat not in game.seats)
    return [game.names[seat] for seat in others if not game.bots[seat]]


@asynccontextmanager
async def open_withdrawal(launcher: Launcher, game: GameSummary) -> AsyncIterator[Withdrawal]:
    """Resume a game with no bots or timer, look for its other players, and close it on exit.

    The game is not resumed if it is local or unreadable, if our player has already left it, or if
    another player is known to have its final move. Raises SeatTakenError if another process has the
    seat.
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
