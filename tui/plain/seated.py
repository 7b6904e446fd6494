"""The loop that the lobby and the game share: print what is new, then handle a typed line."""

from abc import ABC, abstractmethod

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from net.session import Table
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable
from tui.plain.console import QUIT_VERBS, Console
from tui.plain.phrase import not_understood, split_verb
from tui.text import rulebook

_CHAT_VERBS = ("say", "chat")


class PlainTable(ABC):
    """One stage of a table in plain mode: the lobby, or the game.

    A person's line is handled at once. A script, meaning input from a pipe or a file, supplies its
    lines in advance, so a line that answers a question is held back until that question is asked.
    This class handles chat, `rules` and `quit`, and subclasses handle the other commands.
    """

    verbs_without_arguments: tuple[str, ...] = ()

    def __init__(self, source: Table | GameController, console: Console) -> None:
        self._source = source  # notifies of changes to the lobby or game, and sends chat
        self._keyboard = console.keyboard
        self._say = console.say
        self._audience = console.audience
        self._next_step: AfterTable | None = None  # setting it ends `run`
        self._last_line_was_chat = False

    @abstractmethod
    def announce_changes(self) -> None:
        """Print whatever has happened since the last call."""

    @abstractmethod
    def needs_player(self) -> bool:
        """Return whether nothing can happen until a line is typed."""

    @abstractmethod
    def is_too_early_for(self, verb: str) -> bool:
        """Return whether a script's line with this verb is meant for a moment still to come."""

    @abstractmethod
    async def handle_command(self, verb: str, rest: str) -> None:
        """Carry out a command, or raise RefusedError or IllegalActionError with the reason."""

    def is_stage_over(self) -> bool:
        """Return whether the table has moved on to its next stage."""
        return False

    async def run(self) -> AfterTable | None:
        """Return what the player wants next when they leave, or None when the stage is over."""
        # Typed lines also wake `_source.until`, so one wait covers both input and table changes.
        self._keyboard.listeners.append(self._source.notify)
        try:
            while True:
                await self._source.until(self._announce_and_check_ready)
                if self._is_finished():
                    return self._next_step
                if self._keyboard.peek() is None:  # the input has ended
                    return AfterTable.QUIT
                await self._handle_line(self._keyboard.take())
        finally:
            self._keyboard.listeners.remove(self._source.notify)

    def _is_finished(self) -> bool:
        return self.is_stage_over() or self._next_step is not None

    def _announce_and_check_ready(self) -> bool:
        """Print what is new, and return whether `run` now has a line to handle, or should end."""
        self.announce_changes()
        if self._is_finished():
            return True
        line = self._keyboard.peek()
        if not self._audience.types_ahead:
            return line is not None or self._keyboard.ended
        if line is None:
            # A script that has run out of lines stays for as long as the game can go on without it.
            return self._keyboard.ended and self.needs_player()
        verb, _ = split_verb(line)
        return not self.is_too_early_for(verb)

    async def _handle_line(self, line: str) -> None:
        verb, rest = split_verb(line)
        # When several lines are pasted as chat, the later ones must not be taken for commands.
        continues_chat = self._last_line_was_chat and self._keyboard.last_was_pasted
        self._last_line_was_chat = continues_chat or verb in _CHAT_VERBS
        try:
            if verb in _CHAT_VERBS:
                self._source.say(rest)
            elif continues_chat:
                self._source.say(line)
            elif rest.strip(".!") and verb in (*QUIT_VERBS, *self.verbs_without_arguments):
                raise not_understood(rest)
            elif verb in QUIT_VERBS:
                self._next_step = AfterTable.QUIT
            elif verb == "rules" and not rest:
                self._say(rulebook.wrap_for_terminal(rulebook.full_text()))
            else:
                await self.handle_command(verb, rest)
        except (IllegalActionError, RefusedError) as refusal:
            self._say(str(refusal))
