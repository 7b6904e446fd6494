"""What the `anthill club` command needs in order to run a club, or to manage its members.

It is apart from the package's own exports so that an ordinary launch does not load the referee.
"""

from net.club.client import announce_members_changed
from net.club.notify_hook import NotifyHook
from net.club.opening import existing_club, running_club
from net.club.server import RefereeServer

__all__ = [
    "NotifyHook",
    "RefereeServer",
    "announce_members_changed",
    "existing_club",
    "running_club",
]
