"""A club: an SSH server at which members play each other and are ranked on a ladder.

The club's own process runs the *referee*, which tracks each game's players, deadline and result.
Each connected member has a process too. It is an ordinary player, and saves its own copy of each
game's *record*, the log of moves. The *hall* is the screen that lists a member's games and who is
connected.

What the club stores
    database.py       the SQLite file, and its snapshot
    members.py        who belongs, and how they prove it
    games.py          seats, whom each game waits for, and results
    challenges.py     invitations to slow games, whose players need never be connected together
    ladder.py         ratings, and each month's table; rating_rules.py says which games count
    clock.py          the time by which deadlines run
    opening.py        creates or recovers the database; format1.py upgrades an older club

The club's process
    referee.py        decides and writes down what happens to each game; start here
    registration.py   describes a newly begun game for the database
    reconciler.py     makes a game's records, the database and its open tables agree
    attendance.py     who is connected, and at which tables; game_lists.py fills their halls
    matchmaker.py     the rules for challenges; first_records.py begins an accepted one's game
    chat.py           the hall's chat, and the lines that wait for an absent player
    waiting.py        what waits for a member; announcer.py tells them, or runs notify_hook.py
    copies.py         reads and compares the players' copies of a record
    proxy.py          acts for an absent member
    server.py         the referee's socket; messages.py and position.py are what crosses it

A member's process
    client.py         its connection to the referee
    launcher.py       opens its tables, under policy.py; reporter.py reports on each

Every launch of the game imports this package, so it exports only what a member's process needs.
`service.py` exports the rest.
"""

from net.club.challenges import DAYS_PER_MOVE, MAX_RIVALS, USUAL_DAYS_PER_MOVE
from net.club.client import RefereeClient
from net.club.clock import describe_duration
from net.club.ladder import Ladder, LadderRow, MonthRow
from net.club.launcher import ClubLauncher
from net.club.members import Club, Member
from net.club.messages import (
    ClubTable,
    GameState,
    HallLine,
    ListedGame,
    MyChallenge,
    MyGame,
    News,
    Visitor,
)
from net.club.month import Month

__all__ = [
    "DAYS_PER_MOVE",
    "MAX_RIVALS",
    "USUAL_DAYS_PER_MOVE",
    "Club",
    "ClubLauncher",
    "ClubTable",
    "GameState",
    "HallLine",
    "Ladder",
    "LadderRow",
    "ListedGame",
    "Member",
    "Month",
    "MonthRow",
    "MyChallenge",
    "MyGame",
    "News",
    "RefereeClient",
    "Visitor",
    "describe_duration",
]
