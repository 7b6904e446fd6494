"""False tables and false guests, and the part of the fault simulation that puts them in lobbies.

The false peers know every public key and game id, hold the records of earlier games, and replay
whatever they were sent. They lack only what each promise is about:

1. Whoever gives a password, or knows a host's key, sits down only where that lock or key is.
2. No peer can erase or replace a finished record, or choose the seed unannounced.
3. Locking shuts out all who are not seated, and one address's guesses keep out nobody at another.
"""

import os
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from unittest.mock import patch

from anthill.options import Options
from net import limits
from net.protocol.links import password
from net.protocol.links.link import frame
from net.protocol.links.messages import (
    Bye,
    ByeKind,
    Greeting,
    Hello,
    Message,
    PasswordChallenge,
    Purpose,
)
from net.protocol.links.states import LinkState
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.record.header import Plan, Pledge, Seat
from net.protocol.wire import codec, keys
from net.protocol.wire.keys import Key, Lock
from tests.support.world import GAME, STEPS_PER_SECOND, Machine, World

NEXT_GAME = "n3xtgm"
PASSWORD = "sesame"
SECRET = "only for this table"
ONE_ROUND = Options(rounds=1, grace=True)
WAITING_GUESSES = 15


class QuickSpake:
    """A stand-in for SPAKE2 that also agrees only on equal passwords, but is far quicker."""

    def __init__(self, secret, idA, idB):
        self._key = sha256(secret + idA + idB).digest()

    def start(self):
        return b"knock"

    def finish(self, message):
        return self._key


def _quick_password_key(typed, salt):
    return Key(sha256(salt + typed.encode()).digest())


@contextmanager
def quick_passwords():
    """Replace scrypt and SPAKE2 with quick stand-ins."""
    with (
        patch.object(keys, "password_key", _quick_password_key),
        patch.object(password, "password_key", _quick_password_key),
        patch("spake2.SPAKE2_A", QuickSpake),
        patch("spake2.SPAKE2_B", QuickSpake),
    ):
        yield


class Eavesdropper(Machine):
    """A machine that keeps every message that it is sent, to read it and to send it again."""

    def __init__(self, *arguments, **identity):
        self.heard = []
        self._partial_frames = {}  # by link
        super().__init__(*arguments, **identity)

    def receive(self, link, data):
        unread = self._partial_frames.get(link, b"") + data
        while True:
            end = 4 + int.from_bytes(unread[:4])
            if len(unread) < end:
                break
            if unread[:end] != frame(Greeting()):
                self.heard.append(codec.unpack(unread[4:end], Message))
            unread = unread[end:]
        self._partial_frames[link] = unread
        super().receive(link, data)

    def has_heard(self, text):
        return any(text.encode() in frame(message) for message in self.heard)

    def replay_something(self):
        """Send a random message that it has heard, on a random link."""
        if self.node and self.node.links and self.heard:
            link = self.world.rng.choice(self.node.links)
            link.send(self.world.rng.choice(self.heard))


class FalseLobby(HostLobby):
    """A lobby that asks nobody for a password, whatever its plan says."""

    def has_seat(self, key):
        return True


def false_table(machine, plan, claimed_key=None, asks=False):
    """Make a machine host a copy of another table's plan.

    It uses its own key, or else claims one that it cannot sign with. With `asks`, it asks callers
    for the password of the plan's lock.
    """
    if claimed_key:
        machine.key = Key()
        machine.key.public = claimed_key
    plan = replace(plan, seats=(Seat("host", machine.key.public),))
    lobby_class = HostLobby if asks else FalseLobby
    machine.boot(lambda node: lobby_class(node, plan, 4))


def rematch_guest(machine, host_key, game=NEXT_GAME):
    """Make a machine look for a rematch that has this host."""
    machine.boot(lambda node: GuestLobby(node, game, known_host=host_key))


def withhold_the_game(lobby):
    """Make a host ignore pledges, so that it learns the guests' shares but starts no game."""
    honest_handle = lobby.handle

    def handle(link, message):
        if not isinstance(message, Pledge):
            honest_handle(link, message)

    lobby.handle = handle


def keep_guessing(host, guesser):
    """Top up the wrong guesses from one address that are waiting for a host's answer."""
    for link in list(host.node.links):
        is_guess = link.hello and link.hello.nonce == b"guess"
        if is_guess and (link.ending or not link.queued_challenge):
            host.node.disconnect(link, host.world.now)
    waiting = sum(link.address == guesser.address for link in host.node.links)
    for _ in range(WAITING_GUESSES - waiting):
        hello = Hello(GAME, os.urandom(32), b"guess", Purpose.PLAY, has_record=False)
        data = frame(Greeting()) + frame(hello) + frame(PasswordChallenge(b"wrong"))
        host.receive(host.connect(guesser.address, dialled=False), data)


class FalsePeerSimulation(World):
    """A world that stages one of three attacks on a lobby, each against one of the promises."""

    def __init__(self, seed):
        super().__init__(seed)
        self.counts = Counter()  # of what happened
        self.lag = self.rng.choice((0, 0.1, 0.5))
        self.checks = []  # each is called after every delivery

    def deliver(self):
        has_arrived = super().deliver()
        for check in self.checks:
            check()
        return has_arrived

    def run(self):
        """Stage one attack, and return the counts of what happened."""
        attack = self.rng.choice((self.impersonate, self.cheat_at_a_rematch, self.gatecrash))
        attack()
        self.counts[attack.__name__] += 1
        return self.counts

    def play_a_game(self, host):
        def has_settled(machine):
            return machine.peer and machine.peer.settled

        host.act(host.node.stage.start)
        self.until(lambda: all(map(has_settled, self.machines)), 90, play=1)

    def impersonate(self):
        """Attack promise 1: while the host is out of reach, a liar poses as its table."""
        rng = self.rng
        when = rng.choice(("on arrival", "after a drop", "at a rematch"))
        self.counts[when] += 1
        word = PASSWORD if when == "on arrival" else rng.choice(("", PASSWORD))
        host = self.host(password=word, options=ONE_ROUND)
        guest = self.arrive("annabel", password=word)
        liar = self.arrive("liar", Eavesdropper, password=word)
        if when == "on arrival":
            liar.node = None
        else:  # it sat at this table, and keeps its key and all that it was told
            self.until(lambda: guest.node.stage.plan and liar.node.stage.plan)
        plan = host.node.stage.plan
        if when == "at a rematch":
            self.play_a_game(host)
            plan = replace(plan, game=NEXT_GAME)
            host.boot(lambda node: HostLobby(node, plan, 4))
            rematch_guest(guest, host.key.public)
        liar.heard = [message for message in liar.heard if b"annabel" not in frame(message)]
        lock = rng.choice((None, plan.lock, Lock.of("a guess")))
        asks = lock is not plan.lock and rng.random() < 0.5  # the true lock is what it lacks
        claimed_key = rng.choice((None, None, host.key.public))
        false_table(liar, replace(plan, lock=lock), claimed_key, asks)
        liar.password = ""
        self.cut(guest)
        host.side = 1

        def check_guest_sits_only_with_the_host():
            for caller, listener in self.connections:
                if caller.machine is guest and caller.is_alive and caller.link.key:
                    assert listener.machine is not liar, "a guest sat at a false table"
            assert not liar.has_heard("annabel"), "a false table was told a name"
            if when != "on arrival":
                assert not guest.node.failure, "a false table sent a guest away"

        self.checks.append(check_guest_sits_only_with_the_host)
        for _ in range(40):
            if rng.random() < 0.15:
                liar.replay_something()
            for link in liar.node.links:
                if rng.random() < 0.05:
                    link.send(Bye("Go away.", rng.choice(list(ByeKind))))
            self.step()
        host.side = 0
        liar.node = None
        if guest.node.failure:
            guest.boot()
        self.until(lambda: host.is_linked_to(guest))
        assert "annabel" in host.node.stage.plan.names

    def cheat_at_a_rematch(self):
        """Attack promise 2: after one honest game, the host tries a trick at the rematch."""
        rng = self.rng
        cheat = self.arrive("host", Eavesdropper)
        plan = Plan(GAME, (Seat("host", cheat.key.public),), extras=ONE_ROUND)
        cheat.boot(lambda node: HostLobby(node, plan, 4))
        guest = self.join("annabel")
        self.play_a_game(cheat)
        old_record = guest.peer.record
        old_disk = guest.disk
        finished_file = old_disk.data

        game = rng.choice((GAME, NEXT_GAME))
        cheat.disks = {}
        cheat.boot(lambda node: HostLobby(node, replace(old_record.plan, game=game), 4))
        rematch_guest(guest, cheat.key.public, game)
        cheat.heard = [message for message in cheat.heard if not isinstance(message, Pledge)]
        cheat.heard += [old_record.header] * 5
        lobby = cheat.node.stage
        guest_lobby = guest.node.stage

        def check_nothing_is_lost_or_chosen():
            assert old_disk.data == finished_file, "a finished record was changed"
            if guest.peer:
                assert guest.peer.record.seed != old_record.seed, "an old seed was played again"
                assert guest.peer.plan.seed == guest_lobby.plan.seed, "a seed was fixed unannounced"
            shares = {message.share for message in cheat.heard if isinstance(message, Pledge)}
            assert len(shares) <= 3, "a host drew more than three seeds"

        self.checks.append(check_nothing_is_lost_or_chosen)
        trick = rng.choice(("old header", "redraw", "fix the seed", "replay"))
        self.counts[trick] += 1
        if trick in ("old header", "redraw"):
            withhold_the_game(lobby)
        for _ in range(80):
            self.step()
            if cheat.node.stage is not lobby or lobby.absent or rng.random() < 0.7:
                continue
            if trick == "replay":
                cheat.replay_something()
            elif trick == "old header" and rng.random() < 0.5:
                self.link(cheat, guest).send(old_record.header)
            elif trick == "fix the seed":
                lobby.plan = replace(lobby.plan, seed=bytes(32))
            elif rng.random() < 0.3:
                self.cut(guest)
            lobby.link_state = LinkState.GATHERING
            cheat.act(lobby.start)

    def gatecrash(self):
        """Attack promise 3: the host locks the table, and an outsider keeps trying to get in."""
        rng = self.rng
        old_password = rng.choice(("", "an old password"))
        host = self.host(password=old_password)
        lobby = host.node.stage
        player = self.arrive("bob", password=old_password)
        history = rng.choice(("watching", "gone", "removed", "on the way"))
        self.counts[history] += 1
        self.until(lambda: player.node.stage.plan)
        outsider = self.add_outsider(lobby, history, old_password)
        host.act(lambda: lobby.set_password(PASSWORD))

        def check_only_the_seated_are_in():
            assert not outsider.has_heard(SECRET), "someone who was not seated stayed in"
            assert not host.node.failure, "the host was put out"
            assert not player.node.failure, "a seated player was put out"

        self.checks.append(check_only_the_seated_are_in)
        self.cut(player)
        keep_guessing(host, outsider)
        friend = self.arrive("cy", password=PASSWORD)
        for step in range(round(limits.HELLO_SECONDS * STEPS_PER_SECOND)):
            keep_guessing(host, outsider)
            if step % 8 == 0:
                host.act(lambda: host.node.say(SECRET))
            if outsider.node is None or outsider.node.failure:
                outsider.purpose = rng.choice((Purpose.PLAY, Purpose.WATCH))
                outsider.boot()
            outsider.replay_something()
            self.step()
        assert "cy" in lobby.plan.names, "guesses kept a friend out"
        assert not friend.node.failure, "guesses kept a friend out"
        self.until(lambda: host.is_linked_to(player) and "bob" in lobby.plan.names)

    def add_outsider(self, lobby, history, old_password):
        """Add someone who knows the old password, and has no seat for the given reason."""
        purpose = Purpose.WATCH if history == "watching" else Purpose.PLAY
        outsider = self.arrive("eve", Eavesdropper, purpose=purpose, password=old_password)
        if history == "on the way":
            self.until(lambda: outsider.node.links)
        else:
            self.until(lambda: outsider.node.stage.plan)
        if history == "gone":
            outsider.node = None
            self.until(lambda: "eve" not in lobby.plan.names)
        elif "eve" in lobby.plan.names:
            lobby.remove(lobby.plan.names.index("eve"))
        return outsider
