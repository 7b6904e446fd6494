"""`TableStatus` and its parts: everything that a front end may know about a table.

"We" and "our" mean this process and its player. The *record* is the game's log of signed *entries*,
most of which are moves. A *stand-in* is a bot that plays for an absent player once the others have
voted for it. That change is a *takeover*, and it undoes any move of the absent player's that had
reached nobody.

Every player's name in these classes is safe to print on a terminal.
"""

from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from anthill.options import Options
from anthill.state import Phase
from anthill.view import NOBODY, View
from net.protocol.links.messages import GuestAccess, Wins
from net.protocol.wire.address import Address
from net.session.history import History, Replay


class Rules(NamedTuple):
    """The rules and settings of a table's game."""

    preset: str
    extras: Options  # the rules added to the preset
    options: Options  # the preset and the extras together
    timer: float | None  # seconds for each decision
    seed_is_fixed: bool
    has_password: bool
    rating_note: str = ""  # at a club: whether the game is rated, and if not, why


class LobbySeat(NamedTuple):
    """One seat in a lobby."""

    name: str
    bot: str  # the bot's level; empty for a person
    mine: bool
    is_host: bool
    absent: bool  # at a rematch, the seat is reserved for a player who has not joined yet
    goes_first: bool


class LobbyStatus(NamedTuple):
    """A table before its game has started."""

    hosting: bool
    rules: Rules | None  # None until the host has let us in
    seats: tuple[LobbySeat, ...]
    size: int  # how many seats the table has room for
    # The preset changes with the number seated, since the host has not chosen one. Only the host
    # knows this.
    preset_follows_seats: bool
    starting: bool  # the host has pressed Start, and the players are agreeing on the terms
    link_lost: bool  # our connection to the host has dropped
    record_lost: bool  # our saved record is gone, and another player must send it again

    @property
    def full(self) -> bool:
        """Whether every seat is taken."""
        return len(self.seats) >= self.size


class SeatControl(Enum):
    """Who is playing a seat."""

    PRESENT = auto()
    BOT = auto()
    AWAY = auto()  # its owner is disconnected, and nobody plays for them
    STAND_IN = auto()  # a bot, until its owner returns
    LEFT_TO_BOT = auto()  # a bot, because its owner has left for good
    LEFT_CONCEDING = auto()  # its owner has left, and their concession is yet to be played
    OUT = auto()  # the colony has been eliminated


class Wait(Enum):
    """What the game is waiting for."""

    DECISION = auto()  # a decision by a player who is connected
    ABSENT_PLAYER = auto()  # a decision by a player who is disconnected
    ABSENT_VOTER = auto()  # a disconnected player, needed to resolve a vote for a stand-in
    CATCHING_UP = auto()  # after resuming, another player must tell us what we missed
    LAST_MOVE_TO_ARRIVE = auto()  # the game has ended, but a takeover could still undo that
    EVERYONE_LEFT = auto()  # no player remains to make the next move
    NOTHING = auto()  # the game is over


class GameStatus(NamedTuple):
    """The state of a game that has started, and of its players' connections."""

    id: str
    rules: Rules
    names: tuple[str, ...]
    bot_levels: tuple[str, ...]  # each seat's bot level; empty for a person
    seat_controls: tuple[SeatControl, ...]  # who is playing each seat
    history: History  # the game so far, including cards that must not be shown
    committed_length: int  # how many entries of `history` can no longer be undone
    views: Mapping[int, View]  # the view of each of our seats, and the public one under NOBODY

    my_seats: tuple[int, ...]  # none for a watcher, and several on a shared keyboard
    seated: bool  # we are a player, and have not left
    deciding: int | None  # the seat for which our player must decide now
    decision_id: tuple[int, int]  # changes whenever another decision is awaited
    seconds_left: int | None  # the time left on the move timer, if it is running
    expert_failure: str  # why `expert` cannot run in this process, if `hard` plays in its place
    timeouts: int  # how often the timer has moved for our player

    wait: Wait
    missing: tuple[str, ...]  # the players whose absence holds up the game
    alone: bool  # all of the other players are away
    stuck: bool  # the game cannot go on without a player who is away or has left
    away_seats: frozenset[int]  # the seats of the players who are away
    votes: int  # how many votes have been cast for a stand-in
    voters: int  # how many votes are needed
    may_vote: bool  # our player may vote for a stand-in now
    vote_can_carry: bool  # every player who must vote is connected and able to
    can_hand_over: bool  # another player is connected, who could run a bot in our seat
    is_no_longer_needed: bool  # the game will never need this process again

    players: int  # how many players have not left
    in_sync: int  # how many of them have hashes that match ours
    behind: tuple[str, ...]  # the players who may lack the last entry
    missed_the_end: tuple[str, ...]  # the players in `behind` who are away
    hands_open: bool  # another player has the end too, so all cards may be shown for review
    desynced: bool  # the players' games have come to differ
    rematch_host: str  # who offers a rematch; empty until someone does

    @property
    def over(self) -> bool:
        """Whether the result is final."""
        return self.wait is Wait.NOTHING

    @property
    def last_move_played(self) -> bool:
        """Whether our record has the final move. Until `over`, a takeover could undo it."""
        return self.views[NOBODY].ask is None

    def replay(self) -> Replay:
        """Return the finished game with every hand open. Call it only once `hands_open`."""
        assert self.hands_open
        every_seat = list(range(len(self.names)))
        return Replay(self.history, open_seats=every_seat, torn=False, own_seats=self.my_seats)


class NetworkStatus(NamedTuple):
    """How other players can reach a table."""

    bind: str | None  # the only local address that is used; None if they all are
    port: int
    listening: tuple[Address, ...]  # our addresses, the likeliest first
    address: Address | None  # the address for friends: ours, or the host's in their lobby
    earlier_ssh_port: int | None  # the port that guests used before this game was resumed
    announced: bool  # the mDNS announcement has been made, or has failed
    mdns_failure: str  # why mDNS does not work
    other_version: str  # a sentence on who must update, once a peer has another version
    guests: GuestAccess | None  # set while guests may come by SSH
    runs_gateway: bool  # this process runs the SSH server for those guests
    open_to_all: bool  # new guests may come from any address, or could before this was resumed
    on_lan: bool  # False at a club, whose tables only its members can reach


class DesyncReport(NamedTuple):
    """Where the players' games first differ."""

    round: int
    seat: int | None
    phase: Phase
    fields: list[str]  # the parts of the state that differ
    odd: list[str]  # the names of the players whose game differs from the majority's
    path: Path  # the file that holds the full report


class TableStatus(NamedTuple):
    """A table at one moment. Exactly one of `lobby` and `game` is set."""

    game_id: str
    lobby: LobbyStatus | None
    game: GameStatus | None
    network: NetworkStatus | None  # None in a local game
    record_path: Path | None
    resumed: bool
    torn_at: int | None  # how many entries could be read, if the record's end was cut off
    wins: Wins  # the score of the table's earlier games; empty unless this is a rematch
    first_not_found: str  # the name that the host chose to go first, if no player had it
    watchers: tuple[str, ...]
    chat_lines: int  # how many lines of chat there have been
    failed: bool  # an error has stopped the table, and `Table.check` raises it

    @property
    def has_password(self) -> bool:
        """Whether a newcomer to this table needs a password."""
        stage = self.lobby or self.game
        if stage is None or stage.rules is None:
            return False
        return stage.rules.has_password

    def wins_with_this_game(self) -> Wins:
        """Return `wins` with this game, which must have ended, added. A draw counts for nobody."""
        assert self.game is not None
        ending = self.game.history.ending
        assert ending is not None
        earlier_wins = dict(self.wins)
        score = []
        for seat, name in enumerate(self.game.names):
            wins = earlier_wins.get(name, 0)
            if ending.winners == (seat,):
                wins += 1
            score.append((name, wins))
        return tuple(score)
