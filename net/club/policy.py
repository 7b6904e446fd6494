"""How a club's tables differ from a LAN's."""

from net import limits
from net.club.challenges import Challenges
from net.club.games import Games
from net.club.members import Club
from net.club.rating_rules import why_unrated
from net.protocol.lockstep import absence
from net.protocol.lockstep.peer import Peer
from net.protocol.record.header import Plan
from net.session.policy import TablePolicy


class ClubPolicy(TablePolicy):
    """The policy of a table at a club."""

    on_lan = False
    # Cards are revealed as soon as a game ends. On a LAN they stay hidden until another player has
    # the end, in case a player restores a backup and plays on. Members cannot restore backups.
    needs_witness = False

    def __init__(self, club: Club) -> None:
        self._club = club
        self._games = Games(club)
        self._challenges = Challenges(club.database)
        self._last_note: tuple[Plan, str] | None = None

    def new_game_id(self) -> str:
        """Return an id that no game or challenge of this club has."""
        while True:
            game_id = super().new_game_id()
            if not (self._games.get(game_id) or self._challenges.get(game_id)):
                return game_id

    def may_vote(self, peer: Peer) -> bool:
        """Return whether our player may vote for a bot to replace the absent, awaited member.

        That member must have been connected since this table was opened, and then away for a while.
        A member who has not been connected is playing at their own pace, and has until their
        deadline. So has everyone in a slow game, which is one that began from a challenge.
        """
        return (
            super().may_vote(peer)
            and peer.awaited in peer.presence.met
            and absence.seconds_waited(peer) >= limits.CLUB_STAND_IN_SECONDS
            and not self._is_slow(peer.game)
        )

    def _is_slow(self, game_id: str) -> bool:
        game = self._games.get(game_id)
        return game is not None and game.slow

    def rating_note(self, plan: Plan) -> str:
        """Return a sentence that says whether this game is rated. The last one is cached."""
        if self._last_note is None or self._last_note[0] != plan:
            self._last_note = (plan, self._write_rating_note(plan))
        return self._last_note[1]

    def _write_rating_note(self, plan: Plan) -> str:
        people = [self._club.named(seat.name) for seat in plan.seats if seat.key]
        reason = why_unrated(plan, [member for member in people if member])
        game = self._games.get(plan.game)
        is_rated = game.rated if game else not reason
        if is_rated:
            return "This game is rated."
        if reason:
            return f"This game is not rated: {reason}."
        return "This game is not rated."
