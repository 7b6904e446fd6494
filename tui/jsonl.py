"""`--json`: no screen, one object a line."""

from collections.abc import Sequence
from pathlib import Path

from net.errors import TableError
from net.lan.browser import Browser, Listing
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep.peer import Peer
from net.session.table import Table
from tui.cli.replay import emit_over, phase_fields, print_json
from tui.console.output import complain, emit
from tui.flows.joining import Coach, Front, Next

_LINGER_SECONDS = 10  # a player who has just dropped may be back for the last move


class Headless(Front):
    attended = False

    def __init__(self) -> None:
        self._phases = 0
        self._away: set[int] = set()

    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int:
        raise TableError("\n  ".join([f"{question} Give its game id, and --name:", *options]))

    async def text(self, question: str, secret: bool = False) -> str:
        raise TableError(f"--json cannot ask: {question}")

    async def replay(self, path: Path) -> None:
        print_json(path)

    async def browse(self, bind: str | None) -> Listing:
        async with Browser(bind) as browser:
            while True:
                await browser.until(lambda: browser.tables or browser.other_version)
                await browser.until(lambda: len(browser.tables) > 1, 0.6)
                await browser.until(lambda: browser.all_answered)
                if len(tables := browser.tables) > 1:
                    games = ", ".join(f"{t.sign.game} ({t.sign.host})" for t in tables)
                    raise TableError(f"There are several tables: {games}. Name one.")
                if tables:
                    return tables[0]
                if browser.other_version:
                    raise browser.other_version

    async def sit(self, table: Table, coach: Coach | None = None) -> Next:
        if notice := table.take_notice():
            complain(notice)
        lobby = table.lobby
        if isinstance(lobby, HostLobby):  # a script may look for the table as soon as it is told
            await table.until(lambda: table.announced, 10)
        if table.transport and (isinstance(lobby, HostLobby) or self.ssh_port):
            ssh = {"ssh": self.ssh_port} if self.ssh_port else {}
            emit("hosting", game=table.node.stage.game, port=table.transport.port, **ssh)
        while isinstance(lobby, HostLobby) and not table.peer:
            await table.until(lambda: table.peer or (lobby.full and not lobby.starting))
            if not table.peer:
                with table.acting():
                    lobby.start()
        await table.until(lambda: table.peer)
        peer = table.peer
        assert peer is not None
        seat = next(iter(peer.record.seats_of(peer.me)), None)
        emit("started", game=peer.game, seat=seat, record=str(table.record_path))

        def ended() -> bool:
            self._report(peer)
            return table.over or bool(peer.desync)

        await table.until(ended)
        await table.delivered(_LINGER_SECONDS)
        if not peer.desync:
            emit_over(peer.record)
        return Next.QUIT

    def _report(self, peer: Peer) -> None:
        """A line once printed cannot be taken back, so it waits until its entry is firm."""
        phases, firm = peer.record.phases, peer.firm
        while self._phases < len(phases) and phases[self._phases].length <= firm:
            emit("phase", **phase_fields(phases[self._phases]))
            self._phases += 1
        away = {seat for player in peer.presence.away for seat in peer.record.seats_of(player)}
        if not peer.record.state.winners:
            for seat in sorted(away ^ self._away):
                emit("away" if seat in away else "back", seat=seat)
            self._away = away

    def desynced(self, table: Table, path: Path) -> None:
        assert table.peer is not None and table.peer.desync is not None
        desync = table.peer.desync
        emit("desync", round=desync.round, seat=desync.seat, phase=desync.phase, report=str(path))
