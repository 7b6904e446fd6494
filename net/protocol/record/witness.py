"""The rule for when a finished game's hands may be shown.

A player who is out of their rival's reach can end the game in their own record alone, by
conceding. If that opened every hand, they could look, put a backup of their files in its place,
and play on. So an end must be *witnessed*: a second player holds it, or no other is still playing.
"""

from collections.abc import Set

from net.protocol.record.chain import Record


def is_witnessed(record: Record, holders: Set[int], staying: Set[int]) -> bool:
    """Tell whether a game has ended for more than the player who wrote its last entry.

    `holders` are the players known to hold that entry, and `staying` those who have not left.
    """
    if not record.state.winners:
        return False
    last_writer = record.authors[-1]
    other_holders = holders - {last_writer}
    others_staying = staying - {last_writer}
    return bool(other_holders) or not others_staying
