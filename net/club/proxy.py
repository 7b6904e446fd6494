"""Updates the saved games of absent members, and signs for them.

The club holds every player's secret key, so it can briefly open a game as an absent member. A
`Proxy` is an ordinary `Peer` with no connections. It reads the other players' moves from their
copies of the game's *record*, the log of signed entries. It then writes whatever the member's own
process would: a rival's concession, the handover of a seat to a bot, or that the result is final.

A *note* is a signed statement outside the record: a `Check` says how much of the record a player
holds, a `Vote` agrees that a bot should replace an absent player, and a `Leave` gives up a seat.
"""

from collections.abc import Sequence
from contextlib import suppress

from anthill.actions import Accept, Action, Ask, Call
from anthill.bots.proposals import propose
from net.club.copies import Copies, catch_up, offline_peer
from net.club.games import ClubSeat
from net.errors import StorageError
from net.protocol.lockstep import leaving
from net.protocol.record.file_format import Opening, SavedRecord
from net.protocol.record.header import Header
from net.protocol.record.notes import Check, Leave, Vote
from net.protocol.record.standing_orders import standing_answer
from net.protocol.wire.keys import Key, Signed
from net.storage.files import wrap_os_errors
from net.storage.seat import SeatFolder

# The most rounds that `exchange` runs. One step can lead to another, as a vote leads to a bot
# taking over a seat and then to a concession, and each may need a round of its own.
_MAX_EXCHANGES = 12
_MAX_CLOSING_MOVES = 200  # the most moves to play in ending a game that has only bots left


def key_for(seat: ClubSeat, folder: SeatFolder) -> Key | None:
    """Return a seat's key, from the club's copy or else from its folder; None if it is lost."""
    if seat.secret_key:
        return Key(seat.secret_key)
    with suppress(StorageError):
        key = folder.key()
        if key.public == seat.public_key:
            return key
    return None


def repair(folder: SeatFolder, key: Key, header: Header, copies: Copies) -> None:
    """Restore a seat's key if it is lost, and replace an unusable record with an empty one."""
    try:
        key_is_sound = folder.key().public == key.public
    except StorageError:
        key_is_sound = False
    if not key_is_sound:
        folder.save_key(key)
    own_copy = copies.get(folder.record)
    if own_copy is None or own_copy.owner != key.public:
        with wrap_os_errors("set aside", folder.record), suppress(FileNotFoundError):
            folder.record.replace(folder.record.with_suffix(".damaged"))
        folder.take()
        folder.append([Opening(header, key.public)])


class Proxy:
    """Plays as one absent member in one game. Close it after use.

    Creating it takes over the seat's folder, so any other process that was writing there must stop.
    """

    def __init__(self, folder: SeatFolder, key: Key) -> None:
        saved = folder.take()
        if saved is None:
            raise StorageError(f"Cannot open {folder.record}: it has just been deleted.")
        self.folder = folder
        self._saved = saved
        self._peer = offline_peer(folder, key, saved)
        self._node = self._peer.node

    def close(self) -> None:
        self.folder.release()

    def copy(self) -> SavedRecord:
        """Return the seat's record as it now stands."""
        peer = self._peer
        leaves = [
            peer.gossip.latest(player, Leave)[1] for player in peer.gossip.claims_by_player(Leave)
        ]
        promises = list(dict.fromkeys([*self._saved.promises, *leaves]))
        return self._saved._replace(record=peer.record, promises=promises, settled=peer.settled)

    def notes(self) -> list[Signed]:
        """Return the member's latest `Check` and `Vote` notes, for the other players.

        Other kinds of note are left out, since they would suggest that the member is connected.
        """
        gossip = self._peer.gossip
        player = self._peer.me
        assert player is not None
        kinds = [kind for kind in (Check, Vote) if player in gossip.claims_by_player(kind)]
        return [gossip.latest(player, kind)[1] for kind in kinds]

    def catch_up(self, copies: Copies, notes: Sequence[Signed]) -> None:
        """Take in the other copies' entries and these notes, and write any entries now due."""
        with self._node.input(0):
            catch_up(self._peer, copies.values(), notes)
        self._check()
        # If the result is final, allow every hand to be shown. There is no need to wait for another
        # player to have it too, since a member cannot restore a backup and play on.
        self._peer.mark_witnessed()

    def concede(self) -> None:
        """Concede for the member, unless the game has ended."""
        if not self._peer.record.state.winners:
            with self._node.input(0):
                leaving.leave(self._peer, concede=True)
            self._check()

    def follow_standing_orders(self) -> None:
        """Answer the attack or the trade offer that awaits the member, if one does."""
        peer = self._peer
        record = peer.record
        if peer.may_write and record.is_asked_to_answer(peer.me):
            answer = standing_answer(record.game.view(record.state.asked))
            with self._node.input(0):
                peer.write(answer, is_standing_order=True)
            self._check()

    def retire_if_out(self) -> None:
        """If the member is eliminated, leave the game, or end it if only bots remain."""
        peer = self._peer
        record = peer.record
        owners_alive = {record.keepers.owners[seat] for seat in record.state.living()}
        if peer.me in owners_alive or not peer.seated or record.state.winners:
            return
        with self._node.input(0):
            if owners_alive & peer.others:
                leaving.leave(peer, concede=False)
            else:
                self._stop_and_score()
        self._check()

    def _stop_and_score(self) -> None:
        """Have the bots that are left agree to stop, so that the record has an end to review."""
        peer = self._peer
        for _ in range(_MAX_CLOSING_MOVES):
            if not peer.may_write:
                return
            state = peer.record.state
            view = peer.record.game.view(state.asked)
            action: Action
            if view.ask is Ask.CALL:
                action = Accept()
            elif view.ask is Ask.WORK and not view.called:
                action = Call()
            else:
                action = propose(view)
            peer.play(peer.keepers.allowed(state.asked, state.ask, action))

    def _check(self) -> None:
        if self._node.failure:
            raise self._node.failure


def exchange(proxies: Sequence[Proxy], copies: Copies) -> None:
    """Pass entries and notes around until no proxy has more to add. It updates `copies`."""
    for proxy in proxies:
        copies[proxy.folder.record] = proxy.copy()
    for _ in range(_MAX_EXCHANGES):
        before = _summary(proxies)
        for proxy in proxies:
            notes = [note for other in proxies if other is not proxy for note in other.notes()]
            proxy.catch_up(copies, notes)
            proxy.retire_if_out()
            copies[proxy.folder.record] = proxy.copy()
        if _summary(proxies) == before:
            return


def _summary(proxies: Sequence[Proxy]) -> list[object]:
    """Return a value that changes whenever any proxy learns or writes something."""
    summary: list[object] = []
    for proxy in proxies:
        saved = proxy.copy()
        summary.append((saved.record.heads[-1], saved.promises, saved.settled, proxy.notes()))
    return summary
