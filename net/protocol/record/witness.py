"""The rule for when a finished game's hands may be shown.

A player who is disconnected can concede, which ends the game in their own record (move log) only.
If that showed every hand, they could look, restore a backup of their files, and play on. So hands
are shown only once the end is *witnessed*: a second player holds the last entry, or every other
player has left.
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
