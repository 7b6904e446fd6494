"""What waits for a member: their moves, the challenges to answer, and the results to see."""

from dataclasses import dataclass
from enum import StrEnum

from net.club.challenges import Challenge, Challenges
from net.club.clock import SECONDS_PER_DAY, ClubClock, describe_duration
from net.club.games import ClubGame, Games
from net.club.members import Club
from net.text import listed


class What(StrEnum):
    """A kind of thing that waits. Its value is the word that scripts see."""

    MOVE = "move"
    CHALLENGE = "challenge"
    ENDED = "ended"


@dataclass(frozen=True)
class Waiting:
    """One thing that waits for a member."""

    what: What
    game: str
    rivals: tuple[str, ...]  # in a challenge, the challenger is first
    seconds_left: float | None = None  # None for a result, which waits for ever
    seconds_allowed: float = 0  # the time that the game allows for each move
    wait_id: str = ""  # tells one of a game's moves from the next
    preset: str = ""  # a challenge's
    winners: tuple[str, ...] = ()  # a result's

    @property
    def subject(self) -> str:
        """Identifies this thing for as long as it waits."""
        return f"{self.what} {self.game} {self.wait_id}"

    def sentence(self) -> str:
        """Say what waits, to the member."""
        rivals = listed(self.rivals)
        match self.what:
            case What.MOVE if not self.seconds_left:
                return f"Your move against {rivals}, and your time is up."
            case What.MOVE:
                return f"Your move against {rivals}, with {self._time_left} left."
            case What.CHALLENGE:
                challenger, *others = self.rivals
                invited = listed(["you", *others])
                terms = f"{self.preset}, {describe_duration(self.seconds_allowed)} a move"
                return f"{challenger} challenges {invited} ({terms}); {self._time_left} to answer."
            case What.ENDED if len(self.winners) == 1:
                return f"Your game with {rivals} has ended, and {self.winners[0]} has won."
            case What.ENDED if self.winners:
                return f"Your game with {rivals} has ended in a draw."
            case What.ENDED:
                return f"Your game with {rivals} has ended."

    @property
    def _time_left(self) -> str:
        return describe_duration(self.seconds_left or 0)


def seconds_left(club: Club, clock: ClubClock, game: ClubGame) -> float:
    """Return the time until the awaited member's deadline. A removed member has none left."""
    awaited = game.awaited
    if awaited is None or awaited.member is None or not club.is_member(awaited.member):
        return 0
    return max(0, game.waiting_since + game.seconds_per_move - clock.now())


def seconds_to_answer(clock: ClubClock, challenge: Challenge) -> float:
    """Return the time until a challenge expires."""
    return max(0, challenge.expires_at - clock.now())


def waiting_for(club: Club, clock: ClubClock, member: int) -> list[Waiting]:
    """List what waits for a member: moves, then challenges, then results."""
    moves = []
    results = []
    for game in Games(club).open_for(member):
        rivals = game.rivals_of(member)
        if game.result:
            places = game.result.places
            winners = [game.seats[seat].name for seat, place in enumerate(places) if place == 0]
            results.append(Waiting(What.ENDED, game.id, rivals, winners=tuple(winners)))
        elif _is_their_move(club, game, member):
            move = Waiting(
                what=What.MOVE,
                game=game.id,
                rivals=rivals,
                seconds_left=seconds_left(club, clock, game),
                seconds_allowed=game.seconds_per_move,
                wait_id=game.wait_id,
            )
            moves.append(move)
    challenges = [
        Waiting(
            what=What.CHALLENGE,
            game=challenge.game,
            rivals=challenge.rivals_of(member),
            seconds_left=seconds_to_answer(clock, challenge),
            seconds_allowed=challenge.terms.days_per_move * SECONDS_PER_DAY,
            preset=challenge.terms.preset,
        )
        for challenge in Challenges(club.database).involving(member)
        if challenge.waits_for(member)
    ]
    return [*moves, *challenges, *results]


def _is_their_move(club: Club, game: ClubGame, member: int) -> bool:
    """Tell whether a game waits for a move that the club will not make for this member."""
    if game.awaited is None or game.awaited.member != member:
        return False
    return not (game.awaits_answer and club.has_standing_orders(member))
