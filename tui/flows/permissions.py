"""What a player may do, which depends on whose machine they are playing on."""

from typing import NamedTuple

from net.club import ClubLauncher


class Permissions(NamedTuple):
    """What the machine's owner, an SSH guest or a club's member is allowed."""

    opens_games: bool = True  # may start a game, a rematch or a copy
    # Set for a club's member, who has no files and no other name, and in a game with other members
    # no hint, copy or deleting. The club may also concede for whoever holds that game up.
    club: ClubLauncher | None = None

    @property
    def has_files(self) -> bool:
        """Whether the player may write files of their own on this machine."""
        return self.club is None

    @property
    def copies_unfinished_games(self) -> bool:
        """Whether a game that is stuck may go on in a copy."""
        return self.opens_games and self.club is None

    def has_hints(self, people: int) -> bool:
        """Whether hints are allowed. `people` counts the players at other terminals too."""
        return self.club is None or people < 2


OWNER = Permissions()
GUEST = Permissions(opens_games=False)
