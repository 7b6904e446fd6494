"""Challenges, as the database holds them. A challenge is an invitation to a slow game."""

import json
import sqlite3
from dataclasses import asdict, dataclass

from anthill.options import Options
from net.club.database import Database
from net.protocol.record.header import MAX_SEATS

MAX_RIVALS = MAX_SEATS - 1
DAYS_PER_MOVE = (1, 3, 7)  # the choices that a challenger has
USUAL_DAYS_PER_MOVE = 3


@dataclass(frozen=True)
class ChallengeTerms:
    """The game that a challenge proposes. Only a rematch can have extra rules or bots."""

    preset: str
    days_per_move: int
    extras: Options = Options()  # noqa: RUF009  # it is frozen
    bots: tuple[str, ...] = ()  # the level of each bot
    rematch_of: str = ""  # the id of the game that this one would repeat


@dataclass(frozen=True)
class Party:
    """A member who has sent or received a challenge."""

    member: int
    name: str
    accepted: bool


@dataclass(frozen=True)
class Challenge:
    """A challenge whose game has not begun."""

    game: str  # the id that its game will have
    parties: tuple[Party, ...]  # the challenger is first
    terms: ChallengeTerms
    expires_at: float  # a time by the club's clock

    @property
    def challenger(self) -> Party:
        return self.parties[0]

    @property
    def members(self) -> list[int]:
        """The numbers of all the parties."""
        return [party.member for party in self.parties]

    @property
    def unanswered(self) -> list[Party]:
        """The parties who have yet to accept."""
        return [party for party in self.parties if not party.accepted]

    def waits_for(self, member: int) -> bool:
        return any(party.member == member for party in self.unanswered)

    def rivals_of(self, member: int) -> tuple[str, ...]:
        """Return the names of the other parties, with the challenger's first."""
        return tuple(party.name for party in self.parties if party.member != member)


class Challenges:
    """Reads and writes the club's challenges."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, game_id: str) -> Challenge | None:
        return next(iter(self._select("game = ?", game_id)), None)

    def all(self) -> list[Challenge]:
        return self._select("1")

    def involving(self, member: int) -> list[Challenge]:
        """List the challenges that a member has sent or received, the oldest first."""
        return self._select("game IN (SELECT game FROM challenge_seats WHERE member = ?)", member)

    def _select(self, condition: str, *parameters: object) -> list[Challenge]:
        query = f"SELECT * FROM challenges WHERE {condition} ORDER BY rowid"
        return [self._challenge_from(row) for row in self._database.execute(query, *parameters)]

    def _challenge_from(self, row: sqlite3.Row) -> Challenge:
        seats = self._database.execute(
            "SELECT member, name, accepted FROM challenge_seats AS seats"
            " JOIN members ON member = members.number WHERE game = ? ORDER BY seats.number",
            row["game"],
        )
        parties = [Party(seat["member"], seat["name"], bool(seat["accepted"])) for seat in seats]
        terms = ChallengeTerms(
            preset=row["preset"],
            days_per_move=row["days_per_move"],
            extras=Options(**json.loads(row["extras"])),
            bots=tuple(json.loads(row["bots"])),
            rematch_of=row["rematch_of"],
        )
        return Challenge(row["game"], tuple(parties), terms, row["expires_at"])

    def add(self, challenge: Challenge) -> None:
        terms = challenge.terms
        with self._database.transaction(snapshot=True):
            self._database.execute(
                "INSERT INTO challenges VALUES (?, ?, ?, ?, ?, ?, ?)",
                challenge.game,
                terms.preset,
                json.dumps(asdict(terms.extras)),
                json.dumps(terms.bots),
                terms.days_per_move,
                terms.rematch_of,
                challenge.expires_at,
            )
            for number, party in enumerate(challenge.parties):
                self._database.execute(
                    "INSERT INTO challenge_seats VALUES (?, ?, ?, ?)",
                    challenge.game,
                    number,
                    party.member,
                    party.accepted,
                )

    def accept(self, game_id: str, member: int) -> None:
        with self._database.transaction(snapshot=True):
            statement = "UPDATE challenge_seats SET accepted = 1 WHERE game = ? AND member = ?"
            self._database.execute(statement, game_id, member)

    def delete(self, game_id: str) -> None:
        with self._database.transaction(snapshot=True):
            self._database.execute("DELETE FROM challenges WHERE game = ?", game_id)
