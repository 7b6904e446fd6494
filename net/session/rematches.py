"""Keeping track of which offers of a rematch still stand."""

import asyncio

from net.errors import TableError
from net.lan.browser import ask_table
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Rematch
from net.protocol.wire.address import Address

_MAX_OPENING_SECONDS = 5  # how long a rematch's lobby may take to open on a busy machine
_POLL_TIMEOUT_SECONDS = 1.5
POLL_INTERVAL_SECONDS = 1.0


def candidate_addresses_of(peer: Peer, player: int) -> list[Address]:
    """Return the addresses that a player has given, and then the one at which we first joined."""
    addresses = [*peer.presence.addresses(player), *peer.node.candidate_addresses[:1]]
    return list(dict.fromkeys(addresses))


class RematchOffers:
    """The offers of a rematch at one table.

    A player offers a rematch by sending a signed `Rematch` message and opening a new lobby. The
    other players still hold the message after that lobby has closed. So each lobby is polled, and
    an offer counts as withdrawn once its lobby has not answered for a few seconds.
    """

    def __init__(self, bind: str | None) -> None:
        self._bind = bind
        # Maps each player whose lobby is not answering to the time when it first failed to.
        self._silent_since: dict[int, float] = {}
        self._withdrawn: set[int] = set()  # the players whose offers count as withdrawn

    def current(self, peer: Peer) -> dict[int, Rematch]:
        """Return the offers that have not been withdrawn, by the players who made them."""
        offers = peer.gossip.claims_by_player(Rematch)
        return {player: offers[player] for player in offers if player not in self._withdrawn}

    async def poll(self, peer: Peer) -> None:
        """Check once whether the lobby of each other player's offer answers."""
        for player, offer in peer.gossip.claims_by_player(Rematch).items():
            if player == peer.me:
                continue
            addresses = candidate_addresses_of(peer, player)
            calls = [self._is_table_at(address, offer.game) for address in addresses]
            answers = await asyncio.gather(*calls)
            if any(answers):
                self._silent_since.pop(player, None)
                self._withdrawn.discard(player)
            else:
                self._note_silence(player)

    def _note_silence(self, player: int) -> None:
        now = asyncio.get_running_loop().time()
        self._silent_since.setdefault(player, now)
        if now - self._silent_since[player] > _MAX_OPENING_SECONDS:
            self._withdrawn.add(player)

    async def confirm(self, peer: Peer) -> dict[int, Rematch]:
        """Poll until each lobby has answered or been given up on, and return the offers left."""
        while True:
            await self.poll(peer)
            offers = self.current(peer)
            if not any(player in self._silent_since for player in offers):
                return offers
            await asyncio.sleep(POLL_INTERVAL_SECONDS)

    async def _is_table_at(self, address: Address, game: str) -> bool:
        try:
            listing = await ask_table(address, self._bind, _POLL_TIMEOUT_SECONDS)
        except TableError:
            return False
        return listing.info.game == game
