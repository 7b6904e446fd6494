"""Whose hand this terminal may show."""

from anthill.view import NOBODY, View
from net.protocol.lockstep.peer import Peer
from net.session.table import Table


class Curtain:
    """On a shared keyboard, a hand shows only once its owner has lifted the curtain."""

    def __init__(self, table: Table, peer: Peer) -> None:
        self._table, self._peer = table, peer
        seats = peer.record.seats_of(peer.me)
        self.shared = len(seats) > 1
        self.seat = seats[0] if len(seats) == 1 else NOBODY
        self._decision: object = None

    def follow(self) -> bool:
        """Whether the decision at this terminal has changed. It falls if that is another seat's."""
        deciding = self._table.deciding
        decision = None if deciding is None else self._peer.decision
        changed, self._decision = decision != self._decision, decision
        if deciding not in (None, self.seat):
            self.seat = NOBODY
        return changed

    def lift(self, seat: int) -> None:
        self.seat = seat

    def view(self) -> View:
        return self._peer.record.game.view(self.seat)
