"""A game as its player meets it: commands go in, and a frozen `GameViewModel` comes out.

It owns the prompt, the steps that run by themselves, and the curtain of a shared keyboard.
A command that is not possible raises RefusedError or IllegalActionError, with the reason.
"""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from anthill.actions import Accept, Action, Ask, Attack, Call, Pass
from anthill.bots import expert
from anthill.cards import Kind
from anthill.view import NOBODY, View
from net.club import GameState, MyGame
from net.errors import RefusedError
from net.observable import Observable
from net.session import SeatControl, Table, TableStatus, Wait
from tui.flows.background import open_review
from tui.flows.frontend import Coach, Frontend
from tui.flows.game.log_builder import LogBuilder
from tui.flows.game.skipping import Skip, Skipper
from tui.flows.game.view_model import (
    AfterTable,
    Decision,
    GameOver,
    GameViewModel,
    LeaveOption,
    Question,
)
from tui.prompts import prompt_for
from tui.prompts.base import Prompt, stepped
from tui.prompts.fight import AttackPrompt
from tui.prompts.worker import WorkPrompt
from tui.text import hints, words
from tui.text.club import waiting_at_club
from tui.text.overview import GameInfo, outlook, while_waiting
from tui.text.status import missed_the_end, verdict, waiting

if TYPE_CHECKING:
    from tui.flows.review.session import ReviewSession

_WHY_NOT = {
    LeaveOption.HAND_TO_BOT: "That needs another player here, to run the bot.",
    LeaveOption.CONCEDE: "You have no colony to concede.",
    LeaveOption.CALL: "You may propose that once a turn, in your Worker phase.",
}


class GameController(Observable):
    """Use it with `async with`. Listeners are called whenever there is a new `picture`."""

    picture: GameViewModel

    def __init__(self, table: Table, frontend: Frontend, coach: Coach | None = None) -> None:
        super().__init__()
        self._table, self._coach, self.audience = table, coach, frontend.audience
        self._by_keys, self._rights = frontend.by_keys, frontend.rights
        game = self._table.game
        self.coached = coach is not None
        self._seat = game.my_seats[0] if len(game.my_seats) == 1 else NOBODY  # whose hand shows
        self._news = LogBuilder(table, self._seat, self._by_keys, self.coached)
        self.introduction = self._news.introduction
        people = [seat for seat, level in enumerate(game.bot_levels) if not level]
        self._has_hints = self._rights.has_hints(len(people) if table.status.network else 1)
        self._skipper = Skipper(people, frontend.settings.quick_pass)
        self._timeouts = game.timeouts
        self._status: TableStatus | None = None  # the last that we acted on
        self._decision_id: tuple[int, int] | None = None
        self._prompt: Prompt | None = None
        self._whole_move: tuple[list[Prompt], Action] | None = None  # in words, what Enter takes
        self._skip: Skip | None = None  # the step that is running by itself
        self._cursor: int | None = None
        self._asked_to_trade = False
        self._shown_club_game: MyGame | None = None
        self._must_ask = False  # the next decision gets a prompt, even with no choice in it
        self._has_waited, self._rings = True, 0

    async def __aenter__(self) -> Self:
        self._keep_up()
        self._listening = asyncio.create_task(self._listen())
        self._listening.add_done_callback(lambda _: self.notify())
        if self._rights.club:
            self._rights.club.referee.listeners.append(self._follow_deadline)
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        if self._rights.club:
            self._rights.club.referee.listeners.remove(self._follow_deadline)
        if self._listening.done() and not failure:
            self.check()
        self._listening.cancel()

    @property
    def stopped(self) -> bool:
        """The table has failed, or its games differ."""
        return self._listening.done() or self._table.game.desynced

    def check(self) -> None:
        if self._listening.done():
            self._listening.result()

    @property
    def _view(self) -> View:
        return self._table.game.views[self._seat]

    # ---- Commands: answering

    def press(self, key: str) -> bool:
        """A key for the prompt, or Enter for the curtain. Returns whether it was in time."""
        if not self._still_asking():
            return False
        if self._prompt is None:
            if key == "enter":
                self._lift_curtain()
        elif key == "m" and self._view.ask is Ask.TRADE:
            rival = self._view.turn
            self._news.notice(f"{self.picture.names[rival]}'s offers are muted. M unmutes.")
            self.mute(rival)
        elif isinstance(answer := self._prompt.press(key), Prompt):
            self._show(answer)
        else:
            self._send(answer, not isinstance(self._prompt, AttackPrompt) or self._prompt.moves_in)
        self._update()
        return True

    def play(self, action: Action, moves_in: bool = True) -> None:
        """A whole move, as it was typed. `moves_in` goes with an attack."""
        if self._still_asking():
            self._send(action, moves_in)
            self._update()

    def _send(self, action: Action, moves_in: bool) -> None:
        self._table.play(action)
        if self._coach:
            self._coach.mark(action)
        if isinstance(action, Attack):
            self._skipper.moving_in = moves_in

    def _still_asking(self) -> bool:
        """An answer is to the picture that the player saw, and the timer may have moved on."""
        seen = self.picture
        self._keep_up()
        return self.picture.decision is not None and not self.picture.is_new_decision(seen)

    def look(self, across: int, up: int) -> None:
        view = self._view
        if self._cursor is None:
            held = view.squares(view.turn if view.seat == NOBODY else view.seat)
            self._cursor = max(held, key=view.ants.__getitem__, default=0)
        square = stepped(self._cursor, across, up)
        if self._prompt:
            self._prompt.point(square)
        self._cursor = square
        self._update()

    async def hint(self) -> str:
        """Empty if the question has changed by the time that it is ready."""
        if self._prompt is None:
            return while_waiting(self.picture.about, self._view)
        move = await self._best_move()
        return hints.advice(self._view, move, self.picture.names) if move else ""

    async def take_hint(self) -> None:
        """Put the hint's move in the prompt, to be changed or confirmed."""
        if (move := await self._best_move()) and self._prompt:
            self._show(self._prompt.first_step().take(move))
            if isinstance(move, Accept) and move.card:
                self._news.notice("The hint is to accept, and only a yes does that.")
            self._update()

    async def _best_move(self) -> Action | None:
        if not self._has_hints:
            raise RefusedError("Games between members have no hints.")
        view = self._view
        if trouble := await asyncio.to_thread(expert.unavailable_reason):
            raise RefusedError(trouble)
        move = await asyncio.to_thread(hints.best_move, view) if self._prompt else None
        return move if view == self._view else None

    # ---- Commands: asking for more prompts, or fewer

    def trade(self) -> None:
        """Now, or else have the next Worker phase stop for it. Asking again calls that off."""
        self._keep_up()
        if self.picture.at_work:
            self.press("t")
            return
        if (seat := self._trader()) is None:
            raise RefusedError("You have no colony to trade for.")
        self._skipper.trading ^= {seat}
        if seat not in self._skipper.trading:
            self._news.notice("No trade after all.")
        elif self._view.ask is Ask.WORK and self._skip:
            self._table.restart_decision()
        elif not (self._view.ask is Ask.WORK and self.picture.behind_curtain):
            self._news.notice("You can trade as your next turn starts.")
        self._update()

    def mute(self, rival: int) -> None:
        """Decline this rival's offers unseen."""
        self._skipper.muted.add((self._seat, rival))
        if self._prompt and (self._view.ask, self._view.turn) == (Ask.TRADE, rival):
            self._table.play(Pass())
        self._update()

    def unmute(self, rivals: Iterable[int]) -> None:
        self._skipper.muted -= {(self._seat, rival) for rival in rivals}
        self._update()

    def take_back(self) -> None:
        self._table.take_back(self._skipper.was_a_choice)
        self._must_ask = True
        self._update()

    # ---- Commands: the table

    def say(self, text: str) -> None:
        self._table.say(text)
        self._update()

    def vote_for_stand_in(self) -> None:
        self._table.vote_for_stand_in()
        self._update()

    async def claim(self) -> None:
        """Have the club concede for the member whom the game waits for, if their time is up."""
        if self._rights.club is None:
            raise RefusedError("Only a game at a club can be claimed.")
        await self._rights.club.claim(self._table.game.id)
        self._update()

    def leave(self, way: LeaveOption) -> AfterTable | None:
        """None if the player stays at the table."""
        self._keep_up()
        if way in _WHY_NOT and way not in self.picture.ways_out:
            if self._table.game.wait is Wait.CATCHING_UP:
                raise RefusedError("Wait until you have caught up with the others.")
            raise RefusedError(_WHY_NOT[way])
        if way is LeaveOption.CALL and (why := self._why_none_can_call()):
            raise RefusedError(why)
        if way is LeaveOption.HAND_TO_BOT:
            self._table.hand_to_bot()
        elif way is LeaveOption.CONCEDE:
            self._table.concede(self._seat)
        elif way is LeaveOption.CALL and self._may_call_now():
            self._table.play(Call())
        elif way is LeaveOption.CALL:
            self._skipper.calling.add(self._seat)
            self._news.notice("You will propose it as your next turn starts.")
        self._update()
        return AfterTable.QUIT if way in (LeaveOption.LATER, LeaveOption.HAND_TO_BOT) else None

    async def open_review(self) -> "ReviewSession":
        """Open the review of this finished game, waiting until its hands may be shown."""
        await self._table.until(lambda: self._table.game.hands_open)
        return await open_review(self._table.game.replay(), self._by_keys)

    # ---- Keeping up with the table

    async def _listen(self) -> None:
        """`_keep_up` is never true, so this ends only by raising what has stopped the table."""
        await self._table.until(self._keep_up)

    def _keep_up(self) -> None:
        if self._table.status != self._status:  # it notifies on every tick, changed or not
            self._update()

    def _follow_deadline(self) -> None:
        if self._club_game() != self._shown_club_game and not self._listening.done():
            self._update()

    def _club_game(self) -> MyGame | None:
        """Return what a club's referee last said of this game."""
        club = self._rights.club
        return club.referee.my_game(self._table.game.id) if club else None

    def _update(self) -> None:
        self._shown_club_game = self._club_game()
        if (timeouts := self._table.game.timeouts) > self._timeouts:
            self._timeouts, self._skipper.moving_in = timeouts, None
            self._news.remark("Time ran out, so the proposed move was played")
        self._news.read_game()
        self._meet_decision()
        self._news.read_table(self._view)
        self._status, self.picture = self._table.status, self._make_picture()
        self.notify()

    def _meet_decision(self) -> None:
        """Once for each decision: skip it, open its prompt, or draw the curtain."""
        game = self._table.game
        is_ours = game.deciding is not None
        decision = game.decision_id if is_ours else None
        skip_is_running = self._skip and not is_ours and game.decision_id == self._decision_id
        already_met = not self._skip and decision == self._decision_id
        if skip_is_running or already_met:
            return
        self._decision_id = decision
        self._prompt = self._whole_move = self._skip = self._cursor = None
        if game.deciding is None:
            self._has_waited = True
            return
        view = game.views[game.deciding]
        if view.seat in self._skipper.calling and (why := self._why_none_can_call()):
            self._skipper.calling.remove(view.seat)
            self._news.notice(why)
        if self._coached_trade(view) is not None:
            self._skipper.trading.add(view.seat)
        if self.audience.skips_steps and not self._must_ask:
            self._skip = self._skipper.skip(view)
        self._must_ask = False
        if self._skip:
            self._news.remark(self._why_skipping())
            self._table.play_soon(self._skip.action)
            return
        if self._has_waited:
            self._rings, self._has_waited = self._rings + 1, False
        if view.seat == self._seat:
            self._open_prompt()
        else:
            self._seat = NOBODY
            self._table.pause_timer()

    def _lift_curtain(self) -> None:
        assert self._table.game.deciding is not None
        self._seat = self._table.game.deciding
        self._table.restart_decision()
        self._open_prompt()

    def _open_prompt(self) -> None:
        view, trading = self._view, self._skipper.trading
        prompt = prompt_for(view, self._table.game.names, self.audience.adviser)
        if isinstance(prompt, AttackPrompt) and view.ask is Ask.PRESS:
            prompt.moves_in = self._skipper.moving_in is not False
        self._asked_to_trade = (
            view.ask is Ask.WORK and view.offers_left > 0 and view.seat in trading
        )
        if self._asked_to_trade:
            trading.remove(view.seat)
            # In words, a whole offer is one line, so only a learner is led through its steps.
            if isinstance(prompt, WorkPrompt) and view.hand and (self._by_keys or self.coached):
                prompt = prompt.start_trade(self._coached_trade(view))
        self._show(self._coach.pose(prompt) if self._coach else prompt)

    def _show(self, prompt: Prompt) -> None:
        self._prompt, self._cursor = prompt, prompt.cursor
        self._whole_move = None if self._by_keys else prompt.to_the_end()

    def _coached_trade(self, view: View) -> Kind | None:
        return self._coach.trade_for(view) if self._coach and self.audience.skips_steps else None

    def _why_skipping(self) -> str:
        """On a shared keyboard, the log is everyone's."""
        return self._skip.why if self._skip and len(self._table.game.my_seats) == 1 else ""

    # ---- The picture

    def _make_picture(self) -> GameViewModel:
        status, game = self._table.status, self._table.game
        steps, proposal = self._whole_move or ([self._prompt] if self._prompt else [], None)
        decision = None
        if game.deciding is not None:
            asked = tuple(map(Question.of, steps)), proposal, self._asked_to_trade
            decision = Decision(game.decision_id, game.deciding, *asked, game.seconds_left)
        trader = self._trader()
        club_game = self._shown_club_game
        may_claim = club_game is not None and club_game.state is GameState.CLAIMABLE
        return GameViewModel(
            about=GameInfo(
                game.id, game.names, game.bot_levels, game.rules, len(game.my_seats) > 1
            ),
            view=self._view,
            standings=game.standings,
            watchers=status.watchers,
            sync=(game.in_sync, game.players) if status.network else None,
            cursor=self._cursor,
            log=self._news.log,
            notices=self._news.notices,
            lessons=self._coach.lessons(steps, self._by_keys) if self._coach else (),
            rings=self._rings,
            decision=decision,
            skipping=self._why_skipping() if self._skip else None,
            waiting=waiting_at_club(game, club_game) if self._rights.club else waiting(game),
            outlook="" if decision or game.last_move_played else outlook(self._view),
            stuck=game.stuck or may_claim,
            ending=self._ending() if game.over else None,
            will_trade=None if trader is None else trader in self._skipper.trading,
            has_muted=bool(self._skipper.muted),
            may_vote=game.may_vote,
            may_claim=may_claim,
            has_hints=self._has_hints,
            may_take_back=status.network is None and len(game.my_seats) == 1 and not game.over,
            ways_out=self._ways_out(),
            may_go_on_to=self._what_may_follow(),
        )

    def _trader(self) -> int | None:
        """The seat for which the player may ask to trade."""
        game = self._table.game
        seat = game.views[NOBODY].asked if self._skip or game.deciding is not None else self._seat
        playing = seat != NOBODY and self._view.colonies[seat].alive and not game.last_move_played
        return seat if playing else None

    def _may_call_now(self) -> bool:
        return self._prompt is not None and self._view.ask is Ask.WORK and not self._view.called

    def _why_none_can_call(self) -> str:
        game = self._table.game
        seats = zip(game.names, game.standings, strict=True)
        away = words.listed(name for name, standing in seats if standing is SeatControl.STAND_IN)
        if SeatControl.STAND_IN not in game.standings or not self.audience.confirms:
            return ""
        return f"A stand-in cannot agree to stop. Wait for {away} to return, play on, or concede."

    def _ways_out(self) -> tuple[LeaveOption, ...]:
        game, has_colony = self._table.game, self._seat != NOBODY
        is_out = has_colony and not self._view.colonies[self._seat].alive
        if self.coached or not game.seated or game.last_move_played or is_out:
            return ()
        caught_up = game.wait is not Wait.CATCHING_UP
        may_call_later = has_colony and caught_up and self.audience.skips_steps
        is_open = {
            LeaveOption.HAND_TO_BOT: game.can_hand_over and caught_up,
            LeaveOption.CONCEDE: has_colony and caught_up,
            LeaveOption.CALL: self._may_call_now() or may_call_later,
        }
        return tuple(way for way in LeaveOption if is_open.get(way, True))

    def _what_may_follow(self) -> frozenset[AfterTable]:
        game, is_over = self._table.game, self._table.game.over and not self.coached
        may_open = self._rights.opens_games and bool(game.my_seats)
        stand_in_can_come = game.wait is Wait.ABSENT_PLAYER and game.vote_can_carry
        is_stuck = game.seated and game.stuck and not game.last_move_played
        may_copy = self._rights.copies_unfinished_games and bool(game.my_seats) and is_stuck
        is_open = {
            AfterTable.COPY: may_copy and not stand_in_can_come,
            AfterTable.REVIEW: is_over,
            # A watcher or a guest may follow the players to their next game, but not open it.
            AfterTable.REMATCH: is_over and (may_open or bool(game.rematch_host)),
        }
        return frozenset(after for after, possible in is_open.items() if possible)

    def _ending(self) -> GameOver:
        status, game = self._table.status, self._table.game
        wins = status.wins_with_this_game() if status.wins else ()
        missed = "" if self._rights.club else missed_the_end(game)  # a club tells them itself
        return GameOver(verdict(game.history), missed, game.rematch_host, wins, game.hands_open)
