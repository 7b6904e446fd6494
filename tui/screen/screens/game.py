"""A game being played: keys go to the prompt, and its action goes to the table."""

import asyncio
import time
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from anthill.actions import Ask
from anthill.view import NOBODY
from tui.flows.frontend import Next
from tui.flows.leaving import WAY_OUT_LABELS, take_way_out, ways_out
from tui.flows.presenter import Presenter
from tui.flows.talk import TalkReader
from tui.prompts.base import Prompt
from tui.screen.messages import NameWindow, Ring
from tui.screen.screens.moment import Moment, headline, touches_in
from tui.screen.screens.page import why_stray
from tui.screen.screens.seated import CHAT, SeatedPage, key
from tui.screen.widgets.board import Highlights
from tui.screen.widgets.colonies import Score
from tui.screen.widgets.hand import Holding
from tui.screen.widgets.prompt import Mood
from tui.screen.widgets.scene import Scene
from tui.text import status
from tui.text.narration import LogLine, Tone

GLANCE_SECONDS = 0.2  # nobody has read a prompt that appeared by itself this recently
CURTAIN_SECONDS = 0.5  # and nobody has passed a keyboard on
_COMMITTING = ("enter", "n", "y")


def _answer(keys: str, name: str, help: str = "", shown: str | None = None) -> Binding:
    """A key that the prompt interprets. The prompt also says what it does in the bar of keys."""
    return key(keys, f"answer({name!r})", help=help, shown=shown)


class GameScreen(SeatedPage[Next]):
    CSS_PATH = None
    BINDINGS = [
        _answer("enter", "enter", "do what the prompt says", "Enter"),
        _answer("n", "n", "decline"),
        _answer("backspace,escape", "backspace", "step back", "Backspace"),
        _answer("tab", "tab", "the next choice", "Tab"),
        _answer("shift+tab", "shift+tab"),
        _answer("1", "1", "the card of that level; 0 is 10", "1 to 9, 0"),
        *(_answer(name, name) for name in "234567890afmxy"),
        _answer("plus,equals_sign", "+", "more or fewer", "+ and -"),
        _answer("minus", "-"),
        key("t", "trade", help="trade, now or as your next turn starts"),
        key("M", "unmute", help="hear the offers again that m has muted"),
        key("left,h", "look(-1, 0)", help="look at a square", shown="arrows, hjkl"),
        key("right,l", "look(1, 0)"),
        key("up,k", "look(0, 1)"),
        key("down,j", "look(0, -1)"),
        key("s", "stand_in", "let a bot stand in"),
        key("o", "copy", "go on in a copy, against bots"),
        key("r", "rematch", "rematch"),
        key("b", "results", "results"),
        key("i", "hint", "hint", "a hint, and why"),
        CHAT,
        key("v", "read('overview')", "overview", "income, unseen cards, your front, the rules"),
        key("u", "take_back", "undo", "take back your last choice, when alone against bots"),
        key("e", "read('events')", help="the event table"),
        key("d", "read('deck')", help="the discards, and the rest of the deck"),
        key("L", "read('log')", "log", "the whole log"),
        key("q", "leave", "quit", "leave, concede or call the game"),
        key("question_mark", "read('help')", "help", shown="?"),
    ]

    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter.table)
        self._presenter, self._chat = presenter, TalkReader(presenter.table)
        self._scene = Scene()
        self._moment = Moment(self, self._draw)
        self._cursor: int | None = None
        self._answer_from = 0.0  # a key typed before this answers nothing
        self._title = ""
        presenter.log.lines += [
            LogLine(None, text, Tone.TALK) for text in presenter.opening_lines()
        ]

    def compose(self) -> ComposeResult:
        yield self._scene
        yield from self.compose_foot()

    def window_title(self) -> str:
        game = self._presenter.game
        return "Game over" if game.over else "Waiting" if game.deciding is None else "Your move"

    # ---- Following the table

    def follow(self, by_key: bool = False) -> None:
        presenter = self._presenter
        if self.table.status.failed or presenter.game.desynced:
            self.finish(Next.QUIT)
            return
        update = presenter.follow()
        presenter.log.lines += self._chat.new_lines()
        self._moment.take(update.events)
        for notice in update.notices:
            self.note = ("Note", notice)
        if update.new_decision:
            glance = (
                CURTAIN_SECONDS if presenter.behind_curtain else 0 if by_key else GLANCE_SECONDS
            )
            self._answer_from = time.monotonic() + glance
            self._cursor = presenter.prompt.cursor if presenter.prompt else None
        if update.ring or update.ended:
            self.post_message(Ring())
        if update.ended:
            self.call_next(self.action_results)
        if (title := self.window_title()) != self._title:
            self._title = title
            self.post_message(NameWindow(title))
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        presenter, scene, news = self._presenter, self._scene, self._moment.news
        game, view, prompt = presenter.game, presenter.view, presenter.prompt
        marks, changes = (prompt.marks(), dict(prompt.changes())) if prompt else ({}, {})
        touches = {} if changes else touches_in(news)  # two sets of numbers would only confuse
        lit = Highlights(self._cursor, marks, changes, touches, self._moment.flashing)
        sync = (game.in_sync, game.players) if self.table.status.network else None
        scene.show(Score(view, game.names, game.standings, self.table.status.watchers), lit, sync)
        scene.hand.holding = self._holding()
        scene.log_pane.show(presenter.log.lines, len(presenter.log.lines), news)
        scene.lesson.say("Tutorial", presenter.coach.lesson(prompt) if presenter.coach else "")
        scene.note.say(*self.note)
        detail = prompt.detail() if prompt else ""
        self.prompt_bar.ask(
            *self._question(), detail or headline(news, game.names, self.app.size.width - 4)
        )
        if prompt:
            self.show_keys(prompt.keys())
        elif presenter.behind_curtain:
            self.show_keys([("Enter", "show my hand")])
        elif game.stuck or game.over:
            self.show_keys()
        else:
            asked = presenter.trader in presenter.skipper.trading
            trade = [] if presenter.trader is None else [("t", "no trade" if asked else "trade")]
            self.show_keys([("arrows", "look"), *trade])

    def _holding(self) -> Holding | Content:
        presenter = self._presenter
        view, prompt = presenter.view, presenter.prompt
        if view.seat == NOBODY or not view.colonies[view.seat].alive:
            hidden = (
                "Hands are hidden."
                if presenter.shared_keyboard
                else "You are watching: hands are hidden."
            )
            return Content.styled(f"\n  {hidden}", "$muted")
        return (
            Holding(view, tuple(prompt.chosen), prompt.row, prompt.tokens)
            if prompt
            else Holding(view)
        )

    def _question(self) -> tuple[Mood, str, str]:
        game, prompt = self._presenter.game, self._presenter.prompt
        if game.over:
            return Mood.ASKING, "Game over", status.verdict_and_offer(game)
        if self._presenter.skipping:
            return Mood.WAITING, "No choice", f"{self._presenter.why_skipping() or 'Play goes on'}."
        if game.deciding is None:
            return Mood.STUCK if game.stuck else Mood.WAITING, "Waiting", status.waiting(game)
        clock = "" if game.seconds_left is None else f"{game.seconds_left}s  "
        question = (
            prompt.question() if prompt else f"Pass the keyboard to {game.names[game.deciding]}."
        )
        return Mood.ASKING, "Your move", clock + question

    # ---- Keys

    def applies(self, action: str) -> bool:
        presenter = self._presenter
        match action:
            case "stand_in":
                return presenter.game.may_vote
            case "copy":
                return presenter.may_copy
            case "rematch":
                return presenter.may_rematch
            case "results":
                return presenter.game.over
            case "hint":
                return presenter.prompt is not None
            case "take_back":
                return presenter.may_take_back
        return super().applies(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Where `u` is not offered, it still says why."""
        return super().check_action("answer" if action == "take_back" else action, parameters)

    def stray_key(self, event: events.Key) -> None:
        if event.is_printable:  # it may be text that was meant for another window, Enter and all
            self._answer_from = time.monotonic() + GLANCE_SECONDS
        self.note = ("Not possible", why_stray(event))
        self._draw()

    def action_answer(self, name: str) -> None:
        answer = partial(self._answer, name, self.key_time)
        if name in _COMMITTING:
            self.repeats.if_meant(answer)
        else:
            answer()

    def _answer(self, name: str, typed_at: float) -> None:
        presenter = self._presenter
        self.follow()  # the table may have moved on since the last drawing
        self._moment.skip()
        with self.trying():
            if presenter.game.deciding is None or typed_at < self._answer_from:
                return
            if presenter.prompt is None:
                if name == "enter":
                    presenter.lift_curtain()
                    self._answer_from = time.monotonic()
            elif name == "m" and presenter.view.ask is Ask.TRADE:
                rival = presenter.view.turn
                presenter.mute(rival)
                self.note = ("Note", f"{presenter.names[rival]}'s offers are muted. M unmutes.")
            elif isinstance(answer := presenter.prompt.press(name), Prompt):
                presenter.prompt = answer
            else:
                self.table.play(answer)
                self.follow(by_key=True)
            self._cursor = presenter.prompt.cursor if presenter.prompt else None

    def action_trade(self) -> None:
        self.follow()
        if self._presenter.at_work:
            self._answer_from = 0.0  # it commits nothing, so it cannot come too soon
            self.action_answer("t")
            return
        with self.trying():
            self._presenter.ask_to_trade()

    def action_unmute(self) -> None:
        presenter = self._presenter
        if presenter.prompt and not presenter.skipper.muted:
            self.action_answer("m")  # with Caps Lock on
            return
        with self.trying():
            presenter.unmute(range(len(presenter.names)))
            self.note = ("Note", "You hear every offer.")

    def action_take_back(self) -> None:
        def take_back() -> None:
            self._moment.skip()
            with self.trying():
                self._presenter.take_back()

        self.repeats.if_meant(take_back)

    def action_look(self, across: int, up: int) -> None:
        view, prompt = self._presenter.view, self._presenter.prompt
        if self._cursor is None:
            held = view.squares(view.turn if view.seat == NOBODY else view.seat)
            self._cursor = max(held, key=view.ants.__getitem__, default=0)
        rank, file = divmod(self._cursor, 8)
        self._cursor = min(7, max(0, file + across)) + 8 * min(7, max(0, rank + up))
        if prompt:
            prompt.point(self._cursor)
        self.note = ("", "")
        self._draw()

    async def action_hint(self) -> None:
        if prompt := self._presenter.prompt:
            hint = await asyncio.to_thread(prompt.hint)
            if prompt is self._presenter.prompt:  # the timer may have moved on
                self.note = ("Hint", hint)
                self._draw()

    def action_stand_in(self) -> None:
        with self.trying():
            self.table.vote_for_stand_in()

    def action_copy(self) -> None:
        self.finish(Next.COPY)

    def action_rematch(self) -> None:
        self.finish(Next.REMATCH)

    # These screens are imported when they are first wanted, so that a game starts sooner.

    async def action_read(self, what: str) -> None:
        from tui.screen.screens.reference import reference

        await self.app.push_screen(reference(what, self._presenter, self.BINDINGS))

    async def action_results(self) -> None:
        from tui.screen.screens.results import ResultsScreen

        while self.app.screen is not self and self in self.app.screen_stack:
            self.app.pop_screen()
        await self.app.push_screen(ResultsScreen(self._presenter), self._after_results)

    def _after_results(self, after: Next | None) -> None:
        if after:
            self.finish(after)

    async def action_leave(self) -> None:
        from tui.screen.screens.dialogs import ChoiceDialog

        if not (ways := ways_out(self._presenter)):
            self.finish(Next.QUIT)
            return

        def chosen(number: int | None) -> None:
            with self.trying():
                if number is not None and (after := take_way_out(self._presenter, ways[number])):
                    self.finish(after)

        labels = [WAY_OUT_LABELS[way] for way in ways]
        await self.app.push_screen(
            ChoiceDialog("Leave the game?", labels, classes="-aside"), chosen
        )
