"""A club in one thread: the real referee, files and peers, with no sockets and a pretend clock."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random

from anthill.actions import Concede
from anthill.bots.normal import advise
from anthill.hashing import RULES_VERSION
from anthill.options import Options
from net.club import Ladder, messages
from net.club.challenges import Challenges, ChallengeTerms
from net.club.clock import ClubClock
from net.club.copies import catch_up, offline_peer, read_copies
from net.club.games import Games
from net.club.opening import running_club
from net.club.position import position_of
from net.club.referee import Referee
from net.protocol.lobby.host import with_bot
from net.protocol.lockstep import leaving
from net.protocol.record.dice import SecretChains
from net.protocol.record.file_format import Opening, SavedRecord
from net.protocol.record.header import (
    ID_LETTERS,
    Header,
    Plan,
    Pledge,
    Seat,
    Terms,
    commitment,
    needs_dice_chains,
)
from net.protocol.record.notes import Back, Check, Leave, Vote
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from net.storage.seat import SeatFolder, read_record

DAY = 24 * 3600


def signed_header(plan, keys, rng, dice_chains=True):
    """Make a header as a lobby would. Without `dice_chains`, it is as version 3 made them."""
    shares = [rng.randbytes(32) for _ in keys]
    pairs = list(zip(keys, shares, strict=True))
    commitments = tuple(commitment(key.public, share) for key, share in pairs)
    ends = ()
    if dice_chains and needs_dice_chains(plan):
        ends = tuple(SecretChains(key, share).end() for key, share in pairs)
    publics = tuple(key.public for key in keys)
    terms = codec.pack(Terms(RULES_VERSION, plan, publics, commitments, chain_ends=ends))
    return Header(terms, tuple(Pledge.make(key, share, terms) for key, share in pairs))


class SimulatedClub:
    """Members are named by name, and games by id. Each command returns once all is quiet."""

    def __init__(self, folder, seed=0, reconcile=True):
        self.folder = Path(folder)
        self.rng = Random(seed)
        self.seconds = 0.0  # what the machine's monotonic clock says
        self.numbers = {}  # by name, removed members too
        self.notifications = []  # what the operator's command would have been given
        self.news = defaultdict(list)  # by name: the notices that they were shown
        self.is_open = False
        self.open(reconcile)

    # ---- The operator

    def open(self, reconcile=True):
        self._stack = ExitStack()
        self.club = self._stack.enter_context(running_club(self.folder))
        self.games = Games(self.club)
        self.clock = ClubClock(self.club.database, lambda: self.seconds)
        self.referee = Referee(self.club, self.clock, self._tell, self.notifications.append)
        self.challenges = Challenges(self.club.database)
        self.here = set()
        self.peers = {}  # by (name, game)
        self.halls = {}  # by member's number: their games, as they were last told
        self.hall_challenges = {}  # likewise, their challenges
        self.hall_chat = {}  # likewise, the hall's chat
        self.club_games = {}  # likewise, the club's games and results
        self.kept_chat = defaultdict(list)  # by name: the lines that they were given at a table
        self.stopped = {}  # by name: why the club last stopped their table
        self._reported = {}
        self._inbox = []
        self.is_open = True
        for row in Ladder(self.club).standings():
            self.numbers[row.name] = row.number
        if reconcile:
            self.referee.open()

    def kill(self):
        """End the club and every member's process, with no goodbyes."""
        self._stack.close()
        self.is_open = False

    def restart(self):
        self.kill()
        self.open()

    def wait(self, days):
        self.seconds += days * DAY
        if self.is_open:
            self.referee.tick()
            self.settle()

    def sign_up(self, *names, key=None):
        for name in names:
            self.numbers[name] = self.club.sign_up(name, key or f"SHA256:{name}").number

    def remove(self, name):
        self.disconnect(name)
        self.club.remove(name)
        self.referee.update_lists()
        self.settle()

    # ---- What members do

    def connect(self, name):
        if name not in self.here:
            self.here.add(name)
            self.referee.arrive(self.numbers[name])
            self.settle()

    def disconnect(self, *names):
        for name in names:
            if name in self.here:
                self.here.remove(name)
                self.peers = {at: peer for at, peer in self.peers.items() if at[0] != name}
                self.referee.depart(self.numbers[name])
        self.settle()

    def start(self, *names, bots=0, saved_by=None, **terms):
        """Begin a game in which the first named moves first. Return its id.

        With `saved_by`, only those players save the header, and the referee hears nothing: the
        caller kills the club.
        """
        for name in names:
            if name not in self.numbers:
                self.sign_up(name)
            self.connect(name)
        game = "".join(self.rng.choices(ID_LETTERS, k=6))
        keys = [Key(self.rng.randbytes(32)) for _ in names]
        seats = tuple(Seat(name, key.public) for name, key in zip(names, keys, strict=True))
        plan = replace(Plan(game, seats, "quick", Options(), first=names[0]), **terms)
        for _ in range(bots):
            plan = with_bot(plan, "normal")
        header = signed_header(plan, keys, self.rng)
        for name, key in zip(names, keys, strict=True):
            self.referee.sit_down(self.numbers[name], game)
            folder = self.club.home_of(self.numbers[name]).new_seat(game, key)
            if saved_by is None or name in saved_by:
                folder.append([Opening(header, key.public)])
                self._take_seat(name, folder)
        if saved_by is None:
            self.settle()
        return game

    def request(self, name, method, *arguments):
        """Call one of the referee's methods for a member, who connects if need be."""
        self.connect(name)
        try:
            method(self.numbers[name], *arguments)
        finally:
            self.settle()

    def challenge(self, name, *rivals, preset="blitz", days=3):
        """Send a challenge, and return the id that its game will have."""
        self.request(name, self.referee.challenge, rivals, ChallengeTerms(preset, days))
        return self.challenges.all()[-1].game

    def accept(self, name, game):
        self.request(name, self.referee.accept_challenge, game)

    def call_off(self, name, game):
        self.request(name, self.referee.call_off_challenge, game)

    def start_slow(self, *names, **terms):
        """Begin a game from a challenge, and leave nobody connected. Return its id."""
        self.sign_up(*(name for name in names if name not in self.numbers))
        game = self.challenge(*names, **terms)
        self.disconnect(names[0])
        for name in names[1:]:
            self.accept(name, game)
            self.disconnect(name)
        return game

    def sit(self, name, game):
        self.connect(name)
        self.peers.pop((name, game), None)
        self.referee.sit_down(self.numbers[name], game)
        self._take_seat(name, self.seat_folder(name, game))
        self.settle()
        return self.peers.get((name, game))

    def _take_seat(self, name, folder):
        self.peers[name, folder.game] = offline_peer(folder, folder.key(), folder.take())
        self._reported.pop((name, folder.game), None)

    def stand(self, name, game):
        """Go back to the hall, having seen whatever the table showed."""
        peer = self.peers.pop((name, game))
        self.referee.stand_up(self.numbers[name], game)
        if peer.settled:
            self.referee.saw_end(self.numbers[name], game)
        self.settle()

    def act(self, name, game, command, report=True):
        peer = self.peers[name, game]
        with peer.node.input(0):
            command(peer)
        assert peer.node.failure is None, peer.node.failure
        if report:
            self.settle()

    def writer(self, game):
        """Name the member at the table who may move, if there is one."""
        names = (name for (name, at), peer in self.peers.items() if at == game and peer.may_write)
        return next(names, None)

    def move(self, game, action=None, report=True):
        def play(peer):
            state = peer.record.state
            choice = action or advise(peer.record.game.view(state.asked))
            peer.play(peer.keepers.allowed(state.asked, state.ask, choice))

        self.act(self.writer(game), game, play, report)

    def play_turn(self, name, game):
        """Move for as long as the game waits for this member."""
        while self.writer(game) == name:
            self.move(game)

    def play_out(self, game):
        while self.writer(game):
            self.move(game)

    def concede(self, name, game, report=True):
        peer = self.peers[name, game]
        is_asked = peer.record.state.asked in peer.record.seats_of(peer.me)
        if peer.may_write and is_asked:
            self.move(game, Concede(), report)
        else:
            self.act(name, game, lambda peer: leaving.leave(peer, concede=True), report)

    def hand_to_bot(self, name, game):
        self.act(name, game, lambda peer: leaving.leave(peer, concede=False))

    def claim(self, name, game):
        self.request(name, self.referee.claim, game)

    def resign(self, name, game):
        self.request(name, self.referee.resign, game)

    def visit(self, name, game):
        """Connect, move for as long as the game waits for this member, and disconnect."""
        self.sit(name, game)
        self.play_turn(name, game)
        self.stand(name, game)
        self.disconnect(name)

    def finish(self, winner, *losers, **terms):
        """Play a whole game, in which the losers concede from the last to the first."""
        game = self.start(winner, *losers, **terms)
        for name in reversed(losers):
            self.concede(name, game)
        for name in (winner, *losers):
            self.stand(name, game)
        return game

    # ---- What can be seen

    def seat_folder(self, name, game):
        facts = self.games.get(game)
        return SeatFolder(self.games.folder_of(facts, facts.seat_of(self.numbers[name])).path)

    def record(self, name, game):
        return read_record(self.seat_folder(name, game).record).record

    def hall(self, name):
        self.connect(name)
        return self.halls[self.numbers[name]]

    def states(self, name):
        return [game.state for game in self.hall(name)]

    def awaited(self, game):
        """Name the member whom a game waits for, if there is one."""
        seat = self.games.get(game).awaited
        return seat and seat.name

    def chat(self, name):
        """Return the speaker and the text of each line in a member's hall."""
        self.connect(name)
        return [(line.name, line.text) for line in self.hall_chat[self.numbers[name]]]

    def places(self, game):
        result = self.games.get(game).result
        return result and result.places

    def ladder(self):
        return {row.name: row for row in Ladder(self.club).standings()}

    # ---- What the members' processes and their links would do by themselves

    def _tell(self, member, update):
        self._inbox.append((member, update))

    def settle(self):
        for _ in range(50):
            self._read_inbox()
            self._use_links()
            if not (self._report() or self._inbox):
                return
        raise AssertionError("the club and its members never stop answering each other")

    def _read_inbox(self):
        names = {self.numbers[name]: name for name in self.here}
        updates = [(member, names.get(member), update) for member, update in self._inbox]
        self._inbox.clear()
        for member, name, update in updates:
            match update:
                case messages.MyGames(games, challenges):
                    self.halls[member] = games
                    self.hall_challenges[member] = challenges
                case messages.HallChat(lines):
                    self.hall_chat[member] = lines
                case messages.ClubGames(games):
                    self.club_games[member] = games
                case messages.KeptChat(_, lines):
                    self.kept_chat[name] += lines
                case messages.News(text):
                    self.news[name].append(text)
                case messages.Stopped(game, reason):
                    self.peers.pop((name, game), None)
                    self.stopped[name] = reason
        for _, name, update in updates:
            if isinstance(update, messages.CatchUp) and (name, update.game) in self.peers:
                copies = read_copies(map(Path, update.records))
                self._feed(self.peers[name, update.game], copies.values(), update.notes)

    def _use_links(self):
        for _ in range(3):
            for (name, game), peer in self.peers.items():
                others = [
                    other for at, other in self.peers.items() if at[1] == game and at[0] != name
                ]
                notes = [note for other in others for note in _notes_of(other)]
                self._feed(peer, map(_as_saved, others), notes)

    def _feed(self, peer, copies, notes):
        with peer.node.input(0):
            catch_up(peer, copies, notes)
            record = peer.record
            owners_alive = {record.keepers.owners[seat] for seat in record.state.living()}
            is_out = peer.me not in owners_alive and not record.state.winners
            if is_out and owners_alive & peer.others:
                leaving.leave(peer, concede=False)
        assert peer.node.failure is None, peer.node.failure

    def _report(self):
        reported = False
        for at, peer in list(self.peers.items()):
            position = position_of(peer)
            summary = replace(position, progress=())
            if self._reported.get(at) != summary:
                self._reported[at] = summary
                self.referee.moved(at[1], position)
                reported = True
        return reported


def _notes_of(peer):
    gossip = peer.gossip
    kinds = (Leave, Vote, Back, Check)
    return [
        gossip.latest(player, kind)[1] for kind in kinds for player in gossip.claims_by_player(kind)
    ]


def _as_saved(peer):
    return SavedRecord(peer.record, peer.node.key.public, [], b"", False, peer.settled)
