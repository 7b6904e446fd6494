"""A game as its player meets it. The screen and plain mode each show what this prepares."""

from collections.abc import Iterable
from dataclasses import dataclass

from anthill.actions import Ask, Pass
from anthill.bots.normal import advise
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.insight import near_mercy
from anthill.view import NOBODY, View
from net.errors import RefusedError
from net.session import GameStatus, Standing, Table, Wait
from tui.flows.frontend import Coach, Frontend
from tui.flows.skipping import Skip, Skipper
from tui.prompts import prompt_for
from tui.prompts.base import Adviser, Prompt
from tui.prompts.worker import WorkPrompt
from tui.text import lobby, status
from tui.text.narration import BriefVoice, GameLog, LogLine, Tone, Voice


@dataclass
class Update:
    """What has changed since the last look."""

    notices: list[str]  # for this player alone
    events: list[LogLine]
    arrivals: list[LogLine]  # who has come or gone
    new_decision: bool  # another decision is ours, or none is any more
    ring: bool  # it has become our move, after a wait
    ended: bool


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
        self.asked_to_trade = False  # beforehand, for the prompt at hand
        self.log = GameLog(
            [self.seat], BriefVoice(self.names, self.seat) if brief else Voice(self.names)
        )
        self.log.follow(game.history, game.my_seats, table.status.resumed)
        # A script has typed its answers ahead, so its questions and proposals must never change.
        self.scripted = frontend.scripted
        self.adviser: Adviser = advise if self.scripted else propose
        among_people = game.bot_levels.count("") > 1
        self.skipper = Skipper(among_people and not frontend.settings.quick_pass)
        self.skipping: Skip | None = None  # the step that is running by itself
        self._decision: object = None
        self._must_ask = False  # the next decision gets a prompt, even with no choice in it
        self._has_waited = True  # for someone else, since the last prompt
        self._standings: dict[int, Standing] = {}
        self._noticed: set[str] = set()
        self._new_notices: list[str] = []
        self._address = table.status.network and table.status.network.address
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
        new_decision = self._follow_decision()
        if new_decision and (why := self.why_skipping()):
            events.append(LogLine(None, why))
            self.log.lines.append(events[-1])
        ended, self._ended = game.over and not self._ended, game.over
        ring = new_decision and self._has_waited and self.game.deciding is not None
        if not self.skipping:
            self._has_waited = self.game.deciding is None
        return Update(self._notices(), events, arrivals, new_decision, ring, ended)

    def tell(self, notice: str) -> None:
        """To this player alone, with the next update."""
        self._new_notices.append(notice)

    def _notices(self) -> list[str]:
        standing = []
        if (entry := self.table.status.torn_at) is not None:
            standing.append(status.torn_record(entry))
        if name := self.table.status.first_not_found:
            standing.append(status.first_not_found(name))
        network = self.table.status.network
        if network and network.address != self._address:
            self._address = network.address
            ways_in = [f"{a.strip()} {b}" for a, b in lobby.invitations(self.table.status)]
            self._new_notices += [f"Your address has changed. {way}" for way in ways_in[:1]]
        if near := near_mercy(self.view):
            standing.append(status.mercy_is_near(self.names[near[0]]))
        if self.game.history.fork and not self.table.status.resumed:
            standing.append(status.NEW_DEAL)
        if self.game.concession_pending:
            standing.append(status.CONCESSION_PENDING)
        new = [notice for notice in standing if notice not in self._noticed]
        self._noticed.update(new)
        new, self._new_notices = new + self._new_notices, []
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
        game = self.game
        if self.skipping and game.deciding is None and game.decision == self._decision:
            return False
        decision = None if game.deciding is None else game.decision
        if decision == self._decision and not self.skipping:
            return False
        self._decision, self.prompt, self.skipping = decision, None, None
        if game.deciding is None:
            return True
        if self._coached_trade(game.views[game.deciding]) is not None:
            self.skipper.trading.add(game.deciding)
        if not (self.scripted or self._must_ask):
            self.skipping = self.skipper.skip(game.views[game.deciding])
        self._must_ask = False
        if self.skipping:
            self.table.play_soon(self.skipping.action)
        elif game.deciding == self.seat:
            self._open_prompt()
        else:
            self.seat = NOBODY
        return True

    def _coached_trade(self, view: View) -> Kind | None:
        return self.coach.trade_for(view) if self.coach and not self.scripted else None

    def why_skipping(self) -> str:
        """On a shared keyboard, the log is everyone's."""
        return self.skipping.why if self.skipping and not self.shared_keyboard else ""

    def _open_prompt(self) -> None:
        view = self.view
        self.prompt = prompt_for(view, self.names, self.adviser)
        self.asked_to_trade = (
            view.ask is Ask.WORK and view.offers_left > 0 and view.seat in self.skipper.trading
        )
        if self.asked_to_trade:
            self.skipper.trading.remove(view.seat)
            one_line_will_do = self._frontend.typed and not self.coach
            if isinstance(self.prompt, WorkPrompt) and view.hand and not one_line_will_do:
                self.prompt = self.prompt.start_trade(self._coached_trade(view))

    @property
    def behind_curtain(self) -> bool:
        return self.game.deciding not in (None, self.seat)

    def lift_curtain(self) -> None:
        if (seat := self.game.deciding) is not None:
            self.seat = seat
            self._open_prompt()

    # ---- Asking for more prompts, or fewer

    @property
    def at_work(self) -> bool:
        """Whether the player is being asked in their Worker phase."""
        return self.game.deciding == self.seat and self.view.ask is Ask.WORK

    @property
    def trader(self) -> int | None:
        """The seat for which the player may ask to trade."""
        game = self.game
        ours = self.skipping or game.deciding is not None
        seat = game.views[NOBODY].asked if ours else self.seat
        playing = seat != NOBODY and self.view.colonies[seat].alive and not game.last_move_played
        return seat if playing else None

    def ask_to_trade(self) -> None:
        """Have the next Worker phase stop for it. Asking again calls that off."""
        if (seat := self.trader) is None:
            raise RefusedError("You have no colony to trade for.")
        self.skipper.trading ^= {seat}
        if seat not in self.skipper.trading:
            self.tell("No trade after all.")
        elif self.view.ask is Ask.WORK and self.skipping:
            self.table.ask_after_all()
        elif not (self.view.ask is Ask.WORK and self.behind_curtain):
            self.tell("You can trade as your next turn starts.")

    def mute(self, rival: int) -> None:
        self.skipper.muted.add((self.seat, rival))
        if self.game.deciding == self.seat and (self.view.ask, self.view.turn) == (
            Ask.TRADE,
            rival,
        ):
            self.table.play(Pass())

    def unmute(self, rivals: Iterable[int]) -> None:
        self.skipper.muted -= {(self.seat, rival) for rival in rivals}

    @property
    def may_take_back(self) -> bool:
        game = self.game
        return self.table.status.network is None and len(game.my_seats) == 1 and not game.over

    def take_back(self) -> None:
        self.table.take_back(self.skipper.was_a_choice)
        self._must_ask = True

    # ---- What may follow

    @property
    def may_copy(self) -> bool:
        """When the game is stuck, and those who are here cannot agree to a stand-in."""
        game = self.game
        if not (game.seated and game.stuck) or self._frontend.is_guest:
            return False
        if game.last_move_played:
            return False
        return game.wait is not Wait.ABSENT_PLAYER or not game.vote_can_carry

    @property
    def may_review(self) -> bool:
        return self.game.over and not self.coach

    @property
    def may_rematch(self) -> bool:
        """A watcher or a guest may follow the players to their next game, but not open it."""
        game = self.game
        may_open = bool(game.my_seats) and not self._frontend.is_guest
        return game.over and not self.coach and (may_open or bool(game.rematch_host))
