"""The door into a running game: commands go in, and a frozen status comes out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from anthill.actions import Action, Concede
from anthill.bots.normal import advise
from anthill.options import Options
from anthill.view import View
from net.errors import RefusedError
from net.observable import Observable
from net.protocol.links.chat import ChatLine
from net.protocol.links.messages import GuestAccess
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import delivery, leaving, voting
from net.protocol.lockstep.peer import Peer
from net.protocol.wire.keys import Lock
from net.session.runtime import Runtime
from net.session.snapshot import status_of
from net.session.status import TableStatus
from net.storage.desync_report import DesyncReport, write_report


class Table(Observable):
    """A command that is not possible raises RefusedError or IllegalActionError, with the reason.

    Listeners are called after every change, and `until` waits for one.
    """

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime  # for `net` and its tests: front ends keep to the methods below
        self._status: TableStatus | None = None
        runtime.listeners.append(self._changed)

    def _changed(self) -> None:
        self._status = None
        self.notify()

    @property
    def status(self) -> TableStatus:
        if self._status is None:
            self._status = status_of(self.runtime)
        return self._status

    def chat_since(self, number: int) -> list[ChatLine]:
        return self.runtime.node.chat.since(number)

    def check(self) -> None:
        """Raise whatever has stopped this table."""
        self.runtime.check()

    async def close(self) -> None:
        await self.runtime.close()

    def say(self, text: str) -> None:
        self.runtime.command(lambda: self.runtime.node.say(text))

    def set_offline(self, offline: bool) -> None:
        """While our player's own link to this machine is out, the others see them as away."""
        self.runtime.command(partial(self.runtime.node.set_offline, offline))

    # ---- The host's commands, in the lobby

    @property
    def _lobby(self) -> HostLobby:
        if not isinstance(lobby := self.runtime.node.stage, HostLobby):
            raise RefusedError("Only the host can do that, and only before the game.")
        return lobby

    def start(self) -> None:
        self.runtime.command(self._lobby.start)

    def add_bot(self, level: str) -> None:
        self.runtime.command(lambda: self._lobby.add_bot(level))

    def add_person(self) -> None:
        """Someone who shares this keyboard."""
        self.runtime.command(self._lobby.add_person)

    def set_seat(self, seat: int, level: str | None) -> None:
        """To a bot of this level, or with None, to someone who shares this keyboard."""
        self.runtime.command(lambda: self._lobby.set_seat(seat, level))

    def rename_seat(self, seat: int, name: str) -> None:
        self.runtime.command(lambda: self._lobby.rename(seat, name))

    def remove_seat(self, seat: int) -> None:
        self.runtime.command(lambda: self._lobby.remove(seat))

    def remove_watcher(self, name: str) -> None:
        self.runtime.command(lambda: self._lobby.remove_watcher(name))

    def resize(self, seats: int) -> None:
        self.runtime.command(lambda: self._lobby.resize(seats))

    def set_first(self, name: str) -> None:
        """An empty name leaves it to the die."""
        self._change_plan(first=name)

    def set_rules(self, preset: str, extras: Options) -> None:
        self._change_plan(preset=preset, extras=extras)

    def set_timer(self, seconds: float | None) -> None:
        self._change_plan(timer=seconds)

    def set_password(self, password: str) -> None:
        """An empty one opens the table. Those who are seated stay, and watchers are put out."""
        self._change_plan(lock=Lock.of(password) if password else None)

    def _change_plan(self, **changes: Any) -> None:
        lobby = self._lobby
        self.runtime.command(lambda: lobby.change(replace(lobby.plan, **changes)))

    def invite_guests(self, access: GuestAccess | None) -> None:
        """Show how guests get in by SSH. This one also works in a game."""
        self.runtime.guests = access
        if isinstance(lobby := self.runtime.node.stage, HostLobby):
            lobby.invite_guests(access)
        self.runtime.changed()

    # ---- In the game

    @property
    def _peer(self) -> Peer:
        if self.runtime.peer is None:
            raise RefusedError("The game has not started.")
        return self.runtime.peer

    def play(self, action: Action) -> None:
        def play_and_send() -> None:
            self._peer.play(action)
            if self.runtime.transport:
                self.runtime.transport.flush()  # the move need not wait for our own bookkeeping

        self.runtime.command(play_and_send)

    def play_soon(self, action: Action) -> None:
        """For a step with no choice in it: the decision is not the player's any more."""
        assert self.runtime.bots is not None
        self.runtime.bots.answer_soon(action)
        self.runtime.changed()

    def ask_after_all(self) -> None:
        """Call off `play_soon`."""
        assert self.runtime.bots is not None
        self.runtime.command(self.runtime.bots.stop)

    def take_back(self, was_a_choice: Callable[[View, Action], bool]) -> None:
        """Go back to the player's last real choice. The dice to come stay the same."""
        peer, record = self._peer, self._peer.record
        seats = record.seats_of(peer.me)
        if not record.is_local or len(seats) != 1:
            raise RefusedError("A move can be taken back only when you play alone against bots.")
        if record.state.winners or not peer.may_write:
            raise RefusedError("The game is over, so its moves stand.")
        for number in reversed(range(record.inherited, len(record.actions))):
            view = record.game_before(number).view(seats[0])
            if view.asked == view.seat and was_a_choice(view, record.actions[number]):
                self.runtime.command(partial(peer.take_back, number))
                return
        raise RefusedError("You have made no choice to take back yet.")

    def play_advised_until(self, round_: int) -> None:
        """Skip the opening of a local game, with `normal` playing every seat."""
        game = self._peer.record.game
        while game.state.round < round_:
            self.play(advise(game.view(game.state.asked)))
            self.check()

    def vote_for_stand_in(self) -> None:
        if not voting.may_vote(self._peer):
            raise RefusedError("There is no stand-in to agree to just now.")
        self.runtime.command(lambda: voting.vote(self._peer))

    def hand_to_bot(self) -> None:
        if self._peer.catching_up or not leaving.has_heir(self._peer):
            raise RefusedError("That needs another player here, to run the bot.")
        self.runtime.command(lambda: leaving.leave(self._peer, concede=False))

    def concede(self, seat: int) -> None:
        """Now if it is our decision; otherwise at our next, by us or by whoever keeps the seat."""
        peer, bots = self._peer, self.runtime.bots
        assert bots is not None
        if bots.left_to_player == seat:
            self.play(Concede())
        elif leaving.has_heir(peer):
            self.runtime.command(lambda: leaving.leave(peer, concede=True))
        else:
            self.runtime.command(lambda: bots.conceding.add(seat))

    # ---- Before closing

    async def delivered(self, seconds: float = 3) -> bool:
        """Wait until everyone has all that we have, or the last move would leave with us."""
        peer = self._peer
        # Whoever resumes a game that has ended does so to pass it on, even to the long absent.
        owed = delivery.lacking if self.runtime.resumed_to_pass_on else delivery.behind
        return await self.until(
            lambda: peer.auditor.desync or not (owed(peer) or delivery.owes_a_watcher(peer)),
            seconds,
        )

    async def say_goodbye(self) -> None:
        """Before leaving on purpose: see that our last move, or our leaving, has arrived."""
        peer = self.runtime.peer
        if peer and peer.record.state.winners:
            await self.delivered()
        elif peer and not peer.seated:
            await self.until(lambda: leaving.may_go(peer), 3)

    async def report_desync(self) -> DesyncReport:
        peer, folder, auditor = self._peer, self.runtime.folder, self._peer.auditor
        # The others' traces are on their way, and tell whose engine is the odd one.
        others = peer.others & peer.presence.here
        await self.until(lambda: auditor.desync and others <= auditor.desync.steps.keys(), 2)
        assert auditor.desync is not None and folder is not None
        return write_report(peer.record, auditor.desync, folder.record)
