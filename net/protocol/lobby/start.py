"""From a lobby into a game.

The host asks every player to commit to a random share of the seed (`AskCommit`, `Commit`). It puts
the commitments into the terms (`Propose`). Each player signs the terms, and only then reveals the
share (`Pledge`). So nobody can pick the seed. The terms and the pledges are the `Header`.
"""

from net.protocol.links.node import Node
from net.protocol.links.stage import SeatStorage
from net.protocol.lockstep.peer import Peer
from net.protocol.record.chain import Record
from net.protocol.record.file_format import Opening
from net.protocol.record.header import Header


def begin(node: Node, header: Header, storage: SeatStorage) -> Peer:
    """Save the header, and carry the lobby's links into the game."""
    record = Record(header)
    storage.append([Opening(header, node.key.public)])
    node.enter(peer := Peer(node, record, storage))
    return peer
