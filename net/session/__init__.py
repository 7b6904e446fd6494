"""The interface of `net`. Front ends reach tables and saved games only through these names.

A `Launcher` opens a `Table`, which is a lobby and then the game that starts from it. A table takes
commands, and reports its state as a frozen `TableStatus`.
A `Browser` lists the tables on the LAN, a `Home` lists the saved games, and `open_replay` reads a
game's record (its log of moves) from a file.
`tests/test_layout.py` lists the few file and socket helpers that `tui` may import as well.
"""

from net.lan.addresses import parse_address
from net.lan.browser import Browser, Listing, UnreachableError, ask_table
from net.protocol.links.chat import ChatLine
from net.protocol.links.messages import GuestAccess, Wins
from net.protocol.record.chain import PhaseEnd
from net.protocol.record.header import ID_LETTERS, parse_game_id
from net.protocol.record.standing_orders import StandingOrder
from net.protocol.wire.address import Address
from net.session.autoplay import AutoplayConfig
from net.session.history import History, Replay, open_replay
from net.session.launcher import Launcher, TableConfig, UnknownFirstPlayerError
from net.session.runtime import LanConfig
from net.session.status import (
    DesyncReport,
    GameStatus,
    LobbySeat,
    LobbyStatus,
    NetworkStatus,
    Rules,
    SeatControl,
    TableStatus,
    Wait,
)
from net.session.table import Table
from net.session.withdrawal import Withdrawal, open_withdrawal
from net.storage.home import Home
from net.storage.saved_games import SavedGames
from net.storage.summary import GIVEN_UP, GameSummary, Outcome
