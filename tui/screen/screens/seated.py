"""What the screens at a table share: keeping up with it, a prompt, the keys, and a line of chat."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Input

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from net.limits import MAX_CHAT_LENGTH
from net.session import Table
from tui.flows.game.controller import GameController
from tui.screen.screens.page import Page
from tui.screen.widgets.prompt import KeyBar, PromptBar, described
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import ChatField

Result = TypeVar("Result")
PASTE_SECONDS = 0.15
NO_NOTICE = ("", "")


def key(
    keys: str, action: str, does: str = "", help: str = "", shown: str | None = None
) -> Binding:
    """`does` goes in the bar of keys, and `help` in the help.

    These are priority bindings, which Textual runs before it reads the next key. So `c` has moved
    the focus to the chat line by the time that the first letter of the message is looked at.
    """
    return Binding(
        keys, action, does, show=bool(does), key_display=shown, priority=True, tooltip=help
    )


CHAT = key("c", "chat", "chat", "say something to the table")


class SourceChanged(Message, bubble=False):
    def can_replace(self, message: Message) -> bool:
        return isinstance(message, SourceChanged)  # one look serves for many changes


class SeatedPage(Page[Result], inherit_bindings=False):
    """Its *source* is the table in a lobby, and the controller in a game."""

    AUTO_FOCUS = ""
    notice = var(NO_NOTICE, init=False)  # a title and a text, until the next key

    def __init__(self, source: Table | GameController, has_chat: bool) -> None:
        super().__init__()
        self._source, self._has_chat = source, has_chat
        self.prompt_bar, self._key_bar = PromptBar(), KeyBar()
        self._chat_line: Horizontal | None = None
        self._focus_before_chat: Widget | None = None

    def compose_foot(self) -> ComposeResult:
        yield self.prompt_bar
        yield self._key_bar

    # ---- Keeping up

    def on_mount(self) -> None:
        self._source.listeners.append(self._source_changed)
        self.read_source()

    def on_unmount(self) -> None:
        self._source.listeners.remove(self._source_changed)

    def _source_changed(self) -> None:
        self.post_message(SourceChanged())

    def on_source_changed(self) -> None:
        self.read_source()

    def read_source(self) -> None:
        """Set the reactive that this page draws. It draws only if that has changed."""
        raise NotImplementedError

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Wraps what a key does. A refusal becomes a notice, for the player to read."""
        self.notice = NO_NOTICE
        try:
            yield
        except (IllegalActionError, RefusedError) as refusal:
            self.notice = ("Not possible", str(refusal))
        self.read_source()

    # ---- Keys

    def show_keys(self, first: Sequence[tuple[str, str]] = ()) -> None:
        """Those given, and then the bindings that have a description and apply now."""
        open_now = [b for b in self.BINDINGS if isinstance(b, Binding) and self.applies(b.action)]
        self._key_bar.keys = (*first, *described(open_now))

    def applies(self, action: str) -> bool:
        """Whether a binding's action is open to the player now."""
        return action != "chat" or self._has_chat

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._chatting and self.applies(action)

    # ---- Chat

    @property
    def _chatting(self) -> bool:
        return self._chat_line is not None and self._chat_line.display

    async def action_chat(self) -> None:
        if self._chat_line is None:
            field = ChatField(most=MAX_CHAT_LENGTH)
            self._chat_line = Horizontal(Text("Say:", classes="label"), field, id="chat")
            await self.mount(self._chat_line, after=self._key_bar)
        self._chat_line.display, self._key_bar.display = True, False
        self._focus_before_chat = self.focused
        self.set_focus(self._chat_line.query_one(ChatField))

    def _close_chat(self) -> None:
        if self._chat_line:
            self._chat_line.display, self._key_bar.display = False, True
            self.set_focus(self._focus_before_chat)

    @on(Input.Submitted)
    def _send_chat(self, event: Input.Submitted) -> None:
        field = event.input
        with self.trying():
            try:
                self._source.say(event.value)
            except RefusedError:
                field.value = f"{event.value} {field.value}".strip()
                raise
        self.set_timer(PASTE_SECONDS, partial(self._close_if_quiet, field))

    def _close_if_quiet(self, field: Input) -> None:
        """Until then, more lines of a paste are chat too, and not moves."""
        if (
            self._chatting
            and not field.value
            and time.monotonic() - self.key_time >= PASTE_SECONDS / 2
        ):
            self._close_chat()

    def on_key(self, event: events.Key) -> None:
        if self._chatting and event.key == "escape":
            event.stop()
            self._close_chat()  # the draft stays: that may have been the start of an arrow key
