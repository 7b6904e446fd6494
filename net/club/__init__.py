"""A club: an SSH server at which members play each other and are ranked on a ladder.

The club's own process runs the *referee*, which tracks each game's players, deadline and result.
Each connected member has a process too. It is an ordinary player, and saves its own copy of each
game's *record*, the log of moves. The *hall* is the screen that lists a member's games and who is
connected.

What the club stores
    database.py       the SQLite file, and its snapshot
    members.py        who belongs, and how they prove it
    games.py          seats, whom each game waits for, and results
    ladder.py         ratings; rating_rules.py says which games count, and for how much
    clock.py          the time by which deadlines run
    opening.py        creates or recovers the database; format1.py upgrades an older club

The club's process
    referee.py        decides and writes down what happens to each game; start here
    registration.py   describes a newly begun game for the database
    reconciler.py     makes a game's records, the database and its open tables agree
    attendance.py     who is connected, and at which tables; game_lists.py fills their halls
    copies.py         reads and compares the players' copies of a record
    proxy.py          acts for an absent member
    server.py         the referee's socket; messages.py and position.py are what crosses it

A member's process
    client.py         its connection to the referee
    launcher.py       opens its tables, under policy.py; reporter.py reports on each
"""

from net.club.client import RefereeClient, announce_members_changed
from net.club.clock import describe_duration
from net.club.ladder import Ladder, LadderRow
from net.club.launcher import ClubLauncher
from net.club.members import Club, Member
from net.club.messages import ClubTable, GameState, MyGame, Visitor
from net.club.opening import existing_club, running_club
from net.club.server import RefereeServer

__all__ = [
    "Club",
    "ClubLauncher",
    "ClubTable",
    "GameState",
    "Ladder",
    "LadderRow",
    "Member",
    "MyGame",
    "RefereeClient",
    "RefereeServer",
    "Visitor",
    "announce_members_changed",
    "describe_duration",
    "existing_club",
    "running_club",
]
