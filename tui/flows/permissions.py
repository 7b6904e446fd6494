"""What a player may do, by whose machine they are on. This is the one place that decides it."""

from typing import NamedTuple

from net.club import ClubLauncher


class Permissions(NamedTuple):
    opens_games: bool = True  # rematches and copies too
    # A club's member has what follows from it: no files and no other name, and in a game with other
    # members no hint, copy or deleting. The club may also concede for whoever holds that game up.
    club: ClubLauncher | None = None

    @property
    def has_files(self) -> bool:
        return self.club is None

    @property
    def copies_unfinished_games(self) -> bool:
        return self.opens_games and self.club is None

    def has_hints(self, people: int) -> bool:
        """`people` counts the players at other terminals too."""
        return self.club is None or people < 2


OWNER = Permissions()
GUEST = Permissions(opens_games=False)
