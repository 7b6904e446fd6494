"""A game as its player meets it. The screen and plain mode each show what this prepares."""

from dataclasses import dataclass
from enum import Enum, auto

from anthill.actions import Ask, Call
from anthill.view import NOBODY, View
from net.errors import RefusedError
from net.session import GameStatus, Standing, Table, Wait
from tui.flows.frontend import Coach, Frontend, Next
from tui.prompts import prompt_for
from tui.prompts.base import Prompt
from tui.text import lobby, status
from tui.text.narration import BriefVoice, GameLog, LogLine, Tone, Voice, overheard


class WayOut(Enum):
    LATER = auto()
    HAND_TO_BOT = auto()
    CONCEDE = auto()
    CALL = auto()
    STAY = auto()


WAY_OUT_LABELS = {
    WayOut.LATER: "Come back later: the game is saved, and waits for you",
    WayOut.HAND_TO_BOT: "Hand my seat to a bot, for good",
    WayOut.CONCEDE: "Concede: take my ants off the board",
    WayOut.CALL: "Propose that we all stop now, and score the game",
    WayOut.STAY: "Keep playing",
}
_WHY_NOT = {
    WayOut.HAND_TO_BOT: "That needs another player here, to run the bot.",
    WayOut.CONCEDE: "You have no colony to concede.",
    WayOut.CALL: "You may propose that once a turn, in your Worker phase.",
}


@dataclass
class Update:
    """What has changed since the last look."""

    notices: list[str]  # for this player alone
    events: list[LogLine]
    arrivals: list[LogLine]  # who has come or gone
    new_decision: bool  # another decision is ours, or none is any more
    ring: bool  # it has become our move, after a wait
    ended: bool


class ChatReader:
    """Hands out each line of a table's chat once."""

    def __init__(self, table: Table, heard: int = 0) -> None:
        self._table, self._heard = table, heard

    def new_lines(self) -> list[LogLine]:
        lines = self._table.chat_since(self._heard)
        if lines:
            self._heard = lines[-1].number
        return [overheard(line) for line in lines]


class Presenter:
    def __init__(
        self, table: Table, frontend: Frontend, coach: Coach | None, brief: bool = False
    ) -> None:
        self.table, self.coach, self._frontend = table, coach, frontend
        game = self.game
        self.names = game.names
        self.shared_keyboard = len(game.my_seats) > 1
        # Whose hand is showing. On a shared keyboard a *curtain* hides every hand whenever the
        # decision passes to another seat, until that seat's player lifts it.
        self.seat = game.my_seats[0] if len(game.my_seats) == 1 else NOBODY
        self.prompt: Prompt | None = None
        self.log = GameLog(
            [self.seat], BriefVoice(self.names, self.seat) if brief else Voice(self.names)
        )
        self.log.follow(game.history, game.my_seats, table.status.resumed)
        self._decision: object = None
        self._standings: dict[int, Standing] = {}
        self._noticed: set[str] = set()
        self._ended = False

    @property
    def game(self) -> GameStatus:
        game = self.table.status.game
        assert game is not None
        return game

    @property
    def view(self) -> View:
        return self.game.views[self.seat]

    def opening_lines(self) -> list[str]:
        """For the top of the log."""
        if self.coach:
            return []
        table = self.table.status
        ways_in = lobby.invitations(table) if table.resumed else []
        return [*lobby.small_print(self.game.rules), *(f"{a.strip()} {b}" for a, b in ways_in)]

    def follow(self) -> Update:
        """Catch up with the table: the log, the curtain and the prompt."""
        game = self.game
        events = self.log.follow(game.history, game.my_seats, returning=False)
        arrivals = self._arrivals()
        self.log.lines += arrivals
        was_waiting, new_decision = self._decision is None, self._follow_decision()
        ended, self._ended = game.over and not self._ended, game.over
        ring = new_decision and was_waiting
        return Update(self._notices(), events, arrivals, new_decision, ring, ended)

    def _notices(self) -> list[str]:
        standing = []
        if (entry := self.table.status.torn_at) is not None:
            standing.append(status.torn_record(entry))
        if self.game.concession_pending:
            standing.append(status.CONCESSION_PENDING)
        new = [notice for notice in standing if notice not in self._noticed]
        self._noticed.update(new)
        return new

    def _arrivals(self) -> list[LogLine]:
        game, lines = self.game, []
        for seat, standing in enumerate(game.standings):
            changed = standing is not self._standings.get(seat, Standing.PRESENT)
            if changed and standing in status.STANDING_NEWS and not game.last_move_played:
                text = status.STANDING_NEWS[standing].format(self.names[seat])
                lines.append(LogLine(seat, text, Tone.TALK))
            self._standings[seat] = standing
        return lines

    def _follow_decision(self) -> bool:
        deciding = self.game.deciding
        decision = None if deciding is None else self.game.decision
        if decision == self._decision:
            return False
        self._decision, self.prompt = decision, None
        if deciding == self.seat:
            self.prompt = prompt_for(self.view, self.names)
        elif deciding is not None:
            self.seat = NOBODY
        return True

    @property
    def behind_curtain(self) -> bool:
        return self.game.deciding not in (None, self.seat)

    def lift_curtain(self) -> None:
        if (seat := self.game.deciding) is not None:
            self.seat = seat
            self.prompt = prompt_for(self.view, self.names)

    # ---- Leaving

    def ways_out(self) -> list[WayOut]:
        """Empty if the player has nothing at stake, and may simply go."""
        game, view, has_colony = self.game, self.view, self.seat != NOBODY
        if self.coach or not game.seated or game.last_move_played:
            return []
        if has_colony and not view.colonies[self.seat].alive:
            return []
        ways, caught_up = [WayOut.LATER], game.wait is not Wait.CATCHING_UP
        if game.has_heir and caught_up:
            ways.append(WayOut.HAND_TO_BOT)
        if has_colony and caught_up:
            ways.append(WayOut.CONCEDE)
        if game.deciding == self.seat and view.ask is Ask.WORK and not view.called:
            ways.append(WayOut.CALL)
        return [*ways, WayOut.STAY]

    def take_way_out(self, way: WayOut) -> Next | None:
        """None if the player stays at the table."""
        if way in _WHY_NOT and way not in self.ways_out():
            if self.game.wait is Wait.CATCHING_UP:
                raise RefusedError("Wait until you have caught up with the others.")
            raise RefusedError(_WHY_NOT[way])
        if way is WayOut.HAND_TO_BOT:
            self.table.hand_to_bot()
        elif way is WayOut.CONCEDE:
            self.table.concede(self.seat)
        elif way is WayOut.CALL:
            self.table.play(Call())
        return Next.QUIT if way in (WayOut.LATER, WayOut.HAND_TO_BOT) else None

    @property
    def may_copy(self) -> bool:
        """When the game is stuck, and those who are here cannot agree to a stand-in."""
        game = self.game
        if not (game.seated and game.stuck) or self._frontend.is_guest:
            return False
        return game.wait is Wait.CATCHING_UP or not game.vote_can_carry

    @property
    def may_rematch(self) -> bool:
        """A watcher or a guest may follow the players to their next game, but not open it."""
        game = self.game
        may_open = bool(game.my_seats) and not self._frontend.is_guest
        return game.over and not self.coach and (may_open or bool(game.rematch_host))
