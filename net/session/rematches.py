"""Which offers of a rematch still stand. An offer is a note, and outlives whoever made it."""

import asyncio
from collections import Counter
from contextlib import suppress

from net.errors import TableError
from net.lan.browser import ask_table
from net.protocol.lockstep.peer import Peer
from net.protocol.record.notes import Rematch
from net.protocol.wire.address import Address

_MOST_MISSES = 3  # a second apart: the new lobby takes a moment to open


def leads_to(peer: Peer, player: int) -> list[Address]:
    return list(dict.fromkeys([*peer.presence.addresses(player), *peer.node.leads[:1]]))


class Rematches:
    def __init__(self, bind: str | None) -> None:
        self._bind = bind
        self._misses: Counter[int] = Counter()  # by player: calls that found no lobby

    def open_in(self, peer: Peer) -> dict[int, Rematch]:
        offers = peer.gossip.claims(Rematch).items()
        return {player: offer for player, offer in offers if self._misses[player] < _MOST_MISSES}

    async def call_each(self, peer: Peer) -> None:
        for player, offer in peer.gossip.claims(Rematch).items():
            if player != peer.me:
                calls = (self._answers(lead, offer.game) for lead in leads_to(peer, player))
                found = any(await asyncio.gather(*calls))
                self._misses[player] = 0 if found else self._misses[player] + 1

    async def confirmed(self, peer: Peer) -> dict[int, Rematch]:
        """The offers, once each has either answered or been given up on."""
        while True:
            await self.call_each(peer)
            offers = self.open_in(peer)
            if not any(self._misses[player] for player in offers):
                return offers
            await asyncio.sleep(1)

    async def _answers(self, address: Address, game: str) -> bool:
        with suppress(TableError):
            return (await ask_table(address, self._bind, 1.5)).info.game == game
        return False
