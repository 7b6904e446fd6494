"""The front end for `--json`. It asks nothing, and prints one JSON object on each line."""

from collections.abc import Sequence

from net.session import Browser, DesyncReport, History, Listing, PhaseEnd, Table, Wait
from tui.console.output import emit, print_error
from tui.errors import CommandError
from tui.flows.audience import PROGRAM
from tui.flows.frontend import Coach, TableFrontend
from tui.flows.game.view_model import AfterTable
from tui.text import status
from tui.text.lobby import FIXED_SEED, lost_gateway_warning

# How long to stay after the game, so that a player who has just dropped can get the last move.
_LINGER_SECONDS = 10
# How long to wait for the table that this process hosts to be announced on the LAN.
_ANNOUNCE_SECONDS = 10
# How long to keep looking for a second table, once one has been found.
_SECOND_TABLE_SECONDS = 0.6


def phase_fields(end: PhaseEnd) -> dict[str, object]:
    """Return the fields that every `phase` line has."""
    return {"round": end.round, "seat": end.seat, "phase": end.phase, "hash": end.hash.hex()}


def emit_over(history: History) -> None:
    """Print the `over` line of a finished game."""
    assert history.ending is not None
    last = history.phases()[-1]
    emit("over", winners=history.ending.winners, rounds=last.round, hash=last.hash.hex())


class JsonFrontend(TableFrontend):
    """A front end for programs. Whatever would be a question is an error."""

    audience = PROGRAM

    def __init__(self) -> None:
        # What has been printed so far, so that only changes are.
        self._phases_printed = 0
        self._explained_waits: set[Wait] = set()
        self._watchers: tuple[str, ...] = ()
        self._version_warning = ""
        self._away_seats: frozenset[int] = frozenset()

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        raise CommandError("\n  ".join([f"{question} Give its game id, and --name:", *options]))

    async def text(self, question: str, secret: bool = False) -> str:
        raise CommandError(f"--json cannot ask: {question}")

    async def browse(self, bind: str | None) -> Listing:
        """Wait for a table to appear, and return it. Refuse to guess among several."""
        async with Browser(bind) as browser:
            while True:
                await browser.until(lambda: browser.tables or browser.other_version)
                await browser.until(lambda: len(browser.tables) > 1, _SECOND_TABLE_SECONDS)
                await browser.until(lambda: browser.all_answered)
                tables = browser.tables
                if len(tables) > 1:
                    games = ", ".join(f"{table.info.game} ({table.info.host})" for table in tables)
                    raise CommandError(f"There are several tables: {games}. Name one.")
                if tables:
                    return tables[0]
                if browser.other_version:
                    raise browser.other_version

    async def sit(self, table: Table, coach: Coach | None = None) -> AfterTable:
        """Print a table's progress, from its lobby until the game ends or desyncs."""
        if table.status.torn_at is not None:
            print_error(status.torn_record(table.status.torn_at))
        lobby = table.status.lobby
        is_hosting = lobby is not None and lobby.hosting
        is_joining = lobby is not None and not lobby.hosting
        await self._emit_hosting(table, is_hosting)
        await table.until(lambda: self._follow_lobby(table))
        self._emit_started(table, is_joining)
        await table.until(lambda: self._follow_game(table))
        await table.wait_until_delivered(_LINGER_SECONDS)
        if not table.game.desynced:
            emit_over(table.game.history)
        return AfterTable.QUIT

    def desynced(self, report: DesyncReport) -> None:
        emit(
            "desync",
            round=report.round,
            seat=report.seat,
            phase=report.phase,
            report=str(report.path),
        )

    async def _emit_hosting(self, table: Table, is_hosting: bool) -> None:
        """Print the ports, if we host the lobby or serve guests over SSH."""

        def is_announced() -> bool:
            network = table.status.network
            return network is not None and network.announced

        if is_hosting:  # a script may look for the table as soon as it is told
            await table.until(is_announced, _ANNOUNCE_SECONDS)
        network = table.status.network
        if network and network.guests:
            emit("hosting", game=table.status.game_id, port=network.port, ssh=network.guests.port)
        elif network and is_hosting:
            emit("hosting", game=table.status.game_id, port=network.port)

    def _follow_lobby(self, table: Table) -> bool:
        """Start the game if we host a lobby that is full. Return whether the game has begun."""
        lobby = table.status.lobby
        if lobby:
            self._report_visitors(table)
            if lobby.hosting and lobby.full and not lobby.starting:
                table.start()
        return table.status.game is not None

    def _emit_started(self, table: Table, has_joined: bool) -> None:
        """Print the `started` line, after any warnings about the game."""
        if table.status.first_not_found:
            print_error(status.first_not_found(table.status.first_not_found))
        if has_joined and table.game.rules.seed_is_fixed:
            print_error(FIXED_SEED)
        gateway_warning = lost_gateway_warning(table.status)
        if gateway_warning:
            print_error(gateway_warning)
        emit(
            "started",
            game=table.status.game_id,
            seat=next(iter(table.game.my_seats), None),
            record=str(table.status.record_path),
        )

    def _follow_game(self, table: Table) -> bool:
        """Print what is new in the game, and return whether play has stopped."""
        game = table.game
        for end in game.history.phases(self._phases_printed):
            # The newest moves can still be undone if a bot takes over an absent player's seat. A
            # printed line cannot, so a phase is printed only once all its moves are final.
            if end.length <= game.committed_length:
                emit("phase", **phase_fields(end))
                self._phases_printed += 1
        if not game.last_move_played:
            self._report_absences(game.away_seats)
        self._report_visitors(table)
        needs_explaining = game.wait in (Wait.CATCHING_UP, Wait.LAST_MOVE_TO_ARRIVE)
        if game.stuck and needs_explaining and game.wait not in self._explained_waits:
            self._explained_waits.add(game.wait)
            print_error(status.describe_wait(game))
        return game.over or game.desynced

    def _report_absences(self, away_seats: frozenset[int]) -> None:
        changed_seats = away_seats ^ self._away_seats
        for seat in sorted(changed_seats):
            emit("away" if seat in away_seats else "back", seat=seat)
        self._away_seats = away_seats

    def _report_visitors(self, table: Table) -> None:
        """Report a change in who is watching, and any attempt to join from another version."""
        if table.status.watchers != self._watchers:
            self._watchers = table.status.watchers
            emit("watchers", names=self._watchers)
        network = table.status.network
        if network and network.other_version != self._version_warning:
            self._version_warning = network.other_version
            print_error(network.other_version)
