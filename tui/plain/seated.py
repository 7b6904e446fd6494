"""What the lobby and the game share: say what is new, then take a line."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from net.session import Table
from tui.flows.audience import Audience
from tui.flows.game.controller import GameController
from tui.flows.game.view_model import AfterTable
from tui.plain.keyboard import Keyboard
from tui.plain.parser import split
from tui.plain.phrase import not_understood
from tui.text import rulebook

_QUIT = ("quit", "exit", "q")


class Console(NamedTuple):
    keyboard: Keyboard
    say: Callable[[str], None]
    ring: Callable[[], None]
    audience: Audience


class PlainTable(ABC):
    bare_verbs: tuple[str, ...] = ()  # the commands that take nothing after them

    def __init__(self, source: Table | GameController, console: Console) -> None:
        self._source = source
        self.keyboard, self.say, self.ring, self.audience = console
        self.after: AfterTable | None = None
        self._chatting = False  # the last line was chat

    @abstractmethod
    def say_news(self) -> bool:
        """False once this stage is over."""

    @abstractmethod
    def needs_player(self) -> bool:
        """Whether nothing can happen until a line is typed."""

    @abstractmethod
    def is_early(self, verb: str) -> bool:
        """Whether a script's next line is for a moment that has not come yet."""

    @abstractmethod
    async def command(self, verb: str, rest: str) -> None: ...

    async def run(self) -> AfterTable | None:
        self.keyboard.listeners.append(self._source.notify)
        try:
            while await self._source.until(self._has_work) and self.say_news() and not self.after:
                if not self.keyboard.lines:
                    return AfterTable.QUIT
                await self._take(self.keyboard.take())
        finally:
            self.keyboard.listeners.remove(self._source.notify)
        return self.after

    def _has_work(self) -> bool:
        keyboard, is_live = self.keyboard, not self.audience.types_ahead
        if not self.say_news() or self.after:
            return True
        if keyboard.lines:
            return is_live or not self.is_early(split(keyboard.lines[0])[0])
        return keyboard.ended and (is_live or self.needs_player())

    async def _take(self, line: str) -> None:
        verb, rest = split(line)
        if self._chatting and self.keyboard.pasted and verb not in ("say", "chat"):
            verb, rest = "say", line
        self._chatting = verb in ("say", "chat")
        try:
            if self._chatting:
                self._source.say(rest)
            elif rest.strip(".!") and verb in (*_QUIT, *self.bare_verbs):
                raise not_understood(rest)
            elif verb in _QUIT:
                self.after = AfterTable.QUIT
            elif verb == "rules" and not rest:
                self.say(rulebook.wrapped(rulebook.whole()))
            else:
                await self.command(verb, rest)
        except (IllegalActionError, RefusedError) as refusal:
            self.say(str(refusal))
