"""The base class of the screens shown while at a table: the lobby, the game and its results."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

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
from tui.screen.bindings import bind
from tui.screen.screens.page import Page
from tui.screen.widgets.prompt import CHAT_KEY, KeyBar, PromptBar
from tui.screen.widgets.text import Text
from tui.screen.widgets.text_field import ChatField

Result = TypeVar("Result")
PASTE_SECONDS = 0.15  # the chat line stays open this long after Enter, for the rest of a paste


class Notice(NamedTuple):
    """A message to the player, which stays until their next key."""

    title: str
    text: str


NO_NOTICE = Notice("", "")


CHAT = bind(CHAT_KEY, "chat", "chat", "say something to the table")


class SourceChanged(Message, bubble=False):
    """Tells a `SeatedPage` that its source has changed. Several in a row are merged into one."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, SourceChanged)


class SeatedPage(Page[Result], inherit_bindings=False):
    """A page at a table, with a prompt, a bar of keys and a line of chat.

    The page follows a *source*: the table in a lobby, and the controller in a game. After each
    change of the source it calls `read_source`, where a subclass sets the reactive that it draws.
    """

    AUTO_FOCUS = ""
    notice = var(NO_NOTICE, init=False)

    def __init__(self, source: Table | GameController, has_chat: bool) -> None:
        super().__init__()
        self._source = source
        self._has_chat = has_chat
        self.prompt_bar = PromptBar()
        self._key_bar = KeyBar()
        self._chat_line: Horizontal | None = None
        self._focus_before_chat: Widget | None = None

    def compose_foot(self) -> ComposeResult:
        """Yield the widgets at the bottom of the page."""
        yield self.prompt_bar
        yield self._key_bar

    # ---- Following the source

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
    def showing_refusals(self) -> Iterator[None]:
        """Wrap a player's command: show any refusal as a notice, then call `read_source`."""
        self.notice = NO_NOTICE
        try:
            yield
        except (IllegalActionError, RefusedError) as refusal:
            self.notice = Notice("Not possible", str(refusal))
        self.read_source()

    # ---- Keys

    def show_keys(self, first: Sequence[tuple[str, str]] = ()) -> None:
        """Fill the bar of keys with `first`, and then the shown bindings that apply now."""
        keys = list(first)
        for binding in self.BINDINGS:
            if isinstance(binding, Binding) and binding.show and self.applies(binding.action):
                keys.append((binding.key_display or binding.key, binding.description))
        self._key_bar.keys = tuple(keys)

    def applies(self, action: str) -> bool:
        """Return whether a binding's action is available to the player at present."""
        return action != "chat" or self._has_chat

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._is_chatting and self.applies(action)

    # ---- Chat

    @property
    def _is_chatting(self) -> bool:
        return self._chat_line is not None and self._chat_line.display

    async def action_chat(self) -> None:
        if self._chat_line is None:
            field = ChatField(max_length=MAX_CHAT_LENGTH)
            self._chat_line = Horizontal(Text("Say:", classes="label"), field, id="chat")
            await self.mount(self._chat_line, after=self._key_bar)
        self._chat_line.display = True
        self._key_bar.display = False
        self._focus_before_chat = self.focused
        self.set_focus(self._chat_line.query_one(ChatField))

    def _close_chat(self) -> None:
        if self._chat_line:
            self._chat_line.display = False
            self._key_bar.display = True
            self.set_focus(self._focus_before_chat)

    @on(Input.Submitted)
    def _send_chat(self, event: Input.Submitted) -> None:
        field = event.input
        with self.showing_refusals():
            try:
                self._source.say(event.value)
            except RefusedError:
                # Put the refused line back in the field, so that the player does not lose it.
                field.value = f"{event.value} {field.value}".strip()
                raise
        self.set_timer(PASTE_SECONDS, partial(self._close_if_quiet, field))

    def _close_if_quiet(self, field: Input) -> None:
        """Close the chat line once keys have stopped, so that no line of a paste becomes a move."""
        is_quiet = time.monotonic() - self.key_time >= PASTE_SECONDS / 2
        if self._is_chatting and is_quiet and not field.value:
            self._close_chat()

    def on_key(self, event: events.Key) -> None:
        if self._is_chatting and event.key == "escape":
            event.stop()
            # The draft is kept, because the Esc may have been the first byte of an arrow key.
            self._close_chat()
