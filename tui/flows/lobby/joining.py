"""Finding a table to join, or a saved seat to resume, asking the player where it is unclear."""

import time
from functools import partial

from net.errors import GAME_STARTED, TABLE_FULL, NoPasswordError, PasswordError, TableError
from net.session import (
    Address,
    Browser,
    GameSummary,
    Launcher,
    Listing,
    Table,
    ask_table,
    parse_address,
    typed_game_id,
)
from net.storage.files import expand_user_path, is_file
from net.text import same_name
from tui.errors import CancelledByPlayerError, CommandError
from tui.flows.frontend import Frontend
from tui.text import words
from tui.text.lobby import NO_TABLES, describe_table

_LOCKED = "This table has a password."
_TO_WATCH = "Add --watch to watch."
_PASSWORD_TRIES = 3


async def find(frontend: Frontend, target: str | None, bind: str | None) -> Listing:
    if target is None:
        return await frontend.browse(bind)
    if not (game := typed_game_id(target)):
        return await ask_table(parse_address(target), bind)
    async with Browser(bind) as browser:
        await browser.until(lambda: any(t.info.game == game for t in browser.tables), 3)
        if found := [listing for listing in browser.tables if listing.info.game == game]:
            return found[0]
        if browser.other_version:
            raise browser.other_version
        others = [describe_table(listing) for listing in browser.tables]
    try:
        return await ask_table(
            parse_address(target), bind, 2
        )  # six letters can be a host's name too
    except TableError:
        instead = "\n  ".join(["These tables are open:", *others]) if others else NO_TABLES
        raise TableError(f"Found no game or host called {game}. {instead}") from None


async def join(
    frontend: Frontend, launcher: Launcher, target: str | None, watch: bool, name: str | None
) -> Table:
    try:
        listing = await find(frontend, target, launcher.lan.bind)
    except TableError:
        # Nobody else is back yet, but the game is ours to reopen.
        game = typed_game_id(target)
        if watch or not game or not launcher.home.seats(game):
            raise
        return await resume(frontend, launcher, game, name)
    return await sit_down(frontend, launcher, listing, watch, name)


async def sit_down(
    frontend: Frontend, launcher: Launcher, listing: Listing, watch: bool, name: str | None
) -> Table:
    info = listing.info
    if info.started and not watch and (seats := launcher.home.seats(info.game)):
        seat = await _pick_seat(frontend, seats, name)
        return await take_seat(frontend, launcher, seat, listing.address)
    if info.taken >= info.seats and not watch:
        refusal = GAME_STARTED if info.started else TABLE_FULL
        if not frontend.audience.can_answer:
            raise _no_seat_error(frontend, refusal)
        if await frontend.choose(refusal, ["Watch it", "Leave"]):
            raise CancelledByPlayerError
        watch = True
    if info.password and not launcher.password:
        await _ask_password(frontend, launcher, _LOCKED)
    return await enter(frontend, launcher, await launcher.join(listing, watch))


def _no_seat_error(frontend: Frontend, refusal: str) -> TableError:
    """Add to a table's refusal the way to watch it that this player has."""
    if frontend.rights.club:
        return TableError(f"{refusal} You can watch it from the hall.")
    return TableError(f"{refusal} {_TO_WATCH}")


def _is_inside(table: Table) -> bool:
    lobby = table.status.lobby
    return lobby is None or lobby.rules is not None


async def _ask_password(frontend: Frontend, launcher: Launcher, why: str) -> None:
    if not frontend.audience.can_answer:
        raise PasswordError(f"{why} Add --password, or set ANTHILL_PASSWORD.")
    launcher.password = await frontend.text(f"{why} Password:", secret=True)


async def enter(frontend: Frontend, launcher: Launcher, table: Table) -> Table:
    """Wait to be let in at a table that was dialled, and ask for its password if need be."""
    for tries_left in reversed(range(_PASSWORD_TRIES)):
        try:
            await table.until(partial(_is_inside, table))
            return table
        except BaseException as error:
            await table.close()
            if isinstance(error, NoPasswordError) and frontend.audience.confirms and tries_left:
                if await frontend.choose(error.why, ["Leave", "Join it anyway"]) == 0:
                    raise CancelledByPlayerError from None
                launcher.password = ""
            elif isinstance(error, PasswordError) and frontend.audience.can_answer and tries_left:
                why = str(error) if launcher.password else _LOCKED
                await _ask_password(frontend, launcher, why)
            elif isinstance(error, TableError) and str(error) in (TABLE_FULL, GAME_STARTED):
                raise _no_seat_error(frontend, str(error)) from None
            else:
                raise
            table = await launcher.dial_again(table)
    raise AssertionError


async def resume(
    frontend: Frontend, launcher: Launcher, target: str | None, name: str | None
) -> Table:
    game = typed_game_id(target)
    if target is None or (game and not is_file(target)):
        seats = launcher.home.seats(game or None)
        if not seats and game and any(seat.given_up for seat in launcher.home.saved(game)):
            raise CommandError(f"You gave up your seat in game {game}, so it cannot resume.")
        if not seats:
            what = f"no seat in a game {game}" if game else "no unfinished game"
            raise CommandError(f"You have {what} in {launcher.home.games}.")
    else:
        path = expand_user_path(target.strip())
        if not (seats := launcher.home.seats_for_record(path)):
            raise CommandError(
                f"The key for {path} is not here. `anthill replay` can show the game."
            )
    return await take_seat(frontend, launcher, await _pick_seat(frontend, seats, name))


def _label(seat: GameSummary) -> str:
    if not seat.names:
        return f"{seat.game}  (its record is missing or damaged)"
    others = words.listed(name for name in seat.names if name != seat.name)
    played = time.strftime("%d %b %H:%M", time.localtime(seat.played / 1e9))
    notes = "in use now" if seat.folder.in_use else played
    if seat.copy_of:
        notes = f"copy of {seat.copy_of}, {notes}"
    return f"{seat.game}  {seat.name} against {others} ({notes})"


async def _pick_seat(frontend: Frontend, seats: list[GameSummary], name: str | None) -> GameSummary:
    seats = [
        seat for seat in seats if not seat.folder.done or same_name(seat.name, name or "")
    ] or seats
    if name is not None:
        named = [seat for seat in seats if same_name(seat.name, name)]
        if not (named := named or [seat for seat in seats if not seat.names]):
            here = words.listed(dict.fromkeys(seat.name for seat in seats))
            raise CommandError(f"No seat here is called {name}: this account has {here}.")
        seats = named
    seat = seats[0]
    if len(seats) > 1:
        seats = sorted(seats, key=lambda seat: seat.folder.in_use)
        seat = seats[await frontend.choose("Which seat is yours?", [_label(s) for s in seats])]
    return seat


async def take_seat(
    frontend: Frontend, launcher: Launcher, seat: GameSummary, lead: Address | None = None
) -> Table:
    if seat.folder.in_use and frontend.audience.can_answer:
        question = f"{seat.name} is still connected, perhaps from a terminal that has died."
        if await frontend.choose(question, ["That is me: take the seat here", "Leave it"]):
            raise CancelledByPlayerError
    return await launcher.resume(seat.folder, lead)
