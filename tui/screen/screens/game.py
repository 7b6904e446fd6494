"""A game being played. Keys become the controller's commands, and its picture is drawn."""

import time
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from anthill.view import NOBODY
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable, GameViewModel
from tui.prompts.base import LETTERS, Keys
from tui.screen.screens.animation import MoveAnimation, headline, touches_in
from tui.screen.screens.dialogs import ChoiceDialog
from tui.screen.screens.game_page import GamePage
from tui.screen.screens.page import RingBell, SetWindowTitle, why_stray
from tui.screen.screens.results import ResultsScreen
from tui.screen.screens.seated import CHAT, key
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score
from tui.screen.widgets.hand import Holding
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.scene import GamePanes

GLANCE_SECONDS = 0.2  # nobody has read a prompt that appeared by itself this recently
CURTAIN_SECONDS = 0.5  # long enough that a doubled Enter does not show the next player's hand
_WATCHING = "You are watching: hands are hidden."
_COMMITTING = ("enter", "n", "y")


def _prompt_key(keys: str, name: str, help: str = "", shown: str | None = None) -> Binding:
    """A key that the prompt interprets. The prompt also says what it does in the bar of keys."""
    return key(keys, f"answer({name!r})", help=help, shown=shown)


PROMPT_KEYS = [
    _prompt_key("enter", "enter", "do what the prompt says", "Enter"),
    _prompt_key("n", "n", "decline"),
    _prompt_key("backspace,escape", "backspace", "step back", "Backspace"),
    _prompt_key("tab", "tab", "the next choice", "Tab"),
    _prompt_key("shift+tab", "shift+tab"),
    _prompt_key("1", "1", "the card of that level; 0 is 10", "1 to 9, 0"),
    *(_prompt_key(name, name) for name in "234567890" + LETTERS),
    _prompt_key("plus,equals_sign", "+", "more or fewer", "+ and -"),
    _prompt_key("minus", "-"),
    key("left,h", "look(-1, 0)", help="look at a square", shown="arrows, hjkl"),
    key("right,l", "look(1, 0)"),
    key("up,k", "look(0, 1)"),
    key("down,j", "look(0, -1)"),
]


class GameScreen(GamePage[AfterTable]):
    BINDINGS = [
        *PROMPT_KEYS,
        key("t", "trade", help="trade, now or as your next turn starts"),
        key("M", "unmute", help="hear the offers again that m has muted"),
        key("s", "stand_in", "let a bot stand in"),
        key("C", "claim", "claim", "have the club concede for a rival whose time is up"),
        key("o", "copy", "go on in a copy, against bots"),
        key("r", "rematch", "rematch"),
        key("b", "results", "results"),
        key("i", "hint", "hint", "a hint, and why"),
        key("p", "take_hint", help="put the hint's move in the prompt"),
        CHAT,
        key("v", "read('overview')", "overview", "income, unseen cards, your front, the rules"),
        key("u", "take_back", "undo", "take back your last choice, when alone against bots"),
        key("e", "read('events')", help="the event table"),
        key("d", "read('deck')", help="the discards, and the rest of the deck"),
        key("L", "read('log')", "log", "the whole log"),
        key("q", "leave", "quit", "leave, concede or call the game"),
        key("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, controller: GameController) -> None:
        super().__init__(controller)
        self._panes = GamePanes()
        self._moment = MoveAnimation(self, self._draw)
        self._chat_read = 0  # chat stands out until the player has answered a prompt after it
        self._answer_from = 0.0  # a key typed before this answers nothing

    def compose(self) -> ComposeResult:
        yield self._panes
        yield from self.compose_foot()

    def window_title(self) -> str:
        picture = self.picture
        return "Game over" if picture.ending else "Your move" if picture.decision else "Waiting"

    # ---- The picture, drawn

    def watch_picture(self, before: GameViewModel, now: GameViewModel) -> None:
        self._moment.take(now.log.since(before.log))
        if notices := now.notices[len(before.notices) :]:
            self.notice = ("Note", " ".join(notices))
        if now.is_new_decision(before):
            glance = CURTAIN_SECONDS if now.behind_curtain else GLANCE_SECONDS
            self._answer_from = time.monotonic() + glance
        has_ended = now.ending and not before.ending
        said = now.log.chat[len(before.log.chat) :]
        if has_ended or now.rings > before.rings or any(it.seat != now.view.seat for it in said):
            self.post_message(RingBell())
        if has_ended:
            self.call_next(self.action_results)
        self.post_message(SetWindowTitle(self.window_title()))
        self._draw()

    def watch_notice(self, notice: tuple[str, str]) -> None:
        self._panes.note.say(*notice)

    def on_resize(self, event: events.Resize) -> None:
        self._draw()

    def _draw(self) -> None:
        picture, panes, news = self.picture, self._panes, self._moment.news
        question, log = picture.question, picture.log
        marks, changes = (question.marks, question.changes) if question else ({}, {})
        touches = {} if changes else touches_in(news)  # two sets of numbers would only confuse
        since = dict(log.recap.fates), log.recap.hurt
        lit = Highlights(picture.cursor, marks, changes, touches, self._moment.flashing, *since)
        score = Score(picture.view, picture.names, picture.standings, picture.watchers)
        panes.show(score, lit, picture.sync)
        panes.hand.holding = _holding(picture)
        panes.log_pane.show_game(log, news, unread=len(log.chat) - self._chat_read)
        panes.lesson.say("Tutorial", " ".join(picture.lessons))
        detail = question.detail if question else picture.outlook
        self.prompt_bar.ask(*_prompt(picture), detail or headline(news, self.app.size.width - 4))
        self.show_keys(_keys(picture))

    # ---- Keys, into commands

    def applies(self, action: str) -> bool:
        picture = self.picture
        is_open = {
            "stand_in": picture.may_vote,
            "claim": picture.may_claim,
            "results": picture.ending is not None,
            "hint": picture.has_hints and not (picture.behind_curtain or picture.ending),
            "take_hint": picture.question is not None,
            "take_back": picture.may_take_back,
        }
        return is_open.get(action, super().applies(action))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Where `u` or `i` is not offered, it still says why."""
        explains = action == "take_back" or (action == "hint" and not self.picture.has_hints)
        return super().check_action("answer" if explains else action, parameters)

    def stray_key(self, event: events.Key) -> None:
        if event.is_printable:  # it may be text that was meant for another window, Enter and all
            self._answer_from = time.monotonic() + GLANCE_SECONDS
        self.notice = ("Not possible", why_stray(event))

    def action_answer(self, name: str) -> None:
        if name in _COMMITTING:
            self.repeats.if_meant(partial(self._answer, name, self.key_time))
        else:
            self._answer(name, self.key_time)

    def _answer(self, name: str, typed_at: float) -> None:
        self.read_source()
        if typed_at < self._answer_from:
            return
        self._chat_read = len(self.picture.log.chat)
        self._moment.skip()
        with self.trying():
            if self.controller.press(name) and not self.controller.picture.behind_curtain:
                self.read_source()
                self._answer_from = 0.0  # the player expects this prompt, and needs no glance

    def action_trade(self) -> None:
        self._moment.skip()
        with self.trying():
            self.controller.trade()

    def action_unmute(self) -> None:
        if self.picture.question and not self.picture.has_muted:
            self.action_answer("m")  # with Caps Lock on
            return
        with self.trying():
            self.controller.unmute(range(len(self.picture.names)))
            self.notice = ("Note", "You hear every offer.")

    def action_take_back(self) -> None:
        def take_back() -> None:
            self._moment.skip()
            with self.trying():
                self.controller.take_back()

        self.repeats.if_meant(take_back)

    def action_look(self, across: int, up: int) -> None:
        with self.trying():
            self.controller.look(across, up)

    async def action_hint(self) -> None:
        with self.trying():
            if hint := await self.controller.hint():
                self.notice = ("Hint", f"{hint} p takes it." if self.picture.question else hint)

    async def action_take_hint(self) -> None:
        with self.trying():
            await self.controller.take_hint()

    def action_stand_in(self) -> None:
        with self.trying():
            self.controller.vote_for_stand_in()

    async def action_claim(self) -> None:
        with self.trying():
            await self.controller.claim()

    def action_copy(self) -> None:
        self.finish(AfterTable.COPY)

    async def action_results(self) -> None:
        def chosen(after: AfterTable | None) -> None:
            if after:
                self.finish(after)

        while self.app.screen is not self and self in self.app.screen_stack:
            self.app.pop_screen()
        await self.app.push_screen(ResultsScreen(self.controller), chosen)

    async def action_leave(self) -> None:
        if not (ways := self.picture.ways_out):
            self.finish(AfterTable.QUIT)
            return

        def chosen(number: int | None) -> None:
            with self.trying():
                if number is not None and (after := self.controller.leave(ways[number])):
                    self.finish(after)

        dialog = ChoiceDialog("Leave the game?", [way.value for way in ways], classes="-aside")
        await self.app.push_screen(dialog, chosen)


def _holding(picture: GameViewModel) -> Holding | Content:
    view, question = picture.view, picture.question
    if view.seat == NOBODY or not view.colonies[view.seat].alive:
        hidden = "Hands are hidden." if picture.about.shared_keyboard else _WATCHING
        return Content.styled(f"\n  {hidden}", "$muted")
    if question:
        return Holding(view, question.chosen, question.row, question.tokens)
    return Holding(view)


def _prompt(picture: GameViewModel) -> tuple[Mood, str, str]:
    if picture.ending:
        return Mood.ASKING, "Game over", picture.ending.in_full()
    if picture.skipping is not None:
        return Mood.WAITING, "No choice", f"{picture.skipping or 'Play goes on'}."
    if not (decision := picture.decision):
        return Mood.STUCK if picture.stuck else Mood.WAITING, "Waiting", picture.waiting
    clock = "" if decision.seconds_left is None else f"{decision.seconds_left}s  "
    curtain = f"Pass the keyboard to {picture.names[decision.seat]}."
    return (
        Mood.ASKING,
        "Your move",
        clock + (picture.question.text if picture.question else curtain),
    )


def _keys(picture: GameViewModel) -> Keys:
    if picture.decision:
        return picture.question.keys if picture.question else [("Enter", "show my hand")]
    if picture.stuck or picture.ending:
        return []
    if picture.will_trade is None:
        return [("arrows", "look")]
    return [("arrows", "look"), ("t", "no trade" if picture.will_trade else "trade")]
