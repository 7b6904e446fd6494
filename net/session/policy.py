"""The behaviour that differs between a table on a LAN and a table at a club."""

from net.protocol.lockstep import absence
from net.protocol.lockstep.peer import Peer
from net.protocol.record.header import Plan, new_game_id


class TablePolicy:
    """The policy of a table on a LAN. A club has a subclass."""

    on_lan = True  # whether the table is announced by mDNS, and its address is shown
    # Whether the players' cards stay hidden after the game until another player is known to have
    # the final move. `net/protocol/record/witness.py` says why.
    needs_witness = True

    def new_game_id(self) -> str:
        """Return an id for a new game."""
        return new_game_id()

    def may_vote(self, peer: Peer) -> bool:
        """Return whether our player may vote for a bot to replace the absent, awaited player."""
        return absence.may_vote(peer)

    def rating_note(self, plan: Plan) -> str:
        """Return a sentence that says whether this game is rated, or "" outside a club."""
        return ""
