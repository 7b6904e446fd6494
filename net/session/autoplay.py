"""Makes the decisions that this process takes without asking its player.

It plays for bots, moves for the player when the move timer runs out, and votes for a *stand-in*: a
bot that plays for an absent player until they return. Every bot is run by exactly one of the
players' processes. "Our player" is the person who uses this process.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

from anthill.actions import Action, Ask, IllegalActionError, Pass
from anthill.bots import LEVELS, Bot, expert
from anthill.bots.proposals import propose
from anthill.view import View
from net.errors import TableError
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.wire import codec

T = TypeVar("T")


@dataclass
class AutoplayConfig:
    """What this process does without asking its player, as set by its command line."""

    level: str | None = None  # the level of a bot that plays for our player, if any
    pace: float = 0.0  # seconds before each decision of a bot
    # Seconds to wait for an absent player before voting for a stand-in. None never votes.
    patience: float | None = None
    on_timeout: Callable[[View], Action] = propose  # chooses the move when the timer runs out
    # Maps each level to its bot. A level named by a saved game or a peer is only looked up in this
    # mapping, so it cannot cause any code to be imported.
    bots: dict[str, type[Bot]] = field(default_factory=lambda: dict(LEVELS))
    # If true, no bot or timer runs, and our player's seat is not taken back from a stand-in.
    paused: bool = False


class DecisionId(NamedTuple):
    """A value that changes whenever another decision is awaited."""

    undo_count: int  # how often moves have been undone, by a takeover or a take-back
    action_count: int


def current_decision(peer: Peer) -> DecisionId:
    """Identify the decision that the game is waiting for."""
    return DecisionId(peer.rewinds + peer.record.take_backs, len(peer.record.actions))


class Autoplay:
    """Plays the bots assigned to this process, runs the move timer, and votes for stand-ins.

    At most one move is pending at a time, as a task. It is a bot's move, the move to play if the
    timer runs out, or a move that a front end has passed to `play_soon`. `update` cancels it as
    soon as the game waits for a different decision.
    """

    def __init__(self, peer: Peer, config: AutoplayConfig, on_change: Callable[[], None]) -> None:
        self._peer = peer
        self._config = config
        self._on_change = on_change
        self.deadline: float | None = None  # when the timer runs out
        self.timeouts = 0  # how often the timer has moved for our player
        self.expert_failure = ""  # why `expert` cannot run, if `hard` is playing in its place
        # Maps a seat and a level to its bot, except while that bot is thinking.
        self._idle_bots: dict[tuple[int, str], Bot] = {}
        self._decision: DecisionId | None = None  # the last decision that `update` started on
        self._pending_move: asyncio.Task[None] | None = None
        self._playing_for_player = False  # the pending move came from `play_soon`

    @property
    def seat_awaiting_player(self) -> int | None:
        """The seat for which our player must decide now, if there is one."""
        seat = self._peer.record.state.asked
        if self._peer.may_write and self._bot_level(seat) is None and not self._playing_for_player:
            return seat
        return None

    def _bot_level(self, seat: int) -> str | None:
        """Return the level of the bot for a seat that this process plays; None for our player."""
        if seat in self._peer.record.seats_of(self._peer.me):
            return self._config.level
        level = self._peer.plan.seats[seat].bot
        return level if level in self._config.bots else "normal"

    def update(self) -> None:
        """Start on a new decision, and drop a stale one. Call it after every change."""
        if self._config.paused:
            return
        self._vote_if_out_of_patience()
        self._leave_if_out()
        decision = current_decision(self._peer)
        if not self._peer.may_write:
            self.stop()
        elif decision != self._decision:
            self._cancel_pending_move()
            self._decision = decision
            self._start_deciding(self._peer.record.state.asked)

    def stop(self) -> None:
        """Cancel the pending move. The next `update` starts on the decision afresh."""
        self._cancel_pending_move()
        self._decision = None

    def pause_timer(self) -> None:
        """Switch the timer off for this decision, until `stop` restarts it."""
        if self.deadline:
            self._cancel_pending_move()

    def play_soon(self, action: Action) -> None:
        """Play `action` for our player after a bot's usual delay. `stop` cancels it."""
        self._cancel_pending_move()
        self._playing_for_player = True
        self._schedule_move(self._peer.record.state.asked, self._config.pace, action=action)

    def _cancel_pending_move(self) -> None:
        if self._pending_move and self._pending_move is not asyncio.current_task():
            self._pending_move.cancel()
        self._pending_move = None
        self._playing_for_player = False
        self.deadline = None

    def _node_input(self) -> AbstractContextManager[None]:
        """Return the context manager inside which every change to the peer must be made."""
        return self._peer.node.input(asyncio.get_running_loop().time())

    def _vote_if_out_of_patience(self) -> None:
        patience = self._config.patience
        if patience is None or not absence.may_vote(self._peer):
            return
        if absence.seconds_waited(self._peer) >= patience:
            with self._node_input():
                absence.cast_vote(self._peer)

    def _leave_if_out(self) -> None:
        """Leave once our player is eliminated, so that the game no longer needs this process."""
        peer = self._peer
        record = peer.record
        living = record.state.living()
        still_playing = {record.keepers.owners[seat] for seat in living}
        if peer.me in still_playing or not peer.seated or peer.catching_up or record.state.winners:
            return
        # Nobody else could run a bot that was loaded from our player's own code.
        custom_levels = self._config.bots.keys() - LEVELS
        runs_custom_bot = any(peer.plan.seats[seat].bot in custom_levels for seat in living)
        if still_playing & peer.others and not runs_custom_bot:
            with self._node_input():
                leaving.leave(peer, concede=False)

    def _start_deciding(self, seat: int) -> None:
        """Set a bot thinking for the seat, or else start our player's timer if the game has one."""
        level = self._bot_level(seat)
        timer = self._peer.plan.timer
        if level is not None:
            self._schedule_move(seat, self._config.pace, level=level)
        elif timer:
            self.deadline = asyncio.get_running_loop().time() + timer
            self._schedule_move(seat, timer, action=self._action_on_timeout(seat))

    def _action_on_timeout(self, seat: int) -> Action:
        view = self._peer.record.game.view(seat)
        if view.ask is Ask.CALL:  # silence never agrees to end the game
            return Pass()
        return self._config.on_timeout(view)

    def _schedule_move(
        self, seat: int, delay: float, *, level: str | None = None, action: Action | None = None
    ) -> None:
        """After `delay` seconds, play `action`, or else the choice of the bot of this `level`."""
        self._pending_move = asyncio.create_task(self._play_after(seat, delay, level, action))

    async def _play_after(
        self, seat: int, delay: float, level: str | None, action: Action | None
    ) -> None:
        peer = self._peer
        sleeping = asyncio.create_task(asyncio.sleep(delay))  # thinking counts towards the delay
        try:
            if action is None:
                action = await self._ask_bot(seat, level or "normal")
            await sleeping  # even a delay of 0 yields, so no move is played inside `update`
            if self.deadline:
                self.timeouts += 1
            with self._node_input():
                peer.play(peer.keepers.allowed(seat, peer.record.state.ask, action))
        except IllegalActionError as error:
            culprit = f"The bot {level}" if level else "Anthill, playing for you,"
            peer.node.failure = TableError(f"{culprit} made an illegal move: {error}")
        except Exception as error:
            peer.node.failure = error
        finally:
            sleeping.cancel()
        self._on_change()

    async def _ask_bot(self, seat: int, level: str) -> Action:
        record = self._peer.record
        view = record.game.view(seat)
        # Each decision has its own seed, so a bot chooses the same whichever process runs it.
        seed = record.seed + b"bot %d" % len(record.actions)
        if level == "expert":
            reason = await asyncio.to_thread(expert.unavailable_reason)
            if reason:
                self.expert_failure = reason
                level = "hard"
        return await _run_in_daemon_thread(lambda: self._run_bot(seat, level, view, seed))

    def _run_bot(self, seat: int, level: str, view: View, seed: bytes) -> Action:
        """Return a bot's choice. This runs in a thread of its own."""
        try:
            # The bot is taken out while it thinks. If this decision is dropped, the thread runs
            # on, and the next decision must not use the same bot at the same time.
            bot = self._idle_bots.pop((seat, level), None)
            if bot is None:
                bot = self._config.bots[level](Random(seed))
            bot.rng.seed(seed)
            # The codec rejects a value of the wrong type, so that the bot gets the blame.
            packed = codec.pack(bot.choose(view), Action)
            action: Action = codec.unpack(packed, Action)
        except BaseException as error:
            raise TableError(f"The bot {level} failed: {error!r}") from None
        self._idle_bots[seat, level] = bot
        return action


async def _run_in_daemon_thread(function: Callable[[], T]) -> T:
    """Call a function in a thread. Unlike `asyncio.to_thread`, it never delays our exit."""
    future: Future[T] = Future()
    # A running future cannot be cancelled, so the thread can still set its result after the waiting
    # task has been cancelled.
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
