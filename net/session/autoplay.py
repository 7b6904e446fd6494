"""The decisions that this process takes without its player: bots, stand-ins and the timer."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from random import Random

from anthill.actions import Action, Ask, IllegalActionError, Pass
from anthill.bots import LEVELS, Bot, expert
from anthill.bots.proposals import propose
from anthill.view import View
from net.errors import TableError
from net.protocol.lockstep import absence, leaving
from net.protocol.lockstep.peer import Peer
from net.protocol.wire import codec


@dataclass
class AutoplayConfig:
    """What this process does without asking its player. It comes from its own command line."""

    level: str | None = None  # the bot that takes our player's decisions
    pace: float = 0.0  # seconds before each decision of a bot
    patience: float | None = None  # seconds before agreeing to a stand-in
    on_timeout: Callable[[View], Action] = propose  # what the prompt proposes
    # A level named by a record or a peer is only looked up here, so it cannot import any code.
    bots: dict[str, type[Bot]] = field(default_factory=lambda: dict(LEVELS))
    paused: bool = False  # nobody is playing: no bot or timer runs, and a stand-in keeps our seat


def decision_of(peer: Peer) -> tuple[int, int]:
    """Changes whenever another decision is awaited."""
    return peer.rewinds + peer.record.take_backs, len(peer.record.actions)


class Autoplay:
    def __init__(self, peer: Peer, config: AutoplayConfig, changed: Callable[[], None]) -> None:
        self._peer, self._config, self._changed = peer, config, changed
        self.deadline: float | None = None  # of the timer
        self.timeouts = 0  # how often the timer has moved for our player
        self.trouble = ""  # why `hard` plays for an `expert` that we keep
        self._answering = False  # for our player, who has no choice to make
        self._bots: dict[tuple[int, str], Bot] = {}
        self._task: asyncio.Task[None] | None = None
        self._decision: tuple[int, int] | None = None

    @property
    def left_to_player(self) -> int | None:
        """The seat for which our player must decide now, if there is one."""
        seat = self._peer.record.state.asked
        ours = self._peer.may_write and self._level_of(seat) is None
        return seat if ours and not self._answering else None

    def _level_of(self, seat: int) -> str | None:
        """The bot that decides for a seat that we keep; None if our player does."""
        if seat in self._peer.record.seats_of(self._peer.me):
            return self._config.level
        level = self._peer.plan.seats[seat].bot
        return level if level in self._config.bots else "normal"

    def update(self) -> None:
        """Called after every change. Starts at most one decision, and drops a stale one."""
        if self._config.paused:
            return
        peer, patience = self._peer, self._config.patience
        if (
            patience is not None
            and absence.may_vote(peer)
            and absence.seconds_waited(peer) >= patience
        ):
            with self._input():
                absence.vote(peer)
        self._leave_if_out()
        record = peer.record
        decision = decision_of(peer)
        if not peer.may_write:
            self.stop()
        elif decision != self._decision:
            self.stop()
            self._decision = decision
            self._start(record.state.asked)

    def stop(self) -> None:
        if self._task and self._task is not asyncio.current_task():
            self._task.cancel()
        self._task = self._decision = self.deadline = None
        self._answering = False

    def pause_timer(self) -> None:
        """Until `stop`, after which the timer starts afresh."""
        if self.deadline:
            decision = self._decision
            self.stop()
            self._decision = decision

    def answer_soon(self, action: Action) -> None:
        """Take our player's decision for them, at a bot's pace. `stop` hands it back."""
        decision, seat = self._decision, self._peer.record.state.asked
        self.stop()
        self._decision, self._answering = decision, True
        self._task = asyncio.create_task(self._decide(seat, self._config.pace, None, action))

    def _input(self) -> AbstractContextManager[None]:
        return self._peer.node.input(asyncio.get_running_loop().time())

    def _leave_if_out(self) -> None:
        """Once we are out, the game must not need us: not to keep bots, and not to vote."""
        peer, record = self._peer, self._peer.record
        living = record.state.living()
        playing = {record.keepers.owners[seat] for seat in living}
        if peer.me in playing or not peer.seated or peer.catching_up or record.state.winners:
            return
        only_we_have = self._config.bots.keys() - LEVELS
        runs_our_own_bot = any(peer.plan.seats[seat].bot in only_we_have for seat in living)
        if playing & peer.others and not runs_our_own_bot:
            with self._input():
                leaving.leave(peer, concede=False)

    def _start(self, seat: int) -> None:
        peer, level = self._peer, self._level_of(seat)
        if level is not None:
            self._task = asyncio.create_task(self._decide(seat, self._config.pace, level, None))
        elif timer := peer.plan.timer:
            self.deadline = asyncio.get_running_loop().time() + timer
            view = peer.record.game.view(seat)
            # Silence never agrees to end the game.
            proposed = Pass() if view.ask is Ask.CALL else self._config.on_timeout(view)
            self._task = asyncio.create_task(self._decide(seat, timer, None, proposed))

    async def _decide(
        self, seat: int, pause: float, level: str | None, fixed: Action | None
    ) -> None:
        peer = self._peer
        pausing = asyncio.create_task(asyncio.sleep(pause))  # thinking counts towards the pause
        try:
            action = fixed or await self._think(seat, level or "normal")
            await pausing  # even a pause of 0 yields, so no move is played inside `update`
            if self.deadline:
                self.timeouts += 1
            with self._input():
                peer.play(peer.keepers.allowed(seat, peer.record.state.ask, action))
        except IllegalActionError as error:
            who = f"The bot {level}" if level else "Anthill, playing for you,"
            peer.node.failure = TableError(f"{who} made an illegal move: {error}")
        except Exception as error:
            peer.node.failure = error
        finally:
            pausing.cancel()
        self._changed()

    async def _think(self, seat: int, level: str) -> Action:
        record = self._peer.record
        view, seed = record.game.view(seat), record.seed + b"bot %d" % len(record.actions)
        if level == "expert" and (trouble := await asyncio.to_thread(expert.unavailable_reason)):
            level, self.trouble = "hard", trouble

        thought: Future[Action] = Future()
        thought.set_running_or_notify_cancel()

        def think() -> None:
            try:
                # Taken out while it thinks: if this decision is dropped, the thread runs on, and
                # the next decision must not use the same bot at the same time.
                bot = self._bots.pop((seat, level), None) or self._config.bots[level](Random(seed))
                # Seeded for each decision, so a game repeats whoever keeps the bot.
                bot.rng.seed(seed)
                # Through the codec, so that a value of the wrong type is caught as the bot's fault.
                action = codec.unpack(codec.pack(bot.choose(view), Action), Action)
                self._bots[seat, level] = bot
                thought.set_result(action)
            except BaseException as error:
                thought.set_exception(TableError(f"The bot {level} failed: {error!r}"))

        # In a daemon thread, so that thinking never delays a key, a heartbeat or an exit.
        threading.Thread(target=think, daemon=True).start()
        return await asyncio.wrap_future(thought)
