"""Records of several players with no network, and a cheat who tries to foresee their dice."""

from dataclasses import replace
from random import Random

from anthill import Options
from anthill.events import Rolled
from net.protocol.lobby.host import with_bot
from net.protocol.record import file_format
from net.protocol.record.chain import Record
from net.protocol.record.dice import SecretChains
from net.protocol.record.entry import SignedEntry
from net.protocol.record.header import Plan, Seat
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from tests.support.playing import peaceful
from tests.support.referee import signed_header


class KeyedGame:
    """A record, and the keys of all its players. Seat 0 goes first, and bots sit last."""

    def __init__(self, players=2, bots=0, rng_seed=0, dice_chains=True, **plan):
        rng = Random(rng_seed)
        self.keys = [Key(rng.randbytes(32)) for _ in range(players)]
        seats = tuple(Seat(f"p{number}", key.public) for number, key in enumerate(self.keys))
        plan = replace(Plan("k3x9pq", seats, extras=Options(grace=True), first="p0"), **plan)
        for _ in range(bots):
            plan = with_bot(plan, "normal")
        self.record = Record(signed_header(plan, self.keys, rng, dice_chains))

    @property
    def writer(self):
        return self.keys[self.record.keepers.keeper(self.record.state.asked)]

    def chains_of(self, player):
        return SecretChains(self.keys[player], self.record.header.pledges[player].share)

    def next_action(self):
        return peaceful(self.record.game.view(self.record.state.asked))

    def move(self):
        self.record.add(self.record.sign(self.writer, self.next_action()))

    def play_until(self, round_, seat=0):
        """Play until that turn begins."""
        while (self.record.state.round, self.record.state.turn) != (round_, seat):
            self.move()

    def entry_with(self, reveal, action=None):
        """Sign the next move as a modified client might, with a reveal of its own choice."""
        honest = self.record.sign(self.writer, action or self.next_action())
        body = codec.pack(replace(honest.entry, reveal=reveal))
        return SignedEntry.open(self.writer.sign(body, b"entry" + self.record.digest))

    def file_of(self, owner):
        """Return the record file as the holder of this key has it."""
        opening = file_format.Opening(self.record.header, owner.public)
        return file_format.frames([opening, *map(file_format.Written, self.record.entries)])


def first_rolls(events):
    """List each turn's seat and first d20, in a game where nobody has two turns running."""
    rolls = []
    for event in events:
        if isinstance(event, Rolled) and (not rolls or rolls[-1][0] != event.seat):
            rolls.append((event.seat, event.roll))
    return rolls


def foresee(record_file, key, turns_ahead):
    """Predict a turn's first d20 from one record file and its owner's key. 0 is this turn.

    The cheat knows how everyone will play, and uses every link that the key gives. For a rival's
    link, their best try is to run the rival's share through their own key.
    """
    record = file_format.parse(record_file).record
    entries = [SignedEntry.open(signed).entry for signed in record.entries]
    revealed = [entry.author for entry in entries if entry.reveal]
    game = record.game
    events = []
    while len(first_rolls(events)) <= turns_ahead:
        turn = (game.state.round, game.state.turn)
        if record.terms.chain_ends and turn not in record.links:
            writer = record.keepers.keeper(game.state.turn)
            chains = SecretChains(key, record.header.pledges[writer].share)
            record.links[turn] = chains.reveal(revealed.count(writer)).link
            revealed.append(writer)
        events += game.apply(peaceful(game.view(game.asked)))
    return first_rolls(events)[turns_ahead][1]
