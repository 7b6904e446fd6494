"""The door into a running game: commands go in, and a frozen status comes out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from anthill.actions import Action, Concede
from anthill.interventions import Forfeit, Intervention
from anthill.view import View
from net.errors import RefusedError
from net.observable import Observable
from net.protocol.links.chat import ChatLine
from net.protocol.links.messages import GuestAccess
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.session.runtime import Runtime
from net.session.snapshot import status_of
from net.session.status import DesyncReport, GameStatus, TableStatus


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

    @property
    def game(self) -> GameStatus:
        """Once it has begun."""
        assert self.status.game is not None
        return self.status.game

    def chat_since(self, number: int) -> list[ChatLine]:
        return self.runtime.node.chat.since(number)

    def check(self) -> None:
        """Raise whatever has stopped this table."""
        self.runtime.check()

    async def close(self) -> None:
        await self.runtime.close()

    def say(self, text: str) -> None:
        with self.runtime.command():
            self.runtime.node.say(text)

    def set_offline(self, offline: bool) -> None:
        """While our player's own link to this machine is out, the others see them as away."""
        with self.runtime.command():
            self.runtime.node.set_offline(offline)

    # ---- The host's commands, in the lobby

    @contextmanager
    def arrange(self) -> Iterator[HostLobby]:
        """Change the seats or the rules: `with table.arrange() as lobby: lobby.add_bot("easy")`."""
        if not isinstance(lobby := self.runtime.node.stage, HostLobby):
            raise RefusedError("Only the host can do that, and only before the game.")
        with self.runtime.command():
            yield lobby

    def start(self) -> None:
        with self.arrange() as lobby:
            lobby.start()

    def invite_guests(self, access: GuestAccess | None, open_to_all: bool = False) -> None:
        """Show how guests get in by SSH, and note for `resume` whether anyone may be one.

        This also works once the game has started.
        """
        self.runtime.invite_guests(access, open_to_all)

    # ---- In the game

    @property
    def _peer(self) -> Peer:
        if self.runtime.peer is None:
            raise RefusedError("The game has not started.")
        return self.runtime.peer

    def play(self, action: Action) -> None:
        with self.runtime.command():
            self._peer.play(action)
            if self.runtime.transport:
                self.runtime.transport.flush()  # the move need not wait for our own bookkeeping

    def play_soon(self, action: Action) -> None:
        """Play a step that has no choice in it for the player, at a bot's pace."""
        assert self.runtime.bots is not None
        self.runtime.bots.answer_soon(action)
        self.runtime.changed()

    def pause_timer(self) -> None:
        """While the player cannot see the question."""
        assert self.runtime.bots is not None
        with self.runtime.command():
            self.runtime.bots.pause_timer()

    def restart_decision(self) -> None:
        """Undo `play_soon` or `pause_timer`: the decision is the player's, with a full timer."""
        assert self.runtime.bots is not None
        with self.runtime.command():
            self.runtime.bots.stop()

    def take_back(self, was_a_choice: Callable[[View, Action], bool]) -> None:
        """Go back to the player's last real choice. The dice to come stay the same."""
        peer, record = self._peer, self._peer.record
        seats = record.seats_of(peer.me)
        if not record.is_local or len(seats) != 1:
            raise RefusedError("A move can be taken back only when you play alone against bots.")
        if record.state.winners or not peer.may_write:
            raise RefusedError("The game is over, so its moves stand.")
        for number in reversed(range(record.inherited, len(record.actions))):
            move = record.actions[number]
            if isinstance(move, Intervention):
                continue
            game, _, _ = record.trail.back_to(number, record.actions)
            view = game.view(seats[0])
            if view.asked == view.seat and was_a_choice(view, move):
                with self.runtime.command():
                    peer.take_back(number)
                return
        raise RefusedError("You have made no choice to take back yet.")

    def vote_for_stand_in(self) -> None:
        if not self.runtime.policy.may_vote(self._peer):
            raise RefusedError("There is no stand-in to agree to just now.")
        with self.runtime.command():
            absence.vote(self._peer)

    def hand_to_bot(self) -> None:
        if self._peer.catching_up or not leaving.can_hand_over(self._peer):
            raise RefusedError("That needs another player here, to run the bot.")
        with self.runtime.command():
            leaving.leave(self._peer, concede=False)

    def concede(self, seat: int) -> None:
        """Concede, in or out of turn. If the awaited player is away, it counts once they hear."""
        peer = self._peer
        record = peer.record
        living = record.living_seats_of(peer.me)
        if seat not in living or record.state.winners:
            raise RefusedError("You have no colony to concede.")
        # A `Leave` note would concede every seat at this keyboard.
        shares_keyboard = len(living) > 1
        with self.runtime.command():
            if peer.may_write and record.state.asked == seat:
                peer.play(Concede())
            elif peer.may_write and (record.is_local or shares_keyboard):
                peer.write(Forfeit(seat))
            elif shares_keyboard:
                raise RefusedError("At a shared keyboard, concede when it is next your move.")
            else:
                leaving.leave(peer, concede=True)

    # ---- Before closing

    async def delivered(self, seconds: float = 3) -> bool:
        """Wait until everyone has all that we have, or the last move would leave with us."""
        peer = self._peer
        # Whoever resumes a game that has ended does so to pass it on, even to the long absent.
        owed = (
            leaving.players_lacking_last_entry
            if self.runtime.resumed_after_the_end
            else leaving.players_to_wait_for
        )
        return await self.until(
            lambda: peer.desync_detector.desync or not (owed(peer) or leaving.owes_a_watcher(peer)),
            seconds,
        )

    async def say_goodbye(self) -> None:
        """Before leaving on purpose: see that our last move, or our leaving, has arrived."""
        peer = self.runtime.peer
        if peer and peer.record.state.winners:
            await self.delivered()
        elif peer and not peer.seated:
            await self.until(lambda: leaving.is_no_longer_needed(peer), 3)

    async def report_desync(self) -> DesyncReport:
        peer, folder, auditor = self._peer, self.runtime.folder, self._peer.desync_detector
        # The others' traces are on their way, and tell whose engine is the odd one.
        others = peer.others & peer.presence.here
        await self.until(lambda: auditor.desync and others <= auditor.desync.steps.keys(), 2)
        desync = auditor.desync
        assert desync is not None and folder is not None
        report = desync.report(peer.record)
        path = folder.save_desync(report)
        odd = report["differs"]
        return DesyncReport(desync.round, desync.seat, desync.phase, desync.fields, odd, path)
