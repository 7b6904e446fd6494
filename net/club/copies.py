"""Reads and compares the copies of one game's record, which is its log of signed entries.

Each player saves a copy, and the club keeps one too once the game has ended. A player saves an
entry before sending it, so reading it from their file is as safe as receiving a delayed message.
That lets members play each other without being connected at the same time.

A *note* is a signed statement outside the record, such as a vote, and a copy's `promises` are the
notes saved with it. A *takeover* gives an absent player's seat to a bot by vote, and can undo that
player's last moves. A game is *settled* once no takeover can undo its end.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from net.errors import BadFileError, ProtocolError
from net.lan.unix_sockets import CLUB
from net.protocol.links.link import Identity, Link
from net.protocol.links.messages import Entries, Notes
from net.protocol.links.node import Node
from net.protocol.lockstep.peer import Peer
from net.protocol.record import file_format
from net.protocol.record.file_format import SavedRecord
from net.protocol.wire.address import Address
from net.protocol.wire.keys import Key, Signed
from net.storage.files import wrap_os_errors
from net.storage.home import Home
from net.storage.seat import SeatFolder

Copies = dict[Path, SavedRecord]


def read_copies(paths: Iterable[Path], digest: bytes | None = None) -> Copies:
    """Read records, and return them by path, with the most advanced first.

    A file is left out if it is missing, damaged, or not of the game that has this `digest`. Any
    other failure raises StorageError, since it may be temporary and the file may hold the
    latest moves.
    """
    copies = {}
    for path in paths:
        with (
            wrap_os_errors("read", path),
            suppress(FileNotFoundError, NotADirectoryError, BadFileError),
        ):
            saved = file_format.parse(path.read_bytes())
            if digest in (None, saved.record.digest):
                copies[path] = saved
    return dict(sorted(copies.items(), key=lambda item: progress_of(item[1]), reverse=True))


def progress_of(saved: SavedRecord) -> tuple[int, int, bool]:
    """Return a sort key that is greater for a more advanced copy.

    Takeovers count before length, because a takeover can replace entries of a longer copy.
    """
    return (len(saved.record.takeovers), saved.record.length, saved.settled)


def furthest_path(copies: Copies) -> Path:
    """Return the path of the most advanced copy."""
    return max(copies, key=lambda path: progress_of(copies[path]))


def furthest(copies: Copies) -> SavedRecord:
    """Return the most advanced copy."""
    return copies[furthest_path(copies)]


def is_final(saved: SavedRecord) -> bool:
    """Tell whether a game has ended in a way that no takeover can undo."""
    record = saved.record
    # `succession` lists the players who have not left.
    too_few_for_a_takeover = len(record.keepers.succession) < 3
    return bool(record.state.winners) and (saved.settled or too_few_for_a_takeover)


def observer(copies: Copies) -> Peer:
    """Return a watcher's peer with the most advanced record and every note. Do not modify it."""
    path = furthest_path(copies)
    promises = [note for saved in copies.values() for note in saved.promises]
    return offline_peer(SeatFolder(path.parent), Key(), copies[path]._replace(promises=promises))


def offline_peer(folder: SeatFolder, key: Key, saved: SavedRecord) -> Peer:
    """Make a peer from a saved record, on a node that has no connections."""

    def make_peer(node: Node) -> Peer:
        return Peer(node, saved.record, folder, saved.promises)

    node = Node(Identity(key, "club"), Home(folder.path), make_peer, now=0)
    assert isinstance(node.stage, Peer)
    node.stage.settled = is_final(saved)
    node.stage.witnessed = saved.witnessed
    return node.stage


def catch_up(peer: Peer, copies: Iterable[SavedRecord], notes: Sequence[Signed] = ()) -> None:
    """Give a peer each copy's entries and notes, as if its owner had sent them.

    Call it inside `node.input`. `notes` are further ones, which no file holds.
    """
    copies = [saved for saved in copies if saved.record.digest == peer.record.digest]
    # `Peer.handle` needs a connection for messages to come from. This one is a dummy.
    link = Link(Address(CLUB, 1), False, peer.node.now)
    # Notes go first. A player who voted for a takeover refuses the absent player's entries, and a
    # note can show that the vote no longer binds them.
    peer.handle(link, Notes(tuple(notes)))
    for saved in copies:
        link.key = saved.owner
        peer.handle(link, Notes(tuple(saved.promises)))
    for saved in copies:
        record = saved.record
        if not peer.record.has(record.length, record.heads[-1]):
            with suppress(ProtocolError):
                peer.handle(link, Entries(tuple(record.entries)))
        if saved.player is not None and peer.record.has(record.length, record.heads[-1]):
            peer.note_agreement(saved.player, record.length)
    peer.catching_up = False
