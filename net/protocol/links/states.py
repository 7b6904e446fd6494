"""The table of who may send each message, and when. The node checks every message against it.

A *link* is a connection to another process, and it is *open* once its handshake is done. The node's
*stage* is the object that runs the lobby or the game.

Until a link is open, the state that counts is the link's own, which follows the handshake. From
then on it is the `link_state` of the node's stage, which all open links share. `handshake.py`,
`HostLobby` and `GuestLobby` show how their states follow each other.

`Bye` is not listed: anyone may say it at any time.
"""

from enum import Enum, Flag, auto

from net.errors import ProtocolError
from net.protocol.links.messages import (
    Admitted,
    AskCommit,
    Chat,
    Commit,
    Entries,
    Have,
    Hello,
    Message,
    Notes,
    PasswordChallenge,
    Ping,
    Proof,
    Propose,
    Seating,
    Welcome,
)
from net.protocol.record.header import Header, Pledge


class Role(Flag):
    """The part that the other end of a link plays at the table. Roles combine with `|`."""

    STRANGER = auto()  # anyone whose handshake is not done
    HOST = auto()  # the host of the lobby that this process has joined
    PLAYER = auto()
    WATCHER = auto()


class LinkState(Enum):
    """A state of the receiving end, which decides what may be sent to it."""

    # A link that we answered
    AWAITING_HELLO = auto()
    AWAITING_CHALLENGE = auto()
    CHALLENGE_QUEUED = auto()  # one password challenge is answered each second
    AWAITING_CALLERS_PROOF = auto()
    # A link that we dialled
    AWAITING_WELCOME = auto()
    AWAITING_LISTENERS_PROOF = auto()
    AWAITING_CHALLENGE_ANSWER = auto()
    AWAITING_ADMISSION = auto()
    # The host's lobby
    GATHERING = auto()
    AWAITING_COMMITS = auto()
    AWAITING_PLEDGES = auto()
    # A guest's lobby
    ARRIVING = auto()
    SEATED = auto()
    COMMITTED = auto()
    PLEDGED = auto()
    WATCHING = auto()
    RECOVERING = auto()  # we have a seat's key, but have lost the saved game
    # The game
    PLAYING = auto()


_SEATED = Role.HOST | Role.PLAYER
_ADMITTED = _SEATED | Role.WATCHER
_PING_AND_CHAT: dict[type, Role] = {Ping: _ADMITTED, Chat: _ADMITTED}
_FROM_LOBBY = _PING_AND_CHAT | {Seating: Role.HOST}

# For each state, the messages that are acted on, and who may send each.
ACCEPTED: dict[LinkState, dict[type, Role]] = {
    LinkState.AWAITING_HELLO: {Hello: Role.STRANGER},
    LinkState.AWAITING_CHALLENGE: {PasswordChallenge: Role.STRANGER},
    LinkState.CHALLENGE_QUEUED: {},
    LinkState.AWAITING_CALLERS_PROOF: {Proof: Role.STRANGER},
    LinkState.AWAITING_WELCOME: {Welcome: Role.STRANGER},
    LinkState.AWAITING_LISTENERS_PROOF: {Proof: Role.STRANGER},
    LinkState.AWAITING_CHALLENGE_ANSWER: {PasswordChallenge: Role.STRANGER},
    LinkState.AWAITING_ADMISSION: {Admitted: Role.STRANGER},
    LinkState.GATHERING: _PING_AND_CHAT,
    LinkState.AWAITING_COMMITS: _PING_AND_CHAT | {Commit: Role.PLAYER},
    LinkState.AWAITING_PLEDGES: _PING_AND_CHAT | {Pledge: Role.PLAYER},
    LinkState.ARRIVING: {Seating: Role.HOST},
    LinkState.SEATED: _FROM_LOBBY | {AskCommit: Role.HOST},
    LinkState.COMMITTED: _FROM_LOBBY | {AskCommit: Role.HOST, Propose: Role.HOST},
    LinkState.PLEDGED: _FROM_LOBBY | {AskCommit: Role.HOST, Header: _SEATED},
    LinkState.WATCHING: _FROM_LOBBY | {Header: _SEATED},
    LinkState.RECOVERING: {Header: Role.PLAYER},
    LinkState.PLAYING: _PING_AND_CHAT | {Have: _ADMITTED, Entries: Role.PLAYER, Notes: Role.PLAYER},
}

# These are ignored, and are no error: they answer a start that the host has since called off.
IGNORED: dict[LinkState, dict[type, Role]] = {
    LinkState.GATHERING: {Commit: Role.PLAYER, Pledge: Role.PLAYER},
    LinkState.AWAITING_COMMITS: {Pledge: Role.PLAYER},
    LinkState.AWAITING_PLEDGES: {Commit: Role.PLAYER},
}


def accepts(state: LinkState, sender: Role, message: Message) -> bool:
    """Tell whether to act on a message. Raise ProtocolError if it should never have been sent."""
    kind = type(message)
    if sender in ACCEPTED[state].get(kind, ()):
        return True
    if sender in IGNORED.get(state, {}).get(kind, ()):
        return False
    if sender is Role.STRANGER:
        raise ProtocolError(f"{kind.__name__} came before the handshake")
    raise ProtocolError(f"{kind.__name__} has no place here")
