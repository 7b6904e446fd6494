"""The decisions that this process takes without its player: bots, stand-ins and the timer."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from random import Random

from anthill.actions import Action, Ask, Concede, IllegalActionError, Pass
from anthill.bots import LEVELS, Bot
from anthill.bots.normal import advise
from net.errors import TableError
from net.protocol.lockstep.peer import Peer
from net.protocol.wire import codec as wire


@dataclass
class Habits:
    """How this process plays, from its own command line."""

    autoplay: str | None = None
    pace: float = 0.0
    patience: float | None = None
    guest: bool = False  # on someone else's machine, and so opens no games of its own
    # A level in a record or from a peer is looked up here and nowhere else: never imported.
    bots: dict[str, type[Bot]] = field(default_factory=lambda: dict(LEVELS))


class Pilot:
    def __init__(self, peer: Peer, habits: Habits, changed: Callable[[], None]) -> None:
        self._peer, self._habits, self._changed = peer, habits, changed
        self.conceding: set[int] = set()  # seats of ours, at their next decision
        self.deadline: float | None = None
        self._bots: dict[tuple[int, str], Bot] = {}
        self._task: asyncio.Task[None] | None = None
        self._decision: tuple[int, int, bool] | None = None

    def level_of(self, seat: int) -> str | None:
        """The bot that decides for a seat that we keep; None if our player does."""
        if seat in self._peer.record.seats_of(self._peer.me):
            return self._habits.autoplay
        level = self._peer.plan.seats[seat].bot
        return level if level in self._habits.bots else "normal"

    def steer(self) -> None:
        """Called after every change. Starts at most one decision, and drops a stale one."""
        peer, patience = self._peer, self._habits.patience
        if patience is not None and peer.may_vote and peer.waited >= patience:
            with peer.node.acting():
                peer.vote()
        self._leave_if_out()
        record = peer.record
        decision = (*peer.decision, record.state.asked in self.conceding)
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

    def _leave_if_out(self) -> None:
        """Once we are out, the game must not need us: not to keep bots, and not to vote."""
        peer, record = self._peer, self._peer.record
        living = record.state.living()
        playing = {record.keepers.owners[seat] for seat in living}
        if peer.me in playing or not peer.seated or record.state.winners:
            return
        custom = {peer.plan.seats[seat].bot for seat in living} & (
            self._habits.bots.keys() - LEVELS
        )
        if playing & peer.others and not custom:
            with peer.node.acting():
                peer.leave(concede=False)

    def _start(self, seat: int) -> None:
        peer, level = self._peer, self.level_of(seat)
        if seat in self.conceding:
            self._task = asyncio.create_task(self._decide(seat, 0, None, Concede()))
        elif level is not None:
            self._task = asyncio.create_task(self._decide(seat, self._habits.pace, level, None))
        elif timer := peer.plan.timer:
            self.deadline = asyncio.get_running_loop().time() + timer
            view = peer.record.game.view(seat)
            # As Enter would: silence never agrees to end the game.
            preselected = Pass() if view.ask is Ask.CALL else advise(view)
            self._task = asyncio.create_task(self._decide(seat, timer, None, preselected))

    async def _decide(
        self, seat: int, pause: float, level: str | None, fixed: Action | None
    ) -> None:
        peer = self._peer
        pausing = asyncio.create_task(asyncio.sleep(pause))  # thinking counts towards the pause
        try:
            action = fixed or await self._think(seat, level or "normal")
            await pausing
            with peer.node.acting():
                peer.play(peer.keepers.allowed(seat, peer.record.state.ask, action))
        except IllegalActionError as error:
            peer.node.failure = TableError(f"The bot {level} made an illegal move: {error}")
        except Exception as error:
            peer.node.failure = error
        finally:
            pausing.cancel()
        self._changed()

    async def _think(self, seat: int, level: str) -> Action:
        record = self._peer.record
        view, seed = record.game.view(seat), record.seed + b"bot %d" % len(record.actions)

        thought: Future[Action] = Future()
        thought.set_running_or_notify_cancel()

        def think() -> None:
            try:
                # It is out of the dict while it thinks, so a dropped thought shares no bot.
                bot = self._bots.pop((seat, level), None) or self._habits.bots[level](Random(seed))
                # Seeded for each decision, so a game repeats whoever keeps the bot.
                bot.rng.seed(seed)
                action = wire.unpack(wire.pack(bot.choose(view), Action), Action)
                self._bots[seat, level] = bot
                thought.set_result(action)
            except BaseException as error:
                thought.set_exception(TableError(f"The bot {level} failed: {error!r}"))

        # In a daemon thread, so that thinking never delays a key, a heartbeat or an exit.
        threading.Thread(target=think, daemon=True).start()
        return await asyncio.wrap_future(thought)
