"""What a player may do, which depends on whose machine they are playing on."""

from typing import NamedTuple

from net.club import ClubLauncher


class Permissions(NamedTuple):
    """What the machine's owner, an SSH guest or a club's member is allowed."""

    # Whether the player may start a new game, a rematch, or a copy of a game.
    opens_games: bool = True
    # The club's launcher if the player is a club member, or else None. A member cannot write files
    # or change their name. In a game with other members they cannot get hints, or copy or delete
    # the game, but they can have the club concede for a member who has missed their deadline.
    club: ClubLauncher | None = None

    @property
    def has_files(self) -> bool:
        """Whether the player may write files of their own on this machine."""
        return self.club is None

    @property
    def copies_unfinished_games(self) -> bool:
        """Whether the player may continue in a copy of a game that an absent player holds up."""
        return self.opens_games and self.club is None

    def has_hints(self, people: int) -> bool:
        """Whether hints are allowed. `people` counts the players at other terminals too."""
        return self.club is None or people < 2


OWNER = Permissions()
GUEST = Permissions(opens_games=False)
