"""From a command to a table and back. The screen, plain mode and `--json` all come this way."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum
from pathlib import Path

from net.errors import FULL, STARTED, TO_WATCH, PasswordError, SeatTakenError, TableError
from net.lan.addresses import parse_address
from net.lan.browser import Browser, Listing, ask
from net.protocol.record.header import typed_game_id
from net.session.launcher import Player
from net.session.table import Table
from net.storage import desync_report as report
from net.storage.home import SavedSeat, describe
from net.storage.seat import SeatFolder, read_record
from net.text import printable, same_name
from tui.prompts.base import Prompt
from tui.settings import Settings
from tui.text import words

NO_TABLES = (
    "No table is announced here. Has someone run `anthill host`? Guest Wi-Fi, VPNs and firewalls "
    "often block the announcements: then use the `anthill join ADDRESS` that the host's lobby "
    "shows. `anthill doctor` checks this machine."
)


class Next(Enum):
    QUIT = "quit"
    REMATCH = "rematch"
    COPY = "copy"


class DesyncError(TableError):
    exit_code = 3


class CancelledByPlayerError(Exception):
    """The player backed out of a question."""


# Given the prompt at hand, if any, says what a learner should read now.
Coach = Callable[[Prompt | None], str]


class Front(ABC):
    """What differs between the ways of playing."""

    farewell = ""  # printed once the terminal is the shell's again
    attended = True
    ssh_port: int | None = None
    settings = Settings()

    async def run(self, errand: Callable[[], Awaitable[None]]) -> None:
        await errand()

    def interrupt(self, running: asyncio.Future[None]) -> None:
        running.cancel()

    @abstractmethod
    async def choose(self, question: str, options: Sequence[str], start: int = 0) -> int: ...

    @abstractmethod
    async def text(self, question: str, secret: bool = False) -> str: ...

    @abstractmethod
    async def browse(self, bind: str | None) -> Listing: ...

    @abstractmethod
    async def sit(self, table: Table, coach: Coach | None = None) -> Next:
        """Return when the player leaves or the hashes differ; raise if the table fails."""

    @abstractmethod
    async def replay(self, path: Path) -> None: ...

    def desynced(self, table: Table, path: Path) -> None:  # noqa: B027
        """The report is written."""


def describe_table(listing: Listing) -> str:
    sign = listing.sign
    state = "started" if sign.started else f"{sign.taken} of {sign.seats} seats taken"
    state += ", password" * sign.password
    return f"{sign.game}  {sign.host}'s table, {state}  {listing.address}"


async def stay(front: Front, player: Player, table: Table) -> None:
    """Sit at a table, and at any copy or rematch that follows it."""
    try:
        while True:
            choice, peer = await front.sit(table), table.peer
            if peer and peer.desync:
                await _report(front, table)
            await table.say_goodbye()
            front.farewell = _farewell(table)
            if choice is Next.QUIT or peer is None:
                return
            if choice is Next.COPY:
                await table.close()
                table = await player.copy(peer)
            else:
                table = await player.rematch(table)
    except SeatTakenError as error:
        front.farewell = str(error)
    except asyncio.CancelledError:
        front.farewell = _farewell(table)
        raise
    finally:
        await table.close()


def _farewell(table: Table) -> str:
    peer = table.peer
    if peer is None:
        return ""
    if peer.record.state.winners and peer.seated and peer.behind:
        who = words.listed(map(peer.record.name_of, sorted(peer.behind)))
        return f"{who} may not have seen the end. To pass it on: anthill resume {peer.game}"
    if table.over:
        return f"See the game again: anthill replay {peer.game}"
    if peer.may_go:
        return ""
    why = "The game is saved. Come back" if peer.seated else "Nobody heard you leave. Tell them"
    return f"{why} with: anthill resume {peer.game}"


async def _report(front: Front, table: Table) -> None:
    peer, record = table.peer, table.record_path
    assert peer is not None and record is not None
    # The others' accounts are on their way, and tell whose engine is the odd one.
    others = peer.others_here
    await table.until(lambda: peer.desync and others <= peer.desync.steps.keys(), 2)
    path = report.write_report(peer, record)
    front.desynced(table, path)
    raise DesyncError(f"{report.explain(peer)} The report is in {path}")


async def find(front: Front, target: str | None, bind: str | None) -> Listing:
    if target is None:
        return await front.browse(bind)
    if not (game := typed_game_id(target)):
        return await ask(parse_address(target), bind)
    async with Browser(bind) as browser:
        await browser.until(lambda: any(t.sign.game == game for t in browser.tables), 3)
        if found := [listing for listing in browser.tables if listing.sign.game == game]:
            return found[0]
        if browser.other_version:
            raise browser.other_version
        others = [describe_table(listing) for listing in browser.tables]
    try:
        return await ask(parse_address(target), bind, 2)  # six letters can be a host's name too
    except TableError:
        instead = "\n  ".join(["These tables are open:", *others]) if others else NO_TABLES
        raise TableError(f"Found no game or host called {game}. {instead}") from None


async def join(
    front: Front, player: Player, target: str | None, watch: bool, name: str | None
) -> Table:
    try:
        listing = await find(front, target, player.lan.bind)
    except TableError:
        # Nobody else is back yet, but the game is ours to reopen.
        game = typed_game_id(target)
        if watch or not game or not player.home.seats(game):
            raise
        return await resume(front, player, game, name)
    sign = listing.sign
    if sign.started and not watch and (seats := player.home.seats(sign.game)):
        seat = await _pick_seat(front, seats, name)
        return await player.resume(seat.folder, listing.address)
    if sign.taken >= sign.seats and not watch:
        refusal = STARTED if sign.started else FULL
        if not front.attended:
            raise TableError(f"{refusal} {TO_WATCH}")
        if await front.choose(refusal, ["Watch it", "Leave"]):
            raise CancelledByPlayerError
        watch = True
    return await _enter(front, player, listing, watch)


async def _enter(front: Front, player: Player, listing: Listing, watch: bool) -> Table:
    question = "This table has a password."
    for tries_left in (2, 1, 0):
        if listing.sign.password and not player.password:
            if not front.attended:
                raise PasswordError(f"{question} Add --password, or set ANTHILL_PASSWORD.")
            player.password = await front.text(f"{question} Password:", secret=True)
        table = await player.join(listing, watch)
        try:
            if await table.until(lambda: table.node.stage.plan, 15):  # noqa: B023
                return table
            raise TableError(f"The table at {listing.address} stopped answering.")
        except BaseException as error:
            await table.close()
            if not (isinstance(error, PasswordError) and front.attended and tries_left):
                raise
            question, player.password = str(error), ""
    raise AssertionError


async def resume(front: Front, player: Player, target: str | None, name: str | None) -> Table:
    game = typed_game_id(target)
    if target is None or (game and not Path(target).is_file()):
        seats = player.home.seats(game or None)
        if not seats:
            what = f"no seat in a game {game}" if game else "no unfinished game"
            raise TableError(f"You have {what} in {player.home.games}.")
    else:
        seats = _seats_for_file(player, Path(target.strip()).expanduser())
    return await player.resume((await _pick_seat(front, seats, name)).folder)


def _seats_for_file(player: Player, path: Path) -> list[SavedSeat]:
    """A record is played on only beside its key. A copy of it could be stale, and sign twice."""
    folder = SeatFolder(path.absolute().parent)
    if folder.record == path.absolute() and (folder.path / "key").exists():
        return [describe(folder)]
    saved = read_record(path)
    seats = [s for s in player.home.seats(saved.record.plan.game) if s.owner == saved.owner]
    if not seats:
        raise TableError(f"The key for {path} is not here. `anthill replay` can show the game.")
    return seats


def _label(seat: SavedSeat) -> str:
    if seat.terms is None:
        return f"{seat.folder.game}  (its record is missing or damaged)"
    others = words.listed(name for name in seat.terms.plan.names if name != seat.name)
    when = (
        "in use now"
        if seat.folder.in_use
        else time.strftime("%d %b %H:%M", time.localtime(seat.played))
    )
    copy = f"copy of {printable(seat.terms.copy_of)}, " * bool(seat.terms.copy_of)
    return f"{seat.folder.game}  {seat.name} against {others} ({copy}{when})"


async def _pick_seat(front: Front, seats: list[SavedSeat], name: str | None) -> SavedSeat:
    seats = [
        seat for seat in seats if not seat.folder.done or same_name(seat.name, name or "")
    ] or seats
    if name is not None:
        named = [seat for seat in seats if same_name(seat.name, name)]
        if not (named := named or [seat for seat in seats if seat.terms is None]):
            here = words.listed(dict.fromkeys(seat.name for seat in seats))
            raise TableError(f"No seat here is called {name}: this account has {here}.")
        seats = named
    seat = seats[0]
    if len(seats) > 1:
        seats = sorted(seats, key=lambda seat: seat.folder.in_use)
        seat = seats[await front.choose("Which seat is yours?", [_label(s) for s in seats])]
    if seat.folder.in_use and front.attended:
        question = f"{seat.name} is still connected, perhaps from a terminal that has died."
        if await front.choose(question, ["That is me: take the seat here", "Leave it"]):
            raise CancelledByPlayerError
    return seat
