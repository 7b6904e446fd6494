"""A model test of the club: `python -m tests.net.club.model FIRST STOP` runs those seeds.

Each seed is a random history of sign-ups, challenges, games, moves, concessions, claims, deletions,
removals, lost files, kills and jumps of the clock. After every step:

- each finished game counts once on the ladder, and no other does;
- no claim has succeeded before its deadline;
- the open challenges are those that were sent, and not yet answered, withdrawn or outlived;
- no slow game waits for an answer that the club should have given, and the club has given none
  for a member who was at the table or had asked to be waited for;
- no challenge or result has been posted twice;
- each unfinished game can still be ended. That is tried for real, in a copy of the club.
"""

import logging
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from anthill.actions import Ask, Offer
from anthill.options import Options
from net.club.copies import furthest, is_final, observer, read_copies
from net.errors import RefusedError
from net.protocol.record.notes import Vote
from tests.support.referee import DAY, SimulatedClub

STEPS = 40
WEEK = 7 * DAY


class SentChallenge(NamedTuple):
    names: list
    unanswered: set
    days: int
    sent_at: float


class Model:
    """Drives a club at random, and keeps its own account of what must be true."""

    def __init__(self, folder, seed):
        self.rng = Random(seed)
        self.club = SimulatedClub(folder / "club", seed)
        self.scratch = folder / "copy"
        self.members = []
        self.players = {}  # by game
        self.challenges = {}  # by game
        self.days = {}  # by slow game: the days for each move
        self.waited_for = set()  # the members who have switched their standing orders off
        self.orders_seen = {}  # by game: the entries that are standing orders
        self.challenges_received = Counter()
        self.has_used_snapshot = False
        self.rated = set()
        self.finished = set()
        self.seconds_open = 0.0
        self.waits = {}  # by game: who is awaited, and since when
        self.known_to_end = {}  # by game: its files, when that was last tried
        self.counts = Counter()

    def run(self):
        for _ in range(3):
            self.sign_up()
        weights = {
            self.sign_up: 1,
            self.start: 3 if self.rng.random() < 0.5 else 2,
            self.challenge: 3,
            self.answer: 6,
            self.switch_orders: 1,
            self.sit: 5,
            self.leave_table: 3,
            self.move: 6,
            self.visit: 4,
            self.give_up: 2,
            self.vote: 2,
            self.claim: 4,
            self.delete: 2,
            self.remove: 0.5,
            self.lose_files: 1,
            self.restart: 2,
            self.jump: 4,
        }
        try:
            self.start()
            for step in self.rng.choices(list(weights), list(weights.values()), k=STEPS):
                step()
                self.check()
        finally:
            self.club.kill()
        self.counts["games"] += len(self.players)
        self.counts["finished"] += len(self.finished)
        return self.counts

    # ---- Steps

    def sign_up(self):
        name = f"m{len(self.club.numbers)}"
        self.club.sign_up(name)
        self.members.append(name)

    def start(self):
        rng = self.rng
        names = rng.sample(self.members, rng.randint(2, min(4, len(self.members))))
        bots = rng.choice([0, 0, 4 - len(names)])
        is_rated = rng.random() < 0.6
        extras = Options() if is_rated else Options(rounds=rng.randint(1, 2))
        saved_by = None
        if rng.random() < 0.15:
            saved_by = rng.sample(names, rng.randint(0, len(names)))
        game = self.club.start(*names, bots=bots, extras=extras, saved_by=saved_by)
        if saved_by is not None:
            self.club.restart()
        if saved_by != []:
            self.players[game] = names
            if is_rated:
                self.rated.add(game)
            self.note_wait(game)

    def challenge(self):
        names = self.rng.sample(self.members, self.rng.randint(2, min(3, len(self.members))))
        days = self.rng.choice([1, 3, 7])
        is_repeated = any(
            (sent.names[0] == names[0] and sent.unanswered & set(names))
            or (names[0] in sent.unanswered and set(sent.names) == set(names))
            for sent in self.challenges.values()
        )
        try:
            game = self.club.challenge(*names, days=days)
        except RefusedError:
            assert is_repeated
            return
        self.challenges[game] = SentChallenge(names, set(names[1:]), days, self.seconds_open)
        self.challenges_received.update(names[1:])
        self.counts["challenges"] += 1

    def answer(self):
        if not self.challenges:
            return
        game = self.rng.choice(list(self.challenges))
        sent = self.challenges[game]
        if self.rng.random() < 0.15:
            self.club.call_off(self.rng.choice(sent.names), game)
            del self.challenges[game]
            return
        name = self.rng.choice(sorted(sent.unanswered))
        self.club.accept(name, game)
        sent.unanswered.remove(name)
        if not sent.unanswered:
            del self.challenges[game]
            self.players[game] = sent.names
            self.days[game] = sent.days
            self.rated.add(game)
            self.note_wait(game)
            self.counts["slow games"] += 1

    def switch_orders(self):
        name = self.rng.choice(self.members)
        enabled = name in self.waited_for
        self.waited_for ^= {name}
        self.club.request(name, self.club.referee.set_standing_orders, enabled)

    def visit(self):
        """The member whom a slow game waits for comes, makes an offer if they can, and moves."""
        games = [game for game in self.days if self.club.awaited(game) in self.members]
        if not games:
            return
        game = self.rng.choice(games)
        name = self.club.awaited(game)
        record = self.club.sit(name, game).record
        if self.club.writer(game) == name and record.state.asked in record.seats_of(
            self.club.peers[name, game].me
        ):
            view = record.game.view(record.state.asked)
            if view.ask is Ask.WORK and view.offers_left and view.hand:
                self.club.move(game, Offer(self.rng.choice(view.rivals()), view.hand[:1]))
                self.note_wait(game)
        while self.club.writer(game) == name:
            self.club.move(game)
            self.note_wait(game)
        self.check_standing_orders(game)
        self.club.disconnect(name)

    def sit(self):
        seats = [(name, game) for name, game in self.seats() if self.has_open(name, game)]
        if seats:
            with suppress(RefusedError):
                self.club.sit(*self.rng.choice(seats))

    def leave_table(self):
        if self.club.peers:
            name, game = self.rng.choice(list(self.club.peers))
            if self.rng.random() < 0.5:
                self.club.stand(name, game)
            else:
                self.club.disconnect(name)

    def move(self):
        games = [game for game in self.players if self.club.writer(game)]
        if not games:
            return
        game = self.rng.choice(games)
        for _ in range(self.rng.choice([1, 3, 10, 40])):
            if not self.club.writer(game):
                return
            if self.rng.random() < 0.03:
                self.club.move(game, report=False)
                self.cut_short(game)
                return
            self.club.move(game)
            self.note_wait(game)

    def give_up(self):
        seats = [seat for seat in self.seats() if seat[1] not in self.finished]
        if not seats:
            return
        name, game = self.rng.choice(seats)
        peer = self.club.peers.get((name, game))
        if peer is None:
            self.club.resign(name, game)
        elif not peer.seated or not peer.record.living_seats_of(peer.me):
            return
        elif self.rng.random() < 0.3 and peer.others:
            self.club.hand_to_bot(name, game)
        elif self.rng.random() < 0.3:
            self.club.concede(name, game, report=False)
            self.cut_short(game)
        else:
            self.club.concede(name, game)
        self.counts["given up"] += 1

    def cut_short(self, game):
        """Before anyone hears of the last thing saved, the players drop or the club is killed."""
        if self.rng.random() < 0.5:
            self.club.restart()
        else:
            self.club.disconnect(*self.players[game])

    def vote(self):
        """Some or all of those at a table vote for a stand-in, if the awaited member is away."""
        for (name, game), peer in list(self.club.peers.items()):
            awaited = peer.awaited
            if game in self.days or awaited is None or not peer.seated or self.rng.random() < 0.2:
                continue
            voters = peer.keepers.voters(awaited)
            seated = {other.me for at, other in self.club.peers.items() if at[1] == game}
            if peer.me in voters and voters <= seated and awaited not in seated:
                vote = Vote(peer.record.heads[-1], awaited)
                self.club.act(name, game, lambda peer, vote=vote: peer.gossip.post(vote))
                self.counts["votes"] += 1

    def claim(self):
        seats = [seat for seat in self.seats() if seat[1] not in self.finished]
        if not seats:
            return
        name, game = self.rng.choice(seats)
        awaited, since = self.waits[game]
        try:
            self.club.claim(name, game)
        except RefusedError:
            self.counts["claims refused"] += 1
            return
        assert name != awaited
        allowed = self.days.get(game, 7) * DAY
        assert awaited not in self.members or self.seconds_open - since >= allowed - 1e-3
        self.counts["claims"] += 1

    def delete(self):
        seats = [seat for seat in self.seats() if seat[1] in self.finished]
        seats = [seat for seat in seats if seat not in self.club.peers]
        if seats:
            name, game = self.rng.choice(seats)
            before = self.ratings()
            self.club.connect(name)
            self.club.referee.saw_end(self.club.numbers[name], game)
            shutil.rmtree(self.club.seat_folder(name, game).path, ignore_errors=True)
            assert self.ratings() == before
            self.counts["deletions"] += 1

    def remove(self):
        if len(self.members) > 2:
            name = self.rng.choice(self.members)
            self.members.remove(name)
            self.club.remove(name)
            self.counts["removals"] += 1

    def lose_files(self):
        """Harm one absent member's seat, while another copy is as far on."""
        seats = [seat for seat in self.seats() if seat[1] not in self.finished]
        seats = [seat for seat in seats if seat not in self.club.peers]
        if not seats:
            return
        name, game = self.rng.choice(seats)
        folder = self.club.seat_folder(name, game)
        copies = self.copies(game)
        length = furthest(copies).record.length
        others = [saved for path, saved in copies.items() if path != folder.record]
        if not folder.path.exists() or not any(saved.record.length == length for saved in others):
            return
        victim = self.rng.choice([folder.path, folder.path / "key", folder.record])
        if victim.is_dir():
            shutil.rmtree(victim)
        else:
            victim.write_text("junk")
        self.counts["files lost"] += 1

    def restart(self):
        before = self.ratings()
        time_at_kill = self.club.clock.now()
        self.club.kill()
        self.club.wait(self.rng.choice([0, 30]))
        is_torn = self.rng.random() < 0.2
        if is_torn:
            self.club.club.database.path.write_text("torn")
            self.counts["snapshots used"] += 1
            self.has_used_snapshot = True
        self.club.open()
        if is_torn:
            self.extend_challenges(time_at_kill - self.club.clock.now())
        ended = [game for game in self.club.games.finished() if game.id not in self.finished]
        # The club finishes a game whose last member was only watching the bots play on.
        assert not any(seat.playing for game in ended for seat in game.players)
        assert ended or self.ratings() == before

    def extend_challenges(self, seconds):
        """Allow for the time that the club forgets when it falls back on its snapshot."""
        assert seconds >= -1e-3
        for game, sent in self.challenges.items():
            self.challenges[game] = sent._replace(sent_at=sent.sent_at + seconds)

    def jump(self):
        days = self.rng.choice([0.5, 3, 6.9, 7, 8])
        self.seconds_open += days * DAY
        self.club.wait(days)

    # ---- Checks

    def check(self):
        self.check_challenges()
        self.check_notifications()
        for game in self.players.keys() - self.finished:
            self.note_wait(game)
            self.check_standing_orders(game)
            result = self.club.games.get(game).result
            saved = furthest(self.copies(game))
            if result:
                assert saved.record.state.winners or "Every member has left" in result.note
                self.finished.add(game)
            else:
                assert not is_final(saved), "a finished game has no result"
                self.check_can_be_ended(game)
        for game in self.finished:
            assert self.club.games.get(game).result
        expected = Counter(
            name for game in self.finished & self.rated for name in self.players[game]
        )
        counted = {name: row.games for name, row in self.club.ladder().items()}
        assert counted == {name: expected[name] for name in self.members}

    def check_challenges(self):
        for game, sent in list(self.challenges.items()):
            has_expired = self.seconds_open - sent.sent_at >= WEEK - 1e-3
            if has_expired or not set(sent.names) <= set(self.members):
                del self.challenges[game]
                self.counts["challenges lapsed"] += 1
        stored = {
            challenge.game: {party.name for party in challenge.unanswered}
            for challenge in self.club.challenges.all()
        }
        assert stored == {game: sent.unanswered for game, sent in self.challenges.items()}

    def check_notifications(self):
        if self.has_used_snapshot:  # it may be older than the last announcements
            return
        posted = Counter((each.event, each.member) for each in self.club.notifications)
        for name in self.members:
            assert posted["challenge", name] <= self.challenges_received[name]
            assert posted["ended", name] <= sum(name in names for names in self.players.values())

    def check_standing_orders(self, game):
        record = furthest(self.copies(game)).record
        seen = self.orders_seen.setdefault(game, set())
        for index in record.standing_orders.keys() - seen:
            name = record.plan.names[record.standing_orders[index].seat]
            assert name not in self.waited_for
            assert (name, game) not in self.club.peers
            self.counts["standing orders"] += 1
        seen.update(record.standing_orders)
        facts = self.club.games.get(game)
        if game in self.days and facts.awaited and facts.awaits_answer:
            name = facts.awaited.name
            assert name in self.waited_for or (name, game) in self.club.peers

    def check_can_be_ended(self, game):
        """In a copy, with nobody connected, claim again and again as each deadline passes."""
        paths = sorted(self.club.club.homes.glob(f"*/games/{game}-*/*"))
        files = [(path, path.stat().st_size) for path in paths], self.club.games.get(game)
        if self.known_to_end.get(game) == files:
            return
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        shutil.copy(self.club.club.database.path, self.scratch)
        for folder in {path.parent for path in paths}:
            shutil.copytree(folder, self.scratch / folder.relative_to(self.club.folder))
        copy = SimulatedClub(self.scratch, reconcile=False)
        copy.numbers = self.club.numbers
        try:
            for _ in self.players[game]:
                awaited = copy.games.get(game).awaited
                if awaited:
                    copy.seconds += WEEK
                    rival = next(name for name in self.players[game] if name != awaited.name)
                    with suppress(RefusedError):  # "has ended", if it only lacked someone's leaving
                        copy.claim(rival, game)
            assert copy.games.get(game).result, "a game is stuck"
        finally:
            copy.kill()
        self.known_to_end[game] = files
        self.counts["ended in a copy"] += 1

    # ---- What the files say

    def seats(self):
        pairs = [(name, game) for game, names in self.players.items() for name in names]
        return [(name, game) for name, game in pairs if name in self.members]

    def has_open(self, name, game):
        return not self.club.games.get(game).seat_of(self.club.numbers[name]).seen_end

    def copies(self, game):
        return read_copies(sorted(self.club.folder.glob(f"**/{game}.anthill")))

    def note_wait(self, game):
        peers = [peer for at, peer in self.club.peers.items() if at[1] == game and peer.may_write]
        peer = peers[0] if peers else observer(self.copies(game))
        awaited = None if peer.awaited is None else peer.record.name_of(peer.awaited)
        if game not in self.waits or self.waits[game][0] != awaited:
            self.waits[game] = (awaited, self.seconds_open)

    def ratings(self):
        return {name: row.rating for name, row in self.club.ladder().items()}


def run_seed(seed):
    # The club draws the keys and the dice of a challenge's game for itself.
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("os.urandom", Random(f"club {seed}").randbytes),
    ):
        return Model(Path(folder), seed).run()


def main(first, stop):
    logging.disable()
    counts = Counter()
    for seed in range(first, stop):
        try:
            counts += run_seed(seed)
        except Exception:
            print(f"Seed {seed} failed.", flush=True)
            raise
    print(f"{stop - first} seeds passed: {dict(counts)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
