"""Soak a real club: `python -m tests.tools.soak SEED [FAULTS]`.

Six members play rated games over `ssh`, while links are cut, processes are killed and members log
in twice. Meanwhile the club's folder is copied, as a backup would copy it. Afterwards the club is
checked, and then each copy is restored and checked.

The seed chooses the tables, the faults and the copies. The deals and the timing are not seeded.
"""

import argparse
import os
import re
import shutil
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import psutil

from net.club.games import Games
from tests.support.backups import Backup, check_ladder, check_restored, records_by_game
from tests.support.club import OpenClub
from tests.support.commands import Commands
from tests.support.processes import visitors

NAMES = ("ann", "bob", "cy", "di", "ed", "flo")
# For each table of a sitting: how many members, and how many bots.
LAYOUTS = (((4, 0), (2, 1)), ((3, 0), (3, 0)), ((2, 0), (2, 0), (2, 1)))
FAULTS = ("links cut", "members killed", "club kills", "double logins")
MAX_SITTING_SECONDS = 240
MAX_SITTINGS = 100

_LOOPBACK = ("--bind", "127.0.0.1")
_GAME_IN_HALL = re.compile(r"1\. (Your move|Resume|Ended)")
_VERDICT = re.compile(r"^(\w+ wins:|A draw between)", re.MULTILINE)


class Player:
    """One member in one game, who takes every proposed move and comes back after every fault."""

    def __init__(self, club, name, connection, concedes_after):
        self.name = name
        self.connections = [connection]
        self.moves = 0
        self.is_idle = False  # in the hall, with no game to open
        self._club = club
        self._concedes_after = concedes_after  # so many moves; None to play on
        self._hall = None  # the lines so far of a hall that is being shown

    @property
    def connection(self):
        return self.connections[-1]

    @property
    def text(self):
        return "".join(connection.text for connection in self.connections)

    def connect(self):
        self.connections.append(self._club.knock(self.name))
        self.is_idle = False
        self._hall = None

    def type(self, text):
        with suppress(BrokenPipeError):
            self.connection.type(text)

    def look_again(self):
        """Have the hall listed again, which it is not by itself through a pipe."""
        self.is_idle = False
        self.type("ladder\n\n")

    def respond(self, rng):
        connection = self.connection
        if connection.process.poll() is not None:
            self.connect()
            return
        for line in connection.out[connection.read :]:
            connection.read += 1
            if line.startswith("The hall"):
                self._hall = ""
            elif self._hall is not None:
                self._read_hall(line)
            elif line.startswith("Enter to "):
                self._move(rng)

    def _read_hall(self, line):
        self._hall += line
        if "Type a number" in line:
            if _GAME_IN_HALL.search(self._hall):
                self.type("1\n")
            else:
                self.is_idle = True
            self._hall = None

    def _move(self, rng):
        self.moves += 1
        if self.moves != self._concedes_after:
            self.type("ok\n")  # if the game has just ended, Enter would pick something in the hall
        elif rng.random() < 0.5:
            self.type("concede\n")
        else:
            self.type("ok\nconcede\n")  # out of turn, if that move was the last of the turn


class Soak:
    """One run. It plays sittings of several tables until its faults and copies are used up."""

    def __init__(self, anthill, seed, faults, copies, max_moves=None):
        """With `max_moves`, every member concedes within that many moves."""
        self.counts = Counter()
        self._anthill = anthill
        self._rng = Random(seed)
        self._max_moves = max_moves
        self._club = OpenClub(anthill, *_LOOPBACK)
        self._servers = [self._club.server]
        self._games = Games(self._club.files)
        self._members = [self._club.enrol(name) for name in NAMES]
        self._backups = []
        self._events = [FAULTS[number % len(FAULTS)] for number in range(faults)]
        self._events += ["copies"] * copies
        self._rng.shuffle(self._events)

    def run(self, reopened):
        """Play, and check everything. So many copies are opened by the real command as well."""
        with closing(self._club.files.database):
            first = self._rng.randrange(len(LAYOUTS))
            for number in range(MAX_SITTINGS):
                self._play_sitting(LAYOUTS[(first + number) % len(LAYOUTS)])
                if not self._events:
                    break
            assert not self._events, "the games were too short for the faults"
            for backup in self._backups:
                backup.finish()
            self._check_club()
        for backup in self._backups[:reopened]:
            self._reopen(backup)
        for backup in self._backups:
            self.counts["games ended in copies"] += check_restored(backup.folder, self._members)

    # ---- Playing

    def _play_sitting(self, layout):
        names = self._rng.sample(NAMES, len(NAMES))
        players = []
        for size, bots in layout:
            seated = [names.pop() for _ in range(size)]
            connections = self._club.table(*seated, bots=bots)
            for name, connection in zip(seated, connections, strict=True):
                players.append(Player(self._club, name, connection, self._when_to_concede()))
            self.counts["games"] += 1
        self._play_until_ended(players)
        for player in players:
            assert _VERDICT.search(player.text), f"{player.name} saw no end:\n{player.text[-2000:]}"
            assert "Traceback" not in player.text, player.text
            assert "went wrong" not in player.text, player.text
            assert str(self._anthill.folder) not in player.text, player.text
            for connection in player.connections:
                connection.close()

    def _when_to_concede(self):
        if self._max_moves:
            return self._rng.randint(self._max_moves // 2, self._max_moves)
        if self._rng.random() < 0.3:
            return self._rng.randint(1, 30)
        return None

    def _play_until_ended(self, players):
        deadline = time.monotonic() + MAX_SITTING_SECONDS
        moves = 0
        next_event = self._rng.randint(1, 10)
        while not all(self._has_finished(player) for player in players):
            assert time.monotonic() < deadline, _last_words(players)
            for player in players:
                player.respond(self._rng)
            moves_before = moves
            moves = sum(player.moves for player in players)
            if moves > moves_before:
                for backup in self._backups:
                    backup.advance()
            if self._events and moves >= next_event:
                next_event = moves + self._rng.randint(1, 20)
                time.sleep(self._rng.random() / 50)  # to land at any point of the latest move
                self._cause(self._events.pop(), players)
            time.sleep(0.005)

    def _has_finished(self, player):
        if not player.is_idle:
            return False
        games = self._games.open_for(self._club.files.named(player.name).number)
        if any(game.result for game in games):
            player.look_again()
        return not games

    def _cause(self, event, players):
        player = self._rng.choice(players)
        if event == "links cut":
            player.connection.close()
        elif event == "double logins":
            player.connect()
        elif event == "members killed":
            running = visitors(self._club.server)
            _kill(self._rng.sample(running, min(1, len(running))))
        elif event == "club kills":
            self._kill_club(players)
        else:
            self._start_backup()
        self.counts[event] += 1

    def _kill_club(self, players):
        below = psutil.Process(self._club.server.process.pid).children(recursive=True)
        self._club.server.close()
        if self._rng.random() < 0.5:  # as in a power cut
            _kill(below)
        self._club.open(*_LOOPBACK)
        self._servers.append(self._club.server)
        for player in players:
            player.connect()

    def _start_backup(self):
        number = len(self._backups)
        backup = Backup(
            source=self._club.files.folder,
            folder=self._anthill.folder / f"backup-{number}/home/club",
            rng=self._rng,
            is_slow=number % 2 == 0,
            is_torn=number % 3 == 0,
        )
        self._backups.append(backup)

    # ---- Checking

    def _check_club(self):
        files = self._club.files
        games = self._games.finished()
        assert len(games) == self.counts["games"]
        assert not self._games.unfinished()
        records = records_by_game(files)
        for game in games:
            assert game.rated, game.id
            assert len(records[game.id]) == len(game.players) + 1, game.id
            assert all(record.state.winners for record in records[game.id]), game.id
            assert len({record.heads[-1] for record in records[game.id]}) == 1, game.id
        check_ladder(files)
        logs = [path.read_text() for path in self._anthill.folder.glob("home/**/*.log")]
        for text in [*logs, *(server.text for server in self._servers)]:
            assert "Traceback" not in text, text

    def _reopen(self, backup):
        """Open a copy with the real command, and have each member come in with their key."""
        folder = backup.folder.parents[2] / f"reopened-{self.counts['copies reopened']}"
        shutil.copytree(backup.folder, folder / "home/club")
        for key in self._anthill.folder.glob("*.key"):
            shutil.copy(key, folder)
        with closing(Commands(folder)) as anthill:
            club = OpenClub(anthill, *_LOOPBACK)
            for connection in [club.knock(name) for name in NAMES]:
                if _GAME_IN_HALL.search(connection.hall()):
                    connection.say("1", "^Game|wins|Your key for this game is lost")
        self.counts["copies reopened"] += 1


def _kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _last_words(players):
    return "\n".join(f"===== {player.name}\n{player.text[-700:]}" for player in players)


def main():
    parser = argparse.ArgumentParser(description="Soak a real club, and restore copies of it.")
    parser.add_argument("seed", type=int)
    parser.add_argument("faults", type=int, nargs="?", default=40)
    args = parser.parse_args()
    os.environ.pop("ANTHILL_PASSWORD", None)
    folder = Path(tempfile.mkdtemp(prefix="soak-"))
    print(f"If a check fails, the files stay in {folder}", flush=True)
    with closing(Commands(folder)) as anthill:
        soak = Soak(anthill, args.seed, args.faults, copies=20)
        try:
            soak.run(reopened=3)
        finally:
            print(", ".join(f"{count} {what}" for what, count in sorted(soak.counts.items())))
    shutil.rmtree(folder)
    print("Every check passed.")


if __name__ == "__main__":
    main()
