"""What a player is told: the game's log, with the table's chat in between, and private notices."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from anthill.insight import near_mercy
from anthill.view import NOBODY, View
from net.session import SeatControl, Table
from tui.flows.game.turn_history import TurnHistory, TurnId
from tui.text import lobby, status
from tui.text.changes import build_recap
from tui.text.narration import (
    Log,
    LogLine,
    Narrator,
    SecondPersonNarrator,
    Tone,
    narrate,
    narrate_standing_order,
)

_MAX_MISSED_LINES = 60


class ChatReader:
    """Returns each line of a table's chat once, with reports of watchers and version mismatches."""

    def __init__(self, table: Table, lines_read: int = 0) -> None:
        self._table = table
        self._lines_read = lines_read
        self._watchers: Counter[str] = Counter()
        self._other_version = ""

    def new_lines(self) -> list[LogLine]:
        """Return the lines that have come since the last call."""
        news = [*self._watcher_news(), *self._version_news()]
        lines = [LogLine(None, text, Tone.TABLE_NOTICE) for text in news]
        for chat in self._table.chat_since(self._lines_read):
            self._lines_read = chat.number
            lines.append(LogLine(chat.seat, f"{chat.name}: {chat.text}", Tone.CHAT, is_typed=True))
            if chat.missed_by:
                network = self._table.status.network
                is_kept = chat.seat is not None and network is not None and not network.on_lan
                lines.append(LogLine(None, status.missed_chat(chat.missed_by, is_kept), Tone.CHAT))
        return lines

    def _watcher_news(self) -> list[str]:
        watchers = Counter(self._table.status.watchers)
        arrived = watchers - self._watchers
        left = self._watchers - watchers
        self._watchers = watchers

        game = self._table.status.game
        if game and game.last_move_played and not game.my_seats:
            # A watcher learns who is watching through the players. As the players leave a
            # finished game, the watchers would wrongly seem to have stopped watching.
            return []
        news = [f"{name} is watching" for name in arrived.elements()]
        news += [f"{name} stopped watching" for name in left.elements()]
        return news

    def _version_news(self) -> list[str]:
        """Return a line if someone with another version of Anthill has tried to connect."""
        network = self._table.status.network
        if network is None or network.other_version == self._other_version:
            return []
        self._other_version = network.other_version
        return [network.other_version]


class Introduction(NamedTuple):
    """The lines to print as a game opens, for a front end that has no log to scroll through."""

    opening: list[str]  # what is special about the table, and how others can join it
    missed: list[str]  # in a resumed game, what happened since the player's last move


class LogBuilder:
    """Builds one seat's `log` and `notices`, leaving out whatever that seat may not see."""

    def __init__(self, table: Table, seat: int, *, on_screen: bool, coached: bool) -> None:
        game = table.game
        network = table.status.network
        self._table = table
        self._seat = seat
        self._on_screen = on_screen
        self._history = game.history
        self._events_read = 0
        self._turn_history = TurnHistory(game.history)
        # The turns in which the turn's player was asked something. Turns played before this object
        # was made are all assumed to count.
        self._prompted_turns = set(self._turn_history.turns)
        self._seat_controls: dict[int, SeatControl] = {}
        self._address = network.address if network else None

        self.notices: tuple[str, ...] = ()
        if on_screen:
            self.log = Log(narrator=SecondPersonNarrator(game.names, me=seat))
            self._chat = ChatReader(table)
        else:
            self.log = Log(narrator=Narrator(game.names))
            # A screen starts afresh, but printed lines still show the lobby's chat.
            printed = [line.number for line in table.chat_since(0) if not line.was_kept]
            self._chat = ChatReader(table, lines_read=max(printed, default=0))
        self.introduction = self._start_log(coached)

    def notice(self, text: str) -> None:
        """Tell this player something that stays out of the log."""
        self.notices += (text,)

    def remark(self, text: str) -> None:
        """Add a line that only the whole log shows, such as why a step was skipped, if any."""
        if text:
            self._add([LogLine(None, text)])

    def announce(self, text: str) -> None:
        """Add a line about the table to the log."""
        self._add([LogLine(None, text, Tone.TABLE_NOTICE)])

    def _add(self, new_lines: Iterable[LogLine]) -> None:
        lines = tuple(new_lines)
        if lines:
            chat = tuple(line for line in lines if line.tone is Tone.CHAT)
            self.log = self.log._replace(lines=self.log.lines + lines, chat=self.log.chat + chat)

    def _start_log(self, coached: bool) -> Introduction:
        """Fill the log with the game so far, followed by the opening remarks."""
        is_resumed = self._table.status.resumed
        opening = []
        if not coached:
            opening = list(lobby.table_notices(self._table.game.rules))
            if is_resumed:
                opening += self._invitations()

        if is_resumed:
            self._restart_log(taken_back=False)
        self._read_events(self._history.event_count)
        missed = self.log.lines[self.log.first_news :][-_MAX_MISSED_LINES:]
        self._add(LogLine(None, text, Tone.TABLE_NOTICE) for text in opening)
        self.log = self.log._replace(edition=1, first_news=len(self.log.lines))
        return Introduction(opening, [line.text for line in missed])

    # ---- The game

    def read_game(self) -> None:
        """Add the game's new events to the log, or rewrite it if moves have been undone."""
        earlier = self._history
        history = self._table.game.history
        self._history = history
        if history.continues(earlier):
            self._turn_history.read(history)
        else:
            self._turn_history = TurnHistory(history)
            self._restart_log(taken_back=history.take_backs > earlier.take_backs)
        self._read_events(history.event_count)

    def _restart_log(self, taken_back: bool) -> None:
        """Rebuild the log from the chat and the events the player has seen, then add a heading."""
        self.log = self.log._replace(lines=self.log.chat)
        self._events_read = 0
        if taken_back:
            self._read_events(self._history.event_count)
        else:
            self._read_events(self._history.events_until_last_move_of(self._table.game.my_seats))
        self.log = self.log._replace(edition=self.log.edition + 1, first_news=len(self.log.lines))
        if taken_back:
            self.announce("You take back your move")
        elif self._events_read:  # otherwise the player has not moved yet
            self._add([LogLine(None, "Since your last move", Tone.TURN)])

    def _read_events(self, stop: int) -> None:
        """Add the events before the index `stop`, and say where a club answered for a member."""
        for order in self._history.standing_orders():
            if self._events_read <= order.event_index < stop:
                self._narrate_events(order.event_index)
                self._add([narrate_standing_order(order, self.log.narrator)])
        self._narrate_events(stop)

    def _narrate_events(self, stop: int) -> None:
        events = self._history.events_seen_by([self._seat], self._events_read, stop)
        self._add(narrate(event, self.log.narrator) for event in events)
        self._events_read = stop

    # ---- The table

    def read_table(self, view: View) -> None:
        """Update the recap of recent board changes, and add new chat, arrivals and notices."""
        self._update_recap(view)
        self._report_comings_and_goings()
        self._add(self._chat.new_lines())
        for text in self._lasting_notices(view):
            if text not in self.notices:
                self.notice(text)
        self._report_new_address()

    def _update_recap(self, view: View) -> None:
        game = self._table.game
        if game.deciding == view.turn:
            self._prompted_turns.add(TurnId(view.round, view.turn))
        seat = view.seat if game.deciding is None else game.deciding
        if seat != NOBODY and view.colonies[seat].alive:
            steps = self._turn_history.since_move_of(seat, self._prompted_turns)
        else:
            steps = self._turn_history.last_round()
        # On the screen, the summaries of the turns stand under the recap, and give the broods.
        recap = build_recap(steps, game.names, seat, self._seat, with_broods=not self._on_screen)
        self.log = self.log._replace(recap=recap)

    def _report_comings_and_goings(self) -> None:
        game = self._table.game
        for seat, control in enumerate(game.seat_controls):
            has_changed = control is not self._seat_controls.get(seat, SeatControl.PRESENT)
            if has_changed and control in status.SEAT_CONTROL_NEWS and not game.last_move_played:
                text = status.SEAT_CONTROL_NEWS[control].format(game.names[seat])
                self._add([LogLine(seat, text, Tone.TABLE_NOTICE)])
            self._seat_controls[seat] = control

    def _lasting_notices(self, view: View) -> Iterator[str]:
        """Yield every notice that applies now. The caller shows each of them only once."""
        table_status = self._table.status
        game = self._table.game
        if table_status.torn_at is not None:
            yield status.torn_record(table_status.torn_at)
        lost_gateway = lobby.lost_gateway_warning(table_status)
        if lost_gateway:
            yield lost_gateway
        if game.expert_failure:
            yield f"Hard plays in place of expert. {game.expert_failure}"
        if table_status.first_not_found:
            yield status.first_not_found(table_status.first_not_found)
        mercy = near_mercy(view)
        if mercy:
            leader = mercy[0]
            yield status.mercy_is_near(game.names[leader], self.log.narrator.is_reader(leader))
        if game.history.fork and not table_status.resumed:
            yield status.NEW_DEAL

    def _report_new_address(self) -> None:
        network = self._table.status.network
        if network is None or network.address == self._address:
            return
        self._address = network.address
        invitations = self._invitations()
        if invitations:
            self.notice(f"Your address has changed. {invitations[0]}")

    def _invitations(self) -> list[str]:
        """Return a sentence for each way in which others can reach this table."""
        return [f"{label.strip()} {text}" for label, text in lobby.invitations(self._table.status)]
