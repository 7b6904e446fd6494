"""All that a front end may know of a table, at one moment. Every name in it is safe to show."""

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
    preset: str
    extras: Options  # on top of the preset
    options: Options  # the two together
    timer: float | None
    seed_is_fixed: bool
    has_password: bool
    rating_note: str = ""  # at a club: whether the game is rated, and if not, why


class LobbySeat(NamedTuple):
    name: str
    bot: str  # its level; empty for a person
    mine: bool
    is_host: bool
    absent: bool  # kept for a player of the last game, who has not come yet
    goes_first: bool


class LobbyStatus(NamedTuple):
    hosting: bool
    rules: Rules | None  # None until the host has let us in
    seats: tuple[LobbySeat, ...]
    size: int
    starting: bool
    link_lost: bool
    record_lost: bool  # we have a seat's key, and need another player to send its record

    @property
    def full(self) -> bool:
        return len(self.seats) >= self.size


class SeatControl(Enum):
    """Who is playing a seat."""

    PRESENT = auto()
    BOT = auto()
    AWAY = auto()
    STAND_IN = auto()  # a bot, until its owner returns
    LEFT_TO_BOT = auto()
    LEFT_CONCEDING = auto()
    OUT = auto()


class Wait(Enum):
    """What the game is waiting for."""

    DECISION = auto()  # of someone who is here
    ABSENT_PLAYER = auto()
    ABSENT_VOTER = auto()  # a vote for a stand-in was begun, and only they know how it ended
    CATCHING_UP = auto()  # we must hear from the others before we sign anything
    LAST_MOVE_TO_ARRIVE = auto()  # it has ended, but a takeover could still undo that
    EVERYONE_LEFT = auto()
    NOTHING = auto()  # it is over


class GameStatus(NamedTuple):
    id: str
    rules: Rules
    names: tuple[str, ...]
    bot_levels: tuple[str, ...]  # empty for a person
    standings: tuple[SeatControl, ...]
    history: History  # not filtered by seat
    committed_length: int  # the entries of `history` that nothing can undo
    views: Mapping[int, View]  # of our own seats, and of NOBODY

    my_seats: tuple[int, ...]  # none for a watcher, and several on a shared keyboard
    seated: bool  # we are a player, and have not left
    deciding: int | None  # the seat for which our player must decide now
    decision_id: tuple[int, int]  # changes whenever another decision is awaited
    seconds_left: int | None  # on the timer
    bot_trouble: str  # why `hard` plays for an `expert` that we keep
    timeouts: int  # how often the timer has moved for our player

    wait: Wait
    missing: tuple[str, ...]  # who is away, and holds up the game
    alone: bool  # all of the other players are away
    stuck: bool  # the game cannot go on without someone who is not here
    away_seats: frozenset[int]
    votes: int  # cast for a stand-in
    voters: int  # how many are needed
    may_vote: bool
    vote_can_carry: bool
    can_hand_over: bool  # another player is here, to keep our seat if we leave
    is_no_longer_needed: bool  # the game will never need this process again

    players: int  # who have not left
    in_sync: int  # of those, how many have hashes that match ours
    behind: tuple[str, ...]  # who may lack the last entry
    missed_the_end: tuple[str, ...]  # those of them who are away
    hands_open: bool  # the game has ended for another player too, so it can be reviewed
    desynced: bool
    rematch_host: str  # empty until someone offers one

    @property
    def over(self) -> bool:
        """The result is final."""
        return self.wait is Wait.NOTHING

    @property
    def last_move_played(self) -> bool:
        """Until another player has that move too, a takeover could undo it."""
        return self.views[NOBODY].ask is None

    def replay(self) -> Replay:
        """Return the finished game with every hand open. Call it only once `hands_open`."""
        assert self.hands_open
        return Replay(self.history, list(range(len(self.names))), False, self.my_seats)


class NetworkStatus(NamedTuple):
    bind: str | None
    port: int
    listening: tuple[Address, ...]  # the likeliest first
    address: Address | None  # for friends: ours, or in someone else's lobby, the host's
    earlier_ssh_port: int | None  # at which guests came, before this game was resumed
    announced: bool  # by mDNS, unless there is trouble
    mdns_trouble: str
    other_version: str  # says who must update, once another release has been met
    guests: GuestAccess | None  # set while guests may come by SSH
    runs_gateway: bool  # it is this process that lets them in
    open_to_all: bool  # new guests may come from any address, or could before this was resumed
    on_lan: bool  # False at a club, whose tables only its members can reach


class DesyncReport(NamedTuple):
    """Where the games first differ."""

    round: int
    seat: int | None
    phase: Phase
    fields: list[str]
    odd: list[str]  # the names of those whose game differs from most
    path: Path


class TableStatus(NamedTuple):
    """Exactly one of `lobby` and `game` is set."""

    game_id: str
    lobby: LobbyStatus | None
    game: GameStatus | None
    network: NetworkStatus | None  # None in a local game
    record_path: Path | None
    resumed: bool
    torn_at: int | None  # the entry at which a torn record was opened
    wins: Wins  # in the evening's earlier games; empty unless this is a rematch
    first_not_found: str  # the host wanted this player first, and the game began without them
    watchers: tuple[str, ...]
    chat_lines: int  # how many there have been
    failed: bool  # `Table.check` raises the cause

    @property
    def has_password(self) -> bool:
        """Whether a newcomer to this table needs a password."""
        stage = self.lobby or self.game
        return bool(stage and stage.rules and stage.rules.has_password)

    def wins_with_this_game(self) -> Wins:
        """The evening's score, once this game has ended. A draw counts for nobody."""
        assert self.game is not None and self.game.history.ending is not None
        earlier, winners = dict(self.wins), self.game.history.ending.winners
        return tuple(
            (name, earlier.get(name, 0) + (1 if winners == (seat,) else 0))
            for seat, name in enumerate(self.game.names)
        )
