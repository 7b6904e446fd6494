"""Copies of a running club's folder, and the checks that a restored one must pass."""

import os
import shutil
from collections import Counter, defaultdict
from contextlib import suppress

from net.club import Club, Ladder
from net.club.copies import is_final, read_copies
from net.club.games import Games
from net.club.rating_rules import places
from net.errors import RefusedError
from tests.support.referee import SimulatedClub


class Backup:
    """A copy that is being taken. Like `cp`, it lists each folder only when it gets there.

    A slow one takes a file at each `advance`, in random order. A torn one has its database cut
    short.
    """

    def __init__(self, source, folder, rng, is_slow, is_torn):
        self.folder = folder
        self._source = source
        self._rng = rng
        self._is_torn = is_torn
        self._pending = [source]
        if not is_slow:
            self.finish()

    def advance(self):
        if not self._pending:
            return
        path = self._pending.pop(self._rng.randrange(len(self._pending)))
        target = self.folder / path.relative_to(self._source)
        with suppress(FileNotFoundError):
            if path.is_dir():
                self._pending += sorted(path.iterdir())
                target.mkdir(parents=True)
            elif path.is_file():
                shutil.copy2(path, target)
                if self._is_torn and path.name == "club.sqlite3":
                    os.truncate(target, self._rng.randrange(target.stat().st_size))

    def finish(self):
        while self._pending:
            self.advance()


def _saved_copies(club):
    paths = [*club.homes.glob("*/games/*/*.anthill"), *club.results.glob("*.anthill")]
    return read_copies(paths).values()


def records_by_game(club):
    """Read every copy of every record in a club's folder."""
    records = defaultdict(list)
    for saved in _saved_copies(club):
        records[saved.record.plan.game].append(saved.record)
    return records


def check_ladder(club):
    """Check that each rated result counts once for each of its members."""
    games = [game for game in Games(club).finished() if game.rated and game.result.places]
    played = Counter(seat.member for game in games for seat in game.players)
    assert Counter({row.number: row.games for row in Ladder(club).standings()}) == played


def check_restored(folder, members):
    """Open a copy, and end its unfinished games. Return how many of those there were."""
    copies = _saved_copies(Club(folder))
    results = {saved.record.plan.game: places(saved.record) for saved in copies if is_final(saved)}
    club = SimulatedClub(folder)
    try:
        assert [club.club.named(member.name) for member in members] == members, folder
        for game in {saved.record.plan.game for saved in copies}:
            assert club.games.get(game), f"{folder} has lost game {game}"
        for game, order in results.items():
            assert club.places(game) == order, f"{folder} has lost the result of {game}"
        check_ladder(club.club)
        unfinished = club.games.unfinished()
        for game in unfinished:
            _resume_and_end(club, game)
            assert club.games.get(game.id).result, f"{folder} cannot end game {game.id}"
        club.restart()
        check_ladder(club.club)
    finally:
        club.kill()
    return len(unfinished)


def _resume_and_end(club, game):
    """Everyone sits down, a few moves are made, and then they concede one by one."""
    for seat in game.players:
        try:
            club.sit(seat.name, game.id)
        except RefusedError:
            # A game that began during the copy may have a seat whose key is in no file.
            if seat.secret_key and not club.games.get(game.id).result:
                raise
    if all(seat.secret_key for seat in game.players):
        assert club.writer(game.id) or club.games.get(game.id).result, f"{game.id} is stuck"
    for _ in range(5):
        if club.writer(game.id):
            club.move(game.id)
    club.disconnect(*club.here)
    for seat in game.players:
        if not club.games.get(game.id).result:
            club.resign(seat.name, game.id)
