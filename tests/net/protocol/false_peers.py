"""The fault simulation's lobbies, with a false table and a false guest in them.

The false peers know every public key and game id, hold the records of earlier games, and replay
whatever they were sent. They lack only what each promise is about:

1. Whoever gives a password, or knows a host's key, sits down only where that lock or key is.
2. No peer can erase or replace a finished record, or choose the seed unannounced.
3. Locking shuts out all who are not seated, and one address's guesses keep out nobody at another.
"""

import os
from collections import Counter
from contextlib import ExitStack, contextmanager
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
from tests.support.world import GAME, Machine, World

NEXT_GAME, PASSWORD, SECRET = "n3xtgm", "sesame", "only for this table"
ONE_ROUND = Options(rounds=1, grace=True)


class QuickSpake:
    """Agrees only on equal passwords, as SPAKE2 does, in a thousandth of the time."""

    def __init__(self, secret, idA, idB):
        self._key = sha256(secret + idA + idB).digest()

    def start(self):
        return b"knock"

    def finish(self, message):
        return self._key


@contextmanager
def quick_passwords():
    def password_key(typed, salt):
        return Key(sha256(salt + typed.encode()).digest())

    with ExitStack() as patches:
        for module in (keys, password):
            patches.enter_context(patch.object(module, "password_key", password_key))
        for side in "AB":
            patches.enter_context(patch(f"spake2.SPAKE2_{side}", QuickSpake))
        yield


class Eavesdropper(Machine):
    """Keeps every message that it is sent, to read it and to say it again."""

    def __init__(self, *args, **how):
        self.heard, self._unread = [], {}
        super().__init__(*args, **how)

    def receive(self, link, data):
        unread = self._unread.pop(link, None)
        data_so_far = data if unread is None else unread + data
        while len(data_so_far) >= (end := 4 + int.from_bytes(data_so_far[:4])):
            body, data_so_far = data_so_far[4:end], data_so_far[end:]
            if body != frame(Greeting())[4:]:
                self.heard.append(codec.unpack(body, Message))
        self._unread[link] = data_so_far
        super().receive(link, data)

    def has_heard(self, text):
        return any(text.encode() in frame(message) for message in self.heard)

    def replay_something(self):
        if self.node and self.node.links and self.heard:
            rng = self.world.rng
            rng.choice(self.node.links).send(rng.choice(self.heard))


class FalseLobby(HostLobby):
    """Lets in anyone with no password, whatever its plan says, and has a seat for them."""

    def has_seat(self, key):
        return True


def false_table(machine, plan, claimed_key=None, asks=False):
    """It serves this plan under its own key, or else claims a key that it cannot sign with."""
    if claimed_key:
        machine.key = Key()
        machine.key.public = claimed_key
    plan = replace(plan, seats=(Seat("host", machine.key.public),))
    machine.boot(lambda node: (HostLobby if asks else FalseLobby)(node, plan, 4))


def rematch_guest(machine, host_key, game=NEXT_GAME):
    machine.boot(lambda node: GuestLobby(node, game, known_host=host_key))


class FalseEvening(World):
    def __init__(self, seed):
        super().__init__(seed)
        self.seen = Counter()
        self.lag = self.rng.choice((0, 0.1, 0.5))
        self.checks = []  # each is called after every delivery

    def carry(self):
        arrived = super().carry()
        for check in self.checks:
            check()
        return arrived

    def play_through(self):
        scene = self.rng.choice((self.impersonate, self.cheat_at_a_rematch, self.gatecrash))
        scene()
        return self.seen + Counter([scene.__name__])

    # ---- Promise 1

    def impersonate(self):
        rng = self.rng
        when = rng.choice(("on arrival", "after a drop", "at a rematch"))
        word = PASSWORD if when == "on arrival" else rng.choice(("", PASSWORD))
        host = self.host(password=word, options=ONE_ROUND)
        guest = self.arrive("annabel", password=word)
        liar = self.arrive("liar", Eavesdropper, password=word)
        self.seen[when] += 1
        if when == "on arrival":
            liar.node = None
        else:  # it sat at this table, and keeps its key and all that it was told
            self.until(lambda: guest.node.stage.plan and liar.node.stage.plan)
        plan = host.node.stage.plan
        if when == "at a rematch":
            host.act(host.node.stage.start)
            self.until(lambda: all(m.peer and m.peer.settled for m in self.machines), 90, play=1)
            plan = replace(plan, game=NEXT_GAME)
            host.boot(lambda node: HostLobby(node, plan, 4))
            rematch_guest(guest, host.key.public)
        liar.heard = [said for said in liar.heard if b"annabel" not in frame(said)]
        lock = rng.choice((None, plan.lock, Lock.of("a guess")))
        asks = lock is not plan.lock and rng.random() < 0.5  # the true lock is what it lacks
        claimed = rng.choice((None, None, host.key.public))
        false_table(liar, replace(plan, lock=lock), claimed, asks)
        self.cut(guest)
        host.side, liar.password = 1, ""

        def sits_only_with_the_host():
            for ours, theirs in self.wires:
                linked = ours.machine is guest and ours.alive and ours.link.key
                assert not (linked and theirs.machine is liar), "a guest sat at a false table"
            assert not liar.has_heard("annabel"), "a false table was told a name"
            assert when == "on arrival" or not guest.node.failure, "a false table sent a guest away"

        self.checks.append(sits_only_with_the_host)
        for _ in range(40):
            if rng.random() < 0.15:
                liar.replay_something()
            for link in liar.node.links:
                if rng.random() < 0.05:
                    link.send(Bye("Go away.", rng.choice(list(ByeKind))))
            self.step()
        host.side, liar.node = 0, None
        if guest.node.failure:
            guest.boot()
        self.until(lambda: guest.key.public in [link.key for link in host.node.open_links()])
        assert "annabel" in host.node.stage.plan.names

    # ---- Promise 2

    def cheat_at_a_rematch(self):
        rng = self.rng
        cheat = self.arrive("host", Eavesdropper)
        plan = Plan(GAME, (Seat("host", cheat.key.public),), extras=ONE_ROUND)
        cheat.boot(lambda node: HostLobby(node, plan, 4))
        guest = self.arrive("annabel")
        self.until(lambda: guest.node.stage.plan)
        cheat.act(cheat.node.stage.start)
        self.until(lambda: all(m.peer and m.peer.settled for m in self.machines), 90, play=1)
        old, finished, first_game = guest.peer.record, guest.disk.data, guest.disk
        game = rng.choice((GAME, NEXT_GAME))
        cheat.disks = {}
        cheat.boot(lambda node: HostLobby(node, replace(old.plan, game=game), 4))
        rematch_guest(guest, cheat.key.public, game)
        cheat.heard = [said for said in cheat.heard if not isinstance(said, Pledge)]
        cheat.heard += [old.header] * 5
        lobby, shown = cheat.node.stage, guest.node.stage

        def nothing_is_lost_or_chosen():
            assert first_game.data == finished, "a finished record was changed"
            if peer := guest.peer:
                assert peer.record.seed != old.seed, "an old seed was played again"
                assert peer.plan.seed == shown.plan.seed, "a seed was fixed unannounced"
            reveals = {said.share for said in cheat.heard if isinstance(said, Pledge)}
            assert len(reveals) <= 3, "a host drew more than three seeds"

        self.checks.append(nothing_is_lost_or_chosen)
        trick = rng.choice(("old header", "redraw", "fix the seed", "replay"))
        self.seen[trick] += 1
        if trick in ("old header", "redraw"):  # it hears the guest's share, and starts no game
            honest = lobby.handle
            lobby.handle = lambda link, said: isinstance(said, Pledge) or honest(link, said)
        for _ in range(80):
            self.step()
            if cheat.node.stage is not lobby or lobby.absent or rng.random() < 0.7:
                continue
            if trick == "replay":
                cheat.replay_something()
            elif trick == "old header" and rng.random() < 0.5:
                self.link(cheat, guest).send(old.header)
            elif trick == "fix the seed":
                lobby.plan = replace(lobby.plan, seed=bytes(32))
            elif rng.random() < 0.3:
                self.cut(guest)
            lobby.link_state = LinkState.GATHERING
            cheat.act(lobby.start)

    # ---- Promise 3

    def gatecrash(self):
        rng = self.rng
        old_word = rng.choice(("", "an old password"))
        host = self.host(password=old_word)
        seated = self.arrive("bob", password=old_word)
        was = rng.choice(("watching", "gone", "removed", "on the way"))
        self.seen[was] += 1
        purpose = Purpose.WATCH if was == "watching" else Purpose.PLAY
        self.until(lambda: seated.node.stage.plan)
        crasher = self.arrive("eve", Eavesdropper, purpose=purpose, password=old_word)
        lobby = host.node.stage
        if was == "on the way":
            self.until(lambda: crasher.node.links)
        else:
            self.until(lambda: crasher.node.stage.plan)
        if was == "gone":
            crasher.node = None
            self.until(lambda: "eve" not in lobby.plan.names)
        elif "eve" in lobby.plan.names:
            lobby.remove(lobby.plan.names.index("eve"))
        host.act(lambda: lobby.change(replace(lobby.plan, lock=Lock.of(PASSWORD))))

        def only_the_seated_are_in():
            assert not crasher.has_heard(SECRET), "someone who was not seated stayed in"
            assert not (host.node.failure or seated.node.failure), "a seated player was put out"

        self.checks.append(only_the_seated_are_in)
        self.cut(seated)
        self.keep_guessing(host, crasher)
        friend = self.arrive("cy", password=PASSWORD)
        for step in range(round(limits.HELLO_SECONDS * 4)):
            self.keep_guessing(host, crasher)
            if step % 8 == 0:
                host.act(lambda: host.node.say(SECRET))
            if crasher.node is None or crasher.node.failure:
                crasher.purpose = rng.choice((Purpose.PLAY, Purpose.WATCH))
                crasher.boot()
            crasher.replay_something()
            self.step()
        assert "cy" in lobby.plan.names and not friend.node.failure, "guesses kept a friend out"
        self.until(lambda: self.is_linked(host, seated) and "bob" in lobby.plan.names)

    def is_linked(self, machine, to):
        return any(link.key == to.key.public for link in machine.node.open_links())

    def keep_guessing(self, host, crasher):
        """Fifteen wrong guesses from one address are always waiting."""
        for link in list(host.node.links):
            is_guess = link.hello and link.hello.nonce == b"guess"
            if is_guess and (link.ending or not link.queued_challenge):
                host.node.disconnect(link, self.now)
        guesses = sum(link.address == crasher.address for link in host.node.links)
        for _ in range(15 - guesses):
            hello = Hello(GAME, os.urandom(32), b"guess", Purpose.PLAY, False)
            said = b"".join(map(frame, (Greeting(), hello, PasswordChallenge(b"wrong"))))
            host.receive(host.connect(crasher.address, False), said)
