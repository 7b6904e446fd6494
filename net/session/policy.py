"""The behaviour that differs between a table on a LAN and a table at a club."""

from net.protocol.lockstep import absence
from net.protocol.lockstep.peer import Peer
from net.protocol.record.header import Plan, new_game_id


class TablePolicy:
    """The policy of a table on a LAN. A club has a subclass."""

    on_lan = True  # it is announced by mDNS, and friends may be told its address
    needs_witness = True  # hands open only once another player has the end; see `witness.py`

    def new_game_id(self) -> str:
        """Return an id for a new game."""
        return new_game_id()

    def may_vote(self, peer: Peer) -> bool:
        """Tell whether our player may now agree to a stand-in for the awaited player."""
        return absence.may_vote(peer)

    def rating_note(self, plan: Plan) -> str:
        """Say whether a game on these terms is rated. Return "" where there is no ladder."""
        return ""
