"""The ladder: members' ratings, which follow from the results in the order that they came."""

from collections import Counter
from dataclasses import astuple, dataclass, replace

from net.club.games import ClubGame, GameResult, Games
from net.club.members import Club
from net.club.month import Month

PROVISIONAL_GAMES = 5  # a rating is provisional until a member has played this many


@dataclass(frozen=True)
class _Rating:
    """An estimate of one member's skill, with their totals. The defaults are a newcomer's."""

    mu: float = 25.0  # the estimated skill
    sigma: float = 25 / 3  # the uncertainty of `mu`, as a standard deviation
    games: int = 0
    wins: int = 0


@dataclass(frozen=True)
class LadderRow:
    """One member's line on the ladder. `rating` and `place` are None until a game has counted."""

    number: int
    name: str
    games: int
    wins: int
    rating: float | None
    place: int | None = None

    @property
    def provisional(self) -> bool:
        """Whether the member has played too few games for their rating to be reliable."""
        return self.games < PROVISIONAL_GAMES


@dataclass(frozen=True)
class MonthRow:
    """One member's rated games in one month. `place` is None if they have had none."""

    member: LadderRow
    games: int
    wins: int
    place: int | None


class Ladder:
    """Enters results, and reads the standings."""

    def __init__(self, club: Club) -> None:
        self._database = club.database
        self._games = Games(club)

    def enter_result(self, game: ClubGame, result: GameResult) -> None:
        """Store a game's result, and the ratings that follow from it, in one transaction."""
        with self._database.transaction(snapshot=True):
            self._games.add_result(game.id, result)
            self._rate(replace(game, result=result))

    def rebuild(self) -> None:
        """Work every rating out again from the results."""
        with self._database.transaction():
            self._database.execute("DELETE FROM ratings")
            for game in self._games.finished():
                self._rate(game)

    def _rate(self, game: ClubGame) -> None:
        """Update the ratings of a finished game's members, if it counts for the ladder."""
        places = _members_places(game)
        if len(places) < 2:
            return
        # Bradley-Terry is used because openskill's Plackett-Luce model can reward a shared first
        # place no more than a third place.
        from openskill.models import BradleyTerryFull  # slow to load, and seldom needed

        model = BradleyTerryFull()
        before = [self._rating_of(member) for member in places]
        teams = [[model.rating(rating.mu, rating.sigma)] for rating in before]
        after = model.rate(teams, ranks=[float(place) for place in places.values()])
        for member, old, (new,) in zip(places, before, after, strict=True):
            won = member == _winner(game)
            rating = _Rating(new.mu, new.sigma, old.games + 1, old.wins + won)
            self._database.execute(
                "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)", member, *astuple(rating)
            )

    def _rating_of(self, member: int) -> _Rating:
        query = "SELECT mu, sigma, games, wins FROM ratings WHERE member = ?"
        rows = self._database.execute(query, member)
        if not rows:
            return _Rating()
        return _Rating(**rows[0])

    def standings(self) -> list[LadderRow]:
        """List the members: the best first, then the provisional, then those with no rating."""
        found = self._database.execute(
            "SELECT number, name, coalesce(games, 0) AS games, coalesce(wins, 0) AS wins,"
            " round(mu, 1) AS rating"
            " FROM members LEFT JOIN ratings ON member = number WHERE code != ''"
        )
        rows = [LadderRow(**row) for row in found]
        rows.sort(key=lambda row: (_rank(row), row.name.casefold()))
        first_with_rank: dict[tuple[bool, bool, float], int] = {}
        standings = []
        for position, row in enumerate(rows, 1):
            place = first_with_rank.setdefault(_rank(row), position)
            standings.append(replace(row, place=place) if row.games else row)
        return standings

    def month_table(self, month: Month) -> list[MonthRow]:
        """List the members by their wins in a month. Equal wins in fewer games rank higher."""
        games: Counter[int] = Counter()
        wins: Counter[int | None] = Counter()
        for game in self._games.ended_between(month.start, month.plus(1).start):
            places = _members_places(game)
            if len(places) >= 2:
                games.update(places.keys())
                wins[_winner(game)] += 1

        def rank(row: LadderRow) -> tuple[bool, int, int]:
            return (games[row.number] == 0, -wins[row.number], games[row.number])

        rows = sorted(self.standings(), key=lambda row: (rank(row), row.name.casefold()))
        first_with_rank: dict[tuple[bool, int, int], int] = {}
        table = []
        for position, row in enumerate(rows, 1):
            place = first_with_rank.setdefault(rank(row), position) if games[row.number] else None
            table.append(MonthRow(row, games[row.number], wins[row.number], place))
        return table

    def head_to_head(self, member: int, rival: int) -> tuple[int, int]:
        """Count the rated games in which a member finished ahead of a rival, and behind."""
        ahead = 0
        behind = 0
        for game in self._games.between(member, rival):
            places = _members_places(game)
            if places:
                ahead += places[member] < places[rival]
                behind += places[member] > places[rival]
        return ahead, behind


def _rank(row: LadderRow) -> tuple[bool, bool, float]:
    """Return a sort key that is equal for members who share a place."""
    return (row.rating is None, row.provisional, -(row.rating or 0))


def _winner(game: ClubGame) -> int | None:
    """Return the member who has won a finished game; None if it was drawn, or a bot won."""
    assert game.result is not None
    places = game.result.places
    if places.count(0) != 1:
        return None
    return game.seats[places.index(0)].member


def _members_places(game: ClubGame) -> dict[int, int]:
    """Map each member to their place, where 0 is first. Return {} if the game is not rated."""
    if not (game.rated and game.result and game.result.places):
        return {}
    places = game.result.places
    return {seat.member: places[seat.number] for seat in game.seats if seat.member is not None}
