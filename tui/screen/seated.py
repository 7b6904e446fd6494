"""What the lobby and the game share: a table to follow, a line of chat, and a word of refusal."""

from abc import abstractmethod

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from net.limits import CHAT_CHARACTERS
from net.session import Table
from tui.flows.presenter import ChatReader
from tui.prompts.base import Keys
from tui.screen.dialogs import Draft
from tui.screen.page import Page
from tui.screen.rows import Row, fit, key_line, wrap


class SeatedPage(Page):
    def __init__(self, table: Table) -> None:
        self.table = table
        self.note: tuple[str, str] | None = None  # and its ink; it shows until the next key
        self._draft, self._typing = Draft(CHAT_CHARACTERS), False
        self.chat = ChatReader(table)

    @abstractmethod
    def command(self, key: str) -> None:
        """A key that is not chat. It may raise a refusal, for the player to read."""

    def press(self, key: str) -> None:
        self.note = None
        try:
            if self._typing:
                self._type(key)
            elif key == "c" and self.table.status.network:
                self._typing = True
            else:
                self.command(key)
        except (IllegalActionError, RefusedError) as refusal:
            self.note = (str(refusal), "warning")

    def _type(self, key: str) -> None:
        if key == "enter":
            self.table.say(self._draft.text)
            self._draft.text = ""
        self._draft.press(key)
        self._typing = key not in ("enter", "escape")  # Esc keeps the draft: it may be an arrow

    def paste(self, text: str) -> None:
        if self._typing:
            self._draft.paste(text)

    def footer(self, message: str, ink: str, keys: Keys, width: int) -> list[Row]:
        def lines(text: str, ink: str) -> list[Row]:
            return [[(fit(f" {line}", width), ink)] for line in wrap(text, width - 1)[:3]]

        if self.note:
            return lines(message, ink) + lines(*self.note)
        if self._typing:
            return [*lines(message, ink), self._draft.row(" Say: ", width)]
        return [*lines(message, ink), key_line(keys, width)]

    @property
    def chat_key(self) -> Keys:
        return [("c", "chat")] if self.table.status.network else []
