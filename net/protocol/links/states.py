"""Who may send each message, and when. The node checks every message here before anyone acts on it.

Until a link is open, its own state counts. From then on, the state is that of the node's stage.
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
    """Who is at the other end of a link."""

    STRANGER = auto()  # until the link is open
    HOST = auto()  # of the lobby that we are in
    PLAYER = auto()
    WATCHER = auto()


class LinkState(Enum):
    """What the receiver is waiting for."""

    # A link that we answered
    AWAITING_HELLO = auto()
    AWAITING_KNOCK = auto()
    KNOCK_QUEUED = auto()  # one knock is answered each second
    AWAITING_CALLERS_PROOF = auto()
    # A link that we dialled
    AWAITING_WELCOME = auto()
    AWAITING_LISTENERS_PROOF = auto()
    AWAITING_KNOCKS_ANSWER = auto()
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
    RECOVERING = auto()  # we have a seat's key, and have lost its record
    # The game
    PLAYING = auto()


_STRANGER, _HOST, _PLAYER = Role.STRANGER, Role.HOST, Role.PLAYER
_ANY_SEAT = Role.HOST | Role.PLAYER
_INSIDE = _ANY_SEAT | Role.WATCHER
_TALK: dict[type, Role] = {Ping: _INSIDE, Chat: _INSIDE}

ACCEPTED: dict[LinkState, dict[type, Role]] = {
    LinkState.AWAITING_HELLO: {Hello: _STRANGER},
    LinkState.AWAITING_KNOCK: {PasswordChallenge: _STRANGER},
    LinkState.KNOCK_QUEUED: {},
    LinkState.AWAITING_CALLERS_PROOF: {Proof: _STRANGER},
    LinkState.AWAITING_WELCOME: {Welcome: _STRANGER},
    LinkState.AWAITING_LISTENERS_PROOF: {Proof: _STRANGER},
    LinkState.AWAITING_KNOCKS_ANSWER: {PasswordChallenge: _STRANGER},
    LinkState.AWAITING_ADMISSION: {Admitted: _STRANGER},
    LinkState.GATHERING: _TALK,
    LinkState.AWAITING_COMMITS: _TALK | {Commit: _PLAYER},
    LinkState.AWAITING_PLEDGES: _TALK | {Pledge: _PLAYER},
    LinkState.ARRIVING: {Seating: _HOST},
    LinkState.SEATED: _TALK | {Seating: _HOST, AskCommit: _HOST},
    LinkState.COMMITTED: _TALK | {Seating: _HOST, AskCommit: _HOST, Propose: _HOST},
    LinkState.PLEDGED: _TALK | {Seating: _HOST, AskCommit: _HOST, Header: _ANY_SEAT},
    LinkState.WATCHING: _TALK | {Seating: _HOST, Header: _ANY_SEAT},
    LinkState.RECOVERING: {Header: _PLAYER},
    LinkState.PLAYING: _TALK | {Have: _INSIDE, Entries: _PLAYER, Notes: _PLAYER},
}

# These answer a start that the host has since called off. That is no offence.
DROPPED: dict[LinkState, dict[type, Role]] = {
    LinkState.GATHERING: {Commit: _PLAYER, Pledge: _PLAYER},
    LinkState.AWAITING_COMMITS: {Pledge: _PLAYER},
    LinkState.AWAITING_PLEDGES: {Commit: _PLAYER},
}


def accepts(step: LinkState, sender: Role, message: Message) -> bool:
    """Whether to act on a message. Raises ProtocolError if it should never have been sent."""
    kind = type(message)
    if sender in ACCEPTED[step].get(kind, ()):
        return True
    if sender in DROPPED.get(step, {}).get(kind, ()):
        return False
    why = "came before the handshake" if sender is Role.STRANGER else "has no place here"
    raise ProtocolError(f"{kind.__name__} {why}")
