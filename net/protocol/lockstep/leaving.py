"""Leaving a game: giving up a seat for good, and checking that nothing is lost when we close.

"We" are this process and its player. A player leaves by signing a `Leave` note, a statement outside
the record (the game's move log) in which they promise to write no more entries.
"""

from net.errors import RefusedError
from net.protocol.lockstep.peer import Peer
from net.protocol.record.entry import Concession
from net.protocol.record.notes import Leave


def can_hand_over(peer: Peer) -> bool:
    """Tell whether another player is connected, who could run a bot for our seats if we leave."""
    return bool(peer.others & peer.presence.here)


def leave(peer: Peer, concede: bool) -> None:
    """Give up our seats for good: to a bot, or by conceding.

    Call it inside `with node.input(now):`, which lets the peer react to the change afterwards.

    Our note is saved whether or not anyone is connected. If we concede when the next entry is ours
    to write, the `Concession` entry is written too. Raises RefusedError while we are catching up
    after a restart, because we cannot yet know which entry was our last.
    """
    if not peer.seated or peer.me in peer.gossip.claims_by_player(Leave):
        return
    if peer.catching_up:
        raise RefusedError("Wait until you have caught up with the others.")
    record = peer.record
    peer.write_due_entries()
    if concede and peer.may_write and record.living_seats_of(peer.me):
        # The note promises that we write nothing after the `Concession` entry that will hold it.
        note = Leave(length=record.length + 1, epochs=record.epochs, concede=concede)
        signed_note = peer.gossip.sign(note)
        # Save the entry before the note. If a crash left only the note, the others would wait for
        # an entry that we, having left, would never write.
        peer.write(Concession(signed_note.signed))
        peer.gossip.publish(signed_note)
    else:
        peer.gossip.post(Leave(length=record.length, epochs=record.epochs, concede=concede))


def is_no_longer_needed(peer: Peer) -> bool:
    """Tell whether the game will never need this process again.

    That is so for a watcher. For a player who has left, it is so once someone who stays has saved
    the `Leave` note and all of our entries.
    """
    if peer.me is None:  # a watcher
        return True
    if peer.seated:
        return False
    if not peer.others:
        return True
    if peer.record.keepers.has_left(peer.me):
        return not _holds_only_copy_of_last_entry(peer)
    return _someone_has_saved_our_leave(peer, peer.me)


def _holds_only_copy_of_last_entry(peer: Peer) -> bool:
    """Tell whether we wrote the last entry, such as our concession, and nobody else has it yet."""
    wrote_last_entry = peer.record.authors[-1] == peer.me
    return wrote_last_entry and players_lacking_last_entry(peer) == peer.others


def _someone_has_saved_our_leave(peer: Peer, me: int) -> bool:
    """Tell whether a player who stays has saved our `Leave` note, and the entries before it."""
    our_leave = peer.gossip.claims_by_player(Leave)[me]
    for player in peer.others:
        has_our_note = peer.record.terms.keys[player] in peer.gossip.leave_saved_by
        if has_our_note and _is_known_to_hold(peer, player, our_leave.length):
            return True
    return False


def players_lacking_last_entry(peer: Peer) -> set[int]:
    """Return the other players who are not known to hold the last entry of our record."""
    length = peer.record.length
    return {player for player in peer.others if not _is_known_to_hold(peer, player, length)}


def players_to_wait_for(peer: Peer) -> set[int]:
    """Return the players who lack our last entry, except any who is away and played by a bot."""
    replaced = peer.record.keepers.absent.keys() - peer.presence.here
    return players_lacking_last_entry(peer) - replaced


def owes_a_watcher(peer: Peer) -> bool:
    """Tell whether we have entries that we have not yet sent to one of our watchers.

    Watchers acknowledge nothing, so we cannot know what they have received.
    """
    if peer.me is None:
        return False
    for link in peer.node.open_links():
        sent_count = link.next_entry or 0
        if not peer.has_seat(link.key) and sent_count < peer.record.length:
            return True
    return False


def _is_known_to_hold(peer: Peer, player: int, length: int) -> bool:
    return player in peer.agreed_lengths and peer.agreed_lengths[player] >= length
