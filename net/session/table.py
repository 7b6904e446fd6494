"""A front end's handle on a lobby or a game: commands go in, and a frozen status comes out."""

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
from net.session.snapshot import take_snapshot
from net.session.status import DesyncReport, GameStatus, TableStatus

# How long to wait for our last move, or the news that we have left, to reach the other players.
_MAX_GOODBYE_SECONDS = 3
# How long to wait for the other players' hashes after a desync, when the games have diverged.
_MAX_TRACE_WAIT_SECONDS = 2


class Table(Observable):
    """A lobby, and then its game, as a front end sees it. A `Launcher` opens one.

    A command that is not possible raises RefusedError or IllegalActionError, with the reason.
    Listeners are called after every change, and `until` waits for one.
    """

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime  # only `net` and its tests use this; front ends use the methods
        self._status: TableStatus | None = None
        runtime.listeners.append(self._on_runtime_change)

    def _on_runtime_change(self) -> None:
        self._status = None
        self.notify()

    @property
    def status(self) -> TableStatus:
        """The table as it is now. It is built at most once after each change."""
        if self._status is None:
            self._status = take_snapshot(self.runtime)
        return self._status

    @property
    def game(self) -> GameStatus:
        """The status of the game, which must have begun."""
        assert self.status.game is not None
        return self.status.game

    def chat_since(self, number: int) -> list[ChatLine]:
        """Return the lines of chat that came after the one with this number."""
        return self.runtime.node.chat.since(number)

    def check(self) -> None:
        """Raise whatever has stopped this table."""
        self.runtime.check()

    async def close(self) -> None:
        """Disconnect at once, and release the seat. The game stays saved."""
        await self.runtime.close()

    def say(self, text: str) -> None:
        """Send a line of chat."""
        with self.runtime.command():
            self.runtime.node.say(text)

    def set_offline(self, offline: bool) -> None:
        """Have the others see our player as away, while their SSH connection to us is out."""
        with self.runtime.command():
            self.runtime.node.set_offline(offline)

    # ---- The host's commands, in the lobby

    @contextmanager
    def edit_lobby(self) -> Iterator[HostLobby]:
        """Yield the host's lobby, so that the seats or the rules can be changed."""
        lobby = self.runtime.node.stage
        if not isinstance(lobby, HostLobby):
            raise RefusedError("Only the host can do that, and only before the game.")
        with self.runtime.command():
            yield lobby

    def start(self) -> None:
        """Start the game with those who are seated."""
        with self.edit_lobby() as lobby:
            lobby.start()

    def invite_guests(self, access: GuestAccess | None, open_to_all: bool = False) -> None:
        """Publish how guests can connect by SSH. This also works once the game has started.

        `open_to_all` says whether new guests may come from any address, and is saved for resuming.
        """
        self.runtime.invite_guests(access, open_to_all)

    # ---- In the game

    @property
    def _peer(self) -> Peer:
        if self.runtime.peer is None:
            raise RefusedError("The game has not started.")
        return self.runtime.peer

    def play(self, action: Action) -> None:
        """Play our player's move, save it, and send it."""
        with self.runtime.command():
            self._peer.play(action)
            if self.runtime.transport:
                self.runtime.transport.flush()  # the move need not wait for our own bookkeeping

    def play_soon(self, action: Action) -> None:
        """Play a forced action for the player, after a bot's usual delay."""
        assert self.runtime.bots is not None
        self.runtime.bots.play_soon(action)
        self.runtime.changed()

    def pause_timer(self) -> None:
        """Switch off the move timer, while the player cannot see the question."""
        assert self.runtime.bots is not None
        with self.runtime.command():
            self.runtime.bots.pause_timer()

    def restart_decision(self) -> None:
        """Undo `play_soon` or `pause_timer`: the decision is the player's, with a full timer."""
        assert self.runtime.bots is not None
        with self.runtime.command():
            self.runtime.bots.stop()

    def take_back(self, was_a_choice: Callable[[View, Action], bool]) -> None:
        """Undo the moves back to the player's last real choice. The dice stay the same.

        `was_a_choice` says whether the player chose an action, as opposed to being forced into it.
        """
        peer = self._peer
        record = peer.record
        seats = record.seats_of(peer.me)
        if not record.is_local or len(seats) != 1:
            raise RefusedError("A move can be taken back only when you play alone against bots.")
        if record.state.winners or not peer.may_write:
            raise RefusedError("The game is over, so no move can be taken back.")
        for number in reversed(range(record.inherited, len(record.actions))):
            move = record.actions[number]
            if isinstance(move, Intervention):
                continue
            game, _, _ = record.undo_history.back_to(number, record.actions)
            view = game.view(seats[0])
            if view.asked == view.seat and was_a_choice(view, move):
                with self.runtime.command():
                    peer.take_back(number)
                return
        raise RefusedError("You have made no choice to take back yet.")

    def vote_for_stand_in(self) -> None:
        """Agree that a bot should play for the absent player until they return."""
        if not self.runtime.policy.may_vote(self._peer):
            raise RefusedError("There is no absent player for a bot to replace just now.")
        with self.runtime.command():
            absence.cast_vote(self._peer)

    def hand_to_bot(self) -> None:
        """Leave the game for good, and have another player's process run a bot in our seat."""
        if self._peer.catching_up or not leaving.can_hand_over(self._peer):
            raise RefusedError("A bot can take over only while another player is connected.")
        with self.runtime.command():
            leaving.leave(self._peer, concede=False)

    def concede(self, seat: int) -> None:
        """Concede a seat, in or out of turn.

        Only the player whom the game is waiting for can add a concession to the record. If that
        player is away, it takes effect when they return.
        """
        peer = self._peer
        record = peer.record
        living = record.living_seats_of(peer.me)
        if seat not in living or record.state.winners:
            raise RefusedError("You have no colony to concede.")
        # `leaving.leave` would concede every seat at this keyboard, and not just this one.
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

    async def wait_until_delivered(self, seconds: float = _MAX_GOODBYE_SECONDS) -> bool:
        """Wait until the other players have all of our moves. Return False if time runs out.

        Closing any sooner could leave this process with the only copy of the last move.
        """
        peer = self._peer
        return await self.until(lambda: self._is_delivered(peer), seconds)

    def _is_delivered(self, peer: Peer) -> bool:
        if peer.desync_detector.desync:  # nothing more will be accepted
            return True
        if self.runtime.resumed_after_the_end:
            # Such a game is resumed to pass its end on, even to those who have long been absent.
            waiting_for = leaving.players_lacking_last_entry(peer)
        else:
            waiting_for = leaving.players_to_wait_for(peer)
        return not waiting_for and not leaving.owes_a_watcher(peer)

    async def say_goodbye(self) -> None:
        """Wait briefly for the others to learn of our last move or departure, before `close`."""
        peer = self.runtime.peer
        if peer is None:
            return
        if peer.record.state.winners:
            await self.wait_until_delivered()
        elif not peer.seated:
            await self.until(lambda: leaving.is_no_longer_needed(peer), _MAX_GOODBYE_SECONDS)

    async def report_desync(self) -> DesyncReport:
        """Save a full report of the desync that has been detected, and return its summary."""
        peer = self._peer
        detector = peer.desync_detector
        others = peer.others & peer.presence.here

        def have_all_traces() -> bool:
            return detector.desync is not None and others <= detector.desync.steps.keys()

        # Wait for the other players' traces, which are hashes of their game's state. Comparing them
        # shows whose game differs from the rest.
        await self.until(have_all_traces, _MAX_TRACE_WAIT_SECONDS)
        desync = detector.desync
        folder = self.runtime.folder
        assert desync is not None
        assert folder is not None
        report = desync.report(peer.record)
        path = folder.save_desync(report)
        return DesyncReport(
            round=desync.round,
            seat=desync.seat,
            phase=desync.phase,
            fields=desync.fields,
            odd=report["differs"],
            path=path,
        )
