"""What a player is told: the game's log, with the table's talk in between, and private notices."""

from collections import Counter
from collections.abc import Iterable

from anthill.insight import near_mercy
from anthill.view import NOBODY, View
from net.session import History, SeatControl, Table
from tui.flows.game.turn_history import TurnHistory, TurnId
from tui.text import lobby, status
from tui.text.changes import recap
from tui.text.narration import BriefNarrator, Log, LogLine, Narrator, Tone, narrate

_RECAP_LINES = 60


class ChatReader:
    """Chat, watchers, and callers who need to update. It hands out each line once."""

    def __init__(self, table: Table, heard: int = 0) -> None:
        self._table, self._heard = table, heard
        self._watchers: Counter[str] = Counter()
        self._other_version = ""

    def new_lines(self) -> list[LogLine]:
        chat = self._table.chat_since(self._heard)
        if chat:
            self._heard = chat[-1].number
        said = []
        for line in chat:
            said.append(LogLine(line.seat, f"{line.name}: {line.text}", Tone.CHAT))
            if line.missed_by:
                said.append(LogLine(None, status.missed_chat(line.missed_by), Tone.CHAT))
        return [*(LogLine(None, text, Tone.TALK) for text in self._news()), *said]

    def _news(self) -> list[str]:
        table = self._table.status
        before, self._watchers = self._watchers, Counter(table.watchers)
        news = [f"{name} is watching" for name in (self._watchers - before).elements()]
        news += [f"{name} stopped watching" for name in (before - self._watchers).elements()]
        if table.game and table.game.last_move_played and not table.game.my_seats:
            news = []  # or a watcher would hear each player who leaves lose sight of them
        if table.network and table.network.other_version != self._other_version:
            self._other_version = table.network.other_version
            news.append(self._other_version)
        return news


class LogBuilder:
    """Keeps one seat's `log` and `notices`. No event gets in that the seat may not see."""

    def __init__(self, table: Table, seat: int, on_screen: bool, coached: bool) -> None:
        self._table, self._seat = table, seat
        game, opened = self._table.game, table.status
        voice = BriefNarrator(game.names, me=seat) if on_screen else Narrator(game.names, False)
        # A screen starts afresh, but printed lines still show the lobby's chat.
        self._talk = ChatReader(table, 0 if on_screen else opened.chat_lines)
        self._standings: dict[int, SeatControl] = {}
        self._address = opened.network and opened.network.address
        self.notices: tuple[str, ...] = ()
        self.log, self._history, self._events_read = Log(voice=voice), game.history, 0
        self._chronicle = TurnHistory(game.history)
        self._seen = set(self._chronicle.turns)  # those in which their player had a prompt

        ways_in = self._ways_in() if opened.resumed else []
        opening = [] if coached else [*lobby.table_notices(game.rules), *ways_in]
        if opened.resumed:
            self._start_again(game.history)
        self._read_events(game.history.event_count)
        missed = self.log.lines[self.log.first_news :][-_RECAP_LINES:]
        # For a front end with no log to look back through: the small print, and what was missed.
        self.introduction = opening, [line.text for line in missed]
        self._add(LogLine(None, text, Tone.TALK) for text in opening)
        self.log = self.log._replace(edition=1, first_news=len(self.log.lines))

    def notice(self, text: str) -> None:
        self.notices += (text,)

    def remark(self, text: str) -> None:
        self._add([LogLine(None, text)] if text else ())

    def _add(self, lines: Iterable[LogLine]) -> None:
        if more := tuple(lines):
            chat = tuple(line for line in more if line.tone is Tone.CHAT)
            self.log = self.log._replace(lines=self.log.lines + more, chat=self.log.chat + chat)

    # ---- The game

    def read_game(self) -> None:
        earlier, history = self._history, self._table.game.history
        self._history = history
        if history.continues(earlier):
            self._chronicle.read(history)
        else:
            self._chronicle = TurnHistory(history)
            self._start_again(history, taken_back=history.take_backs > earlier.take_backs)
        self._read_events(history.event_count)

    def _start_again(self, history: History, taken_back: bool = False) -> None:
        self.log, self._events_read = self.log._replace(lines=self.log.chat), 0
        if taken_back:
            self._read_events(history.event_count)
            heading = LogLine(None, "You take back your move", Tone.TALK)
        else:
            self._read_events(history.events_until_last_move_of(self._table.game.my_seats))
            heading = LogLine(None, "Since your last move", Tone.TURN)
        self.log = self.log._replace(edition=self.log.edition + 1, first_news=len(self.log.lines))
        self._add([heading])

    def _read_events(self, stop: int) -> None:
        events = self._history.events_seen_by([self._seat], self._events_read, stop)
        self._add(narrate(event, self.log.voice) for event in events)
        self._events_read = stop

    def _sum_up(self, view: View) -> None:
        game = self._table.game
        if game.deciding == view.turn:
            self._seen.add(TurnId(view.round, view.turn))
        seat = view.seat if game.deciding is None else game.deciding
        if seat != NOBODY and view.colonies[seat].alive:
            steps = self._chronicle.since_move_of(seat, self._seen)
        else:
            steps = self._chronicle.last_round()
        self.log = self.log._replace(recap=recap(steps, game.names, seat, self._seat))

    # ---- The table

    def read_table(self, view: View) -> None:
        table, game = self._table.status, self._table.game
        self._sum_up(view)
        for seat, standing in enumerate(game.standings):
            changed = standing is not self._standings.get(seat, SeatControl.PRESENT)
            if changed and standing in status.STANDING_NEWS and not game.last_move_played:
                text = status.STANDING_NEWS[standing].format(game.names[seat])
                self._add([LogLine(seat, text, Tone.TALK)])
            self._standings[seat] = standing
        self._add(self._talk.new_lines())
        for text in self._facts(view):
            if text not in self.notices:
                self.notice(text)
        if table.network and table.network.address != self._address:
            self._address = table.network.address
            for way in self._ways_in()[:1]:
                self.notice(f"Your address has changed. {way}")

    def _facts(self, view: View) -> Iterable[str]:
        """Each is told once, however long it holds."""
        table, game = self._table.status, self._table.game
        if table.torn_at is not None:
            yield status.torn_record(table.torn_at)
        if lost := lobby.lost_gateway(table):
            yield lost
        if game.bot_trouble:
            yield f"Hard plays in place of expert. {game.bot_trouble}"
        if table.first_not_found:
            yield status.first_not_found(table.first_not_found)
        if near := near_mercy(view):
            yield status.mercy_is_near(game.names[near[0]])
        if game.history.fork and not table.resumed:
            yield status.NEW_DEAL

    def _ways_in(self) -> list[str]:
        return [f"{label.strip()} {text}" for label, text in lobby.invitations(self._table.status)]
