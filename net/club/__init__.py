"""A club: one machine's members, their games, and its ladder. Its processes share one folder.

members.py    who belongs, and how they prove it
presence.py   who is here, and at what table
seats.py      every seat of a game is on this machine, so nobody need wait to be sent a move
launcher.py   a member's way to a table
ladder.py     the finished games, and the ratings that they give
"""

from net.club.ladder import Ladder, Standing
from net.club.launcher import ClubLauncher
from net.club.members import Club, Member
from net.club.presence import ClubTable, Presence, Visitor
from net.club.seats import Unfinished

__all__ = [
    "Club",
    "ClubLauncher",
    "ClubTable",
    "Ladder",
    "Member",
    "Presence",
    "Standing",
    "Unfinished",
    "Visitor",
]
