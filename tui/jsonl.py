"""`--json`: no screen, one object a line."""

from collections.abc import Sequence

from net.session import Browser, DesyncReport, History, Listing, PhaseEnd, Table, Wait
from tui.console.output import emit, print_error
from tui.errors import CommandError
from tui.flows.audience import PROGRAM
from tui.flows.frontend import Coach, TableFrontend
from tui.flows.game.view_model import AfterTable
from tui.text import status
from tui.text.lobby import FIXED_SEED, lost_gateway

_LINGER_SECONDS = 10  # a player who has just dropped may be back for the last move


def phase_fields(end: PhaseEnd) -> dict[str, object]:
    return {"round": end.round, "seat": end.seat, "phase": end.phase, "hash": end.hash.hex()}


def emit_over(history: History) -> None:
    assert history.ending is not None
    last = history.phases()[-1]
    emit("over", winners=history.ending.winners, rounds=last.round, hash=last.hash.hex())


class JsonFrontend(TableFrontend):
    audience = PROGRAM

    def __init__(self) -> None:
        self._phases = 0
        self._explained: set[Wait] = set()
        self._watchers: tuple[str, ...] = ()
        self._other_version = ""
        self._away: frozenset[int] = frozenset()

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        raise CommandError("\n  ".join([f"{question} Give its game id, and --name:", *options]))

    async def text(self, question: str, secret: bool = False) -> str:
        raise CommandError(f"--json cannot ask: {question}")

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            while True:
                await browser.until(lambda: browser.tables or browser.other_version)
                await browser.until(lambda: len(browser.tables) > 1, 0.6)
                await browser.until(lambda: browser.all_answered)
                if len(tables := browser.tables) > 1:
                    games = ", ".join(f"{t.info.game} ({t.info.host})" for t in tables)
                    raise CommandError(f"There are several tables: {games}. Name one.")
                if tables:
                    return tables[0]
                if browser.other_version:
                    raise browser.other_version

    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        if (entry := table.status.torn_at) is not None:
            print_error(status.torn_record(entry))
        joined = bool(table.status.lobby and not table.status.lobby.hosting)
        await self._announce(table)
        await table.until(lambda: self._start_when_full(table))
        game, record = table.game, str(table.status.record_path)
        if name := table.status.first_not_found:
            print_error(status.first_not_found(name))
        if joined and game.rules.seed_is_fixed:
            print_error(FIXED_SEED)
        if lost := lost_gateway(table.status):
            print_error(lost)
        emit(
            "started",
            game=table.status.game_id,
            seat=next(iter(game.my_seats), None),
            record=record,
        )
        await table.until(lambda: self._report(table))
        await table.delivered(_LINGER_SECONDS)
        if not table.game.desynced:
            emit_over(table.game.history)
        return AfterTable.QUIT

    async def _announce(self, table: Table) -> None:
        hosting = bool(table.status.lobby and table.status.lobby.hosting)
        if hosting:  # a script may look for the table as soon as it is told
            await table.until(lambda: table.status.network and table.status.network.announced, 10)
        if (network := table.status.network) and (hosting or network.guests):
            ssh = {"ssh": network.guests.port} if network.guests else {}
            emit("hosting", game=table.status.game_id, port=network.port, **ssh)

    def _start_when_full(self, table: Table) -> bool:
        """Whether the game has begun."""
        lobby = table.status.lobby
        if lobby:
            self._report_visitors(table)
        if lobby and lobby.hosting and lobby.full and not lobby.starting:
            table.start()
        return table.status.game is not None

    def _report(self, table: Table) -> bool:
        """Print what is new, and return whether play has stopped."""
        game = table.game
        for end in game.history.phases(self._phases):
            # A line cannot be taken back, so it waits until no takeover can undo its entry.
            if end.length <= game.committed_length:
                emit("phase", **phase_fields(end))
                self._phases += 1
        if not game.last_move_played:
            for seat in sorted(game.away_seats ^ self._away):
                emit("away" if seat in game.away_seats else "back", seat=seat)
            self._away = game.away_seats
        self._report_visitors(table)
        needs_explaining = game.wait in (Wait.CATCHING_UP, Wait.LAST_MOVE_TO_ARRIVE)
        if game.stuck and needs_explaining and game.wait not in self._explained:
            self._explained.add(game.wait)
            print_error(status.waiting(game))
        return game.over or game.desynced

    def _report_visitors(self, table: Table) -> None:
        if table.status.watchers != self._watchers:
            self._watchers = table.status.watchers
            emit("watchers", names=self._watchers)
        if (network := table.status.network) and network.other_version != self._other_version:
            self._other_version = network.other_version
            print_error(network.other_version)

    def desynced(self, report: DesyncReport) -> None:
        place = {"round": report.round, "seat": report.seat, "phase": report.phase}
        emit("desync", **place, report=str(report.path))
