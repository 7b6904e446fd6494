"""What a table hears besides the game: chat, watchers, and callers who need to update."""

from collections import Counter

from net.session import Table
from tui.text.narration import LogLine, Tone, overheard


class TalkReader:
    """Hands out each line once."""

    def __init__(self, table: Table, heard: int = 0) -> None:
        self._table, self._heard = table, heard
        self._watchers: Counter[str] = Counter()
        self._other_version = ""

    def new_lines(self) -> list[LogLine]:
        chat = self._table.chat_since(self._heard)
        if chat:
            self._heard = chat[-1].number
        return [*(LogLine(None, text, Tone.TALK) for text in self._news()), *map(overheard, chat)]

    def _news(self) -> list[str]:
        status = self._table.status
        before, self._watchers = self._watchers, Counter(status.watchers)
        news = [f"{name} is watching" for name in (self._watchers - before).elements()]
        news += [f"{name} stopped watching" for name in (before - self._watchers).elements()]
        if status.network and status.network.other_version != self._other_version:
            self._other_version = status.network.other_version
            news.append(self._other_version)
        return news
