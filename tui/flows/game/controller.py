"""The controller of a game, which the screen and plain mode share.

A front end calls a method for each of the player's commands, and draws the resulting frozen
`GameViewModel`. A command that is not possible raises RefusedError or IllegalActionError, with the
reason.

On a shared keyboard, the *curtain* hides every hand until the next player presses Enter. At a club,
the *referee* is the club's server, which keeps each game's deadline.
"""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from anthill.actions import Accept, Action, Ask, Attack, Call, Pass
from anthill.bots import expert
from anthill.view import NOBODY, View
from net.club import GameState, MyGame
from net.errors import RefusedError, StorageError
from net.observable import Observable
from net.session import Table, TableStatus
from tui.flows.background import open_review
from tui.flows.frontend import Coach, TableFrontend
from tui.flows.game import leaving
from tui.flows.game.decisions import DecisionTracker
from tui.flows.game.log_builder import LogBuilder
from tui.flows.game.skipping import Skipper
from tui.flows.game.view_model import AfterTable, GameOver, GameViewModel, LeaveOption
from tui.prompts.base import Prompt
from tui.prompts.fight import AttackPrompt
from tui.text import hints
from tui.text.club import describe_club_wait
from tui.text.overview import GameInfo, describe_outlook, hint_while_waiting
from tui.text.status import describe_ending, describe_wait, missed_the_end

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession


class GameController(Observable):
    """Carries out one terminal's commands at a table, and keeps its view model up to date.

    Use it with `async with`. Listeners are called whenever there is a new view model.
    """

    view_model: GameViewModel

    def __init__(self, table: Table, frontend: TableFrontend, coach: Coach | None = None) -> None:
        super().__init__()
        self._table = table
        self._coach = coach
        self._by_keys = frontend.by_keys
        self._hide_paths = frontend.hide_paths
        self._permissions = frontend.permissions
        self._club = frontend.permissions.club
        self.audience = frontend.audience
        self.coached = coach is not None

        game = table.game
        # The seat whose hand shows at first. A watcher has none, nor has a shared keyboard.
        seat = game.my_seats[0] if len(game.my_seats) == 1 else NOBODY
        people = [number for number, level in enumerate(game.bot_levels) if not level]
        self._has_hints = self._permissions.has_hints(len(people) if table.status.network else 1)
        self._log = LogBuilder(table, seat, on_screen=self._by_keys, coached=self.coached)
        self.introduction = self._log.introduction
        self._skipper = Skipper(people, frontend.settings.quick_pass)
        self._decisions = DecisionTracker(
            table=table,
            frontend=frontend,
            coach=coach,
            skipper=self._skipper,
            log=self._log,
            seat=seat,
        )

        # What the last view model was made from.
        self._shown_status: TableStatus | None = None
        self._shown_club_games: tuple[MyGame, ...] = ()
        self._shown_timeouts = game.timeouts

    async def __aenter__(self) -> Self:
        self._update()
        self._listening = asyncio.create_task(self._listen())
        self._listening.add_done_callback(lambda _: self.notify())
        if self._club:
            self._club.referee.listeners.append(self._on_referee_changed)
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        if self._club:
            self._club.referee.listeners.remove(self._on_referee_changed)
        if not failure:
            self.check()
        self._listening.cancel()

    @property
    def stopped(self) -> bool:
        """Whether the table has failed, or its game has desynced."""
        return self._listening.done() or self._table.game.desynced

    def check(self) -> None:
        """Raise the error that has stopped the table, if there is one."""
        if self._listening.done():
            self._listening.result()

    @property
    def _view(self) -> View:
        return self._decisions.view

    # ---- Commands: answering

    def press(self, key: str) -> bool:
        """Pass a key to the open prompt. If the curtain is down, Enter lifts it.

        Return False, and ignore the key, if the question that the player saw is no longer open.
        """
        if not self._is_still_asking():
            return False
        prompt = self._decisions.prompt
        if prompt is None:
            if key == "enter":
                self._decisions.lift_curtain()
        elif key == "m" and self._view.ask is Ask.TRADE:
            rival = self._view.turn
            self._log.notice(f"{self.view_model.names[rival]}'s offers are muted. M unmutes.")
            self.mute(rival)
        else:
            self._answer(prompt, key)
        self._update()
        return True

    def play(self, action: Action, moves_in: bool = True) -> None:
        """Play a whole move, as it was typed in plain mode.

        For an attack, `moves_in` says whether to move into the square if the attack clears it.
        """
        if self._is_still_asking():
            self._send(action, moves_in)
            self._update()

    def look(self, across: int, up: int) -> None:
        """Move the cursor on the board."""
        self._decisions.move_cursor(across, up)
        if self._is_stale():
            self._update()
            return
        # The table has not changed, so only the cursor and the prompt can have.
        self.view_model = self.view_model._replace(
            cursor=self._decisions.cursor,
            decision=self._decisions.describe(),
            lessons=self._lessons(),
        )
        self.notify()

    def _answer(self, prompt: Prompt, key: str) -> None:
        result = prompt.press(key)
        if isinstance(result, Prompt):
            self._decisions.show(result)
        elif isinstance(prompt, AttackPrompt):
            self._send(result, moves_in=prompt.moves_in)
        else:
            self._send(result, moves_in=True)

    def _send(self, action: Action, moves_in: bool) -> None:
        self._table.play(action)
        if self._coach:
            self._coach.note_move(action)
        if isinstance(action, Attack):
            self._skipper.moving_in = moves_in

    def _is_still_asking(self) -> bool:
        """Whether the question last shown is still open. A timeout may have answered it."""
        seen = self.view_model
        self._update_if_stale()
        return self.view_model.decision is not None and not self.view_model.is_new_decision(seen)

    # ---- Commands: hints

    async def hint(self) -> str:
        """Return a hint in words, or "" if the question has changed by the time it is ready."""
        if self._decisions.prompt is None:
            return hint_while_waiting(self.view_model.about, self._view)
        move = await self._best_move()
        if move is None:
            return ""
        return hints.recommend_move(self._view, move, self.view_model.names)

    async def take_hint(self) -> None:
        """Put the hint's move in the prompt, to be changed or confirmed."""
        move = await self._best_move()
        prompt = self._decisions.prompt
        if move is None or prompt is None:
            return
        self._decisions.show(prompt.first_step().take(move))
        if isinstance(move, Accept) and move.card:
            self._log.notice(
                "The hint is to accept. That gives a card away, so answer y, not Enter."
            )
        self._update()

    async def _best_move(self) -> Action | None:
        """Return `expert`'s move, or None if there is no prompt or the game moves on meanwhile."""
        if not self._has_hints:
            raise RefusedError("Games between members have no hints.")
        view = self._view
        obstacle = await asyncio.to_thread(expert.unavailable_reason)
        if obstacle:
            raise RefusedError(obstacle)
        if self._decisions.prompt is None:
            return None
        move = await asyncio.to_thread(hints.best_move, view)
        return move if view == self._view else None

    # ---- Commands: asking for more prompts, or fewer

    def trade(self) -> None:
        """Start a trade, or have the next Worker phase stop for one. Asking again cancels that."""
        self._update_if_stale()
        if self.view_model.in_worker_phase:
            self.press("t")
            return
        seat = self._trading_seat()
        if seat is None:
            raise RefusedError("You have no colony to trade for.")

        if seat in self._skipper.trading:
            self._skipper.trading.remove(seat)
            self._log.notice("Your next turn will not stop for a trade.")
        else:
            self._skipper.trading.add(seat)
            is_worker_phase = self._view.ask is Ask.WORK
            if is_worker_phase and self._decisions.skip:
                # Cancel the pending skip, so that the player is asked after all.
                self._table.restart_decision()
            elif not (is_worker_phase and self.view_model.behind_curtain):
                self._log.notice("You can trade as your next turn starts.")
        self._update()

    def mute(self, rival: int) -> None:
        """Decline this rival's trade offers automatically, starting with any that is open."""
        self._skipper.muted.add((self._decisions.seat, rival))
        is_their_offer = self._view.ask is Ask.TRADE and self._view.turn == rival
        if self._decisions.prompt and is_their_offer:
            self._table.play(Pass())
        self._update()

    def unmute(self, rivals: Iterable[int]) -> None:
        """Show these rivals' trade offers again."""
        for rival in rivals:
            self._skipper.muted.discard((self._decisions.seat, rival))
        self._update()

    def take_back(self) -> None:
        """Undo the game as far as the player's last real choice, and ask for it again."""
        self._table.take_back(self._skipper.was_a_choice)
        self._decisions.must_ask_next = True
        self._update()

    # ---- Commands: the table

    def say(self, text: str) -> None:
        """Send a line of chat."""
        self._table.say(text)
        self._update()

    def vote_for_stand_in(self) -> None:
        """Agree that a bot should play for the absent player whom the game waits for."""
        self._table.vote_for_stand_in()
        self._update()

    async def claim(self) -> None:
        """Have the club concede for the member whom the game waits for, if their time is up."""
        if self._club is None:
            raise RefusedError("Only a game at a club can be claimed.")
        await self._club.claim(self._table.game.id)
        self._update()

    def leave(self, way: LeaveOption) -> AfterTable | None:
        """Carry out a choice from the Leave menu.

        Return `AfterTable.QUIT` if the player leaves the table, or None if they stay at it, as they
        do after conceding or proposing to stop.
        """
        self._update_if_stale()
        leaving.check_may_leave(
            self._table, self.audience, way, offered=self.view_model.leave_options
        )
        match way:
            case LeaveOption.HAND_TO_BOT:
                self._table.hand_to_bot()
            case LeaveOption.CONCEDE:
                self._table.concede(self._decisions.seat)
            case LeaveOption.CALL if self._may_call_now():
                self._table.play(Call())
            case LeaveOption.CALL:
                self._skipper.calling.add(self._decisions.seat)
                self._log.notice("You will propose to end the game as your next turn starts.")
        self._update()
        if way in (LeaveOption.LATER, LeaveOption.HAND_TO_BOT):
            return AfterTable.QUIT
        return None

    async def open_review(self) -> "ReviewSession":
        """Open the review of this finished game.

        A review shows every hand, so this waits until the game has ended for another player too.
        """
        try:
            await self._table.until(lambda: self._table.game.hands_open)
        except StorageError as error:  # the caller shows this in place of the review
            raise StorageError(self._hide_paths(str(error))) from None
        return await open_review(self._table.game.replay(), self._by_keys)

    # ---- Keeping up with the table

    async def _listen(self) -> None:
        """Update whenever the table changes. If the table fails, raise its error."""
        while True:
            await self._table.until(self._is_stale)
            self._update()

    def _is_stale(self) -> bool:
        return self._table.status != self._shown_status

    def _update_if_stale(self) -> None:
        if self._is_stale():
            self._update()

    def _on_referee_changed(self) -> None:
        assert self._club is not None
        if self._club.referee.games != self._shown_club_games and not self._listening.done():
            self._update()

    def _club_game(self) -> MyGame | None:
        """Return what a club's referee last said of this game."""
        if self._club is None:
            return None
        return self._club.referee.my_game(self._table.game.id)

    def _update(self) -> None:
        """Read what is new at the table, make a new view model, and tell the listeners."""
        if self._club:
            self._shown_club_games = self._club.referee.games
        timeouts = self._table.game.timeouts
        if timeouts > self._shown_timeouts:
            self._shown_timeouts = timeouts
            self._skipper.moving_in = None
            self._log.announce("Time ran out, so the proposed move was played")
        self._log.read_game()
        self._decisions.follow_game()
        self._log.read_table(self._view)
        self._shown_status = self._table.status
        self.view_model = self._make_view_model()
        self.notify()

    # ---- The view model

    def _make_view_model(self) -> GameViewModel:
        status = self._table.status
        game = self._table.game
        decisions = self._decisions
        decision = decisions.describe()
        club_game = self._club_game()
        may_claim = club_game is not None and club_game.state is GameState.CLAIMABLE
        trading_seat = self._trading_seat()
        about = GameInfo(
            id=game.id,
            names=game.names,
            bot_levels=game.bot_levels,
            rules=game.rules,
            shared_keyboard=len(game.my_seats) > 1,
        )
        return GameViewModel(
            about=about,
            view=self._view,
            seat_controls=game.seat_controls,
            watchers=status.watchers,
            sync=(game.in_sync, game.players) if status.network else None,
            cursor=decisions.cursor,
            log=self._log.log,
            notices=self._log.notices,
            lessons=self._lessons(),
            bell_count=decisions.bell_count,
            decision=decision,
            skipping=decisions.skip_reason if decisions.skip else None,
            waiting=describe_club_wait(game, club_game) if self._club else describe_wait(game),
            outlook="" if decision or game.last_move_played else describe_outlook(self._view),
            stuck=game.stuck or may_claim,
            ending=self._ending(),
            will_trade=None if trading_seat is None else trading_seat in self._skipper.trading,
            has_muted=bool(self._skipper.muted),
            may_vote=game.may_vote,
            may_claim=may_claim,
            has_hints=self._has_hints,
            may_take_back=status.network is None and len(game.my_seats) == 1 and not game.over,
            leave_options=self._leave_options(),
            next_options=leaving.what_may_follow(self._table, self._permissions, self.coached),
        )

    def _lessons(self) -> tuple[str, ...]:
        if self._coach is None:
            return ()
        return self._coach.lessons_for(self._decisions.steps, self._by_keys)

    def _trading_seat(self) -> int | None:
        """Return the seat for which the player may ask to trade, if there is one."""
        game = self._table.game
        seat = self._decisions.seat
        if self._decisions.skip or game.deciding is not None:
            seat = game.views[NOBODY].asked
        if seat == NOBODY or game.last_move_played or not self._view.colonies[seat].alive:
            return None
        return seat

    def _may_call_now(self) -> bool:
        """Whether the open prompt is one at which the player may propose to stop the game."""
        view = self._view
        return self._decisions.prompt is not None and view.ask is Ask.WORK and not view.called

    def _leave_options(self) -> tuple[LeaveOption, ...]:
        if self.coached:
            return ()
        return leaving.leave_options(
            self._table,
            self._decisions.seat,
            may_call_now=self._may_call_now(),
            may_call_later=self.audience.skips_steps,
        )

    def _ending(self) -> GameOver | None:
        status = self._table.status
        game = self._table.game
        if not game.over:
            return None
        return GameOver(
            verdict=describe_ending(game.history),
            # A club tells absent members the result itself.
            missed_by="" if self._club else missed_the_end(game),
            rematch_host=game.rematch_host,
            wins=status.wins_with_this_game() if status.wins else (),
            hands_open=game.hands_open,
        )
