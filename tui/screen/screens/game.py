"""The screen of a game being played."""

import time
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.content import Content

from anthill.view import NOBODY
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.prompts.base import Keys
from tui.screen.bindings import PROMPT_KEYS, bind
from tui.screen.screens.animation import MoveAnimation, effects_in, headline
from tui.screen.screens.dialogs import ChoiceDialog
from tui.screen.screens.game_page import DUEL, NEXT_GAME, GamePage
from tui.screen.screens.page import RingBell, SetWindowTitle, explain_unbound_key
from tui.screen.screens.results import ResultsScreen
from tui.screen.screens.seated import CHAT, Notice
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score
from tui.screen.widgets.hand import Holding
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.scene import GamePanes

# How long keys are ignored after a prompt appears unexpectedly. Nobody reads a prompt faster.
GLANCE_SECONDS = 0.2
# The same delay for the *curtain*, which hides all hands while a shared keyboard changes players.
# It is long enough that a doubled Enter does not show the next player's hand.
CURTAIN_SECONDS = 0.5
_WATCHING = "You are watching: hands are hidden."
_COMMITTING_KEYS = ("enter", "n", "y")


class GameScreen(GamePage[AfterTable]):
    """A live game. It turns keys into the controller's commands, and draws its view model."""

    BINDINGS = [
        *PROMPT_KEYS,
        DUEL,
        NEXT_GAME,
        bind("t", "trade", help="trade, now or as your next turn starts"),
        bind("M", "unmute", help="show the trade offers that you have muted"),
        bind("s", "stand_in", "let a bot stand in"),
        bind("C", "claim", "claim", "make a rival concede, once their time at the club is up"),
        bind("o", "copy", "go on in a copy, against bots"),
        bind("r", "rematch", "rematch"),
        bind("b", "results", "results"),
        bind("i", "hint", "hint", "a hint, and why"),
        bind("p", "take_hint", help="select the move that the hint suggests"),
        CHAT,
        bind("v", "read('overview')", "overview", "income, threats, and this game's rules"),
        bind("u", "take_back", "undo", "take back your last choice"),
        bind("e", "read('events')", help="the event table"),
        bind("d", "read('deck')", help="the discards, the unseen cards, and the size of each hand"),
        bind("L", "read('log')", "log", "the whole log"),
        bind("q", "leave", "quit", "leave, concede, or propose to end the game"),
        bind("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: GameController) -> None:
        super().__init__(controller)
        self._panes = GamePanes()
        self._animation = MoveAnimation(self, self._draw)
        # A chat line counts as unread, and is highlighted, until the player next answers a prompt.
        self._chat_lines_read = 0
        self._ignore_keys_until = 0.0  # a key typed before this time answers no prompt

    def compose(self) -> ComposeResult:
        yield self._panes
        yield from self.compose_foot()

    def window_title(self) -> str:
        if self.view_model.ending:
            return "Game over"
        return "Your move" if self.view_model.decision else "Waiting"

    # ---- Drawing

    def watch_view_model(self, before: GameViewModel, now: GameViewModel) -> None:
        if before.cursor is not None and now.cursor is not None:
            only_cursor_moved = now == before._replace(cursor=now.cursor)
            if only_cursor_moved:
                self._panes.move_cursor(now.view, now.cursor)
                return
        self._animation.start(now.log.since(before.log))
        new_notices = now.notices[len(before.notices) :]
        if new_notices:
            self.notice = Notice("Note", " ".join(new_notices))
        if now.is_new_decision(before):
            delay = CURTAIN_SECONDS if now.behind_curtain else GLANCE_SECONDS
            self._ignore_keys_until = time.monotonic() + delay
        has_ended = now.ending and not before.ending
        new_chat = now.log.chat[len(before.log.chat) :]
        someone_spoke = any(line.seat != now.view.seat for line in new_chat)
        if has_ended or now.bell_count > before.bell_count or someone_spoke:
            self.post_message(RingBell())
        if has_ended:
            self.call_next(self.action_results)
        self.post_message(SetWindowTitle(self.window_title()))
        self._draw()

    def watch_notice(self, notice: Notice) -> None:
        self._panes.note.say(notice.title, notice.text)

    def on_resize(self, event: events.Resize) -> None:
        self._draw()

    def _draw(self) -> None:
        view_model = self.view_model
        news = self._animation.news
        score = Score(
            view=view_model.view,
            names=view_model.names,
            seat_controls=view_model.seat_controls,
            watchers=view_model.watchers,
        )
        self._panes.show(score, self._highlights(), view_model.sync)
        self._panes.hand.holding = _holding(view_model)
        unread = len(view_model.log.chat) - self._chat_lines_read
        self._panes.log_pane.show_game(view_model.log, news, unread)
        self._panes.lesson.say("Tutorial", " ".join(view_model.lessons))

        mood, title, text = _prompt(view_model)
        detail = view_model.question.detail if view_model.question else view_model.outlook
        self.prompt_bar.ask(mood, title, text, detail or headline(news, self.app.size.width - 4))
        self.show_keys(_prompt_keys(view_model))

    def _highlights(self) -> Highlights:
        question = self.view_model.question
        recap = self.view_model.log.recap
        changes = question.changes if question else {}
        # Hide the last move's gains and losses while the prompt previews those of another move.
        effects = {} if changes else effects_in(self._animation.news)
        return Highlights(
            cursor=self.view_model.cursor,
            marks=question.marks if question else {},
            changes=changes,
            effects=effects,
            flash=self._animation.flashing,
            changed=recap.changed,
            hurt=recap.hurt,
        )

    # ---- Keys

    def applies(self, action: str) -> bool:
        view_model = self.view_model
        match action:
            case "stand_in":
                return view_model.may_vote
            case "claim":
                return view_model.may_claim
            case "results":
                return view_model.ending is not None
            case "hint":
                return view_model.has_hints and not (view_model.behind_curtain or view_model.ending)
            case "take_hint":
                return view_model.question is not None
            case "take_back":
                return view_model.may_take_back
        return super().applies(action)

    def is_listed_in_help(self, action: str) -> bool:
        match action:
            case "unmute":
                return self.view_model.has_muted
            case "take_hint":
                return self.applies("hint")
        return super().is_listed_in_help(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keep undo and hint bound where they are not offered, so that they can say why not."""
        if action == "take_back" or (action == "hint" and not self.view_model.has_hints):
            return not self._is_chatting
        return super().check_action(action, parameters)

    def handle_unbound_key(self, event: events.Key) -> None:
        if event.is_printable:
            # This may be text meant for another window, so an Enter after it must not make a move.
            self._ignore_keys_until = time.monotonic() + GLANCE_SECONDS
        self.notice = Notice("Not possible", explain_unbound_key(event))

    def action_answer(self, name: str) -> None:
        """Pass a key to the prompt. One that commits to a move is dropped if it is being held."""
        if name in _COMMITTING_KEYS:
            self.repeats.call_unless_repeat(partial(self._answer, name, self.key_time))
        else:
            self._answer(name, self.key_time)

    def _answer(self, name: str, typed_at: float) -> None:
        self.read_source()
        if typed_at < self._ignore_keys_until:
            return
        self._chat_lines_read = len(self.view_model.log.chat)
        self._animation.skip()
        with self.showing_refusals():
            has_moved = self.controller.press(name)
            if has_moved and not self.controller.view_model.behind_curtain:
                self.read_source()
                self._ignore_keys_until = 0.0  # the player expects the next prompt, so do not delay

    def action_trade(self) -> None:
        self._animation.skip()
        with self.showing_refusals():
            self.controller.trade()

    def action_unmute(self) -> None:
        """Hear trade offers again from every rival whom the player has muted."""
        if self.view_model.question and not self.view_model.has_muted:
            self.action_answer("m")  # nobody is muted, so this M is an m typed with Caps Lock on
            return
        with self.showing_refusals():
            self.controller.unmute(range(len(self.view_model.names)))
            self.notice = Notice("Note", "You will be shown every offer again.")

    def action_take_back(self) -> None:
        def take_back() -> None:
            self._animation.skip()
            with self.showing_refusals():
                self.controller.take_back()

        self.repeats.call_unless_repeat(take_back)

    def action_look(self, across: int, up: int) -> None:
        """Move the board's cursor by this many squares."""
        with self.showing_refusals():
            self.controller.look(across, up)

    async def action_hint(self) -> None:
        with self.showing_refusals():
            hint = await self.controller.hint()
            if hint:
                self.notice = Notice(
                    "Hint",
                    f"{hint} Press p to select that move." if self.view_model.question else hint,
                )

    async def action_take_hint(self) -> None:
        with self.showing_refusals():
            await self.controller.take_hint()

    def action_stand_in(self) -> None:
        """Vote for a bot to play in place of an absent player."""
        with self.showing_refusals():
            self.controller.vote_for_stand_in()

    async def action_claim(self) -> None:
        """Ask the club to concede the game for a rival who has missed their deadline."""
        with self.showing_refusals():
            await self.controller.claim()

    def action_copy(self) -> None:
        """Leave this game, and continue from its position in a copy against bots."""
        self.finish(AfterTable.COPY)

    async def action_results(self) -> None:
        def finish_if_leaving(after: AfterTable | None) -> None:
            if after:
                self.finish(after)

        while self.app.screen is not self and self in self.app.screen_stack:
            self.app.pop_screen()
        await self.app.push_screen(ResultsScreen(self.controller), finish_if_leaving)

    async def action_leave(self) -> None:
        options = self.view_model.leave_options
        if not options:
            self.finish(AfterTable.QUIT)
            return

        def leave(index: int | None) -> None:
            with self.showing_refusals():
                if index is None:
                    return
                after = self.controller.leave(options[index])
                if after:
                    self.finish(after)

        labels = [option.value for option in options]
        await self.app.push_screen(ChoiceDialog("Leave the game?", labels, classes="-aside"), leave)


def _holding(view_model: GameViewModel) -> Holding | Content:
    """Return the player's hand, or the reason why there is none to show."""
    view = view_model.view
    if view.seat == NOBODY or not view.colonies[view.seat].alive:
        reason = "Hands are hidden." if view_model.about.shared_keyboard else _WATCHING
        return Content.styled(f"\n  {reason}", "$muted")
    question = view_model.question
    if question:
        return Holding(view, chosen=question.chosen, row=question.row, spent=question.tokens)
    return Holding(view)


def _prompt(view_model: GameViewModel) -> tuple[Mood, str, str]:
    """Return the prompt's mood, title and text."""
    if view_model.ending:
        return Mood.ASKING, "Game over", view_model.ending.in_full()
    if view_model.skipping:
        return Mood.WAITING, "No choice", f"{view_model.skipping}."
    if view_model.skipping is not None:
        return Mood.WAITING, "Waiting", "One moment..."
    decision = view_model.decision
    if not decision:
        mood = Mood.STUCK if view_model.stuck else Mood.WAITING
        return mood, "Waiting", view_model.waiting
    if view_model.question:
        text = view_model.question.text
    else:
        text = f"Pass the keyboard to {view_model.names[decision.seat]}."
    if decision.seconds_left is not None:
        text = f"{decision.seconds_left}s  {text}"
    return Mood.ASKING, "Your move", text


def _prompt_keys(view_model: GameViewModel) -> Keys:
    """Return the keys that come first in the bar, each with what it does."""
    if view_model.question:
        return view_model.question.keys
    if view_model.decision:
        return [("Enter", "show my hand")]
    if view_model.stuck or view_model.ending:
        return []
    if view_model.will_trade is None:
        return [("arrows", "look")]
    return [("arrows", "look"), ("t", "no trade" if view_model.will_trade else "trade")]
