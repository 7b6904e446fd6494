"""What the lobby and the game share: tell what is new, then take a line."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from anthill.actions import IllegalActionError
from net.errors import RefusedError
from net.session import Table
from tui.flows.frontend import Next
from tui.flows.talk import TalkReader
from tui.plain.keyboard import Keyboard
from tui.plain.parser import split
from tui.plain.phrase import not_understood
from tui.text import rulebook

_QUIT = ("quit", "exit", "q")


class Seated(ABC):
    bare_verbs: tuple[str, ...] = ()  # the commands that take nothing after them

    def __init__(self, table: Table, keyboard: Keyboard, say: Callable[[str], None]) -> None:
        self.table, self.keyboard, self.say = table, keyboard, say
        self.after: Next | None = None
        self._chatting = False  # the last line was chat
        self._chat = TalkReader(table, table.status.chat_lines)

    @abstractmethod
    def tell(self) -> bool:
        """Say what is new. False once this stage is over."""

    @abstractmethod
    def needs_player(self) -> bool:
        """Whether nothing can happen until a line is typed."""

    @abstractmethod
    def is_early(self, verb: str) -> bool:
        """Whether a script's next line is for a moment that has not come yet."""

    @abstractmethod
    async def command(self, verb: str, rest: str) -> None: ...

    async def run(self) -> Next | None:
        self.keyboard.listeners.append(self.table.notify)
        try:
            while await self.table.until(self._has_work) and self.tell() and not self.after:
                if not self.keyboard.lines:
                    return Next.QUIT
                await self._take(self.keyboard.take())
        finally:
            self.keyboard.listeners.remove(self.table.notify)
        return self.after

    def _has_work(self) -> bool:
        keyboard = self.keyboard
        for line in self._chat.new_lines():
            self.say(line.text)
        if not self.tell() or self.after:
            return True
        if keyboard.lines:
            return keyboard.live or not self.is_early(split(keyboard.lines[0])[0])
        return keyboard.ended and (keyboard.live or self.needs_player())

    async def _take(self, line: str) -> None:
        verb, rest = split(line)
        if self._chatting and self.keyboard.pasted and verb not in ("say", "chat"):
            verb, rest = "say", line
        self._chatting = verb in ("say", "chat")
        try:
            if self._chatting:
                self.table.say(rest)
            elif rest.strip(".!") and verb in (*_QUIT, *self.bare_verbs):
                raise not_understood(rest)
            elif verb in _QUIT:
                self.after = Next.QUIT
            elif verb == "rules" and not rest:
                self.say(rulebook.wrapped(rulebook.whole()))
            else:
                await self.command(verb, rest)
        except (IllegalActionError, RefusedError) as refusal:
            self.say(str(refusal))
